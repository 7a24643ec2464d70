"""Byte strings and messages as callers give them."""

import io
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from .message_files import BinaryFile, read_pieces

CHUNK_BYTES = 1 << 20
# Longer messages are hashed on the host, so that one of any size needs constant memory. The
# library has the same limit.
MAX_INLINE_BYTES = 16384
# What the library is given at once.
_PIECE_ITEMS = 4096
_PIECE_BYTES = 8 << 20

# Its length is hashed as one byte.
MAX_CONTEXT_BYTES = 255

# A batch's results are held whole: this many signatures take over a gigabyte.
MAX_BATCH_ITEMS = 1_000_000

_Item = TypeVar("_Item")

Bytes = bytes | bytearray | memoryview
Message = Bytes | BinaryFile


class Hasher(Protocol):
    def update(self, piece: bytes, /) -> None: ...


_Hasher = TypeVar("_Hasher", bound=Hasher)


def as_bytes(value: object, what: str) -> bytes:
    """`value` as bytes, or a TypeError that calls it `what` and never shows it."""
    if type(value) is bytes:
        return value
    if not isinstance(value, bytes | bytearray | memoryview):
        raise TypeError(f"{what} must be bytes, not {type(value).__name__}")
    return bytes(value)


def as_context(value: object) -> bytes:
    """The option `context`, where None stands for an empty one."""
    context = b"" if value is None else as_bytes(value, "context")
    if len(context) > MAX_CONTEXT_BYTES:
        raise ValueError(
            f"the context may have at most {MAX_CONTEXT_BYTES} bytes, not {len(context)}"
        )
    return context


def check_message(message: Message) -> Message:
    if isinstance(message, io.TextIOBase):
        raise TypeError("a message file must be opened in binary mode")
    if not isinstance(message, bytes | bytearray | memoryview | BinaryFile):
        raise TypeError(f"a message must be bytes or a binary file, not {type(message).__name__}")
    return message


def as_held_message(message: Message) -> Message:
    """For use after the call has returned, when the caller may have refilled its buffer."""
    return bytes(message) if isinstance(message, Bytes) else check_message(message)


def as_batch(items: Iterable[_Item], what: str) -> Iterator[_Item]:
    """The items one at a time, up to the limit. Where their number is known, it is checked now.

    Use each before taking the next: a generator may refill its buffer or close its file.
    """
    # These iterate too, and a file would be signed line by line.
    if isinstance(items, bytes | bytearray | memoryview | str | BinaryFile):
        raise TypeError(f"{what} must be a list or other iterable, not one {type(items).__name__}")
    too_many = f"too many {what} for one batch: the limit is {MAX_BATCH_ITEMS:,}"
    if operator.length_hint(items) > MAX_BATCH_ITEMS:
        raise ValueError(too_many)

    def limited(rest: Iterator[_Item]) -> Iterator[_Item]:
        yield from itertools.islice(rest, MAX_BATCH_ITEMS)
        for _ in rest:
            raise ValueError(too_many)

    return limited(iter(items))


def as_messages(messages: Iterable[Message]) -> Iterator[Message]:
    """A list is checked before any of its files is read, and a generator as it goes."""
    batch = map(check_message, as_batch(messages, "messages"))
    if isinstance(messages, Sequence):
        held = list(batch)
        files = [id(message) for message in held if not isinstance(message, Bytes)]
        if len(set(files)) != len(files):
            raise ValueError("one file object is in the batch twice, and would read as empty")
        return iter(held)
    return batch


def in_pieces(items: Iterable[_Item], size_of: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    """Lists that bound the memory of a call, however long its batch is."""
    piece: list[_Item] = []
    size = 0
    for item in items:
        piece.append(item)
        size += size_of(item)
        if len(piece) == _PIECE_ITEMS or size >= _PIECE_BYTES:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def chunks(message: Message) -> Iterator[bytes]:
    """A message in pieces of at most CHUNK_BYTES; a file from its current position to its end."""
    if isinstance(message, bytes | bytearray | memoryview):
        view = memoryview(message)
        flat = view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())
        for start in range(0, len(flat), CHUNK_BYTES):
            yield bytes(flat[start : start + CHUNK_BYTES])
    else:
        yield from read_pieces(message, CHUNK_BYTES)


def payload_of(message: Message, begin_hash: Callable[[], _Hasher]) -> bytes | _Hasher:
    """A short message as it is now, or the hash that a long one has been given to."""
    if type(message) is bytes and len(message) <= MAX_INLINE_BYTES:
        return message
    head, pieces = bytearray(), chunks(message)
    for piece in pieces:
        head += piece
        if len(head) > MAX_INLINE_BYTES:
            hashed = begin_hash()
            for piece in itertools.chain([bytes(head)], pieces):
                hashed.update(piece)
            return hashed
    return bytes(head)
