"""Several IP instances on one memory, as an overlay has them."""

import weakref
from collections.abc import Iterable
from typing import Literal

from pqflow.build import native
from pqflow.build.kernel import Kernel
from pqflow.device.address_space import AddressSpace
from pqflow.device.base import Device
from pqflow.device.csim import CsimDevice
from pqflow.device.rtl import RtlDevice, RtlSystem, arguments_of
from pqflow.errors import DeviceError
from pqplatform.forking import no_fork

Backend = Literal["csim", "rtl"]


class DeviceGroup:
    """Devices with common addresses. On "rtl" they share a clock, and contend for the memory.

    Threads may use different devices of a group at once. `stall_seed` stalls the AXI ports at
    random, and starts the registers at random values. It bears on "rtl" alone, as do `clock_mhz`
    and `double_cycles`, which sets that knob in every kernel.
    """

    def __init__(
        self,
        backend: Backend,
        *,
        clock_mhz: float = 250,
        double_cycles: int | None = None,
        stall_seed: int | None = None,
        progress: bool = True,
    ) -> None:
        if backend not in ("csim", "rtl"):
            raise DeviceError(
                f"unknown back end {backend!r}; the simulated ones are 'csim' and 'rtl'"
            )
        self._backend = backend
        self._clock_mhz = clock_mhz
        self._double_cycles = double_cycles
        self._stall_seed = stall_seed
        self._progress = progress
        self._csim_memory = AddressSpace()
        self._rtl_system: RtlSystem | None = None  # needs a library, so the first device makes it
        self._devices: weakref.WeakSet[Device] = weakref.WeakSet()

    def open(self, kernel: Kernel, *, strict: bool = False) -> Device:
        """One more instance, built unless the cache has it. `strict` makes a missed II an error."""
        if self._backend == "rtl":
            device = self._open_rtl(kernel, strict)
        else:
            library = native.csim_library(kernel, progress=self._progress)
            device = CsimDevice(library, self._csim_memory)
        with no_fork:
            self._devices.add(device)
        return device

    def _open_rtl(self, kernel: Kernel, strict: bool) -> Device:
        # Imported here, so that C simulation does not pay for loading the compiler. A child
        # would wait for ever for a module that another thread had half imported.
        with no_fork:
            from pqflow.build import doubles, hardware

        if self._double_cycles is not None:
            kernel = doubles.with_cycles(kernel, self._double_cycles)
        design = hardware.compile_kernel(
            kernel, clock_mhz=self._clock_mhz, strict=strict, progress=self._progress
        )
        hardware.warn_of_misses(kernel.top, design)
        library = hardware.simulator(kernel.top, design, progress=self._progress)
        with no_fork:
            self._rtl_system = self._rtl_system or RtlSystem(library, self._stall_seed)
        return RtlDevice(library, arguments_of(design), design.return_offset, self._rtl_system)

    def run(self, devices: Iterable[Device], max_cycles: int) -> int | None:
        """Wait for started devices, each for at most `max_cycles` from its own start.

        Returns the cycles from the first start to the last done, or None on "csim". A fault, a
        timeout or Ctrl-C resets them all.
        """
        waiting = list(devices)
        if not waiting or any(device not in self._devices for device in waiting):
            raise DeviceError("run() takes one or more devices of this group")
        try:
            for device in waiting:
                device.run(max_cycles)
        except BaseException:
            for device in waiting:
                device.reset()
            raise
        runs = [device.last_run for device in waiting if device.last_run is not None]
        return max(run.stop for run in runs) - min(run.start for run in runs) if runs else None

    def close(self) -> None:
        with no_fork:
            devices = list(self._devices)
        for device in devices:
            device.close()

    def __enter__(self) -> "DeviceGroup":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
