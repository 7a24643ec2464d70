"""Two raw forms of one key in one file: a secret key or a seed, with its public key or its seed.

They are read in either order, and only if one follows from the other, so nothing is guessed.
"""

import hmac
import itertools
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from .catalogue import Catalogue
from .formats import BOTH, JOINED, KEY_KINDS, Expected, Formats, Item, Row, with_article


def matches(families: Sequence[Formats], schemes: Collection[str], data: bytes) -> list[Item]:
    """The secret key, if the bytes are such a pair."""
    found = []
    for family in families:
        rows = [row for row in family.table if row.scheme in schemes]
        for secret, other in _layouts(rows, len(data)):
            for parts in _orders(data, secret):
                with suppress(ValueError):
                    found.append(_joined(family, _read(secret, parts[0]), _read(other, parts[1])))
    return found


def has_key_shape(known: Catalogue, data: bytes) -> bool:
    return any(_layouts(known.rows, len(data)))


def fault(known: Catalogue, data: bytes, expected: Expected) -> str | None:
    """Of bytes that have the length of a pair, and are none."""
    rows = [
        row
        for row in known.rows
        if row.scheme == expected.scheme or not (expected.scheme or row.scheme in known.cautions)
    ]
    return None if expected.kind == "signature" else fault_among(rows, data)


def fault_among(rows: Sequence[Row], data: bytes) -> str | None:
    for secret, other in _layouts(rows, len(data)):
        what = f"{with_article(secret.scheme, _name(secret))} and its {_name(other)}"
        for parts in _orders(data, secret):
            with suppress(ValueError):
                if not _read(secret, parts[0]).by_chance:
                    return f"it is laid out as {what}, but the two do not belong together"
        return f"it has the length of {what}, but is damaged or something else"
    return None


def _layouts(rows: Sequence[Row], length: int) -> Iterator[tuple[Row, Row]]:
    """The row of the secret key that signs, and that of the other part."""
    # A scheme that has a joined form of its own reads that as a row.
    own = {row.scheme for row in rows if row.format == JOINED}
    keys = [r for r in rows if r.kind in KEY_KINDS and not (r.missing_header or r.scheme in own)]
    for secret, other in itertools.permutations(keys, 2):
        if (
            (secret.scheme, secret.kind) == (other.scheme, "secret key")
            and secret.lengths[0] + other.lengths[0] == length
            and (other.kind == "public key" or other.is_seed)
        ):
            yield secret, other


def _orders(data: bytes, secret: Row) -> Iterator[tuple[bytes, bytes]]:
    size = secret.lengths[0]
    yield data[:size], data[size:]
    yield data[-size:], data[:-size]


def _read(row: Row, part: bytes) -> Item:
    if not row.fits(part):
        raise ValueError("wrong header")
    return row.read(part)


def _joined(family: Formats, key: Item, other: Item) -> Item:
    if other.kind == "public key" and family.belongs_to(key, other.data):
        return replace(key, by_chance=False, repairs=("checked the public key that came with it",))
    if other.seed and hmac.compare_digest(family.encoded_secret_key(other), key.data):
        repairs = ("checked the seed that came with it",)
        return replace(key, format=BOTH, seed=other.seed, repairs=repairs)
    raise ValueError("the parts disagree")


def _name(row: Row) -> str:
    return "seed" if row.is_seed else row.kind
