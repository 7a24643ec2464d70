"""Keys derived and checked on the host: for files, benchmarks, and overlays with no key generator.

numpy promises no constant time.
"""

import hashlib
import itertools

import numpy as np

from ..runtime.messages import Bytes
from ..runtime.polynomials import (
    N,
    Polynomials,
    first_below,
    pack_fields,
    transforms,
    unpack_fields,
)
from ..runtime.scheme import KeyPair, is_blank
from .interface import SEED_BYTES
from .params import S1_BITS, Params, Q
from .score import score_of

_ZETA = 426
# A byte below 3^5 gives five ternary digits, from the lowest.
_DIGIT_VALUES = 3 ** np.arange(5)
_DIGIT_BYTE_BOUND = 3**5


def key_pair_of(params: Params, seed: Bytes) -> KeyPair:
    """The first of the seed's candidates whose score is within the bound."""
    if len(seed) != SEED_BYTES:
        raise ValueError(f"the seed must have {SEED_BYTES} bytes, not {len(seed)}")
    seeds = hashlib.shake_256(seed).digest(128)
    rho, sigma, kappa = seeds[:32], seeds[32:96], seeds[96:]
    matrix, polynomials = _matrix(params, rho), params.columns - 1 + params.rows
    a = _vector_a(params, rho) if params.is_rounded else 0
    drawn = (_ternary(sigma, number) for number in itertools.count())
    while True:
        candidate = np.array(list(itertools.islice(drawn, polynomials)))
        s1, s2 = np.split(candidate, [params.columns - 1])
        b = _times(matrix, s1) + s2
        if params.is_rounded:
            b = (b + a) % Q
            rounding = b % 2 * (2 - b % 4)
            t, s2 = (b - rounding) // 2, s2 - rounding
        else:
            t = -2 * b @ transforms(Q, _ZETA)[0] % Q
        if score_of(params, np.concatenate([s1, s2])) <= params.score_bound:
            public_key = rho + pack_fields(t, params.t_bits)
            short = pack_fields(1 - s1, S1_BITS) + pack_fields(params.s2_reach - s2, params.s2_bits)
            return KeyPair(public_key, public_key + short + kappa)


def public_key_of(params: Params, secret_key: Bytes) -> bytes:
    """The public key that a secret key starts with, or a ValueError if its parts disagree."""
    key = bytes(secret_key)
    params.check_length(key, "secret")
    public_key, malformed = key[: params.public_key_bytes], f"malformed {params.name} secret key"
    s1 = 1 - unpack_fields(key[params.s1], S1_BITS).reshape(-1, N)
    s2 = params.s2_reach - unpack_fields(key[params.s2], params.s2_bits).reshape(-1, N)
    for name, rows, reach in (("s1", s1, 1), ("s2", s2, params.s2_reach)):
        if abs(rows).max() > reach:
            raise ValueError(f"{malformed}: a coefficient of {name} is out of range")
    product = _times(_matrix(params, public_key[:SEED_BYTES]), s1)
    if ((_first_column(params, public_key) + 2 * (product + s2)) % Q).any():
        raise ValueError(f"{malformed}: its public key, s1 and s2 do not satisfy A s = 0")
    # Nothing follows from kappa, so only this damage shows. It is what keeps the masks secret from
    # whoever knows rnd.
    if is_blank(key[params.kappa]):
        raise ValueError(f"{malformed}: its signing seed kappa is blank, all zeros or all ones")
    return public_key


def _first_column(params: Params, public_key: bytes) -> Polynomials:
    """Of A, as coefficients."""
    t = unpack_fields(public_key[SEED_BYTES:], params.t_bits).reshape(-1, N)
    if params.is_rounded:
        return 2 * _vector_a(params, public_key[:SEED_BYTES]) - 4 * t
    return t @ transforms(Q, _ZETA)[1]


def _times(matrix: Polynomials, vector: Polynomials) -> Polynomials:
    forward, inverse = transforms(Q, _ZETA)
    return np.asarray((matrix * (vector @ forward % Q)).sum(axis=1) % Q @ inverse % Q)


def _matrix(params: Params, rho: bytes) -> Polynomials:
    """G, which is drawn in NTT form. A's other columns are twice this."""
    columns = range(params.columns - 1)
    return np.array([[_uniform(rho, row, at) for at in columns] for row in range(params.rows)])


def _vector_a(params: Params, rho: bytes) -> Polynomials:
    first = params.columns - 1
    return np.array([_uniform(rho, params.rows, first + row) for row in range(params.rows)])


def _uniform(rho: bytes, row: int, column: int) -> Polynomials:
    shake = hashlib.shake_128(rho + bytes([column, row]))
    return first_below(Q, lambda count: unpack_fields(shake.digest(2 * count), 16))


def _ternary(sigma: bytes, number: int) -> Polynomials:
    shake = hashlib.shake_256(sigma + number.to_bytes(2, "little"))
    kept = first_below(_DIGIT_BYTE_BOUND, lambda count: unpack_fields(shake.digest(count), 8))
    digits = (kept[:, None] // _DIGIT_VALUES % 3).ravel()[:N]
    return np.where(digits == 2, -1, digits)
