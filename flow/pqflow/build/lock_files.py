"""Lock files that a forked child does not inherit, since it would keep them locked."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from pqplatform.forking import no_fork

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


os.register_at_fork(after_in_child=_start_child)
