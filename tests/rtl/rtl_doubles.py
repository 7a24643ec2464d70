"""Operands that stress the double operators, and the CPU's results for them, as bit patterns."""

import itertools
import math

import numpy as np

U64 = np.uint64
SIGN = U64(1 << 63)
FRACTION = U64((1 << 52) - 1)
QUIET_NAN = U64(0x7FF8 << 48)
LEAST_NORMAL = 2.0**-1022


def _flushed(values):
    return np.where(np.abs(values) < LEAST_NORMAL, np.copysign(0.0, values), values)


def _value(bits):
    return _flushed(bits.view(np.float64))


def _bits(values):
    return np.where(np.isnan(values), QUIET_NAN, _flushed(values).view(U64))


def _scaled(rounded, exponent):
    """rounded * 2^exponent. It is flushed if it is tiny after rounding to 53 bits, as on x86."""
    fraction, more = np.frexp(rounded)
    tiny = (exponent + more < -1021) & np.isfinite(rounded)
    return _bits(np.where(tiny, np.copysign(0.0, rounded), np.ldexp(fraction, exponent + more)))


def add(a, b):
    return _bits(_value(a) + _value(b))


def multiply(a, b):
    (x, i), (y, j) = np.frexp(_value(a)), np.frexp(_value(b))
    return _scaled(x * y, i + j)


def divide(a, b):
    (x, i), (y, j) = np.frexp(_value(a)), np.frexp(_value(b))
    return _scaled(x / y, i - j)


def square_root(a, _):
    return _bits(np.sqrt(_value(a)))


def from_integer(a, _):
    return a.view(np.int64).astype(np.float64).view(U64)


def to_integer(a, _):
    in_range = np.abs(_value(a)) < 2.0**63
    return np.where(in_range, _value(a).astype(np.int64).view(U64), SIGN)


def compare(a, b):
    x, y = _value(a), _value(b)
    return (8 * (np.isnan(x) | np.isnan(y)) + 4 * (x < y) + 2 * (x > y) + (x == y)).astype(U64)


def edge_pairs():
    """Every pair of: zeros, subnormals, infinities, NaNs, and the ends of chosen binades."""
    exponents = [0, 1, 2, 53, 54, 511, 512, *range(968, 972), 1021, 1022, 1023, 1024]
    exponents += [1075, 1076, 1085, 1086, 1087, 1534, 1535, 2045, 2046, 2047]
    fractions = [0, 1, 2, 1 << 51, (1 << 51) + 1, (1 << 52) - 2, (1 << 52) - 1]
    fields = itertools.product([0, 1], exponents, fractions)
    values = np.array([s << 63 | e << 52 | f for s, e, f in fields], dtype=U64)
    return np.repeat(values, len(values)), np.tile(values, len(values))


def _words(rng, count):
    return rng.integers(0, 2**64, size=count, dtype=U64)


def _patterns(rng, count):
    """Words with long runs of zeros or ones, which give ties, lone sticky bits and long carries."""

    def shifts():
        return rng.integers(0, 64, size=count, dtype=U64)

    word = _words(rng, count)
    ones = ~U64(0)
    kinds = [
        word,
        word << shifts(),
        word >> shifts(),
        word | ones >> shifts(),
        (ones << shifts()) ^ (ones << shifts()),
        (U64(1) << shifts()) | (U64(1) << shifts()),
        (word << shifts()) ^ (U64(1) << shifts()),
    ]
    return np.choose(rng.integers(0, len(kinds), size=count), kinds)


def _doubles(rng, exponents):
    count = len(exponents)
    field = np.clip(exponents, 0, 2047).astype(U64) << U64(52)
    return _words(rng, count) & SIGN | field | _patterns(rng, count) & FRACTION


def _nudged(rng, bits):
    return bits + rng.integers(-2, 3, size=len(bits)).astype(U64)


def _exponents(rng, count):
    """Half are anywhere, and half close to underflow or overflow."""
    return np.where(
        rng.random(count) < 0.5, rng.integers(0, 2048, count), rng.integers(-60, 60, count) % 2048
    )


def _joined(*families):
    return tuple(np.concatenate(column) for column in zip(*families, strict=True))


def sum_operands(rng, count):
    n = count // 4
    exponents = _exponents(rng, n)
    a = _doubles(rng, exponents)
    sharing_top_bits = a ^ (_words(rng, n) >> rng.integers(11, 64, size=n, dtype=U64))
    return _joined(
        (_words(rng, n), _words(rng, n)),
        (a, _doubles(rng, exponents + rng.integers(-70, 71, n))),
        (a, _doubles(rng, exponents + rng.integers(-2, 3, n))),
        (a, _nudged(rng, sharing_top_bits) ^ (_words(rng, n) & SIGN)),
    )


def _limits(rng, count):
    """Powers of two at which a rounding carry decides on underflow, overflow or the exponent."""
    return rng.choice([LEAST_NORMAL, 1.0, 2.0**1023], size=count)


def _nearly_tied_factors(rng, count):
    """Factors whose product has, below its guard bit, one bit set: each position in turn."""
    a = _words(rng, count) & FRACTION | U64(1)
    inverse = np.array([pow(factor, -1, 2**52) for factor in a.tolist()], dtype=U64)
    low_bits = U64(1) << (np.arange(count, dtype=U64) % U64(52))
    low_bits |= _words(rng, count) & U64(1 << 51)  # the guard bit, if the product is below 2
    one = U64(1023 << 52)
    return one | a, one | (low_bits * inverse) & FRACTION


def product_operands(rng, count):
    n = count // 4
    exponents = rng.integers(0, 2048, n)
    a = _doubles(rng, exponents)
    cofactor = _limits(rng, n) / _value(a) * rng.choice([1.0, 2.0], size=n)
    return _joined(
        (_words(rng, n), _words(rng, n)),
        (a, _doubles(rng, 1023 + rng.integers(-3, 4, n))),
        (a, _doubles(rng, _exponents(rng, n) + 1023 - exponents)),
        (a, _nudged(rng, cofactor.view(U64))),
        _nearly_tied_factors(rng, 5000),
    )


def quotient_operands(rng, count):
    n = count // 4
    exponents = rng.integers(0, 2048, n)
    b = _doubles(rng, exponents)
    near_one = _doubles(rng, 1023 + rng.integers(-3, 4, n))
    dividend = _limits(rng, n) * _value(b) * rng.choice([1.0, 2.0], size=n)
    return _joined(
        (_words(rng, n), _words(rng, n)),
        (_nudged(rng, multiply(near_one, b)), b),
        (_doubles(rng, _exponents(rng, n) - 1023 + exponents), b),
        (_nudged(rng, dividend.view(U64)), b),
    )


def root_operands(rng, count):
    n = count // 3
    roots = _doubles(rng, rng.integers(512, 1535, n))
    # Squares of numbers halfway between two doubles are the hardest to round.
    halfway = rng.integers(2**52, 2**53, size=min(n, 10_000)).tolist()
    hard = np.array([math.ldexp((2 * root + 1) ** 2, -106) for root in halfway]).view(U64)
    squares = _nudged(rng, np.concatenate([multiply(roots, roots), hard]))
    a = np.concatenate([_words(rng, n), _doubles(rng, _exponents(rng, n)) & ~SIGN, squares])
    return a, a


def integer_operands(rng, count):
    magnitudes = _patterns(rng, count) >> rng.choice([0, 1, 5, 9, 10, 40], size=count).astype(U64)
    a = np.where(rng.random(count) < 0.5, magnitudes, -magnitudes)
    return a, a


def truncation_operands(rng, count):
    n = count // 4
    a = np.concatenate([_words(rng, n), _doubles(rng, rng.integers(1018, 1092, 3 * n))])
    return a, a
