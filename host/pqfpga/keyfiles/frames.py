"""Good signatures in frames that are not their scheme's.

A verifier that repaired its input would disagree with every other, so reading one is always an
error. The error carries what `convert` needs to mend it.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from .catalogue import Catalogue
from .formats import KEY_KINDS, Expected, Item, Misframed, Row

# The format of a signed message that is a signature of a fixed length and then the message.
PLAIN = "plain"


class FrameError(ValueError):
    def __init__(self, readings: Sequence[Misframed]) -> None:
        self.readings = readings
        first = readings[0]
        what = " or ".join(map(_described, readings))
        command = "pqfpga convert"
        if any(each.by_chance for each in readings):
            command += f" --scheme {first.item.scheme}"
        if first.item.format == PLAIN:
            cure = f"`{command} --to signature` takes it out"
        elif len(readings) > 1:
            cure = f"`{command} --public-key PUB --message FILE` finds out which, and mends it"
        else:
            cure = f"`{command}` mends it"
        is_certain = len(readings) == 1 and not first.by_chance
        super().__init__(f"it {'is' if is_certain else 'may be'} {what}; {cure}")


def refuse_certain(known: Catalogue, data: bytes, expected: Expected) -> None:
    """Raise a FrameError if the bytes start with a signature that no key or text could pass for."""
    readings = _named(known, _with_tails(known, data), expected.scheme)
    if certain := [each for each in readings if not each.by_chance]:
        raise FrameError(certain)


def refuse(known: Catalogue, data: bytes, expected: Expected, rivals: Sequence[Item]) -> None:
    """Of bytes that are nothing else, or only `rivals`, which any bytes of their length may be."""
    refuse_certain(known, data, expected)
    if expected.kind in KEY_KINDS or any(rival.kind == "signature" for rival in rivals):
        return
    own = [each for family in known.formats for each in family.misframed(data)]
    # Without a scheme, one that may be chance is not read, but still puts another in doubt.
    readings = _named(known, own, expected.scheme)
    readings = [each for each in own if each.item.scheme in {r.item.scheme for r in readings}]
    readings = readings or _named(known, _with_tails(known, data), expected.scheme)
    if not readings:
        return
    if not rivals or expected.kind or readings[0].item.scheme == expected.scheme:
        raise FrameError(readings)
    if expected.scheme is None and not readings[0].by_chance:
        raise ValueError(
            f"it may be {rivals[0]} or {_described(readings[0])}; say which with --scheme"
        )


def split(known: Catalogue, signed: Item) -> tuple[Item, bytes]:
    """The signature and the message of a signed message whose format is PLAIN."""
    starts = (item for _, item in _at_the_start(known, signed.data))
    signature = next(item for item in starts if item.scheme == signed.scheme)
    return signature, signed.data[len(signature.data) :]


def _named(known: Catalogue, readings: Iterable[Misframed], scheme: str | None) -> list[Misframed]:
    """Those of the scheme that is named, and those that need no name to be worth a word."""
    return [
        each
        for each in readings
        if each.item.scheme == scheme or not (each.by_chance or each.item.scheme in known.cautions)
    ]


def _at_the_start(known: Catalogue, data: bytes) -> Iterator[tuple[Row, Item]]:
    for row in known.rows:
        if row.kind != "signature" or not isinstance(row.length, int) or len(data) <= row.length:
            continue
        # Blank memory can pass a check of structure, as a signature with nothing in it.
        if row.fits(start := data[: row.length]) and any(start[row.length // 2 :]):
            with suppress(ValueError):
                yield row, row.read(start)


def _with_tails(known: Catalogue, data: bytes) -> Iterator[Misframed]:
    for row, signature in _at_the_start(known, data):
        tail = data[len(signature.data) :]
        # A row with a header leans on that and on its length, and one byte alone proves little.
        by_chance = row.by_chance or bool(row.header)
        if any(tail):
            signed = replace(signature, kind="signed message", data=data, format=PLAIN)
            fault = f"followed by {len(tail):,} more byte(s), as in a signed message"
            yield Misframed(signed, fault, by_chance)
        else:
            yield Misframed(signature, zero_filled(len(tail)), by_chance)


def zero_filled(count: int) -> str:
    return f"followed by {count:,} zero byte(s), as if to fill a word or a buffer"


def _described(reading: Misframed) -> str:
    item = reading.item
    signature = replace(item, kind="signature", format=None) if item.format == PLAIN else item
    return f"{signature} {reading.fault}"
