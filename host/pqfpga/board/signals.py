"""Holds back Ctrl-C and its kind while an IP may write to memory.

A process that ended then would hand the IP's buffers back to the kernel, for anyone's use.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

# When each signal that is being held back first came, by time.monotonic().
_arrivals: dict[int, float] = {}
# Their own handlers, meanwhile.
_handlers: dict[int, Callable[[int, FrameType | None], object] | int] = {}


def first_arrival() -> float | None:
    return min(_arrivals.values(), default=None)


@contextmanager
def deferred() -> Iterator[None]:
    """Deliver the signals after the block. Python lets only the main thread do so."""
    with ExitStack() as restore:
        # Within another such block, the signals wait for the end of that one.
        if threading.current_thread() is threading.main_thread() and not _handlers:
            # Callbacks run last to first, so every handler is back before any is called.
            for number in _SIGNALS:
                restore.callback(_deliver, number)
            for number in _SIGNALS:
                handler = signal.getsignal(number)
                # None is a handler from outside Python, which could not be put back.
                if handler is not None and handler != signal.SIG_IGN:
                    _handlers[number] = handler
                    restore.callback(_restore, number)
                    signal.signal(number, _note)
        yield


def _restore(number: int) -> None:
    if number in _handlers:
        signal.signal(number, _handlers[number])
        del _handlers[number]


def _restore_in_child() -> None:
    """Another thread's child never reaches the end of the block, and would ignore SIGTERM."""
    _arrivals.clear()
    for number in list(_handlers):
        _restore(number)


os.register_at_fork(after_in_child=_restore_in_child)


def _note(number: int, frame: FrameType | None) -> None:
    _arrivals.setdefault(number, time.monotonic())


def _deliver(number: int) -> None:
    if _arrivals.pop(number, None) is None:
        return
    handler = signal.getsignal(number)
    if callable(handler):
        # Raising it again would wake an event loop a second time.
        handler(number, None)
    else:
        signal.raise_signal(number)
