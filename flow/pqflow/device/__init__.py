"""Simulated IPs, seen as a driver sees a real one: registers, and buffers in memory."""

from typing import Literal

from pqflow import native
from pqflow.device.base import Argument, Device
from pqflow.device.csim import CsimDevice
from pqflow.device.rtl import RtlDevice
from pqflow.errors import DeviceError
from pqflow.kernel import Kernel, project_kernel

__all__ = ["Argument", "Backend", "Device", "DeviceError", "Kernel", "open_device", "open_kernel"]

Backend = Literal["csim", "rtl"]


def open_device(
    top: str, backend: Backend, *, stall_seed: int | None = None, progress: bool = True
) -> Device:
    """Open the project's hls/top/TOP.cpp, building it unless the cache has it."""
    return open_kernel(project_kernel(top), backend, stall_seed=stall_seed, progress=progress)


def open_kernel(
    kernel: Kernel,
    backend: Backend,
    *,
    clock_mhz: float = 250,
    strict: bool = True,
    stall_seed: int | None = None,
    progress: bool = True,
) -> Device:
    """Open any kernel in the subset.

    The options but `progress` bear on "rtl" alone. `strict` makes a missed II an error.
    `stall_seed` stalls both AXI ports at random, and starts the registers at random values.
    """
    if backend == "csim":
        return CsimDevice(native.csim_library(kernel, progress=progress))
    if backend == "rtl":
        # Imported here, so that C simulation does not pay for loading the compiler.
        from pqflow import hardware

        design = hardware.compile_kernel(
            kernel, clock_mhz=clock_mhz, strict=strict, progress=progress
        )
        arguments = [Argument(a.offset, a.bits, a.is_pointer, a.written) for a in design.arguments]
        library = hardware.simulator(kernel.top, design, progress=progress)
        return RtlDevice(library, arguments, design.return_offset, stall_seed)
    raise DeviceError(f"unknown back end {backend!r}; the simulated ones are 'csim' and 'rtl'")
