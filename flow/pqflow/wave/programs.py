"""Building the simulator that has a monitor, and the program that writes FST."""

from pathlib import Path

from pqflow import paths
from pqflow.build import hardware, native, tools, verilate
from pqflow.build.cache import cached, digest_files
from pqflow.compiler import Design
from pqflow.errors import BuildError, MissingToolError
from pqflow.wave.monitor import with_monitor
from pqflow.wave.signals import View

_SOURCES = paths.SIM / "wave"
_FLAGS = ("-std=c++17", "-O2", "-fPIC")


def simulator(top: str, design: Design, view: View) -> Path:
    return verilate.build_simulator(
        top,
        with_monitor(design.verilog, view),
        hardware.library_files(design),
        imported=[_compile([_SOURCES / "tap.cpp"], "-c")],
        progress=True,
    )


def fst_writer() -> Path:
    """It is built on libfstwriter, whose source comes with Verilator."""
    include = verilate.include_dir()
    library = [include / "fstcpp" / f"fstcpp_{name}.cpp" for name in ("writer", "variable_info")]
    try:
        sources = [_SOURCES / "fst_writer.cpp", *library]
        return _compile(sources, f"-I{include}", "-llz4", "-lz", *native.link_flags())
    except (BuildError, FileNotFoundError) as error:
        raise MissingToolError(
            "cannot build the writer of waveforms. It needs a Verilator that has include/fstcpp, "
            f"and the headers of zlib and lz4, which `make setup` installs: {error}"
        ) from error


def _compile(sources: list[Path], *flags: str) -> Path:
    def build(folder: Path) -> list[Path]:
        tools.cxx().run(*_FLAGS, *sources, *flags, "-o", folder / "output")
        return []

    inputs = digest_files([*sources, *_SOURCES.glob("*.hpp")])
    # The compiler's path, since the program finds zlib and lz4 beside it.
    recipe = [native.compiler_identity(), str(tools.cxx().path), inputs, *_FLAGS, *flags]
    return cached("wave", recipe, build, "building the waveform tools (first use only)") / "output"
