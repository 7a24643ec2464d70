"""Byte strings and messages as callers give them."""

import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

CHUNK_BYTES = 1 << 20
# Longer messages are hashed on the host, so that one of any size needs constant memory.
MAX_INLINE_BYTES = 16384

# A batch and its results are held whole: this many signatures take over a gigabyte.
MAX_BATCH_ITEMS = 1_000_000

_Item = TypeVar("_Item")


@runtime_checkable
class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


Bytes = bytes | bytearray | memoryview
Message = Bytes | BinaryFile


class Payload(NamedTuple):
    """What a job carries for its message: the message, or what the scheme hashes it to."""

    data: bytes
    is_hashed: bool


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


def as_batch(items: Iterable[_Item], what: str) -> list[_Item | bytes]:
    """The items as a list, taking no more than one past the limit from an endless generator."""
    # These iterate too, and a file would be signed line by line.
    if isinstance(items, bytes | bytearray | memoryview | str | BinaryFile):
        raise TypeError(f"{what} must be a list or other iterable, not one {type(items).__name__}")
    taken = itertools.islice(items, MAX_BATCH_ITEMS + 1)
    batch: list[_Item | bytes]
    if isinstance(items, Sequence):
        batch = list(taken)
    else:
        # A generator may refill one buffer for every item.
        batch = [
            bytes(item) if isinstance(item, bytearray | memoryview) else item for item in taken
        ]
    if len(batch) > MAX_BATCH_ITEMS:
        raise ValueError(f"too many {what} for one batch: the limit is {MAX_BATCH_ITEMS:,}")
    return batch


def as_messages(messages: Iterable[Message]) -> list[Message]:
    batch = as_batch(messages, "messages")
    for message in batch:
        check_message(message)
    files = [id(message) for message in batch if not isinstance(message, Bytes)]
    if len(set(files)) != len(files):
        raise ValueError("one file object is in the batch twice, and would read as empty")
    return batch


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


def inline_or_hashed(
    pieces: Iterator[bytes], hash_pieces: Callable[[Iterable[bytes]], bytes]
) -> Payload:
    head = bytearray()
    for piece in pieces:
        head += piece
        if len(head) > MAX_INLINE_BYTES:
            return Payload(hash_pieces(itertools.chain([bytes(head)], pieces)), True)
    return Payload(bytes(head), False)
