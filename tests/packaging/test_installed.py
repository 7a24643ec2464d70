"""The project as pip installs it, in clean environments and away from the clone."""

import json
import os
import platform
import re
import shutil
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from pqflow.build import tools
from pqplatform import paths
from tests.docs.pages import blocks

from .support import HERE, run

LEFT_OUT = shutil.ignore_patterns(
    *(".git", ".venv", ".tools", ".*_cache", ".ipynb_checkpoints", "__pycache__", "*.egg-info"),
    *("dist", "*.bit", "*.hwh"),
)
DATA = (
    "docs/c-driver.md",
    "docs/host-cost.json",
    "docs/ip.md",
    "docs/performance.json",
    "hls",
    "host/c",
    "host/notebooks",
    "overlays",
    "tcl",
    "vivado",
)
NOTEBOOKS = {file.name for file in paths.NOTEBOOKS.glob("*.ipynb")}

pytestmark = pytest.mark.slow


def left_out(folder, names):
    return LEFT_OUT(folder, names) | ({"build"} if Path(folder) == paths.PROJECT else set())


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the work tree as it is now, with what a user's clone may have gathered."""
    folder = tmp_path_factory.mktemp("source") / "pqfpga"
    shutil.copytree(paths.PROJECT, folder, ignore=left_out)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    run(*git, "init", "--quiet")
    run(*git, "add", ".")
    run(*git, "-c", "commit.gpgsign=false", "commit", "--quiet", "--message", "Copy")
    for stray in ("overlays/built.bit", "overlays/built.hwh", "host/notebooks/mine.key"):
        (folder / stray).write_text("not for the wheel")
    return folder


@pytest.fixture(scope="module")
def sdist(source):
    run(sys.executable, "-m", "build", "--sdist", "--outdir", source.parent, source)
    (file,) = source.parent.glob("*.tar.gz")
    return file


def compiler():
    return {"CC": str(tools.find("gcc", purpose="building a wheel").path)}


@pytest.fixture(scope="module")
def wheel(sdist, extra_tools):
    """From the source distribution, so that one is complete too. Python 3.13 builds it for 3.10."""
    pip = [extra_tools("python-3.13") / "python", "-m", "pip", "wheel", "--no-deps"]
    run(*pip, "--no-cache-dir", "--wheel-dir", sdist.parent, sdist, variables=compiler())
    (file,) = sdist.parent.glob(f"*-cp310-abi3-linux_{platform.machine()}.whl")
    return file


class Installation:
    """A new virtual environment, and a user with empty home folders."""

    def __init__(self, folder, python, *requirements, shared_packages=False):
        self.bin, self.work = folder / "venv" / "bin", folder / "work"
        self.cache = folder / "cache"
        self.work.mkdir()
        # The environment's own pip would take seconds to unpack, for this one use.
        options = ["--without-pip", *(["--system-site-packages"] if shared_packages else [])]
        run(python, "-m", "venv", *options, folder / "venv")
        pip = [python, "-m", "pip", "--python", self.bin / "python"]
        run(*pip, "install", "--no-compile", "--prefer-binary", *requirements, variables=compiler())
        self.variables = {
            "PATH": os.pathsep.join([str(tools.cxx().path.parent), os.environ["PATH"]]),
            "XDG_CACHE_HOME": str(self.cache),
            "XDG_DATA_HOME": str(folder / "data"),
        }

    def run(self, program, *arguments, status=0):
        command = [self.bin / program, *arguments]
        return run(*command, cwd=self.work, variables=self.variables, status=status)

    def pqfpga(self, arguments, status=0):
        return self.run("pqfpga", *arguments.split(), status=status)

    def numpy_version(self):
        return self.run("python", "-c", "import numpy; print(numpy.__version__)")

    def use(self, backend):
        (self.work / "a.bin").write_bytes(b"one")
        (self.work / "b.bin").write_bytes(b"two")
        self.pqfpga(f"keygen --scheme falcon-512 --out {backend} --backend {backend}")
        self.pqfpga(f"sign --key {backend}.key --out {backend}.sig --backend {backend} a.bin")
        self.verify(backend, backend)
        self.pqfpga(f"kat --scheme falcon-1024 --count 1 --backend {backend}")
        assert list(self.cache.glob("pqfpga/cache/link/*/*/*"))

    def use_ml_dsa(self):
        """After `use`, on C simulation. PEM needs a dependency that nothing else imports."""
        self.pqfpga("keygen --scheme ml-dsa-65 --encoding pem --out mldsa --backend csim")
        self.pqfpga("sign --key mldsa.key --out mldsa.sig --backend csim a.bin")
        self.verify("mldsa", "csim")
        report = json.loads(self.pqfpga("kat --scheme ml-dsa-87 --count 3 --backend csim --json"))
        assert report["results"][0]["checked"] == 3

    def verify(self, name, backend):
        verify = f"verify --key {name}.pub --sig {name}.sig --backend {backend}"
        assert json.loads(self.pqfpga(f"{verify} --json a.bin"))["backend"] == backend
        self.pqfpga(f"{verify} b.bin", status=1)


def test_the_wheel_has_every_file_and_no_other(source, wheel):
    places = {"flow/pqflow": "pqflow", "host/pqfpga": "pqfpga", "host/pqplatform": "pqplatform"}
    places |= {folder: f"pqplatform/data/{folder}" for folder in DATA}
    expected = {
        place + name.removeprefix(folder)
        for folder, place in places.items()
        for name in run("git", "-C", source, "ls-files", folder).splitlines()
    }
    compiled = {
        name for name in expected if re.search(r"^pqfpga/native/(.*\.(pyx|px.)|build.py)$", name)
    }
    expected = expected - compiled | {"pqfpga/native/_core.abi3.so"}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_only_an_editable_install_goes_without_a_compiler(source, sdist, tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path]
    refusal = run(*pip, sdist, variables={"CC": "absent"}, status=1)
    assert "needs a C compiler, and absent does not run" in refusal and "Traceback" not in refusal
    headless = compiler() | {"PQFPGA_PYTHON_HEADERS": str(tmp_path)}
    assert f"{tmp_path} has no Python.h" in run(*pip, sdist, variables=headless, status=1)
    run(*pip, "--editable", source, variables={"CC": "absent"})
    assert str(source / "host") in next(tmp_path.glob("*.pth")).read_text()
    assert not list(tmp_path.rglob("*.so"))


def test_the_commands_in_the_manual(source, extra_tools, tmp_path):
    page = blocks("docs/installing.md")
    (script,) = (each.code for each in page if each.test == "tests/packaging/test_installed.py")
    path = os.pathsep.join([str(extra_tools("python-3.13")), os.environ["PATH"]])
    # pip keeps its configuration only while HOME stays.
    script = script.replace("~", str(tmp_path))
    said = run("bash", "-e", "-c", script, cwd=source, variables=compiler() | {"PATH": path})
    assert "Successfully installed" in said and "ml-dsa-65" in said


def test_from_git_on_the_newest_python(source, extra_tools, tmp_path):
    user = Installation(tmp_path, extra_tools("python-3.15") / "python", f"git+{source.as_uri()}")
    assert user.numpy_version().startswith("2.")
    user.use("csim")
    user.use_ml_dsa()
    user.verify("csim", "rtl")
    assert "keccak" in user.run("python", "-m", "pqflow", "-t", "keccak", "--flow", "open")
    user.run("python", "-m", "pqflow", "-t", "falcon_verify", "--flow", "open", "--export", "ip")
    for name in ("LICENSE", "c/pqfpga_falcon.c", "docs/ip.md", "bench/calls.vh", "package.tcl"):
        assert (user.work / "ip/falcon_verify" / name).stat().st_size
    assert "jinja2" in user.run("python", "-m", "pqflow", "--report", status=1)
    user.pqfpga("notebooks")
    assert {file.name for file in user.work.glob("pqfpga-notebooks/*")} == NOTEBOOKS

    user.variables["PATH"] = str(user.bin)
    refusal = user.pqfpga("keygen --scheme falcon-512 --out other", status=2)
    assert "needs g++" in refusal and "Traceback" not in refusal


def test_the_wheel_in_the_environment_of_a_board(wheel, extra_tools, tmp_path):
    """Python 3.10, numpy 1.21 and PYNQ are there already, and must stay as they are."""
    python = extra_tools("pynq") / "python"
    user = Installation(tmp_path, python, wheel, "matplotlib==3.5.1", shared_packages=True)
    assert user.numpy_version().startswith("1.21.")
    user.use("csim")
    user.use_ml_dsa()

    # What `pynq get-notebooks` starts. Its own first line names the Python below this environment.
    user.run("python", python.with_name("pynq-get-notebooks"), "--ignore-overlays", "pqfpga")
    notebooks = sorted((user.work / "pynq-notebooks" / "pqfpga").iterdir())
    assert {file.name for file in notebooks} == NOTEBOOKS
    # The KV260 has to change overlay between key generation and signing.
    board = [HERE.parent / "board" / "fake_board.py", "--board", "kv260", "--"]
    assert "PASS" in user.run(
        "python", *board, "pqfpga", "kat", "--backend", "board", "--count", "2"
    )
    for notebook in notebooks:
        output = user.run("python", *board, HERE / "notebook_on_board.py", notebook)
        if notebook.stem == "6-inside-the-hardware":
            # It uses no board. Unless they are on PATH, it goes on without the flow's tools.
            assert "Missing on this computer" in output or "Area by Yosys" in output
        else:
            assert "board" in output and "csim" not in output


@pytest.mark.full
def test_the_source_distribution_on_rtl(sdist, extra_tools, tmp_path):
    user = Installation(tmp_path, extra_tools("python-3.13") / "python", f"{sdist}[plots]")
    user.use("csim")
    user.use_ml_dsa()
    user.use("rtl")
    user.verify("mldsa", "rtl")
    own = ["-t", "accumulate", "--src", HERE.parent / "flow" / "accumulate.cpp", "--flow", "open"]
    user.run("python", "-m", "pqflow", *own, "-s", "1", "--report")
    assert list(user.cache.glob("pqfpga/reports/*.html"))


@pytest.mark.full
def test_the_oldest_dependencies_that_the_wheel_allows(wheel, extra_tools, tmp_path):
    distribution = next(metadata.distributions(path=[str(wheel)]))
    lowest = [
        re.sub(r">=([\d.]+)", r"==\1.*", requirement)
        for requirement in distribution.requires
        if "extra ==" not in requirement
    ]
    user = Installation(tmp_path, extra_tools("python-3.10") / "python", wheel, *lowest)
    assert user.numpy_version().startswith("1.21.")
    user.use("csim")
    user.use_ml_dsa()
    user.pqfpga("keygen --scheme falcon-512 --out kv260 --overlay kv260-keygen")
    assert "keygen" in user.pqfpga("bench --scheme falcon-512 --count 1")
    assert "csim" in user.pqfpga("info")
