"""Running programs as a user would, with nothing of the tests' own environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from pqflow import paths
from pqflow.build import tools

HERE = Path(__file__).resolve().parent
UNSET = (
    *("PYTHONPATH", "PQFLOW_BUILD_DIR", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "MAKEFLAGS", "CC"),
    *("DESTDIR", "PQFPGA_BACKEND", "PQFPGA_OVERLAY", "PQFPGA_SIMULATORS"),
    *("OPENSSL_CONF", "OPENSSL_MODULES", "PQFPGA_COUNTS"),
)
STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")


def run(*command, cwd=None, variables=None, status=0):
    """Its output, and after a failure its errors too."""
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    done = subprocess.run(
        command,
        cwd=cwd,
        env=environment | (variables or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status == 0 else done.stdout + done.stderr


def program(name):
    """The system's, or ours on a computer that has none."""
    return shutil.which(name, path=os.defpath) or tools.find(name, purpose="this test").path


def copy_of_the_c_code(folder):
    """A clone with no Python in it, and neither .venv nor .tools."""
    for name in ("host/c", "host/lib", "host/openssl"):
        shutil.copytree(paths.PROJECT / name, folder / name)
    (folder / "scripts").mkdir()
    for name in ("Makefile", "pyproject.toml", "scripts/install_library.sh"):
        shutil.copy(paths.PROJECT / name, folder / name)
    return folder


def make(clone, *arguments, status=0, variables=None):
    return run(program("make"), "-C", clone, *arguments, status=status, variables=variables)


def install_with_simulators(clone, *arguments):
    """Our own Python stands in for the clone's, so that its simulators come from our cache."""
    ours = {
        "PYTHONPATH": os.pathsep.join(str(paths.PROJECT / name) for name in ("flow", "host")),
        "PQFLOW_BUILD_DIR": str(paths.build_dir()),
    }
    is_set_up = ["-o", ".venv/run.stamp", "-o", ".tools/tools.stamp"]
    places = [f"VENV={Path(sys.executable).parent}", f"TOOLS={paths.TOOLS / 'bin'}"]
    make(clone, *is_set_up, *places, "install", *arguments, variables=ours)


def pkg_config(prefix, *options):
    variables = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    return run(program("pkg-config"), *options, "pqfpga", variables=variables).split()


def build(prefix, source, output, *flags, compiler=None):
    """From a copy of the source, so that it finds no header beside it."""
    copy = shutil.copy(source, output.with_suffix(source.suffix))
    found = pkg_config(prefix, "--cflags", "--libs")
    run(compiler or program("cc"), *STRICT, *flags, copy, *found, "-o", output)
    return output
