"""Byte strings and messages as callers give them."""

import io
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import NamedTuple, TypeVar

from .message_files import BinaryFile, read_pieces

CHUNK_BYTES = 1 << 20
# Longer messages are hashed on the host, so that one of any size needs constant memory.
MAX_INLINE_BYTES = 16384

# A batch's results are held whole: this many signatures take over a gigabyte.
MAX_BATCH_ITEMS = 1_000_000

_Item = TypeVar("_Item")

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


def check_message(message: Message) -> Message:
    if isinstance(message, io.TextIOBase):
        raise TypeError("a message file must be opened in binary mode")
    if not isinstance(message, bytes | bytearray | memoryview | BinaryFile):
        raise TypeError(f"a message must be bytes or a binary file, not {type(message).__name__}")
    return message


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


def as_signed(
    messages: Iterable[Message], signatures: Iterable[Bytes]
) -> Iterator[tuple[Message, bytes]]:
    """Each message with its signature, of which there must be as many."""
    texts = as_messages(messages)
    blobs = (as_bytes(signature, "a signature") for signature in as_batch(signatures, "signatures"))
    if isinstance(messages, Sized) and isinstance(signatures, Sized):
        _require_as_many(len(messages), len(signatures))

    def pairs() -> Iterator[tuple[Message, bytes]]:
        message_count = signature_count = 0
        for message, signature in itertools.zip_longest(texts, blobs):
            message_count += message is not None
            signature_count += signature is not None
            if message is not None and signature is not None:
                yield message, signature
        _require_as_many(message_count, signature_count)

    return pairs()


def _require_as_many(messages: int, signatures: int) -> None:
    if messages != signatures:
        raise ValueError(f"the batch has {messages} messages but {signatures} signatures")


def chunks(message: Message) -> Iterator[bytes]:
    """A message in pieces of at most CHUNK_BYTES; a file from its current position to its end."""
    if isinstance(message, bytes | bytearray | memoryview):
        view = memoryview(message)
        flat = view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())
        for start in range(0, len(flat), CHUNK_BYTES):
            yield bytes(flat[start : start + CHUNK_BYTES])
    else:
        yield from read_pieces(message, CHUNK_BYTES)


def inline_or_hashed(
    pieces: Iterator[bytes], hash_pieces: Callable[[Iterable[bytes]], bytes]
) -> Payload:
    head = bytearray()
    for piece in pieces:
        head += piece
        if len(head) > MAX_INLINE_BYTES:
            return Payload(hash_pieces(itertools.chain([bytes(head)], pieces)), True)
    return Payload(bytes(head), False)
