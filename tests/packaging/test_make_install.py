"""`make install`, and the simulators that it leaves for C programs."""

import os
import re
import shutil
import signal
import subprocess
import sys
from importlib import metadata

import pytest

from pqflow import paths
from pqflow.build import tools
from pqfpga.backends import installed
from pqfpga.families import SCHEMES
from pqplatform.overlay import shipped_overlays

from .support import build, copy_of_the_c_code, make, pkg_config, program, run

HEADERS = {"libpqfpga.h", "pqfpga_pqclean.h"}
LIBRARY_FILES = {
    *(f"include/{name}" for name in HEADERS),
    *(f"include/pqfpga_{name}.h" for name in ("interface", "options", "outcomes")),
    *("lib/libpqfpga.so", "lib/libpqfpga.so.0", "lib/pkgconfig/pqfpga.pc"),
}
PROVIDER = "lib/ossl-modules/pqfpga.so"
OWN_OVERLAY = """\
format = 1
board = "kv260"
clock_mhz = 200

[ips]
mldsa_keygen = 2
"""


def files_in(folder):
    return {str(file.relative_to(folder)) for file in folder.rglob("*") if not file.is_dir()}


def readelf(*arguments):
    return tools.Tool(next(paths.TOOLS.glob("bin/*-readelf"))).run("--wide", *arguments)


@pytest.fixture
def clone(tmp_path):
    return copy_of_the_c_code(tmp_path / "clone")


@pytest.fixture
def keygen(sign_file, tmp_path):
    def call(backend, overlay="", status=0, **variables):
        variables |= {"PQFPGA_BACKEND": backend, "PQFPGA_OVERLAY": overlay}
        variables |= {"PQFLOW_BUILD_DIR": str(paths.build_dir())}
        command = [sign_file, "ml-dsa-44", "keygen", "a.key", "a.pub"]
        return run(*command, cwd=tmp_path, variables=variables, status=status)

    return call


def test_the_files(prefix):
    others = {name for name in files_in(prefix) if "/pqfpga/" not in name}
    assert others == {*LIBRARY_FILES, PROVIDER}
    assert all(file.stat().st_mode & 0o066 == 0o044 for file in prefix.rglob("*"))
    assert pkg_config(prefix, "--modversion") == [metadata.version("pqfpga")]
    assert "soname: [libpqfpga.so.0]" in readelf("--dynamic", prefix / "lib/libpqfpga.so")


def test_no_simulator_looks_for_a_library_in_the_clone(prefix):
    """Once the clone is gone, anyone might make a folder of that name."""

    def needed(*files):
        return set(re.findall(r"\(NEEDED\).*\[(?!ld-)(.*)\]", readelf("--dynamic", *files)))

    assert (
        {"libc.so.6"}
        <= needed(*prefix.glob("lib/pqfpga/*.so"))
        <= needed(prefix / "lib/libpqfpga.so")
    )


def test_the_library_exports_what_its_headers_declare_and_no_more(prefix):
    text = re.sub("//.*", "", "".join((prefix / "include" / name).read_text() for name in HEADERS))
    symbols = readelf("--dyn-syms", prefix / "lib/libpqfpga.so")
    exported = re.findall(r"(?:FUNC|OBJECT) +\w+ +DEFAULT +\d+ (\w+)", symbols)
    assert set(exported) == set(re.findall(r"\b(pqfpga_\w+)\(", text, re.IGNORECASE))


def test_the_provider_has_one_entry_and_needs_no_libcrypto(prefix):
    facts = readelf("--dynamic", "--dyn-syms", prefix / PROVIDER)
    assert re.findall(r"(?:FUNC|OBJECT) +\w+ +DEFAULT +\d+ (\w+)", facts) == ["OSSL_provider_init"]
    assert not re.search(r"libcrypto|UND (OSSL|OPENSSL|EVP|ERR|CRYPTO)_", facts)


@pytest.mark.parametrize("header", sorted(HEADERS))
@pytest.mark.parametrize(("compiler", "standard"), [("cc", "c99"), ("c++", "c++11")])
def test_each_header_serves_alone(prefix, tmp_path, header, compiler, standard):
    call = (
        "pqfpga_new(0, 0, 0)"
        if header == "libpqfpga.h"
        else "PQFPGA_MLDSA44_crypto_sign_keypair(0, 0)"
    )
    source = tmp_path / f"source.{'c' if compiler == 'cc' else 'cpp'}"
    source.write_text(f"#include <{header}>\nint main(void) {{ return {call} == 0; }}\n")
    run(build(prefix, source, tmp_path / "app", f"-std={standard}", compiler=program(compiler)))


@pytest.mark.parametrize("overlay", shipped_overlays(), ids=lambda overlay: overlay.name)
def test_each_shipped_overlay_has_its_own_simulators(prefix, overlay):
    folder = prefix / "lib/pqfpga"
    lines = (folder / f"csim-{overlay.name}.index").read_text().splitlines()[1:]
    for ip, (name, count, file) in zip(overlay.ips, map(str.split, lines), strict=True):
        assert (name, int(count)) == (ip.top, ip.count)
        is_default = (folder / file).read_bytes() == (folder / f"csim-{name}.so").read_bytes()
        assert is_default == (not ip.knobs)


def test_a_users_own_overlay_is_built_whatever_lies_in_the_folder(keygen, tmp_path):
    (tmp_path / "my own").mkdir()
    (tmp_path / "my own/two.toml").write_text(OWN_OVERLAY)
    (tmp_path / "numpy.py").write_text("raise SystemExit('this is not numpy')")
    keygen("csim", "my own/two.toml", PYTHONPATH=str(tmp_path))
    assert (tmp_path / "a.pub").stat().st_size == SCHEMES["ml-dsa-44"].sizes["public_key"]


@pytest.mark.parametrize(
    ("backend", "overlay", "cause"),
    [
        ("csim", "absent", "unknown overlay 'absent'"),
        ("rtl", "absent.toml", "absent.toml"),
        ("csim", "wrong.toml", "has no knob 'SPEED'"),
        ("csim", "kv260-keygen", "has no mldsa_keygen; it has falcon_keygen"),
        ("rtl", "kv260-keygen", "has no mldsa_keygen; it has falcon_keygen"),
    ],
)
def test_a_wrong_overlay_is_named(keygen, tmp_path, backend, overlay, cause):
    (tmp_path / "wrong.toml").write_text(OWN_OVERLAY.replace("= 2\n", "= {knobs = {SPEED = 1}}\n"))
    refusal = keygen(backend, overlay, status=2)
    assert cause in refusal and "Traceback" not in refusal


def test_the_builder_says_when_its_clone_is_gone(keygen, tmp_path):
    clone, folder = tmp_path / "the user's $clone", tmp_path / "simulators"
    for name in ("flow", "hls", "host/pqfpga", "host/pqplatform", "overlays"):
        shutil.copytree(paths.PROJECT / name, clone / name)
    fill = (
        "import pathlib, sys, pqfpga.backends.installed as i; i.fill(pathlib.Path(sys.argv[1]), ())"
    )
    packages = {"PYTHONPATH": f"{clone / 'flow'}{os.pathsep}{clone / 'host'}"}
    run(sys.executable, "-c", fill, folder, variables=packages)
    there = {"PQFPGA_SIMULATORS": str(folder), "status": 2}
    assert f"{clone}/overlays has kv260-" in keygen("csim", "absent", **there)
    clone.rename(tmp_path / "moved")
    gone = f"is built on demand by the clone at {clone}, and that or its Python is gone"
    assert f"rtl {gone}" in keygen("rtl", **there)
    refusal = keygen("csim", "absent", **there)
    assert f"csim for the overlay absent {gone}" in refusal and "kv260-keygen" in refusal


def test_the_builder_sees_a_compiler_fail_though_its_caller_ignores_children(capfd, monkeypatch):
    def find(*_):
        raise ValueError(f"status {subprocess.run(['false'], check=False).returncode}")

    monkeypatch.setattr(installed.Simulation, "find", find)
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        installed.answer("csim", "", "mldsa_verify")
    finally:
        signal.signal(signal.SIGCHLD, before)
    assert capfd.readouterr().out == "status 1"


def test_filling_again_drops_what_is_no_longer_shipped(tmp_path):
    for name in ("csim-old.index", "csim-old.so", "notes.txt"):
        (tmp_path / name).touch()
    installed.fill(tmp_path, ["mldsa_verify"])
    others = {name for name in files_in(tmp_path) if not name.endswith(".index")}
    assert others == {"build", "csim-mldsa_verify.so", "notes.txt"}
    assert not (tmp_path / "csim-old.index").exists()


@pytest.mark.parametrize(
    "name", ["a b", "a,b", "a:b", "a$b", "$(shell touch hit)", "it's", "a#b", "é"]
)
def test_a_prefix_that_cannot_work_is_refused_before_anything_is_fetched(clone, tmp_path, name):
    before = files_in(tmp_path)
    refusal = make(clone, "install", f"PREFIX={tmp_path / name}", status=2)
    assert f'pkg-config cannot pass on the PREFIX "{tmp_path / name}"' in refusal
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("PREFIX=here", "PREFIX must be an absolute path"),
        ("PREFIX=~/here", "PREFIX must be an absolute path"),
        ("PREFIX=", "PREFIX must be an absolute path"),
        ("SIMULATORS=no OPENSSL=/absent", "OPENSSL=/absent has no include/openssl"),
        ("SIMULATORS=0", "SIMULATORS is yes or no"),
        ("SIMULATORS=no CC=absent", 'cannot run the C compiler "absent"'),
    ],
)
def test_a_wrong_setting_is_named(clone, tmp_path, settings, cause):
    staged = tmp_path / "staged"
    assert cause in make(clone, "install", f"DESTDIR={staged}", *settings.split(), status=2)
    assert not staged.exists()


def test_uninstall_takes_only_its_own(prefix, clone, tmp_path):
    copy = shutil.copytree(prefix, tmp_path / "copy", symlinks=True)
    (copy / "include/other.h").touch()
    make(clone, "uninstall", f"PREFIX={copy}")
    assert files_in(copy) == {"include/other.h"} and not (copy / "lib/pqfpga").exists()


@pytest.mark.slow
def test_a_staged_cross_build_needs_only_make_and_its_compiler(clone, extra_tools, tmp_path):
    compiler = extra_tools("aarch64") / "aarch64-conda-linux-gnu-gcc"
    few = tmp_path / "bin"
    few.mkdir()
    for name in (
        "sh",
        "cat",
        "install",
        "ln",
        "mkdir",
        "mktemp",
        "printf",
        "rm",
        "sed",
        "tr",
        "wc",
    ):
        (few / name).symlink_to(shutil.which(name))
    staged, prefix = tmp_path / 'it\'s a $stage, "é"', tmp_path / "pq_1.0+a@b=c-d"
    settings = [f"CC={compiler}", "SIMULATORS=no", f"DESTDIR={staged}", f"PREFIX={prefix}"]
    before = files_in(clone)
    said = make(clone, "install", *settings, variables={"PATH": str(few)})
    assert re.search("^note: the OpenSSL provider is left out, .* OPENSSL=DIR", said, re.M)
    assert files_in(clone) == before and not prefix.exists()

    staged.joinpath(*prefix.parts[1:]).rename(prefix)
    assert files_in(prefix) == LIBRARY_FILES and not files_in(staged)
    source = clone / "host/c/examples/sign_file.c"
    example = build(prefix, source, tmp_path / "app", "-std=c99", compiler=compiler)
    sysroot = run(compiler, "-print-sysroot").strip()
    command = [compiler.with_name("qemu-execve-aarch64"), "-L", sysroot, example, "falcon-512"]
    refusal = run(*command, "keygen", "a", "b", variables={"PQFPGA_BACKEND": "csim"}, status=2)
    assert "the simulators are not installed" in refusal
