"""The releases of the flow and its tools, which every job of one command must share."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pqplatform
from pqflow import paths
from pqflow.build import tools
from pqflow.build.cache import digest_files, digest_tree
from pqflow.build.cache_entry import digest
from pqflow.errors import FlowError, MissingToolError
from pqflow.vendor import launchers

# Releases by the names in _RELEASES.
Toolchain = Mapping[str, str]

_FLOW = "pqfpga's flow"


class ToolchainError(FlowError):
    """Where a job runs, something is missing or is of another release."""


def describe(names: Iterable[str]) -> Toolchain:
    """Of the flow and these tools, on this machine."""
    return {name: _RELEASES[name]() for name in (_FLOW, *names)}


def require(expected: Toolchain) -> None:
    for name, wanted in expected.items():
        try:
            found = _RELEASES[name]()
        except MissingToolError as error:
            raise ToolchainError(str(error)) from error
        if found != wanted:
            raise ToolchainError(
                f"{name} is {found!r}, but the command began with {wanted!r}, "
                "and figures from the two must not be mixed"
            )


def _flow_source() -> str:
    """A version number would miss a change that is not yet released."""
    trees = map(digest_tree, (paths.PACKAGE, paths.TCL, paths.VIVADO))
    platform = digest_files(Path(pqplatform.__file__).parent.glob("*.py"))
    return f"source {digest([*trees, platform])[:16]}"


_RELEASES: Mapping[str, Callable[[], str]] = {
    _FLOW: _flow_source,
    "Clang": lambda: tools.clang().version,
    "the C++ compiler": lambda: tools.cxx().version,
    "Verilator": lambda: tools.verilator().version,
    "Yosys": lambda: tools.yosys().version,
    "Vitis HLS": lambda: str(launchers.find_vitis()),
    "Vivado": lambda: str(launchers.find_vivado()),
}


def tools_for(flow: str, *, simulation: bool, area: bool, vivado: bool) -> list[str]:
    """The names of the tools that this work uses."""
    names = ["Clang" if flow == "open" else "Vitis HLS"]
    if flow == "open":
        names += ["the C++ compiler", "Verilator"] if simulation else []
        names += ["Yosys"] if area else []
    return [*names, "Vivado"] if vivado else names
