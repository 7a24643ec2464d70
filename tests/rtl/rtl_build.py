"""Builds Verilog with the library into a program, through the flow's cache."""

import functools
from pathlib import Path

from pqflow import paths
from pqflow.build import native, tools
from pqflow.build.cache import cached, digest_files

LIBRARY = sorted(paths.RTL.glob("*.v"))

_VERILATOR_FLAGS = (
    "--cc", "--prefix", "Vtop", "--Mdir", ".", "--no-timing", "--timescale", "1ns/1ns",
    "--x-initial", "unique", "--x-assign", "unique", "--output-split-cfuncs", "500",
    "-Wno-fatal", "-Wno-lint", "-Wno-style",
)  # fmt: skip

# Registers without a reset start at seeded random values.
RANDOM_START = ("+verilator+rand+reset+2", "+verilator+seed+1")


@functools.cache
def _include_dir():
    return Path(tools.verilator().run("--getenv", "VERILATOR_ROOT").strip()) / "include"


def _compile(folder, text, optimise):
    (folder / "unit.cc").write_text(text)
    includes = ["-I.", f"-I{_include_dir()}", f"-I{_include_dir() / 'vltstd'}"]
    tools.cxx().run("-std=gnu++17", "-w", optimise, *includes, "-c", "unit.cc", cwd=folder)


def _including(files):
    return "".join(f'#include "{file}"\n' for file in files)


def _toolchain():
    return [tools.verilator().version, native.compiler_identity(), digest_files([Path(__file__)])]


def _runtime():
    def build(folder):
        parts = ("verilated", "verilated_threads", "verilated_dpi", "verilated_vpi")
        _compile(folder, _including(f"{part}.cpp" for part in parts), "-O0")
        return []

    return cached("rtl-test-runtime", _toolchain(), build) / "unit.o"


def build_program(top, verilog, main, *, headers=(), flags=(), optimise="-O0", link=()):
    """A program named `top`: the C++ text `main` around the model Vtop of module `top`."""

    def build(folder):
        (folder / "design.v").write_text(verilog)
        tools.verilator().run(
            *_VERILATOR_FLAGS, *flags, "-y", paths.RTL, "--top-module", top, "design.v", cwd=folder
        )
        sources = sorted(folder.glob("*.cpp"))
        _compile(folder, _including([*sources, *headers]) + main, optimise)
        tools.cxx().run("unit.o", _runtime(), *link, "-pthread", "-o", top, cwd=folder)
        return []

    inputs = digest_files([*LIBRARY, *headers])
    recipe = [*_toolchain(), inputs, top, verilog, main, *flags, optimise, *link]
    return cached("rtl-test", recipe, build) / top
