"""Verifying, for every family: under one key and context, or with one of either for each item."""

import itertools
from collections.abc import Iterable, Iterator, Sized
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from .interface import STATUS_MEANINGS, Status
from .messages import (
    Bytes,
    Message,
    as_batch,
    as_bytes,
    as_messages,
    in_pieces,
    payload_of,
)
from .scheme import Framing, Scheme
from .verdicts import Verdicts

if TYPE_CHECKING:
    from ..native._core import Batch, Call, Hash

# One for all items, or one for each.
Shared = Bytes | Iterable[Bytes]

_MISSING: Any = object()


class Item(NamedTuple):
    public_key: bytes
    payload: "bytes | Hash"
    signature: bytes
    context: bytes


def is_for_each(value: object) -> bool:
    """Anything else is taken for one value, and refused if it is not bytes."""
    is_one = type(value) is bytes or isinstance(value, (bytearray, memoryview, bytes, str))
    return not is_one and isinstance(value, Iterable) and not hasattr(value, "read")


class Verifying(NamedTuple):
    """What the items of one call have in common."""

    scheme: Scheme
    framing: Framing

    def raw_key(self, public_key: object) -> bytes:
        return self.scheme.key_for(self.framing, as_bytes(public_key, "the public key"), "public")

    def verify(
        self,
        call: "Call",
        keys: Shared,
        messages: Iterable[Message],
        signatures: Iterable[Bytes],
        contexts: Shared,
        ran: "Batch | None",
    ) -> Verdicts:
        """Items of any kind and number. `ran` is their batch, if the library has refused a key.

        One key that is malformed is an error. Of a key for each item, it fails that item.
        """
        has_one_key = not is_for_each(keys)
        if has_one_key and (raw := self.raw_key(keys)) is not keys:
            keys = raw
            if at_once := call.verify_at_once(keys, messages, signatures, self.framing, contexts):
                return Verdicts(at_once, {})
            ran = at_once
        if ran is not None:
            return self._explained(call, ran, keys)
        valid: list[bool] = []
        faults: dict[int, ValueError] = {}
        refused: dict[int, ValueError] = {}
        items = self._items(call, _rows(keys, messages, signatures, contexts), has_one_key, refused)
        for piece in in_pieces(items, _size_of):
            batch = self.batch(call, piece, len(valid))
            call.run(batch)
            its_valid, its_faults = self.results(batch, has_one_key)
            faults |= {len(valid) + index: fault for index, fault in its_faults.items()}
            valid += its_valid
        call.end()
        return Verdicts(valid, faults | refused)

    def item(
        self, call: "Call", public_key: bytes, message: Message, signature: bytes, context: bytes
    ) -> Item:
        begin_hash = partial(call.hash_to_verify, public_key, self.framing, context, signature)
        digest = self.framing.digest and self.framing.under(lambda: public_key).digest
        payload = digest(message) if digest else payload_of(message, begin_hash)
        return Item(public_key, payload, signature, context)

    def batch(self, call: "Call", items: list[Item], first_number: int = 0) -> "Batch":
        keys, payloads, signatures, contexts = zip(*items, strict=True)
        return call.verifying(keys, payloads, signatures, self.framing, contexts, first_number)

    def results(
        self, batch: "Batch", has_one_key: bool
    ) -> tuple[list[bool], dict[int, ValueError]]:
        valid, statuses = batch.verdicts()
        if statuses and has_one_key:
            raise self._fault(min(statuses.values()))
        return valid, {
            index: self._fault(each) for index, each in statuses.items()
        } if statuses else {}

    def _explained(self, call: "Call", batch: "Batch", keys: Any) -> Verdicts:
        valid, faults = self.results(batch, has_one_key=not is_for_each(keys))
        for index in faults:
            try:
                self.raw_key(keys[index])  # it may say more than a status can
            except ValueError as error:
                faults[index] = error.with_traceback(None)
        call.end()
        return Verdicts(valid, faults)

    def _fault(self, number: int) -> ValueError:
        status = Status(number)
        cause = f"{STATUS_MEANINGS[status]} (status {status.name})"
        return ValueError(f"malformed {self.scheme.name} public key: {cause}")

    def _items(
        self,
        call: "Call",
        rows: Iterable[tuple[Any, ...]],
        has_one_key: bool,
        refused: dict[int, ValueError],
    ) -> Iterator[Item]:
        for index, (key, message, signature, context) in enumerate(rows):
            try:
                key = key if has_one_key else self.raw_key(key)
            except ValueError as error:
                # The library leaves out an item with no key.
                key, refused[index] = b"", error.with_traceback(None)
            signature, context = as_bytes(signature, "a signature"), as_bytes(context, "a context")
            yield self.item(call, key, message, signature, context)


def _size_of(item: Item) -> int:
    return sum(len(part) for part in item if isinstance(part, bytes))


def _rows(
    keys: Shared, messages: Iterable[Message], signatures: Iterable[Bytes], contexts: Shared
) -> Iterator[tuple[Any, ...]]:
    """Each key, message, signature and context. Where numbers are known, they are compared now."""
    given = {
        "public keys": keys,
        "messages": messages,
        "signatures": signatures,
        "contexts": contexts,
    }
    columns: dict[str, Iterator[object]] = {
        "messages": as_messages(messages),
        "signatures": as_batch(signatures, "signatures"),
    }
    for name in ("public keys", "contexts"):
        if is_for_each(given[name]):
            columns[name] = as_batch(given[name], name)
    _require_as_many({n: len(all_) for n in columns if isinstance(all_ := given[n], Sized)})

    def rows() -> Iterator[tuple[Any, ...]]:
        counts = dict.fromkeys(columns, 0)
        for values in itertools.zip_longest(*columns.values(), fillvalue=_MISSING):
            row = {n: v for n, v in zip(columns, values, strict=True) if v is not _MISSING}
            for name in row:
                counts[name] += 1
            if len(row) == len(columns):
                yield tuple((given | row).values())
        _require_as_many(counts)

    return rows()


def _require_as_many(counts: dict[str, int]) -> None:
    for (first, due), (name, count) in itertools.pairwise(counts.items()):
        if count != due:
            raise ValueError(f"the batch has {due} {first} but {count} {name}")
