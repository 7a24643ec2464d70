"""The key generator's sampling and screening, against the definitions in plain Python."""

import hashlib
import random
from pathlib import Path

import mpmath
import numpy as np
import pytest

from pqflow import paths
from pqflow.build.kernel import Kernel
from pqflow.device import open_kernel

SAMPLES, CANDIDATES, NORM, ALL_EVEN = range(4)
Q = 12289
UNIT = 1 << 63
FIXED_ONE = 1 << 36


def thresholds():
    """P(x = 0), and P(|x| > k) for k = 1 to 26 given that x is not 0, in units of 2^-63."""
    with mpmath.workdps(50):
        variance = mpmath.mpf("1.17") ** 2 * Q / 2048
        density = [mpmath.exp(-k * k / (2 * variance)) for k in range(64)]
        tail = [sum(density[k + 1 :]) / sum(density[1:]) for k in range(1, 27)]
        return [int(mpmath.nint(UNIT * p)) for p in (1 / (2 * sum(density) - 1), *tail)]


ZERO, *TAIL = thresholds()


def signs(words):
    magnitude_bits = words & np.uint64(UNIT - 1)
    return np.where(magnitude_bits < np.uint64(ZERO), 0, np.where(words == magnitude_bits, 1, -1))


def magnitudes(words):
    return 1 + ((words & np.uint64(UNIT - 1))[:, None] < np.array(TAIL, np.uint64)).sum(axis=1)


def plain_candidates(seed, n, count):
    words = np.frombuffer(hashlib.shake_256(seed).digest(32 * 1100 * count), "<u8")
    samples = signs(words[0::2]) * magnitudes(words[1::2])
    coefficients = iter(samples.reshape(-1, 1024 // n).sum(axis=1).tolist())

    def polynomial():
        a = [next(coefficients) for _ in range(n)]
        while sum(a) % 2 == 0:
            a[-1] = next(coefficients)
        return a

    return np.array([polynomial() + polynomial() for _ in range(count)])


def plain_norm(fg):
    """The sum of the squared coefficients of q (f*, g*) / (ff* + gg*)."""
    n = len(fg) // 2
    values = np.fft.fft(fg.reshape(2, n) * np.exp(1j * np.pi * np.arange(n) / n))
    return (abs(np.fft.ifft(Q * values.conj() / (abs(values) ** 2).sum(axis=0))) ** 2).sum()


@pytest.fixture(scope="module")
def run():
    kernel = Kernel(Path(__file__).with_name("keygen_parts.cpp"), "keygen_parts", [paths.HLS])
    with open_kernel(kernel, "csim", progress=False) as device:

        def run(part, words, outputs, logn=10, count=1):
            out = np.zeros(outputs, np.uint64)
            device.call(np.asarray(words).astype(np.uint64), out, part, logn, count, max_cycles=1)
            return out.view(np.int64)

        yield run


def test_every_threshold_is_the_rounded_probability(run):
    edges = [max(t + step, 0) for t in (ZERO, *TAIL, UNIT - 1) for step in (-1, 0)]
    words = np.array([*edges, *(UNIT + edge for edge in edges)], np.uint64)
    sign, magnitude = run(SAMPLES, words, 2 * len(words), count=len(words)).reshape(-1, 2).T
    np.testing.assert_array_equal(sign, signs(words))
    np.testing.assert_array_equal(magnitude, magnitudes(words))
    assert set(magnitude) == set(range(1, 27))


@pytest.mark.parametrize("logn", [9, 10])
@pytest.mark.parametrize(("seed_bytes", "count"), [(1, 3), (7, 3), (8, 3), (127, 3), (128, 80)])
def test_candidates_and_their_screening(run, logn, seed_bytes, count):
    """Eighty candidates take the ring's 16-bit positions past their wrap."""
    n, seed = 1 << logn, random.Random(seed_bytes).randbytes(seed_bytes)
    words = np.frombuffer(seed_bytes.to_bytes(8, "little") + seed.ljust(128, b"\xff"), "<u8")
    made = run(CANDIDATES, words, count * (1 + 2 * n), logn, count).reshape(count, -1)
    expected = plain_candidates(seed, n, count)
    np.testing.assert_array_equal(made[:, 1:], expected)
    encodable = abs(expected).max(axis=1) <= (31 if n == 512 else 15)
    np.testing.assert_array_equal(made[:, 0], encodable & ((expected**2).sum(axis=1) <= 16822))


@pytest.mark.parametrize("logn", [9, 10])
def test_the_parity_search_ends(run, logn):
    weight, consumed = run(ALL_EVEN, [0], 2, logn)
    assert (weight, consumed) == (0, (1 << logn) - 1 + 128)


@pytest.mark.parametrize("logn", [9, 10])
def test_the_orthogonalised_norm_is_accurate(run, logn):
    for fg in plain_candidates(b"norm", 1 << logn, 40):
        total, bound = run(NORM, fg, 2, logn) / FIXED_ONE
        assert abs(total - plain_norm(fg)) < 2**-27
    assert abs(bound - 1.17**2 * Q) < 2**-35


@pytest.mark.parametrize("logn", [9, 10])
@pytest.mark.parametrize("start", [[0], [1], [1, -2, 1], [1, 4, 6, 4, 1]])
def test_a_huge_or_infinite_norm_does_not_wrap(run, logn, start):
    fg = np.zeros(2 << logn, np.int64)
    fg[: len(start)] = start
    total, bound = run(NORM, fg, 2, logn)
    assert bound < total < 1 << 60
