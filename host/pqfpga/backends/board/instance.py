"""One IP instance in the programmable logic."""

import dataclasses
import operator
import time
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import pynq

from ...errors import AcceleratorError
from ...runtime import signals
from ...runtime.registers import (
    CONTROL_DONE,
    CONTROL_IDLE,
    CONTROL_OFFSET,
    CONTROL_START,
    Ip,
    Words,
)
from ..ips import IPS
from .buffers import Buffer, BufferPool
from .handoff import vlnv_of

# Added to every timeout, for memory that other masters keep busy.
SLACK_SECONDS = 1.0
# How long an IP may go on once nobody wants its results. A full batch of any scheme takes less.
GRACE_SECONDS = 10.0

# Polling sleeps for a twentieth of the time so far, once that is worth a system call.
_SLEEP_FRACTION = 0.05
_MIN_SLEEP_SECONDS, _MAX_SLEEP_SECONDS = 1e-4, 1e-2


class HlsDriver(pynq.DefaultIP):  # type: ignore[misc]
    """PYNQ makes one for each cell with one of these VLNVs."""

    bindto: ClassVar[list[str]] = [vlnv_of(ip.name) for ip in IPS]

    def __init__(self, description: dict[str, Any]) -> None:
        # We poll. PYNQ's interrupts need a UIO device and an event loop, and have no timeout.
        super().__init__({**description, "interrupts": {}})
        self._cell = description["fullpath"]
        self._offsets: dict[str, int] = {
            name: register["address_offset"] for name, register in description["registers"].items()
        }

    def locate(self, ip: Ip) -> Ip:
        """The IP with the register offsets of the .hwh file."""
        if self._offset("CTRL") != CONTROL_OFFSET:
            raise AcceleratorError(f"{self._cell} has its control register out of place")
        arguments = []
        for argument in ip.arguments:
            offset = self._offset(argument.name, "_1" if argument.is_buffer else "")
            if argument.is_buffer and self._offset(argument.name, "_2") != offset + 4:
                raise AcceleratorError(f"{self._cell} has the halves of {argument.name} apart")
            arguments.append(argument._replace(offset=offset))
        return dataclasses.replace(
            ip, return_offset=self._offset("ap_return"), arguments=tuple(arguments)
        )

    def _offset(self, name: str, half: str = "") -> int:
        # Vitis appends _r to a name that Verilog or VHDL reserves.
        for candidate in (name + half, f"{name}_r{half}"):
            if candidate in self._offsets:
                return self._offsets[candidate]
        raise AcceleratorError(
            f"{self._cell} has no register {name + half} in the .hwh file; "
            "every argument must be in one s_axilite bundle, with 64-bit addresses"
        )


class Instance:
    """The driver's Device. The IP works on copies, which stay lent until the pool takes them."""

    cycles = None  # the IPs have no counter

    def __init__(
        self,
        driver: HlsDriver,
        windows: Sequence[range],
        pool: BufferPool,
        clock_mhz: Callable[[], float],
    ) -> None:
        self._driver = driver
        self._windows = windows
        self._pool = pool
        self._clock_mhz = clock_mhz
        self._to_copy_back: dict[int, tuple[Buffer, Words]] = {}
        self._started_at = 0.0
        # From the start bit until done has been seen.
        self.may_be_running = False

    def write(self, offset: int, value: int) -> None:
        # PYNQ takes nothing but an exact int, and would wrap a negative one.
        value = operator.index(value)
        if not 0 <= value < 1 << 32:
            raise AcceleratorError(f"{value} does not fit the 32-bit register at {offset:#x}")
        if offset == CONTROL_OFFSET and value & CONTROL_START:
            self.may_be_running, self._started_at = True, time.monotonic()
        self._driver.write(offset, value)

    def read(self, offset: int) -> int:
        return int(self._driver.read(offset))

    def map(self, array: Words, *, writable: bool) -> int:
        buffer = self._pool.lend(len(array))
        first, last = buffer.address, buffer.address + array.nbytes - 1
        if self._windows and not any(first in w and last in w for w in self._windows):
            raise AcceleratorError(
                f"PYNQ gave a buffer at {first:#x}, where the overlay has mapped no memory"
            )
        buffer.send(array)
        if writable:
            self._to_copy_back[buffer.address] = (buffer, array)
        return buffer.address

    def unmap(self, address: int) -> None:
        if address in self._to_copy_back:
            buffer, array = self._to_copy_back.pop(address)
            buffer.receive(array)

    def run(self, max_cycles: int) -> None:
        seconds = max_cycles / (self._clock_mhz() * 1e6) + SLACK_SECONDS
        if not _poll(self._is_done, self._started_at + seconds):
            waited = time.monotonic() - self._started_at
            raise AcceleratorError(f"timeout: the IP is not done after {waited:.1f} s")
        self.may_be_running = False

    def becomes_idle(self, deadline: float) -> bool:
        """Wait for the end of a run that is not ours, or that we gave up. Clears its done bit."""
        idle = _poll(self._is_idle, deadline)
        if idle:
            self.may_be_running = False
        return idle

    def _is_done(self) -> bool:
        return bool(self.read(CONTROL_OFFSET) & CONTROL_DONE)

    def _is_idle(self) -> bool:
        return self.read(CONTROL_OFFSET) & (CONTROL_IDLE | CONTROL_START) == CONTROL_IDLE


def _poll(condition: Callable[[], bool], deadline: float) -> bool:
    began = time.monotonic()
    while True:
        # The time comes before the register, so that a stopped process does not blame the IP.
        now = time.monotonic()
        if condition():
            return True
        interrupted = signals.first_arrival()
        if now > deadline or (interrupted is not None and now > interrupted + GRACE_SECONDS):
            return False
        pause = (now - began) * _SLEEP_FRACTION
        if pause >= _MIN_SLEEP_SECONDS:
            time.sleep(min(pause, _MAX_SLEEP_SECONDS))
