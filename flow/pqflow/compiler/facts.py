"""What is known of a value: some of its bits, and its range as a signed number."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

# Unrolled code asks the same questions over and over, so this many answers are kept.
REMEMBERED = 1 << 15


def mask(bits: int) -> int:
    return (1 << bits) - 1


def to_signed(value: int, width: int) -> int:
    return value - (1 << width) if value >> (width - 1) else value


class Facts(NamedTuple):
    width: int
    zeros: int
    ones: int
    low: int
    high: int

    @property
    def value(self) -> int | None:
        return self.ones if self.zeros | self.ones == (1 << self.width) - 1 else None

    @property
    def maybe_ones(self) -> int:
        return mask(self.width) & ~self.zeros

    @property
    def known_low_bits(self) -> int:
        known = self.zeros | self.ones
        return (~known & (known + 1)).bit_length() - 1

    @property
    def signed_bits(self) -> int:
        return max((~end if end < 0 else end).bit_length() for end in (self.low, self.high)) + 1

    @property
    def unsigned_bits(self) -> int:
        return max(self.maybe_ones.bit_length(), 1)

    @property
    def bits(self) -> int:
        """Bits that hold the value; it extends with its sign only if it can be negative."""
        return self.signed_bits if self.low < 0 else self.unsigned_bits

    @property
    def unsigned_range(self) -> tuple[int, int]:
        return (self.low, self.high) if self.low >= 0 else (self.ones, self.maybe_ones)

    def allows(self, value: int) -> bool:
        fits_bits = not (value & self.zeros or ~value & self.ones)
        return fits_bits and self.low <= to_signed(value, self.width) <= self.high

    def differs_from(self, other: Facts) -> bool:
        clash = self.zeros & other.ones or self.ones & other.zeros
        return bool(clash) or self.high < other.low or other.high < self.low


def known(width: int, zeros: int = 0, ones: int = 0, span: Sequence[int] = ()) -> Facts:
    """Combine known bits with the range of `span`, which is dropped if it overflows."""
    every, sign = mask(width), 1 << (width - 1)
    zeros, ones = zeros & every, ones & every
    low = to_signed(ones if zeros & sign else ones | sign, width)
    high = to_signed(every & ~zeros & (-1 if ones & sign else ~sign), width)
    if span and -sign <= min(span) and max(span) < sign:
        low, high = max(low, min(span)), min(high, max(span))
    if low >= 0 or high < 0:
        shared = every & ~mask((low ^ high).bit_length())
        zeros, ones = zeros | shared & ~low, ones | shared & low
    return Facts(width, zeros, ones, low, high)


@cache
def unknown(width: int) -> Facts:
    return known(width)


@lru_cache(REMEMBERED)
def exactly(width: int, value: int) -> Facts:
    return known(width, ~value, value)


@lru_cache(REMEMBERED)
def either(a: Facts, b: Facts) -> Facts:
    return known(a.width, a.zeros & b.zeros, a.ones & b.ones, (a.low, a.high, b.low, b.high))


def of_operation(op: str, width: int, operands: Sequence[Facts]) -> Facts:
    """Facts of a result. They are exact when the operands are, which folds constants."""
    if op in ("zext", "sext", "trunc", "field"):
        return _cast(op, width, operands[0])
    if op == "select":
        condition, a, b = operands
        return either(a, b) if condition.value is None else a if condition.value else b
    if op in ("add", "sub", "mul"):
        return _arithmetic(op, *operands)
    if op in ("and", "or", "xor"):
        return _bitwise(op, *operands)
    if op in ("shl", "lshr", "ashr"):
        return _shift(op, *operands)
    if op in ("eq", "ult", "slt"):
        verdict = _comparison(op, *operands)
        return unknown(1) if verdict is None else exactly(1, verdict)
    if op in ("udiv", "urem"):
        a, b = operands
        if a.value is not None and b.value:
            return exactly(width, a.value // b.value if op == "udiv" else a.value % b.value)
        (_, most), (least_divisor, most_divisor) = a.unsigned_range, b.unsigned_range
        if op == "urem":
            return known(width, span=(0, min(most, max(most_divisor - 1, 0))))
        return known(width, span=(0, most // max(least_divisor, 1)))
    return unknown(width)


def _cast(op: str, width: int, a: Facts) -> Facts:
    if op == "zext":
        return known(width, a.zeros | ~mask(a.width), a.ones, a.unsigned_range)
    if op == "sext":
        zeros, ones = to_signed(a.zeros, a.width), to_signed(a.ones, a.width)
        return known(width, zeros, ones, (a.low, a.high))
    return known(width, a.zeros, a.ones, (a.low, a.high))


def _arithmetic(op: str, a: Facts, b: Facts) -> Facts:
    low_bits = min(a.known_low_bits, b.known_low_bits)
    span: Sequence[int]
    if op == "add":
        value, span = a.ones + b.ones, (a.low + b.low, a.high + b.high)
    elif op == "sub":
        value, span = a.ones - b.ones, (a.low - b.high, a.high - b.low)
    else:
        value, span = a.ones * b.ones, [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        trailing_zeros = sum((~f.zeros & (f.zeros + 1)).bit_length() - 1 for f in (a, b))
        low_bits = max(low_bits, trailing_zeros)
    return known(a.width, ~value & mask(low_bits), value & mask(low_bits), span)


def _bitwise(op: str, a: Facts, b: Facts) -> Facts:
    reach = 1 << (max(a.signed_bits, b.signed_bits) - 1)
    span = (-reach, reach - 1)
    if op == "and":
        limits = [f.high for f in (a, b) if f.low >= 0]
        return known(
            a.width, a.zeros | b.zeros, a.ones & b.ones, (0, min(limits)) if limits else span
        )
    if op == "or":
        return known(a.width, a.zeros & b.zeros, a.ones | b.ones, span)
    same, different = a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros
    return known(a.width, same, different, span)


def _shift(op: str, a: Facts, amount: Facts) -> Facts:
    width = a.width
    least, most = (min(end, width - 1) for end in amount.unsigned_range)
    fixed = least == most
    if op == "shl":
        span = [end << by for end in (a.low, a.high) for by in (least, most)]
        if fixed:
            return known(width, a.zeros << least | mask(least), a.ones << least, span)
        return known(width, mask(least), 0, span)
    ends = a.unsigned_range if op == "lshr" else (a.low, a.high)
    span = [end >> by for end in ends for by in (least, most)]
    if not fixed:
        return known(width, span=span)
    if op == "lshr":
        return known(width, (a.zeros | ~mask(width)) >> least, a.ones >> least, span)
    return known(width, to_signed(a.zeros, width) >> least, to_signed(a.ones, width) >> least, span)


def _comparison(op: str, a: Facts, b: Facts) -> bool | None:
    if op == "eq":
        if a.differs_from(b):
            return False
        return True if a.value is not None and b.value is not None else None
    (a_low, a_high), (b_low, b_high) = (
        (f.low, f.high) if op == "slt" else f.unsigned_range for f in (a, b)
    )
    return True if a_high < b_low else False if a_low >= b_high else None
