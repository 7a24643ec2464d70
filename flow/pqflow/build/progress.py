"""Signs of life during long builds."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1
_REPEAT_SECONDS = 15


@contextmanager
def announce(activity: str | None) -> Iterator[None]:
    """Name a lasting activity on standard error, again and again until it ends. None is silent.

    Whole lines only: they read the same in a terminal, in a log and among other threads' output.
    """
    if activity is None:
        yield
        return
    start = time.monotonic()
    finished = threading.Event()

    def report() -> None:
        delay, elapsed = _QUIET_SECONDS, ""
        while not finished.wait(delay):
            if delay == _REPEAT_SECONDS:
                elapsed = f" {time.monotonic() - start:.0f} s"
            sys.stderr.write(f"{activity} ...{elapsed}\n")
            sys.stderr.flush()
            delay = _REPEAT_SECONDS

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        finished.set()
        reporter.join()
