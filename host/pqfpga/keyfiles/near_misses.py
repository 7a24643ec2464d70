"""What is wrong with bytes that no row of a family's table accepts."""

from .catalogue import Catalogue
from .formats import KEY_KINDS, Expected, Formats, Item, Row, with_article

# A file with no header that was cut or padded is taken to be this near its right length.
_NEAR_BYTES = 15


def cause(formats: Formats, data: bytes, expected: Expected) -> str | None:
    """None if nothing suggests that the bytes were meant for this family."""
    for lookalike in formats.lookalikes:
        if lookalike.fits(data):
            return lookalike.cause
    # The nearest row gives the message. One for a variant, or for any bytes at all, would mislead.
    rows = [
        row
        for row in formats.table
        if not row.missing_header
        and (row.header or len(row.lengths) == 1)
        and not (row.is_seed and (expected.kind == "signature" or not row.fits(data)))
    ]
    rows.sort(
        key=lambda row: (
            row.kind != expected.kind,
            _distance(row, data),
            row.scheme != expected.scheme,
        )
    )
    headed = [row for row in rows if row.header and data.startswith(row.header)]
    meant = [
        *(row for row in rows if row.fits(data)),
        *(row for row in headed if 4 * _distance(row, data) < row.lengths[0]),
        *(row for row in rows if row not in headed and _has_its_length(row, data)),
        *(row for row in [*headed, *rows] if (row.kind, row.scheme) == expected),
        *headed,
    ]
    return _fault(meant[0], data) if meant else None


def unexpected(known: Catalogue, item: Item, expected: Expected) -> str:
    """Of a sound file that is not what was asked for.

    One that only its length makes a key may be the expected thing cut short, so the nearest length
    of that is given too.
    """
    wanted = with_article(expected.scheme, expected.kind or "key or signature")
    fault = f"expected {wanted}, but this is {item}"
    is_by_length = item.by_chance and item.kind in KEY_KINDS and item.origin is None
    rows = [
        row
        for row in known.formats_of(expected.scheme or item.scheme).table
        if row.kind == expected.kind
        and expected.scheme in (None, row.scheme)
        and not (row.is_seed or row.missing_header)
    ]
    if not is_by_length or item.kind == expected.kind or not rows:
        return fault
    nearest = min(rows, key=lambda row: _distance(row, item.data))
    return f"{fault} by its length alone, {len(item.data)} bytes; {nearest} has {_size(nearest)}"


def _size(row: Row) -> str:
    return (
        f"{row.length}" if isinstance(row.length, int) else f"{row.length[0]} to {row.length[-1]}"
    )


def _distance(row: Row, data: bytes) -> int:
    return max(row.lengths[0] - len(data), len(data) - row.lengths[-1], 0)


def _has_its_length(row: Row, data: bytes) -> bool:
    if not row.header:
        return _distance(row, data) <= _NEAR_BYTES
    return row.length in (len(data), len(data) + len(row.header))


def _fault(row: Row, data: bytes) -> str | None:
    if row.fits(data):
        try:
            row.read(data)
        except ValueError as error:
            return str(error)
        return None
    # The header found is not shown: without one it would be key material.
    header = f"byte{'s' * (len(row.header) > 1)} 0x{row.header.hex()}"
    if len(data) in row.lengths:
        return f"wrong header: {row} starts with the {header}"
    lacks_header = len(data) + len(row.header) == row.length and not data.startswith(row.header)
    hint = f"; it may lack its header {header}" if lacks_header else ""
    return f"wrong length: {row} has {_size(row)} bytes, not {len(data)}{hint}"
