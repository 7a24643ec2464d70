"""The score by which key generation accepts a candidate. Every rounding decides some seed's key."""

import numpy as np

from ..runtime.polynomials import BIT_REVERSED, N, Polynomials
from .params import Params

_FRACTION_BITS = 16

# exp(-i pi j / 256). No part lies near enough to a half for the library's cosine to matter.
_ROOTS = np.exp(-1j * np.pi * np.arange(N) / N) * (1 << _FRACTION_BITS)
_ROOTS_REAL, _ROOTS_IMAGINARY = (np.rint(p).astype(np.int64) for p in (_ROOTS.real, _ROOTS.imag))


def score_of(params: Params, secrets: Polynomials) -> int:
    """Of the rows of s1 and s2: a weighted sum of the largest energies in their spectrum."""
    real, imaginary = _spectrum(secrets)
    energies = (_rounded(real**2) + _rounded(imaginary**2)).sum(axis=0)
    peaks = np.sort(energies)[-(N // params.tau + 1) :]
    # The small weight goes to every peak that ties with the smallest, as in HAETAE 1.2.0.
    weights = np.where(peaks == peaks[0], N % params.tau, params.tau)
    return int(_rounded(weights @ (_rounded(peaks, 10) + 64), 6))


def _spectrum(rows: Polynomials) -> tuple[Polynomials, Polynomials]:
    """A fixed-point FFT in which each of a product's four parts is rounded alone."""
    real, imaginary = rows * _ROOTS_REAL, rows * _ROOTS_IMAGINARY
    for blocks in (1 << layer for layer in range(N.bit_length() - 1)):
        roots = BIT_REVERSED[:blocks, None]
        cosine, sine = _ROOTS_REAL[roots], _ROOTS_IMAGINARY[roots]
        low_real, high_real = np.split(real.reshape(len(rows), blocks, -1), 2, axis=2)
        low_imaginary, high_imaginary = np.split(
            imaginary.reshape(len(rows), blocks, -1), 2, axis=2
        )
        turned_real = _rounded(cosine * high_real) - _rounded(sine * high_imaginary)
        turned_imaginary = _rounded(cosine * high_imaginary) + _rounded(sine * high_real)
        real = _butterflies(low_real, turned_real)
        imaginary = _butterflies(low_imaginary, turned_imaginary)
    return real, imaginary


def _butterflies(low: Polynomials, turned: Polynomials) -> Polynomials:
    return np.concatenate([low + turned, low - turned], axis=2).reshape(-1, N)


def _rounded(values: Polynomials, bits: int = _FRACTION_BITS) -> Polynomials:
    """Halves go up, for negative values too."""
    return (values + (1 << bits - 1)) >> bits
