"""The known bits and ranges, on which every narrowed width rests, never exclude a real value."""

import functools
import operator
import random

import pytest

from pqflow.compiler import facts
from pqflow.compiler.facts import to_signed

WIDTH = 8
OPERATIONS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "ashr": lambda a, b: to_signed(a, WIDTH) >> b,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "eq": operator.eq,
    "ult": operator.lt,
    "slt": lambda a, b: to_signed(a, WIDTH) < to_signed(b, WIDTH),
    "zext": lambda a, _: a,
    "sext": lambda a, _: to_signed(a, WIDTH),
    "trunc": lambda a, _: a,
}
RESULT_WIDTHS = {"eq": 1, "ult": 1, "slt": 1, "zext": 12, "sext": 12, "trunc": 5}


def some_values(numbers, low, high):
    centre, reach = numbers.randrange(low, high), numbers.choice([1, 3, 20, 256])
    offsets = (numbers.randrange(reach) for _ in range(numbers.randint(1, 4)))
    return [low + (centre + offset - low) % (high - low) for offset in offsets]


@pytest.mark.parametrize("op", OPERATIONS)
def test_facts_allow_every_result_and_are_exact_for_constants(op):
    numbers, width = random.Random(op), RESULT_WIDTHS.get(op, WIDTH)
    second = (0, WIDTH) if "sh" in op else (1, 256) if op in ("udiv", "urem") else (0, 256)
    for _ in range(1000):
        sides = some_values(numbers, 0, 256), some_values(numbers, *second)
        given = [
            functools.reduce(facts.either, (facts.exactly(WIDTH, v) for v in s)) for s in sides
        ]
        found = facts.of_operation(op, width, given)
        results = {OPERATIONS[op](a, b) % (1 << width) for a in sides[0] for b in sides[1]}
        assert all(found.allows(result) for result in results), sides
        if len(sides[0]) == len(sides[1]) == 1:
            assert {found.value} == results, sides
