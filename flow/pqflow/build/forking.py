"""What keeps a fork() in one thread from catching another thread half-way.

A child has only the thread that forked. A lock that another thread held would stay locked there
for ever, and an inherited descriptor would keep a file locked, or a pipe open, for everybody.
"""

# Its hooks take locks of their own. Those registered before ours run after ours, so code under
# `no_fork` may use a thread pool, or logging, while a fork waits.
import concurrent.futures.thread  # noqa: F401
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

# The flow's only lock between threads, for short sections. A fork waits for it. It is reentrant,
# because a signal handler or a finaliser may run inside a section.
no_fork = threading.RLock()

_lock_files: set[FileIO] = set()


@contextmanager
def lock_file(path: Path) -> Iterator[FileIO]:
    """Open a file for flock(), making it if need be. A forked child does not keep it open."""
    with no_fork:
        file = FileIO(path, "a")
        _lock_files.add(file)
    try:
        yield file
    finally:
        with no_fork:
            file.close()
            _lock_files.discard(file)


def _start_child() -> None:
    while _lock_files:
        _lock_files.pop().close()
    no_fork.release()


os.register_at_fork(
    before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=_start_child
)
