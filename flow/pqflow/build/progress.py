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
    In Jupyter they go to standard output.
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
            _write(f"{activity} ...{elapsed}\n")
            delay = _REPEAT_SECONDS

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        finished.set()
        reporter.join()


def _write(line: str) -> None:
    # Jupyter shows standard error in the red of a failure.
    in_jupyter = type(sys.stderr).__module__.startswith("ipykernel.")
    stream = sys.stdout if in_jupyter else sys.stderr
    if in_jupyter and (bars := sys.modules.get("tqdm.std")):
        # Moves a cell's progress bar below the line, which would otherwise cut it in two.
        bars.tqdm.write(line, stream, end="")
    else:
        stream.write(line)
    stream.flush()
