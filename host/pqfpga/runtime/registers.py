"""Runs an IP through its registers and buffers, whichever back end is behind them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import AcceleratorError

Words = NDArray[np.uint64]
# The arguments of one start, by name.
Values = Mapping[str, int | Words]

WORD_BYTES = 8

# The block-level control register that Vitis HLS gives every IP.
CONTROL_OFFSET = 0x00
CONTROL_START = 0x01
CONTROL_DONE = 0x02  # clears when read
CONTROL_IDLE = 0x04

_REGISTER_MASK = 0xFFFFFFFF


class Device(Protocol):
    """One IP instance as a back end presents it. Failures raise AcceleratorError."""

    def write(self, offset: int, value: int) -> None:
        """Write a 32-bit register."""

    def read(self, offset: int) -> int:
        """Read a 32-bit register."""

    def map(self, array: Words, *, writable: bool) -> int:
        """Make an array visible to the IP, and return its address there."""

    def unmap(self, address: int) -> None:
        """Withdraw an array. From then on it holds all that the IP wrote."""

    def run(self, max_cycles: int) -> None:
        """Wait until the started IP is done, but no longer than max_cycles."""

    @property
    def cycles(self) -> int | None:
        """Clock cycles of the last run, or None if the back end cannot count them."""


class Argument(NamedTuple):
    """An argument of an IP. A buffer's address takes two registers, low half first."""

    name: str
    offset: int
    is_buffer: bool = False
    writable: bool = False


@dataclass(frozen=True)
class Ip:
    """The register map of an IP, and what it answers to the identify call."""

    name: str
    identity: int
    return_offset: int
    arguments: tuple[Argument, ...]

    @property
    def selector(self) -> str:
        """The argument that chooses the parameter set, or asks for the identity."""
        scalars = [argument.name for argument in self.arguments if not argument.is_buffer]
        return scalars[0]


class Completion(NamedTuple):
    status: int
    cycles: int | None


def words_for(byte_count: int) -> int:
    """The number of whole words that hold this many bytes."""
    return -(-byte_count // WORD_BYTES)


def _wait_for_each(devices: Sequence[Device], max_cycles: int) -> int | None:
    for device in devices:
        device.run(max_cycles)
    return devices[0].cycles if len(devices) == 1 else None


@dataclass
class Instances:
    """The idle instances of one IP. They share a memory, so one address serves them all."""

    ip: Ip
    devices: Sequence[Device]
    # Waits for started devices, and gives the cycles from the first start to the last done.
    wait: Callable[[Sequence[Device], int], int | None] = _wait_for_each
    # Whether a failure makes the fabric throw them away, with all that they hold.
    is_disposable: bool = False
    # Of each run so far.
    cycles: list[int | None] = field(default_factory=list)

    def run(self, starts: Sequence[Values], max_cycles: int) -> list[int]:
        """Run one instance for each set of arguments, all at once, and read their statuses."""
        devices = self.devices[: len(starts)]
        addresses: dict[int, int] = {}
        with ExitStack() as mapped:
            for device, values in zip(devices, starts, strict=True):
                for argument in self.ip.arguments:
                    value = values[argument.name]
                    if not isinstance(value, np.ndarray):
                        device.write(argument.offset, value)
                        continue
                    if id(value) not in addresses:
                        addresses[id(value)] = device.map(value, writable=argument.writable)
                        mapped.callback(device.unmap, addresses[id(value)])
                    device.write(argument.offset, addresses[id(value)] & _REGISTER_MASK)
                    device.write(argument.offset + 4, addresses[id(value)] >> 32)
            try:
                for device in devices:
                    device.write(CONTROL_OFFSET, CONTROL_START)
                self.cycles.append(self.wait(devices, max_cycles))
            except AcceleratorError as error:
                raise AcceleratorError(f"{self.ip.name} failed: {error}") from error
            return [device.read(self.ip.return_offset) for device in devices]


def run_ip(device: Device, ip: Ip, values: Values, max_cycles: int) -> Completion:
    """Set every argument of one instance, start it, wait for it and read its return value."""
    alone = Instances(ip, [device])
    (status,) = alone.run([values], max_cycles)
    return Completion(status, alone.cycles[0])
