"""A lock for an IP or a board, which a signal handler or a forked child never waits on for ever."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import AcceleratorError


class NoTurnError(AcceleratorError):
    """Another thread kept its turn for longer than the caller would wait."""


class ReenteredError(AcceleratorError):
    """The turn is this thread's own, so waiting would never end."""


class Turns:
    def __init__(self) -> None:
        # Reentrant only so that a thread's second entry is seen, and refused.
        self._lock = threading.RLock()
        self._taken = False

    @contextmanager
    def take(self, seconds: float = -1) -> Iterator[None]:
        """Wait for at most so many seconds; by default, for as long as it takes."""
        acquired: list[bool] = []
        try:
            # One call into C takes the lock and notes that, so no Ctrl-C can come between the two.
            acquired.extend(map(self._lock.acquire, [True], [seconds]))
            if acquired == [False]:
                raise NoTurnError(f"another thread has kept the IP for more than {seconds:g} s")
            if self._taken:
                raise ReenteredError(
                    "this thread is already in a call, which a signal handler has interrupted; "
                    "a handler may close the accelerator, but not use it"
                )
            try:
                self._taken = True
                yield
            finally:
                self._taken = False
        finally:
            if acquired == [True]:
                self._lock.release()

    def is_another_threads(self) -> bool:
        if not self._lock.acquire(blocking=False):
            return True
        self._lock.release()
        return False
