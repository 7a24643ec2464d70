"""The C library's commands in docs/installing.md and docs/library.md, as they stand there."""

import os
import sys
from pathlib import Path

import pytest

from pqflow import paths
from tests.docs.pages import blocks

from .support import copy_of_the_c_code, run

pytestmark = pytest.mark.slow

# Both are set up already, and make must not do that again through the links.
AS_SET_UP = 'make() { command make -o .venv/run.stamp -o .tools/tools.stamp "$@"; }\n'


def ours(page):
    return [block.code for block in blocks(page) if block.test == "tests/packaging/test_pages.py"]


def shell(script, folder, *first, **variables):
    path = os.pathsep.join(map(str, [*first, os.environ["PATH"], paths.TOOLS / "bin"]))
    return run("bash", "-e", "-c", script, cwd=folder, variables={"PATH": path, **variables})


def test_installing_and_then_the_librarys_example(tmp_path):
    install, _ = ours("docs/installing.md")
    source, build = ours("docs/library.md")
    clone = copy_of_the_c_code(tmp_path / "clone")
    (clone / ".tools").symlink_to(paths.TOOLS.resolve())
    (clone / ".venv").symlink_to(Path(sys.prefix))
    (clone / "README.md").write_text("a message")
    (clone / "app.c").write_text(source)
    script = AS_SET_UP + install + "unset PQFPGA_BACKEND\n" + build
    said = shell(script, clone, HOME=str(tmp_path), PQFLOW_BUILD_DIR=str(paths.build_dir()))
    assert (clone / "a.sig").stat().st_size == 3309
    assert said.endswith("a valid signature of 3309 bytes, on csim\n")


def test_the_cross_build(extra_tools, tmp_path):
    _, cross_build = ours("docs/installing.md")
    compiler = tmp_path / "aarch64-linux-gnu-gcc"
    compiler.write_text(
        f'#!/bin/sh\nexec {extra_tools("aarch64")}/aarch64-conda-linux-gnu-gcc "$@"'
    )
    compiler.chmod(0o755)
    clone = copy_of_the_c_code(tmp_path / "clone")
    shell(cross_build, clone, tmp_path)
    machine = (clone / "root/usr/lib/libpqfpga.so").read_bytes()[18:20]
    assert int.from_bytes(machine, "little") == 183  # ELF's number for AArch64
