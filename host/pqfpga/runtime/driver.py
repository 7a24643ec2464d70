"""Runs an IP through its registers and buffers, whichever back end is behind them."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import AcceleratorError, MissingIpError
from . import forks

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


def missing_ip(overlay: str, ip_name: str, present: Sequence[str]) -> AcceleratorError:
    others = ", ".join(present) or "none of our IPs"
    return MissingIpError(f"the overlay {overlay} has no {ip_name}; it has {others}", present)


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


class Fabric(Protocol):
    """Where the IPs are: a board, or a simulation. Failures raise AcceleratorError."""

    @property
    def overlay(self) -> str | None: ...

    @property
    def clock_mhz(self) -> float | None: ...

    @property
    def max_jobs(self) -> int | None:
        """The most jobs of one start, where Ctrl-C has to wait for its end."""

    def claim(self, ip: Ip) -> AbstractContextManager[Instances]:
        """Sole use of an IP's instances.

        If the block fails, they keep nothing of it, and the next claim starts afresh.
        """

    def clear(self, ip: Ip, parameter_set: int) -> None:
        """Make the instances of an IP forget their calls. Nothing is built or loaded for it."""

    def close(self) -> None:
        """Release everything. No claim is open."""


class _Uses(threading.local):
    """A thread's open uses of any driver."""

    def __init__(self) -> None:
        self.tokens: set[object] = set()


_this_thread = _Uses()


class Driver:
    """Lets threads share a fabric until it is closed."""

    def __init__(self, fabric: Fabric) -> None:
        self.fabric = fabric
        # The IPs that the fabric has been seen to have.
        self.found: set[str] = set()
        # Tokens rather than a count, which Ctrl-C at the wrong moment would leave too high.
        self._uses: set[object] = set()
        self._closed = False
        self._released = False
        self._make_lock()
        forks.register(self)

    def require_open(self) -> None:
        if self._closed:
            raise ValueError("the accelerator is closed")

    @contextmanager
    def keeping_open(self) -> Iterator[None]:
        """The fabric is not released before the block ends, and serves this thread until then."""
        token, is_nested = object(), bool(self._uses & _this_thread.tokens)
        try:
            _this_thread.tokens.add(token)
            with self._lock:
                self._uses.add(token)
            if not is_nested:
                self.require_open()
            yield
        finally:
            with self._lock:
                # In this order, or a handler's close() between the two would wait for this use.
                self._uses.discard(token)
                _this_thread.tokens.discard(token)
                self._changed.notify_all()
                self._release_if_due()

    def close(self) -> None:
        """Wait for the runs in progress, each of which is bounded, then release every IP.

        A thread that is in a run does not wait, since the others may be waiting for it. The last
        run to end then does the releasing.
        """
        with self._lock:
            self._closed = True
            if not _this_thread.tokens:
                self._changed.wait_for(lambda: not self._uses)
            self._release_if_due()

    def after_fork(self) -> None:
        self._make_lock()
        self._uses &= _this_thread.tokens

    def _make_lock(self) -> None:
        # Reentrant, so a signal handler that interrupts the holder gets in. It is entered directly,
        # since Ctrl-C within a Condition's own __enter__ would leave it held.
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)

    def _release_if_due(self) -> None:
        if self._closed and not self._uses and not self._released:
            self._released = True
            self.fabric.close()


class Call:
    """The IP runs that make up one call of the public API, and their total cycles."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._claimed: set[str] = set()
        self._cycles: list[int | None] = []

    @property
    def max_jobs(self) -> int | None:
        return self._driver.fabric.max_jobs

    def keeping_open(self) -> AbstractContextManager[None]:
        """For runs that must not be parted by close()."""
        return self._driver.keeping_open()

    @contextmanager
    def claim(self, ip: Ip) -> Iterator[Instances]:
        with self.keeping_open(), self._driver.fabric.claim(ip) as instances:
            self._claimed.add(ip.name)
            yield instances
        self._cycles += instances.cycles

    def require(self, ip: Ip) -> None:
        """Fail now as a later claim would, if the fabric lacks the IP."""
        if ip.name not in self._driver.found:
            with self.keeping_open(), self._driver.fabric.claim(ip):
                self._driver.found.add(ip.name)

    def clear(self, ip: Ip, parameter_set: int) -> None:
        """Make an IP forget what this call gave it. It follows a failure, and does not hide it."""
        if ip.name in self._claimed:
            with suppress(AcceleratorError), self.keeping_open():
                self._driver.fabric.clear(ip, parameter_set)

    @property
    def cycles(self) -> int | None:
        known = [cycles for cycles in self._cycles if cycles is not None]
        return sum(known) if known and len(known) == len(self._cycles) else None
