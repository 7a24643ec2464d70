"""Polynomials modulo x^256 + 1 and a prime, for the families that derive keys on the host.

numpy promises no constant time.
"""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

N = 256

# The last axis holds a polynomial's coefficients.
Polynomials = NDArray[np.int64]

BIT_REVERSED = np.array([int(f"{i:08b}"[::-1], 2) for i in range(N)])


@functools.cache
def transforms(q: int, root: int) -> tuple[Polynomials, Polynomials]:
    """The NTT and its inverse as matrices. For q below 2^27, a sum of 256 products fits."""
    powers = np.array([pow(root, exponent, q) for exponent in range(2 * N)], dtype=np.int64)
    # Entry i of a transform is the value at root^(2 BitRev(i) + 1).
    exponents = np.outer(np.arange(N), 2 * BIT_REVERSED + 1)
    return powers[exponents % (2 * N)], powers[-exponents.T % (2 * N)] * pow(N, -1, q) % q


def first_below(bound: int, candidates: Callable[[int], Polynomials]) -> Polynomials:
    """Rejection sampling. `candidates` gives that many from the start of its stream."""
    # hashlib cannot squeeze on from where it stopped, so ask again for more.
    count = N
    while True:
        count += N // 4
        drawn = candidates(count)
        kept = drawn[drawn < bound]
        if len(kept) >= N:
            return np.asarray(kept[:N])


def unpack_fields(data: bytes, width: int) -> Polynomials:
    """From the least significant bit, here and below."""
    bits = np.unpackbits(np.frombuffer(data, dtype=np.uint8), bitorder="little")
    return np.asarray(bits.reshape(-1, width) @ (1 << np.arange(width, dtype=np.int64)))


def pack_fields(fields: Polynomials, width: int) -> bytes:
    bits = fields.reshape(-1, 1) >> np.arange(width) & 1
    return np.packbits(bits.astype(np.uint8), bitorder="little").tobytes()
