"""Compiling an implementation in PQClean, with the flow's tools and cache."""

import platform
from collections.abc import Sequence
from pathlib import Path

from pqflow.build import tools
from pqflow.build.cache import cached
from pqflow.errors import FlowError

from ..errors import AcceleratorError


def build_library(
    folder: Path, common: Path, shared: Sequence[str], processor_flags: Sequence[str]
) -> tuple[Path, str]:
    """The shared library of `folder` with these files of `common`, and what compiled it."""
    sources = [*sorted(folder.glob("*.[cS]")), *(common / name for name in shared)]
    flags = ["-O3", "-fPIC", "-shared", "-fno-semantic-interposition", "-ffp-contract=off"]
    flags += [f"-I{common}", f"-I{folder}", *processor_flags]

    def build(output: Path) -> list[Path]:
        compiler.run(*flags, *sources, "-o", "peer.so", cwd=output)
        return [*sources, *folder.glob("*.h"), *folder.glob("*.inc"), *common.glob("*.h")]

    try:
        compiler = tools.find("gcc", "clang", "cc", purpose="building PQClean")
        recipe = [compiler.version, platform.machine(), *flags, *shared]
        activity = f"compiling PQClean's {folder.name} {folder.parent.name}"
        library = cached("peer", recipe, build, activity) / "peer.so"
        return library, f"{compiler.path.name} {compiler.run('-dumpversion').strip()} -O3"
    except FlowError as error:
        raise AcceleratorError(f"cannot build the software peer: {error}") from error
