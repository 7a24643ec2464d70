"""The back ends by name, and what "auto" means on this machine."""

import importlib.util
import os
import platform
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pqflow import tools

from . import board, simulation
from .driver import Fabric

NAMES = ("auto", "board", "rtl", "csim")

# The names of the board and its chip, with a zero after each, such as "xlnx,zynqmp".
DEVICE_TREE = Path("/proc/device-tree/compatible")


class Backend(NamedTuple):
    """Both functions raise AcceleratorError if something that the back end needs is missing."""

    name: str
    description: str
    # Takes the Accelerator's `overlay` and `download`.
    open_fabric: Callable[[str | os.PathLike[str] | None, bool], Fabric]
    tool_versions: Callable[[], list[str]]

    @property
    def is_simulator(self) -> bool:
        return self.name != "board"


BACKENDS = {
    "board": Backend("board", "the FPGA, through PYNQ", board.open_fabric, board.versions),
    "rtl": Backend(
        "rtl",
        "Verilator simulation of the generated Verilog",
        partial(simulation.open_fabric, "rtl"),
        partial(simulation.versions, tools.verilator, tools.clang, tools.cxx),
    ),
    "csim": Backend(
        "csim",
        "C simulation of the HLS source",
        partial(simulation.open_fabric, "csim"),
        partial(simulation.versions, tools.cxx),
    ),
}


def on_zynq() -> bool:
    try:
        names = DEVICE_TREE.read_bytes().split(b"\0")
    except OSError:
        return False
    return any(name.startswith(b"xlnx,zynq") for name in names)


def on_pynq_system() -> bool:
    """This holds in a container too, which may hide the device tree."""
    # The pynq package also installs on a PC, where there is no programmable logic to drive.
    is_arm = platform.machine().startswith(("aarch64", "arm"))
    return is_arm and importlib.util.find_spec("pynq") is not None


def default_backend() -> str:
    """What "auto" stands for here. Passing it says that a simulator will do for the keys."""
    return "board" if on_zynq() or on_pynq_system() else "csim"


def resolve(name: str) -> str:
    """The back end that a name stands for."""
    if name not in NAMES:
        raise ValueError(f"unknown back end {name!r}; choose from {', '.join(NAMES)}")
    return default_backend() if name == "auto" else name


def find(name: str) -> Backend:
    return BACKENDS[resolve(name)]
