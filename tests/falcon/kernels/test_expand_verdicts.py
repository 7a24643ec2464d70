"""falcon_expand_privkey's division modulo q on random keys."""

import functools

import numpy as np
import pytest

from pqflow.device import open_device

Q = 12289
FG_WIDTH = {9: 6, 10: 5}
OK, NOT_INVERTIBLE, EQUATION = 1, 35, 37


def encode(logn, f, g, big_f):
    widths = (FG_WIDTH[logn], FG_WIDTH[logn], 8)
    bits = [
        a[:, None] >> np.arange(w)[::-1] & 1 for a, w in zip((f, g, big_f), widths, strict=True)
    ]
    return bytes([0x50 + logn]) + np.packbits(np.concatenate(bits, axis=None)).tobytes()


def verdict(device, logn, f, g, big_f):
    key = encode(logn, f, g, big_f)
    record = (len(key) << 32).to_bytes(8, "little") + key + bytes(-len(key) % 8)
    jobs = np.frombuffer(record, dtype=np.uint64).copy()
    results = np.zeros(((logn + 5) << logn) + 3, dtype=np.uint64)
    assert device.call(jobs, results, logn, 1, len(jobs), len(results), max_cycles=100_000) == OK
    return int(results[-1]) & 0xFFFFFFFF


def random_key(random, logn):
    """g = -f, so that G = -F if f is invertible. One wrong inverse would throw G out of range."""
    limit = 1 << FG_WIDTH[logn] - 1
    f = random.integers(1 - limit, limit, 1 << logn)
    return f, -f, random.integers(-127, 128, 1 << logn)


@functools.cache
def roots_of_degree(n):
    return np.array([x for x in range(Q) if pow(x, n, Q) == Q - 1])


def values_at_roots(f):
    roots = roots_of_degree(len(f))
    values = np.zeros_like(roots)
    for coefficient in f[::-1]:
        values = (values * roots + coefficient) % Q
    return values


@pytest.mark.parametrize("logn", [9, 10])
def test_exactly_the_keys_with_invertible_f_get_as_far_as_the_equation(logn):
    random = np.random.default_rng(logn)
    inverted, refused = set(), 0
    with open_device("falcon_expand_privkey", "csim", progress=False) as device:
        for _ in range(80_000 >> logn):
            key = random_key(random, logn)
            values = values_at_roots(key[0])
            assert verdict(device, logn, *key) == (EQUATION if values.all() else NOT_INVERTIBLE)
            if values.all():
                inverted.update(np.minimum(values, Q - values))
            else:
                refused += 1
    assert refused > 0
    assert len(inverted) == Q // 2, "some entry of the table of inverses was not tried"
