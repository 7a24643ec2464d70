"""The result of verifying a batch."""

from collections.abc import Iterable, Sequence
from typing import NoReturn, overload


class Verdicts(Sequence[bool]):
    """One verdict a signature, in order.

    A list would be true whenever it is not empty, so `if acc.verify_many(...)` would accept
    forgeries. This sequence, and any slice of it, has no truth value.
    """

    def __init__(self, verdicts: Iterable[bool]) -> None:
        self._verdicts = list(verdicts)

    @overload
    def __getitem__(self, index: int) -> bool: ...
    @overload
    def __getitem__(self, index: slice) -> "Verdicts": ...
    def __getitem__(self, index: int | slice) -> "bool | Verdicts":
        if isinstance(index, slice):
            return Verdicts(self._verdicts[index])
        return self._verdicts[index]

    def __len__(self) -> int:
        return len(self._verdicts)

    def __bool__(self) -> NoReturn:
        raise TypeError("a batch of verdicts has no truth value; use all(), or look at each")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Verdicts | list | tuple):
            return NotImplemented
        return self._verdicts == list(other)

    __hash__ = None  # type: ignore[assignment]  # it equals lists, which have none

    def __repr__(self) -> str:
        return f"Verdicts({self._verdicts})"
