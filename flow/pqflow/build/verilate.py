"""Building a design and the harness in sim/ into a shared library, with Verilator."""

import functools
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqflow import paths
from pqflow.build import native, tools
from pqflow.build.cache import cached, digest_files

VERILATOR_FLAGS = (
    "--cc",
    "--prefix", "Vdesign",
    "+define+PQ_SIM",
    "--no-timing",
    "-O3",
    "-fno-split",  # a whole always block tests its enable once; falcon_sign runs a fifth faster
    "--x-assign", "fast",
    "--x-initial", "unique",  # so that the harness can start registers at random values
    "--output-split", "10000",
    "--output-split-cfuncs", "1000",  # the C++ compiler's time is superlinear in function size
    "-Wno-fatal", "-Wno-lint", "-Wno-style",
)  # fmt: skip
_CXX_FLAGS = ("-std=gnu++17", "-fPIC", "-fvisibility=hidden", "-w")
# Model::settle calls a private method of the Verilated class.
_EXPOSED_FLAGS = ("-DPQ_EXPOSED", "-fno-access-control")
_OPTIMISE = "-O1"  # -O2 builds for half as long again, and gains little

# A design with less C++ than this is compiled in one piece: each piece costs the headers again.
_SMALL_DESIGN_BYTES = 300_000

_PRELUDE = "prelude.hpp"
_MODEL_SOURCES = ("model.cpp", "model.hpp", "pins.hpp")
_HARNESS_SOURCES = (
    "harness.cpp",
    "instance.cpp",
    "instruments.cpp",
    "memory.cpp",
    "verilated_design.cpp",
)

# The name of a module and of a signal in it. Either may have * for any text.
Exposed = tuple[str, str]


def build_simulator(
    top: str,
    verilog: str,
    library: Sequence[Path],
    *,
    exposed: Sequence[Exposed] = (),
    imported: Sequence[Path] = (),
    progress: bool,
) -> Path:
    """A shared library with the entry points of sim/harness.hpp.

    Verilator keeps the `exposed` signals and their names, which slows the build and the clock.
    `imported` are object files with the functions that the Verilog imports.
    """
    with ThreadPoolExecutor(1) as background:
        runtime = background.submit(_runtime, progress)
        model = _model(top, verilog, library, exposed, progress)
        objects = [*sorted(model.glob("*.o")), *runtime.result(), *imported]
        return native.link(objects, shared=True)


def _toolchain() -> list[str]:
    """What every object depends on."""
    prelude = digest_files([paths.SIM / _PRELUDE])
    return [tools.verilator().version, native.compiler_identity(), prelude, *_CXX_FLAGS, _OPTIMISE]


@functools.cache
def include_dir() -> Path:
    return Path(tools.verilator().run("--getenv", "VERILATOR_ROOT").strip()) / "include"


def _cxx(*arguments: str | Path, cwd: Path) -> None:
    include = include_dir()
    tools.cxx().run(*_CXX_FLAGS, f"-I{include}", f"-I{include / 'vltstd'}", *arguments, cwd=cwd)


def _prelude() -> Path:
    """The header that every unit starts with, precompiled: parsing it outlasts a small design."""

    def build(folder: Path) -> list[Path]:
        shutil.copy(paths.SIM / _PRELUDE, folder)
        _cxx(_OPTIMISE, "-x", "c++-header", _PRELUDE, "-o", f"{_PRELUDE}.gch", cwd=folder)
        return []

    return cached("prelude", _toolchain(), build) / _PRELUDE


def _runtime(progress: bool) -> list[Path]:
    """The objects that are the same for every design: Verilator's runtime, and the harness."""

    def build(folder: Path, sources: Sequence[Path]) -> list[Path]:
        (folder / "unit.cpp").write_text(_includes([source.name for source in sources]))
        prelude = _prelude()
        _cxx(_OPTIMISE, f"-I{paths.SIM}", "-include", prelude, "-c", "unit.cpp", cwd=folder)
        return [prelude]

    include = include_dir()
    headers = list(paths.SIM.glob("*.hpp"))
    harness = [paths.SIM / name for name in _HARNESS_SOURCES]
    verilated = [include / "verilated.cpp", include / "verilated_threads.cpp"]
    activity = "building the simulation runtime (first use only)" if progress else None
    return [
        cached(
            "runtime",
            [*_toolchain(), digest_files(inputs)],
            functools.partial(build, sources=sources),
            activity,
        )
        / "unit.o"
        for sources, inputs in ((verilated, verilated), (harness, harness + headers))
    ]


def _model(
    top: str, verilog: str, library: Sequence[Path], exposed: Sequence[Exposed], progress: bool
) -> Path:
    """A folder with the design's objects. Only the Verilog matters, not how it came about."""
    inputs = [*library, *(paths.SIM / name for name in _MODEL_SOURCES)]
    settings = "`verilator_config\n" + "".join(
        f'public_flat_rd -module "{module}" -var "{signal}"\n' for module, signal in exposed
    )

    def build(folder: Path) -> list[Path]:
        work = folder / "work"
        work.mkdir()
        for file in inputs:
            shutil.copy(file, work)
        (work / "design.v").write_text(verilog)
        (work / "design.vlt").write_text(settings)
        sources = ["design.vlt", "design.v", *(f.name for f in library if f.suffix == ".v")]
        tools.verilator().run(
            *VERILATOR_FLAGS, "--Mdir", ".", "--top-module", top, *sources, cwd=work
        )
        prelude = _prelude()
        _compile_model(work, folder, prelude, _EXPOSED_FLAGS if exposed else ())
        shutil.rmtree(work)
        return [prelude]

    recipe = [*_toolchain(), *VERILATOR_FLAGS, top, verilog, settings, digest_files(inputs)]
    kind = "instrumented" if exposed else "RTL"
    activity = f"{top}: building the {kind} simulator" if progress else None
    return cached("model", recipe, build, activity)


def _compile_model(work: Path, output: Path, prelude: Path, flags: Sequence[str]) -> None:
    sources = sorted(work.glob("*.cpp"))
    cores = len(os.sched_getaffinity(0))
    if sum(source.stat().st_size for source in sources) < _SMALL_DESIGN_BYTES:
        units = [(_OPTIMISE, sources)]
    else:
        # "Slow" is Verilator's mark for code that runs once, at start-up.
        once = [source for source in sources if source.stem.endswith("__Slow")]
        each_cycle = [source for source in sources if source not in once]
        units = [*((_OPTIMISE, part) for part in _balance(each_cycle, cores)), ("-O0", once)]

    def compile_unit(index: int) -> None:
        level, members = units[index]
        unit = f"unit{index}.cc"
        (work / unit).write_text(_includes([member.name for member in members]))
        result = output / f"unit{index}.o"
        _cxx(level, *flags, "-include", prelude, "-c", unit, "-o", result, cwd=work)

    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(compile_unit, range(len(units))))


def _balance(files: Sequence[Path], count: int) -> list[list[Path]]:
    """Deal the files into at most `count` parts of similar size."""
    parts: list[list[Path]] = [[] for _ in range(count)]
    for file in sorted(files, key=lambda file: file.stat().st_size, reverse=True):
        min(parts, key=lambda part: sum(member.stat().st_size for member in part)).append(file)
    return [part for part in parts if part]


def _includes(names: Sequence[str]) -> str:
    return "".join(f'#include "{name}"\n' for name in names)
