"""What the commands can tell of a secret key with no IP. It is kgseed, F and G modulo 2, and hpub.

This does not take a constant time. The library's own check, before it signs, does.
"""

import hashlib

import numpy as np

from ..runtime.registers import WORD_BYTES
from .params import Params

_STREAMS = 4


def hpub_of(params: Params, public_key: bytes) -> bytes:
    return hashlib.shake_256(public_key).digest(params.hpub_bytes)


def is_pair(params: Params, public_key: bytes, secret_key: bytes) -> bool:
    """The secret key may be followed by anything."""
    return secret_key[: params.secret_key_bytes].endswith(hpub_of(params, public_key))


def check_parity(params: Params, secret_key: bytes) -> None:
    """That f G + g F is 1 modulo 2, which fails for any damage outside hpub."""
    n, start = params.n, params.kgseed_bytes
    both = int.from_bytes(secret_key[start : start + n // 4], "little")
    big_g, big_f = divmod(both, 1 << n)
    product = 0
    for place in _odd_places(params, secret_key[:start]):
        product ^= big_g << place if place < n else big_f << place - n
    high, low = divmod(product, 1 << n)
    if high ^ low != 1:
        raise ValueError(f"malformed {params.name} secret key: it fails fG - gF = 1 modulo 2")


def _odd_places(params: Params, kgseed: bytes) -> list[int]:
    """In f and then g. A coefficient is the number of ones in its field less an even number."""
    field_bits = params.n // 64
    stream_bytes = 2 * params.n * field_bits // 8 // _STREAMS
    streams = (hashlib.shake_256(kgseed + bytes([j])).digest(stream_bytes) for j in range(_STREAMS))
    words = np.frombuffer(b"".join(streams), np.uint8).reshape(_STREAMS, -1, WORD_BYTES)
    fields = np.unpackbits(words.swapaxes(0, 1), bitorder="little").reshape(-1, field_bits)
    return [int(place) for place in np.flatnonzero(fields.sum(axis=1) % 2)]
