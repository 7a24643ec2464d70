"""Telling HAETAE's keys and signatures apart.

They have no header, so the length says what bytes are meant to be. A secret key can then be
checked, and a signature in part; any bytes of the right length are a public key.
"""

from collections.abc import Iterator
from functools import partial

from ..keyfiles.formats import Formats, Item, Row
from ..runtime.polynomials import N
from .keys import public_key_of
from .params import PARAMETER_SETS, Params

# Each of a signature's two rANS streams starts with the coder's state.
_STATE_BYTES = 4
_STATES = range(1 << 23, 1 << 31)


def _rows(params: Params) -> Iterator[Row]:
    row = partial(Row, params.name)
    yield row("public key", params.public_key_bytes)
    yield row("secret key", params.secret_key_bytes, check=partial(public_key_of, params))
    yield row(
        "signature", params.signature_bytes, check=partial(_check_streams, params), weak_check=True
    )


def _check_streams(params: Params, signature: bytes) -> None:
    """What shows without decoding. After c and the low parts of z come two lengths and streams."""
    malformed = f"malformed {params.name} signature"
    lengths_at = N // 8 + params.columns * N
    rest = signature[lengths_at + len(params.stream_bases) :]
    for base, excess in zip(params.stream_bases, signature[lengths_at:], strict=False):
        if base + excess > len(rest):
            raise ValueError(f"{malformed}: its streams are longer than their room")
        if int.from_bytes(rest[:_STATE_BYTES], "little") not in _STATES:
            raise ValueError(f"{malformed}: a stream starts with a state that no encoder leaves")
        rest = rest[base + excess :]
    if any(rest):
        raise ValueError(f"{malformed}: its padding is not all zeros")


class HaetaeFormats(Formats):
    table = tuple(row for params in PARAMETER_SETS.values() for row in _rows(params))
    mismatch_hint = ", or it was made with another --context"

    def public_key_of(self, secret_key: Item) -> bytes:
        return public_key_of(PARAMETER_SETS[secret_key.scheme], secret_key.data)


FORMATS = HaetaeFormats()
