"""The IEEE 754 operators against the CPU, bit for bit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest

from tests.rtl import rtl_doubles as cpu
from tests.rtl.rtl_units import Bench, YosysBench, apply_operator, operator


class Operation(NamedTuple):
    least_latency: int
    latency: int  # at 250 MHz
    unary: bool
    reference: Callable
    operands: Callable


OPERATIONS = {
    "pq_dadd": Operation(5, 8, False, cpu.add, cpu.sum_operands),
    "pq_dmul": Operation(5, 8, False, cpu.multiply, cpu.product_operands),
    "pq_ddiv": Operation(17, 31, False, cpu.divide, cpu.quotient_operands),
    "pq_dsqrt": Operation(17, 31, True, cpu.square_root, cpu.root_operands),
    "pq_sitod": Operation(3, 6, True, cpu.from_integer, cpu.integer_operands),
    "pq_dtosi": Operation(2, 4, True, cpu.to_integer, cpu.truncation_operands),
    "pq_dcmp": Operation(2, 2, False, cpu.compare, cpu.sum_operands),
}


def units(latencies):
    return [
        operator(module, unary=operation.unary, LATENCY=latency)
        for module, operation in OPERATIONS.items()
        for latency in latencies(operation)
    ]


USUAL = Bench(units(lambda op: [op.latency]), optimise="-O1")
EXTREME = Bench(units(lambda op: sorted({op.least_latency, op.latency + 2} - {op.latency})))
BETWEEN = Bench(units(lambda op: [*range(op.least_latency + 1, op.latency), op.latency + 1]))

# The references overflow and meet NaNs on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def check(bench, unit, a, b):
    expected = OPERATIONS[unit.module].reference(a, b)
    got, _ = apply_operator(bench, unit, a, b, np.random.default_rng(0))
    wrong = np.flatnonzero(got != expected)
    shown = [f"{a[i]:016x}, {b[i]:016x}: {got[i]:016x}, not {expected[i]:016x}" for i in wrong[:5]]
    assert not shown, f"{len(wrong)} of {len(a)} results are wrong"


def check_random(bench, unit, count, seed=1):
    check(bench, unit, *OPERATIONS[unit.module].operands(np.random.default_rng(seed), count))


@pytest.mark.parametrize("unit", USUAL.units, ids=str)
def test_edge_cases(unit):
    check(USUAL, unit, *cpu.edge_pairs())


@pytest.mark.parametrize("unit", USUAL.units, ids=str)
def test_a_million_random_operands(unit):
    check_random(USUAL, unit, 1_000_000)


@pytest.mark.parametrize("unit", EXTREME.units, ids=str)
def test_least_and_padded_latency(unit):
    check_random(EXTREME, unit, 30_000)


@pytest.mark.slow
@pytest.mark.parametrize("unit", BETWEEN.units, ids=str)
def test_every_other_latency(unit):
    check_random(BETWEEN, unit, 10_000)


@pytest.mark.full
@pytest.mark.parametrize("unit", USUAL.units, ids=str)
def test_twenty_million_random_operands(unit):
    for seed in range(2, 22):
        check_random(USUAL, unit, 1_000_000, seed)


@pytest.mark.slow
def test_yosys_reads_the_same_operators(tmp_path):
    bench = YosysBench(USUAL.units, tmp_path)
    for unit in bench.units:
        check_random(bench, unit, 20_000)
