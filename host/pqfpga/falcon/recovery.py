"""The secret key of an expanded key, from the basis in it: docs/internals/expanded-keys.md."""

import numpy as np
from numpy.typing import NDArray

from . import encoding, ring
from .params import Params, Q

# The transforms lose under 1e-10, and a damaged value moves every coefficient.
_TOLERANCE = 1e-6
# Far above any value of a polynomial with coefficients of one byte, and far below an overflow.
_MAX_VALUE = 1e9


def secret_key_of(params: Params, body: bytes) -> bytes:
    """`body` is what follows the tag. A ValueError unless it gives an exact solution."""
    doubles = np.frombuffer(body, "<f8", 4 * params.n).astype(np.float64)
    # NaN fails every comparison.
    if not (abs(doubles) < _MAX_VALUE).all():
        raise ValueError("its basis has a value out of range")
    basis = _interpolate(doubles.view(np.complex128).reshape(4, -1))
    rounded = np.rint(basis)
    if abs(basis - rounded).max() > _TOLERANCE:
        raise ValueError("its basis is not that of integer polynomials")
    g, minus_f, big_g, minus_big_f = rounded.astype(np.int64)
    secret_key = encoding.encode_secret_key(-minus_f, g, -minus_big_f)
    product = ring.exact_product(g, minus_big_f) - ring.exact_product(minus_f, big_g)
    if product[0] != Q or product[1:].any():
        raise ValueError("its basis does not satisfy fG - gF = q")
    return secret_key


def _interpolate(slots: NDArray[np.complex128]) -> NDArray[np.float64]:
    """Each row's real polynomial, from its values at half of the roots of x^n + 1."""
    n = 2 * slots.shape[1]
    width = n.bit_length() - 1
    # Slot i is the value at w^(2 BitRev(i) + 1), where w = e^(i pi / n).
    roots = np.array([int(f"{slot:0{width}b}"[::-1], 2) for slot in range(n // 2)])
    values = np.empty((len(slots), n), np.complex128)
    values[:, roots] = slots
    values[:, n - 1 - roots] = slots.conj()
    twist = np.exp(-1j * np.pi * np.arange(n) / n)
    return np.asarray((np.fft.fft(values) * twist).real / n)
