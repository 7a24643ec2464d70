"""Keys derived on the host (FIPS 204, algorithm 6), to convert files and to check keys and the IPs.

numpy promises no constant time.
"""

import hashlib
import hmac

import numpy as np

from ..runtime.messages import Bytes
from ..runtime.polynomials import Polynomials, first_below, pack_fields, transforms, unpack_fields
from ..runtime.scheme import is_blank
from .interface import MU_BYTES, SEED_BYTES
from .params import TR, N, Params, Q

ZETA = 1753
DROPPED_BITS = 13
_T1_BITS = 10


def public_key_hash(public_key: bytes) -> bytes:
    """tr, which binds a signature to its key."""
    return hashlib.shake_256(public_key).digest(MU_BYTES)


def key_pair_of(params: Params, seed: Bytes) -> tuple[bytes, bytes]:
    """The encoded public and secret key of a seed."""
    if len(seed) != SEED_BYTES:
        raise ValueError(f"the seed must have {SEED_BYTES} bytes, not {len(seed)}")
    seeds = hashlib.shake_256(bytes(seed) + bytes([params.rows, params.columns])).digest(128)
    rho, short_seed, signing_seed = seeds[:32], seeds[32:96], seeds[96:]
    count = params.columns + params.rows
    fields = np.array([_short_fields(params.eta, short_seed, number) for number in range(count)])
    public_key, tail = _complete(params, rho, fields)
    return public_key, rho + signing_seed + tail


def public_key_of(params: Params, secret_key: Bytes) -> bytes:
    """The public key of an encoded secret key, or a ValueError if its parts disagree."""
    key = bytes(secret_key)
    params.check_key(key, "secret")
    if len(key) == SEED_BYTES:
        return key_pair_of(params, key)[0]
    width = short_bits(params)
    packed = key[TR.stop : TR.stop + (params.columns + params.rows) * width * N // 8]
    fields = unpack_fields(packed, width).reshape(-1, N)
    malformed = f"malformed {params.name} secret key"
    if fields.max() > 2 * params.eta:
        raise ValueError(f"{malformed}: a coefficient of s1 or s2 is out of range")
    public_key, tail = _complete(params, key[:SEED_BYTES], fields)
    if not hmac.compare_digest(tail, key[TR.start :]):
        raise ValueError(f"{malformed}: its t0 or tr does not follow from its rho, s1 and s2")
    # Nothing follows from K, so only this damage shows. A known K gives away s1 in one
    # deterministic signature.
    if is_blank(key[SEED_BYTES : TR.start]):
        raise ValueError(f"{malformed}: its signing seed K is blank, all zeros or all ones")
    return public_key


def _complete(params: Params, rho: bytes, fields: Polynomials) -> tuple[bytes, bytes]:
    """From eta - s1 and eta - s2: the public key, and the secret key from tr on."""
    s1, s2 = np.split(params.eta - fields, [params.columns])
    matrix = np.array(
        [[matrix_entry(rho, row, at) for at in range(params.columns)] for row in range(params.rows)]
    )
    forward, inverse = transforms(Q, ZETA)
    t = ((matrix * (s1 @ forward % Q)).sum(axis=1) % Q @ inverse + s2) % Q
    half = 1 << (DROPPED_BITS - 1)
    t1 = (t + half - 1) >> DROPPED_BITS
    t0 = t - (t1 << DROPPED_BITS)
    public_key = rho + pack_fields(t1, _T1_BITS)
    packed = pack_fields(fields, short_bits(params)) + pack_fields(half - t0, DROPPED_BITS)
    return public_key, public_key_hash(public_key) + packed


def matrix_entry(rho: bytes, row: int, column: int) -> Polynomials:
    shake = hashlib.shake_128(rho + bytes([column, row]))
    return first_below(Q, lambda count: unpack_fields(shake.digest(3 * count), 24) & 0x7FFFFF)


def _short_fields(eta: int, seed: bytes, number: int) -> Polynomials:
    shake = hashlib.shake_256(seed + number.to_bytes(2, "little"))
    values = 2 * eta + 1
    bound = 16 // values * values
    return first_below(bound, lambda count: unpack_fields(shake.digest(count // 2), 4)) % values


def short_bits(params: Params) -> int:
    return (2 * params.eta).bit_length()
