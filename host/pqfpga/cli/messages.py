"""The files that are signed or verified, read in pieces under a progress bar."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager

from ..keyfiles.files import blaming
from ..runtime.message_files import BinaryFile
from . import streams
from .common import progress_bar


@contextmanager
def open_messages(names: Sequence[str]) -> Iterator[list[BinaryFile]]:
    """The files, under one progress bar. Each is open only while it is read."""
    sizes = [streams.size_of(name) for name in names]
    with progress_bar(None if None in sizes else sum(filter(None, sizes)), "B") as bar:
        messages = [_Message(name, bar.update) for name in names]
        try:
            yield list(messages)
        finally:
            for message in messages:
                message.close()


class _Message:
    def __init__(self, name: str, count: Callable[[int], object]) -> None:
        self._name = name
        self._count = count
        self._size = 0
        self._pieces = self._read_pieces()

    def read(self, size: int, /) -> bytes | None:
        self._size = size
        return next(self._pieces, b"")

    def close(self) -> None:
        self._pieces.close()

    def _read_pieces(self) -> Generator[bytes | None, None, None]:
        with streams.open_input(self._name) as stream, blaming(streams.input_name(self._name)):
            # None, from a non-blocking stream with nothing ready, is not the end.
            while (piece := stream.read(self._size)) != b"":
                self._count(len(piece or b""))
                yield piece
