"""Reads a message from a file, but never what an earlier reader left of one.

A file at its end reads as the empty message, and would be signed as that.
"""

import collections
import weakref
from collections.abc import Iterator
from typing import NamedTuple, Protocol, runtime_checkable

# Files that take no weak reference are kept alive instead, so only the last few are known.
_MAX_KEPT_FILES = 16


@runtime_checkable
class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class _Mark(NamedTuple):
    """Where our last read left a file. A pipe has no position."""

    position: int | None
    is_end: bool


class _Marks:
    """By identity, since a file need not be hashable."""

    def __init__(self) -> None:
        self._by_id: dict[int, tuple[object, _Mark]] = {}
        self._kept: collections.deque[int] = collections.deque()

    def get(self, file: BinaryFile) -> _Mark | None:
        return self._by_id.get(id(file), (None, None))[1]

    def set(self, file: BinaryFile, mark: _Mark) -> None:
        key = id(file)
        holder = self._by_id.get(key, (None, None))[0]
        if holder is None:
            try:
                holder = weakref.ref(file, lambda _: self._by_id.pop(key, None))
            except TypeError:
                holder = file
                self._kept.append(key)
                if len(self._kept) > _MAX_KEPT_FILES:
                    self._by_id.pop(self._kept.popleft(), None)
        self._by_id[key] = holder, mark


_marks = _Marks()


def read_pieces(file: BinaryFile, size: int) -> Iterator[bytes]:
    """From the current position to the end, in pieces of at most `size` bytes."""
    start, earlier = _position(file), _marks.get(file)
    if earlier == _Mark(start, is_end=False):
        raise ValueError(
            "an earlier call failed after it had read part of the message file; "
            "rewind the file, or open it again"
        )
    piece = _read(file, size)
    if not piece and start:
        raise ValueError(
            "the message file stands at its end, and would read as empty; rewind it with seek(0)"
        )
    if not piece and start is None and earlier is not None:
        raise ValueError(
            "the message stream has already been read to its end, and would read as empty"
        )
    while piece:
        position = _position(file)
        # A position that does not move, as a device's, says nothing.
        _marks.set(file, _Mark(position or None, is_end=False))
        yield piece
        piece = _read(file, size)
    _marks.set(file, _Mark(None, is_end=True))


def _read(file: BinaryFile, size: int) -> bytes:
    piece = file.read(size)
    if piece is None:
        # Taking this for the end would sign part of the message.
        raise ValueError("the message file is non-blocking and has no data ready")
    if not isinstance(piece, bytes | bytearray | memoryview):
        raise TypeError(f"what a message file reads must be bytes, not {type(piece).__name__}")
    return bytes(piece)


def _position(file: BinaryFile) -> int | None:
    try:
        return int(file.tell())  # type: ignore[attr-defined]
    except (AttributeError, OSError, NotImplementedError):
        return None
