"""Shares a fabric's IPs among threads, signal handlers and forked children, until it is closed."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Protocol

from ..errors import AcceleratorError, MissingIpError
from . import forks
from .registers import Instances, Ip


def missing_ip(overlay: str, ip_name: str, present: Sequence[str]) -> AcceleratorError:
    others = ", ".join(present) or "none of our IPs"
    return MissingIpError(f"the overlay {overlay} has no {ip_name}; it has {others}", present)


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
