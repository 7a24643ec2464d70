"""The rtl and csim back ends: the open flow builds each IP, and libpqfpga runs it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pqflow.build import native, tools
from pqflow.build.knobs import buildable_overlay, kernel_of
from pqflow.errors import FlowError
from pqplatform.forking import no_fork
from pqplatform.overlay import Overlay, OverlayIp

from ..errors import AcceleratorError
from ..native import core_type
from . import Kind
from .fabric import Fabric, missing_ip
from .ips import IPS

# What the open flow schedules for when no overlay names a clock.
DEFAULT_CLOCK_MHZ = 250


@contextmanager
def _flow_errors() -> Iterator[None]:
    try:
        yield
    except FlowError as error:
        raise AcceleratorError(str(error)) from error


@dataclass(frozen=True)
class Simulation:
    """An overlay's instances, knobs and clock, or else one instance of every IP."""

    kind: Kind
    definition: Overlay | None = None

    @classmethod
    def of(cls, kind: Kind, overlay: str | os.PathLike[str] | None) -> "Simulation":
        try:
            return cls(kind, None if overlay is None else buildable_overlay(overlay))
        except FlowError as error:
            raise ValueError(str(error)) from error

    @property
    def overlay(self) -> str | None:
        return self.definition.name if self.definition else None

    @property
    def clock_mhz(self) -> float | None:
        return self._scheduled_mhz if self.kind == "rtl" else None

    @property
    def ips(self) -> tuple[OverlayIp, ...]:
        return self.definition.ips if self.definition else tuple(OverlayIp(ip.name) for ip in IPS)

    @property
    def _scheduled_mhz(self) -> float:
        return self.definition.clock_mhz if self.definition else DEFAULT_CLOCK_MHZ

    def find(self, ip_name: str, *, progress: bool = True) -> tuple[Path, int]:
        """The IP's simulator, built unless the cache has it, and the number of its instances."""
        entry = next((entry for entry in self.ips if entry.top == ip_name), None)
        if entry is None:
            raise missing_ip(self.overlay or "", ip_name, [entry.top for entry in self.ips])
        with _flow_errors():
            kernel = kernel_of(entry)
            if self.kind == "csim":
                return native.csim_library(kernel, progress=progress), entry.count
            # Here, so that C simulation does not pay for loading the compiler.
            with no_fork:
                from pqflow.build import hardware

            design = hardware.compile_kernel(
                kernel, clock_mhz=self._scheduled_mhz, strict=False, progress=progress
            )
            hardware.warn_of_misses(ip_name, design)
            return hardware.simulator(kernel.top, design, progress=progress), entry.count


def open_fabric(
    kind: Kind, scheme: str, overlay: str | os.PathLike[str] | None, download: bool
) -> Fabric:
    if not download:
        raise ValueError(f"download=False attaches to a board; {kind} has nothing loaded")
    simulation = Simulation.of(kind, overlay)
    return Fabric(core_type().on_simulators(scheme, kind, simulation.find), simulation)


def versions(kind: Kind) -> list[str]:
    finders = (tools.verilator, tools.clang, tools.cxx) if kind == "rtl" else (tools.cxx,)
    with _flow_errors():
        # What a tool prints in brackets is where it was built.
        return [re.sub(r" \(.*?\)", "", find_tool().version) for find_tool in finders]
