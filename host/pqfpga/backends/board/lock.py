"""One user of the programmable logic at a time, among all threads and processes."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...errors import AcceleratorError
from ...runtime.turns import NoTurnError, Turns

# Only root writes to /run, and only root can use PYNQ.
PATH = Path("/run/pqfpga.lock")
# Many times the longest sound turn, which is a download and one batch.
MAX_WAIT_SECONDS = 120.0

_RETRY_SECONDS = 0.001

# The file lock would do for threads too, but by polling.
_threads = Turns()
# The descriptor of the lock file, while a thread of this process has it open.
_descriptors: set[int] = set()


@contextmanager
def among_threads(seconds: float | None = None) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(_threads.take(MAX_WAIT_SECONDS if seconds is None else seconds))
        except NoTurnError:
            raise _busy("thread") from None
        yield


@contextmanager
def exclusive() -> Iterator[None]:
    """The system releases the lock of a process that dies."""
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    with among_threads(), ExitStack() as held:
        try:
            descriptor = os.open(PATH, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise AcceleratorError(
                f"cannot open {PATH}: {error.strerror}; the board back end needs root"
            ) from error
        _descriptors.add(descriptor)
        held.callback(_unlock, descriptor)
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise _busy("process")
            time.sleep(_RETRY_SECONDS)
        yield


def _unlock(descriptor: int) -> None:
    if descriptor in _descriptors:
        # Closing would not unlock while a child that is just starting has its copy.
        fcntl.flock(descriptor, fcntl.LOCK_UN)
        _descriptors.remove(descriptor)
        os.close(descriptor)


def _close_in_child() -> None:
    """A child's copy would keep the board locked after its parent had died."""
    while _descriptors:
        os.close(_descriptors.pop())


os.register_at_fork(after_in_child=_close_in_child)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _busy(holder: str) -> AcceleratorError:
    return AcceleratorError(
        f"another {holder} has held the board ({PATH}) for more than {MAX_WAIT_SECONDS:g} s"
    )
