"""A design in the programmable logic, and the checks that it is the one that we think."""

import functools

import pynq

from ...errors import AcceleratorError
from ...runtime.registers import Ip
from . import runtime
from .buffers import BufferPool
from .designs import Design
from .handoff import DESIGN_ID_CELL
from .instance import HlsDriver, Instance

# The data register of the GPIO's second channel, to which the first one is looped.
_DESIGN_ID_OFFSET = 0x8


class LoadedDesign:
    def __init__(self, design: Design, overlay: "pynq.Overlay", pool: BufferPool) -> None:
        self.design = design
        self.clock_mhz = design.handoff.clock_mhz  # until fault() reads it back
        self.instances: dict[str, list[Instance]] = {}
        # The IPs that have answered the identify call, with the .hwh's register offsets.
        self.identified: dict[str, Ip] = {}
        # The IPs that may hold what a call left, and are owed blank calls.
        self.uncleared: set[str] = set()
        self._drivers: dict[str, HlsDriver] = {}
        self._record = runtime.last_download()
        # An Overlay hands out drivers only until the process makes another.
        with runtime.reported(f"reach the cells of {design.bit}"):
            cell = overlay.ip_dict[DESIGN_ID_CELL]
            self._identifier = pynq.MMIO(cell["phys_addr"], cell["addr_range"])
            for ip_name in design.ip_names:
                self.instances[ip_name] = []
                for name in design.handoff.instances(ip_name):
                    driver = functools.reduce(getattr, name.split("/"), overlay)
                    windows = design.handoff.cells[name].windows
                    self._drivers[ip_name] = driver
                    instance = Instance(driver, windows, pool, lambda: self.clock_mhz)
                    self.instances[ip_name].append(instance)

    def locate(self, ip: Ip) -> Ip:
        return self._drivers[ip.name].locate(ip)

    def fault(self) -> str | None:
        """Why the IPs must not be used, if anything. The bus is touched last."""
        record = runtime.last_download()
        if (record and record.digest) != (self._record and self._record.digest):
            return "another program has replaced it"
        self.clock_mhz = runtime.clock_mhz()
        closed_mhz = self.design.handoff.clock_mhz
        if self.clock_mhz > closed_mhz * runtime.CLOCK_TOLERANCE:
            return (
                f"its clock runs at {self.clock_mhz:.1f} MHz, "
                f"but its timing was closed at {closed_mhz:.1f} MHz"
            )
        found, expected = self._identifier.read(_DESIGN_ID_OFFSET), self.design.handoff.design_id
        if found != expected:
            return (
                f"the logic holds design {found:#010x}, but the .hwh file describes "
                f"{expected:#010x}; copy the .bit and the .hwh from one build"
            )
        return None

    def require_sound(self) -> None:
        if fault := self.fault():
            raise AcceleratorError(f"cannot use {self.design.bit}: {fault}")
