"""Polynomials of FIPS 204 as rows of 256 integers: products, rounding and packing."""

import numpy as np
from numpy.typing import NDArray

Polynomials = NDArray[np.int64]

N = 256
Q = 8380417
_ZETA = 1753


def centred(values: Polynomials) -> Polynomials:
    """The residues of least magnitude."""
    return values - (values + Q // 2) // Q * Q


def _evaluation_matrices() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    powers = np.array([pow(_ZETA, exponent, Q) for exponent in range(2 * N)])
    roots = [2 * int(f"{index:08b}"[::-1], 2) + 1 for index in range(N)]
    exponents = np.outer(np.arange(N), roots)
    forward = powers[exponents % (2 * N)]
    backward = powers[-exponents.T % (2 * N)] * pow(N, -1, Q)
    return centred(forward).astype(np.float64), centred(backward).astype(np.float64)


# The NTT by its definition, in section 7.5. Sums of 256 centred products stay below 2^52, so
# doubles are exact, and one matrix product is many times faster in numpy than eight layers.
_FORWARD, _BACKWARD = _evaluation_matrices()


def ntt(values: Polynomials) -> Polynomials:
    return centred((centred(values) @ _FORWARD).astype(np.int64))


def inverse_ntt(values: Polynomials) -> Polynomials:
    return centred((centred(values) @ _BACKWARD).astype(np.int64))


def decompose(values: Polynomials, gamma2: int) -> tuple[Polynomials, Polynomials]:
    """Algorithm 36: the high and the low parts."""
    residues = values % Q
    high = (residues + gamma2 - 1) // (2 * gamma2)
    low = residues - high * 2 * gamma2
    wraps = residues - low == Q - 1
    return np.where(wraps, 0, high), low - wraps


def pack(fields: Polynomials, width: int) -> bytes:
    bits = np.unpackbits(fields.astype("<u4").reshape(-1, 1).view(np.uint8), 1, bitorder="little")
    return np.packbits(bits[:, :width], bitorder="little").tobytes()


def unpack(data: bytes, width: int) -> Polynomials:
    """Fields of at most 25 bits, each of which lies within four bytes."""
    starts = np.arange(0, 8 * len(data), width)
    windows = np.ndarray(len(data), "<u4", data + bytes(3), strides=(1,))
    fields: Polynomials = windows[starts >> 3] >> (starts & 7) & (1 << width) - 1
    return fields.reshape(-1, N)
