"""Simulated IPs, seen as a driver sees a real one: registers, and buffers in memory."""

from pqflow.build.kernel import Kernel, project_kernel
from pqflow.device.base import Argument, Device
from pqflow.device.group import Backend, DeviceGroup
from pqflow.errors import DeviceError

__all__ = [
    "Argument",
    "Backend",
    "Device",
    "DeviceError",
    "DeviceGroup",
    "Kernel",
    "open_device",
    "open_kernel",
]


def open_device(
    top: str,
    backend: Backend,
    *,
    clock_mhz: float = 250,
    strict: bool = False,
    double_cycles: int | None = None,
    stall_seed: int | None = None,
    progress: bool = True,
) -> Device:
    """Open the project's hls/*/top/TOP.cpp, building it unless the cache has it."""
    return open_kernel(
        project_kernel(top),
        backend,
        clock_mhz=clock_mhz,
        strict=strict,
        double_cycles=double_cycles,
        stall_seed=stall_seed,
        progress=progress,
    )


def open_kernel(
    kernel: Kernel,
    backend: Backend,
    *,
    clock_mhz: float = 250,
    strict: bool = False,
    double_cycles: int | None = None,
    stall_seed: int | None = None,
    progress: bool = True,
) -> Device:
    """Open any kernel in the subset, alone on its memory. DeviceGroup explains the options."""
    group = DeviceGroup(
        backend,
        clock_mhz=clock_mhz,
        double_cycles=double_cycles,
        stall_seed=stall_seed,
        progress=progress,
    )
    return group.open(kernel, strict=strict)
