"""What to build: a kernel's C++ and the name of its top function, and its test bench."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pqflow import paths
from pqflow.build import bench_data
from pqflow.errors import FlowError

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".CPP")


@dataclass(frozen=True)
class Kernel:
    source: Path
    top: str
    include_dirs: Sequence[Path] = ()
    defines: Sequence[str] = ()  # NAME or NAME=VALUE
    more_sources: Sequence[Path] = ()  # each compiled on its own; the top may be in any

    def __post_init__(self) -> None:
        # The name goes into macros, file names and tool scripts.
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", self.top):
            raise FlowError(f"the top function's name must be a C identifier, not {self.top!r}")
        for source in self.sources:
            if not source.is_file():
                raise FlowError(f"there is no source file {source}")
        # Cache keys must not depend on the working directory.
        first, *more = dict.fromkeys(source.resolve() for source in self.sources)
        object.__setattr__(self, "source", first)
        object.__setattr__(self, "more_sources", tuple(more))
        object.__setattr__(self, "include_dirs", tuple(d.resolve() for d in self.include_dirs))

    @property
    def sources(self) -> tuple[Path, ...]:
        return (self.source, *self.more_sources)


@dataclass(frozen=True)
class Bench:
    sources: tuple[Path, ...]  # compiled and linked together; one of them has main
    data: tuple[Path, ...] = ()  # what it finds in its working folder

    @classmethod
    def of(cls, *files: Path) -> "Bench":
        """As in Vitis, a file that is not C or C++ is data."""
        for file in files:
            if not file.exists():
                raise FlowError(f"there is no test bench {file}")
        sources = [file for file in files if file.suffix in SOURCE_SUFFIXES and file.is_file()]
        if not sources:
            raise FlowError(f"a test bench needs a C or C++ source, and {files[0]} is none")
        data = tuple(dict.fromkeys(_by_its_name(file) for file in files if file not in sources))
        bench_data.entries(data)  # refuses now what a run would
        return cls(tuple(dict.fromkeys(source.resolve() for source in sources)), data)

    def __str__(self) -> str:
        return ", ".join(map(str, self.sources))


def _by_its_name(file: Path) -> Path:
    """Absolute, but a link keeps its own name, by which the bench opens it."""
    return file.resolve() if file.name in ("", "..") else file.parent.resolve() / file.name


def project_tops() -> list[str]:
    return sorted(_project_sources())


def project_kernel(top: str) -> Kernel:
    """The kernel in hls/*/top/TOP.cpp."""
    known = _project_sources()
    if not known:
        raise FlowError(f"no kernels in {paths.HLS}; run from a clone of the project")
    if top not in known:
        raise FlowError(f"unknown top {top!r}; the project has {', '.join(sorted(known))}")
    return Kernel(known[top], top, [paths.HLS])


def project_bench(top: str) -> Bench:
    return Bench.of(project_kernel(top).source.parent.with_name("tb") / f"{top}_tb.cpp")


def _project_sources() -> dict[str, Path]:
    sources: dict[str, Path] = {}
    for source in sorted(paths.HLS.glob("*/top/*.cpp")):
        if (first := sources.setdefault(source.stem, source)) != source:
            raise FlowError(f"two tops have one name: {first} and {source}")
    return sources
