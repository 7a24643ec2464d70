"""The back ends by name, and what "auto" means on this machine."""

import importlib.util
import platform
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Literal, NamedTuple

from pqflow import tools
from pqflow.device import open_device
from pqflow.errors import FlowError

from .driver import Device, Words
from .errors import AcceleratorError

NAMES = ("auto", "board", "rtl", "csim")


@contextmanager
def _flow_errors() -> Iterator[None]:
    try:
        yield
    except FlowError as error:
        raise AcceleratorError(str(error)) from error


class SimulatedDevice:
    """An IP built and simulated by the open flow, whose errors become the driver's."""

    def __init__(
        self,
        backend: Literal["csim", "rtl"],
        ip_name: str,
        *,
        stall_seed: int | None = None,
        progress: bool = True,
    ) -> None:
        with _flow_errors():
            self._device = open_device(ip_name, backend, stall_seed=stall_seed, progress=progress)

    def write(self, offset: int, value: int) -> None:
        with _flow_errors():
            self._device.write(offset, value)

    def read(self, offset: int) -> int:
        with _flow_errors():
            return self._device.read(offset)

    def map(self, array: Words, *, writable: bool) -> int:
        with _flow_errors():
            return self._device.map(array, writable=writable)

    def unmap(self, address: int) -> None:
        with _flow_errors():
            self._device.unmap(address)

    def run(self, max_cycles: int) -> None:
        with _flow_errors():
            self._device.run(max_cycles)

    @property
    def cycles(self) -> int | None:
        return self._device.cycles

    def close(self) -> None:
        self._device.close()


def _versions(*finders: Callable[[], tools.Tool]) -> list[str]:
    with _flow_errors():
        # What a tool prints in brackets is where it was built.
        return [re.sub(r" \(.*?\)", "", find_tool().version) for find_tool in finders]


class Backend(NamedTuple):
    """Both functions raise AcceleratorError if something that the back end needs is missing."""

    name: str
    description: str
    open_device: Callable[[str], Device]
    tool_versions: Callable[[], list[str]]


BACKENDS = {
    "rtl": Backend(
        "rtl",
        "Verilator simulation of the generated Verilog",
        partial(SimulatedDevice, "rtl"),
        partial(_versions, tools.verilator, tools.clang, tools.cxx),
    ),
    "csim": Backend(
        "csim",
        "C simulation of the HLS source",
        partial(SimulatedDevice, "csim"),
        partial(_versions, tools.cxx),
    ),
}


def on_pynq_system() -> bool:
    # The pynq package also installs on a PC, where there is no programmable logic to drive.
    is_arm = platform.machine().startswith(("aarch64", "arm"))
    return is_arm and importlib.util.find_spec("pynq") is not None


def resolve(name: str) -> str:
    """The back end that a name stands for."""
    if name not in NAMES:
        raise ValueError(f"unknown back end {name!r}; choose from {', '.join(NAMES)}")
    if name == "auto":
        return "board" if on_pynq_system() else "csim"
    return name


def find(name: str) -> Backend:
    resolved = resolve(name)
    if resolved not in BACKENDS:
        raise NotImplementedError(
            f"the {resolved} back end is not available yet; choose {' or '.join(BACKENDS)}"
        )
    return BACKENDS[resolved]
