"""Where a figure came from: its source, its compilers and its date."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import TypedDict

from pqflow import paths
from pqflow.build import bench_data, hardware, tools
from pqflow.build.cache import digest_files
from pqflow.build.cache_entry import digest, digest_file
from pqflow.build.includes import with_headers
from pqflow.build.kernel import Bench, Kernel
from pqflow.compiler import Design

# SHA-256 by absolute path.
Sources = dict[str, str]

_SHORT = 12


class Made(TypedDict):
    """A report that is older than this record has None, or nothing, in each place."""

    at: str | None
    sources: Sources  # the kernel's
    bench: Sources  # what a simulation read besides
    compilers: list[str]
    # A digest of all else that shapes the hardware: the open flow's Verilog, or Vitis's release
    # and our scripts for it.
    build: str | None


UNKNOWN = Made(at=None, sources={}, bench={}, compilers=[], build=None)


def now() -> str:
    """In UTC, so that dates sort as text."""
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds")


def local_time(at: str | None) -> str:
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}" if at else "undated"


def made_from(kernels: Iterable[Kernel], bench: Bench | None = None) -> Made:
    """Call this before the work, since the files may be edited while it runs."""
    sources: Sources = {}
    tested: Sources = {}
    for kernel in kernels:
        sources |= digest_sources(kernel)
        tested |= _digest_bench(bench, kernel) if bench else {}
    others = {file: content for file, content in tested.items() if file not in sources}
    return Made(at=now(), sources=sources, bench=others, compilers=[], build=None)


def by_open_flow(made: Made, design: Design) -> Made:
    own = hardware.COMPILER_DIGEST[:_SHORT]
    # The compiler also followed any #include that a macro names. Its own headers are no part of
    # the source, which has one digest in both flows.
    theirs = (paths.PACKAGE, Path(tools.clang().run("-print-resource-dir").strip()).resolve())
    read = (file for file in design.sources if not any(map(file.is_relative_to, theirs)))
    return {
        **made,
        "sources": _digests(read) | made["sources"],
        "compilers": [f"pqflow {own}", tools.clang().version.partition(" (")[0]],
        "build": digest([design.verilog, digest_files(design.library)]),
    }


def by_vitis(made: Made, tool: str) -> Made:
    scripts = digest_files(paths.TCL.glob("*.tcl"))
    return {**made, "compilers": [tool], "build": digest([tool, scripts])}


def digest_sources(kernel: Kernel) -> Sources:
    """Of the kernel's files, and of the headers that they include."""
    return _digests(with_headers(kernel.sources, kernel.include_dirs))


def _digest_bench(bench: Bench, kernel: Kernel) -> Sources:
    data = filter(Path.is_file, bench_data.entries(bench.data).values())
    return _digests([*with_headers(bench.sources, kernel.include_dirs), *data])


def _digests(files: Iterable[Path]) -> Sources:
    return {str(file): digest_file(file) for file in sorted(files)}


def short_digest(sources: Mapping[str, str]) -> str | None:
    """One word for all these files, wherever they lie."""
    return digest(sorted(sources.values()))[:_SHORT] if sources else None


def files_of(made: Made) -> Sources:
    return made["sources"] | made["bench"]


def same_hardware(one: Made, other: Made) -> bool:
    return (one["sources"], one["build"]) == (other["sources"], other["build"])


def is_of(made: Made, kernel: Kernel) -> bool:
    """Whether it was made from this kernel's files, as they are now."""
    return unchanged(files_of(made)) and digest_sources(kernel).items() <= made["sources"].items()


def unchanged(sources: object) -> bool:
    """`sources` comes from a stored report, and so may be anything."""
    try:
        return isinstance(sources, dict) and all(
            Path(name).is_file() and digest_file(Path(name)) == content
            for name, content in sources.items()
        )
    except OSError:
        return False
