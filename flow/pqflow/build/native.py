"""Compiling kernels, benches and their glue for this computer."""

import functools
import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pqflow import paths
from pqflow.build import tools
from pqflow.build.cache import cached
from pqflow.build.includes import code_of, parameters_of
from pqflow.build.kernel import Kernel
from pqflow.errors import BuildError
from pqplatform.forking import no_fork

# A fused multiply-add rounds once where the hardware rounds twice. Hidden visibility keeps the
# static arrays of inline functions private to each loaded library.
_FLAGS = ("-O2", "-ffp-contract=off", "-fPIC", "-fvisibility=hidden")
# Each copy of libstdc++ takes 72 KiB for exceptions as it loads, and only __gnu_cxx::__freeres()
# gives them back.
_FREE_ON_UNLOADING = "-Wl,-fini=_ZN9__gnu_cxx9__freeresEv"
_LINK_FAULTS = {
    r"undefined reference to `(.+)'": "'{}' has no definition in any source file",
    r"multiple definition of `(.+?)'": "'{}' is defined twice",
}


def compiler_identity() -> str:
    return f"{tools.cxx().version} {platform.machine()} {platform.libc_ver()}"


@functools.cache
def _runtime_flags(cxx: tools.Tool) -> tuple[str, ...]:
    """Carry the C++ library along if possible: Python may have loaded an older one already."""
    if Path(cxx.run("-print-file-name=libstdc++.a").strip()).is_absolute():
        return ("-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL")
    return ()


def link_flags() -> tuple[str, ...]:
    return ("-pthread", "-Wl,--no-undefined", *_runtime_flags(tools.cxx()))


def compile_object(
    kernel: Kernel, source: Path, extra_flags: Sequence[str] = (), *, progress: bool
) -> Path:
    """Compile `source` with the kernel's include path and macros."""
    flags = [
        *(("-x", "c", "-std=gnu11") if source.suffix == ".c" else ("-std=c++14",)),
        *_FLAGS,
        *(f"-I{folder}" for folder in (*kernel.include_dirs, paths.INCLUDE)),
        *(f"-D{define}" for define in kernel.defines),
        *extra_flags,
    ]

    def build(folder: Path) -> list[Path]:
        outputs = ("-MMD", "-MF", "unit.d", "-o", "unit.o")
        try:
            tools.cxx().run(*flags, *outputs, "-c", source, cwd=folder)
        except BuildError as error:
            # Here, so that a program on csim does not pay for loading the compiler.
            with no_fork:
                from pqflow.compiler import refusals

            if cause := refusals.of_header(str(error)):
                raise BuildError(refusals.explained(cause)) from error
            raise
        return _prerequisites((folder / "unit.d").read_text())

    activity = f"{kernel.top}: compiling C++" if progress else None
    return cached("object", [compiler_identity(), str(source), *flags], build, activity) / "unit.o"


def compile_objects(
    kernel: Kernel, sources: Iterable[Path], extra_flags: Sequence[str] = (), *, progress: bool
) -> dict[Path, Path]:
    """The source of each object file."""
    return {compile_object(kernel, s, extra_flags, progress=progress): s for s in sources}


def _prerequisites(rule: str) -> list[Path]:
    """The files after the colon of a make rule, as the compiler escapes them."""
    words = re.findall(r"(?:\\[ #]|\S)+", rule.partition(":")[2].replace("\\\n", " "))
    return [Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words]


def link(inputs: Sequence[Path], *, shared: bool = False, extra_flags: Sequence[str] = ()) -> Path:
    arguments = [*(["-shared"] if shared else []), *map(str, inputs), *link_flags(), *extra_flags]
    name = "library.so" if shared else "program"

    def build(folder: Path) -> list[Path]:
        tools.cxx().run(*arguments, "-o", folder / name)
        return list(inputs)

    return cached("link", [compiler_identity(), *arguments], build) / name


def link_program(objects: Mapping[Path, Path], *libraries: Path) -> Path:
    """`objects` has the source of each, by which an error then names it."""
    try:
        return link([*objects, *libraries])
    except BuildError as error:
        output = str(error)
        for unit, source in objects.items():
            output = output.replace(str(unit), str(source))
        causes = [
            cause.format(name)
            for pattern, cause in _LINK_FAULTS.items()
            for name in dict.fromkeys(re.findall(pattern, output))
        ]
        raise BuildError("\n".join([*causes, output])) from error


def csim_library(kernel: Kernel, *, progress: bool) -> Path:
    """The kernel as a shared library with the entry points of sim/csim.cpp."""
    home = _source_of_top(kernel)
    glue = ["-include", str(home), f"-DPQ_TOP={kernel.top}"]
    units = [
        compile_object(kernel, paths.SIM / "csim.cpp", glue, progress=progress),
        *compile_objects(kernel, (s for s in kernel.sources if s != home), progress=progress),
    ]
    carries_runtime = bool(_runtime_flags(tools.cxx()))
    return link(units, shared=True, extra_flags=[_FREE_ON_UNLOADING] if carries_runtime else [])


def _source_of_top(kernel: Kernel) -> Path:
    """By the text, since C simulation must not need clang."""
    for source in kernel.more_sources:
        if parameters_of(kernel.top, code_of([source], kernel.include_dirs)) is not None:
            return source
    return kernel.source
