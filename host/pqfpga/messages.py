"""Byte strings and messages as callers give them."""

import io
from collections.abc import Iterator
from typing import Protocol, runtime_checkable

CHUNK_BYTES = 1 << 20


@runtime_checkable
class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


Bytes = bytes | bytearray | memoryview
Message = Bytes | BinaryFile


def as_bytes(value: object, what: str) -> bytes:
    """`value` as bytes, or a TypeError that calls it `what` and never shows it."""
    if not isinstance(value, bytes | bytearray | memoryview):
        raise TypeError(f"{what} must be bytes, not {type(value).__name__}")
    return bytes(value)


def check_message(message: object) -> None:
    """Refuse what is not a message, before any file of a batch has been read."""
    if isinstance(message, io.TextIOBase):
        raise TypeError("a message file must be opened in binary mode")
    if not isinstance(message, bytes | bytearray | memoryview | BinaryFile):
        raise TypeError(f"a message must be bytes or a binary file, not {type(message).__name__}")


def chunks(message: Message) -> Iterator[bytes]:
    """A message in pieces of at most CHUNK_BYTES; a file from its current position to its end."""
    if isinstance(message, bytes | bytearray | memoryview):
        view = memoryview(message)
        flat = view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())
        for start in range(0, len(flat), CHUNK_BYTES):
            yield bytes(flat[start : start + CHUNK_BYTES])
        return
    while True:
        chunk = message.read(CHUNK_BYTES)
        if chunk is None:
            # Taking this for the end would sign part of the message.
            raise ValueError("the message file is non-blocking and has no data ready")
        data = as_bytes(chunk, "what a message file reads")
        if not data:
            return
        yield data
