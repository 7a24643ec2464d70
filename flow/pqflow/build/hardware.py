"""The C++-to-Verilog compiler, behind the cache."""

import pickle
import warnings
from collections.abc import Sequence
from pathlib import Path

from pqflow import paths
from pqflow.build import doubles, tools, verilate
from pqflow.build.cache import cached, digest_tree
from pqflow.build.kernel import Kernel
from pqflow.compiler import CompileError, Design, compile_top
from pqflow.errors import BuildError


def compile_kernel(
    kernel: Kernel,
    *,
    clock_mhz: float = 250,
    strict: bool = True,
    progress: bool = True,
) -> Design:
    """The kernel as Verilog. With `strict`, as in the tests, any of its `misses` is an error."""
    clang, double_cycles = tools.clang(), doubles.cycles_of(kernel)

    def build(folder: Path) -> list[Path]:
        try:
            design = compile_top(
                kernel.source,
                kernel.top,
                more_sources=kernel.more_sources,
                include_dirs=kernel.include_dirs,
                defines=kernel.defines,
                clock_mhz=clock_mhz,
                double_cycles=double_cycles,
                clang=clang.path,
            )
        except CompileError as error:
            raise BuildError(str(error)) from error
        (folder / "design.pickle").write_bytes(pickle.dumps(design))
        return [*design.sources, *design.library]

    options = (kernel, float(clock_mhz), double_cycles)
    recipe = [COMPILER_DIGEST, clang.version, repr(options)]
    activity = f"{kernel.top}: compiling to Verilog" if progress else None
    entry = cached("verilog", recipe, build, activity)
    design: Design = pickle.loads((entry / "design.pickle").read_bytes())
    if strict and design.misses:
        raise BuildError("\n".join(design.misses))
    return design


def warn_of_misses(top: str, design: Design) -> None:
    """For a library's caller, who sees no report."""
    for miss in design.misses:
        warnings.warn(f"{top}: {miss}", stacklevel=2)


def library_files(design: Design) -> list[Path]:
    """The hand-written Verilog that the design needs, with the headers that it may include."""
    return sorted({*design.library, *paths.RTL.glob("*.vh")})


def simulator(
    top: str, design: Design, *, exposed: Sequence[verilate.Exposed] = (), progress: bool = True
) -> Path:
    """The design as a shared library with the entry points of sim/harness.hpp."""
    return verilate.build_simulator(
        top, design.verilog, library_files(design), exposed=exposed, progress=progress
    )


# Taken on import, so that it describes the code that runs even if the files are edited later.
COMPILER_DIGEST = digest_tree(paths.PACKAGE / "compiler")
