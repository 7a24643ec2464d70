"""The NTRU solver: its solutions, where it gives up, and what it leaves behind."""

import ctypes
import hashlib
import itertools
import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest

from pqflow import paths
from pqflow.build import tools
from pqflow.build.kernel import Kernel
from pqflow.device import open_kernel
from tests.contract.csim import optimised

Q = 12289
SOLVED, NOT_COPRIME, DEEPEST_OVERFLOW, SOLUTION_RANGE, EQUATION = range(1, 6)
QUOTIENT_RANGE = 0x10
OUTCOMES = {
    "accepted": SOLVED,
    "solver_FG_out_of_range": SOLUTION_RANGE,
    **{f"solver_k_out_of_range_depth{depth}": QUOTIENT_RANGE + depth for depth in range(10)},
}
MAX_CYCLES = {512: 250_000, 1024: 780_000}
RESULTANT_WORDS = {9: 106, 10: 209}
TOP = Path(__file__).with_name("solver_top.cpp")
PARTS = Path(__file__).with_name("solver_parts.cpp")


def open_top(source, top, backend="csim", defines=()):
    return open_kernel(Kernel(source, top, [paths.HLS], defines), backend, progress=False)


@pytest.fixture(scope="module")
def solver():
    with open_top(TOP, "solver_top") as device:
        yield device


def pack(f, g):
    return (np.asarray(f) & 0xFF | (np.asarray(g) & 0xFF) << 8).astype(np.uint64)


def solve(device, f, g):
    n = len(f)
    solution = np.zeros(n, np.uint64)
    outcome = device.call(pack(f, g), solution, n.bit_length() - 1, max_cycles=MAX_CYCLES[n])
    return outcome, solution.view(np.int64).tolist()


def spectrum(a):
    return np.fft.fft(a * np.exp(1j * np.pi * np.arange(len(a)) / len(a)))


def candidate(n, seed):
    """An (f, g) with odd sums that meets Falcon's two bounds on the norm."""
    rng = random.Random(seed)
    sigma = 1.17 * math.sqrt(Q / (2 * n))
    while True:
        f, g = (np.array([round(rng.gauss(0, sigma)) for _ in range(n)]) for _ in range(2))
        orthogonal = np.mean(Q**2 / (abs(spectrum(f)) ** 2 + abs(spectrum(g)) ** 2))
        if f.sum() % 2 and g.sum() % 2 and max(f @ f + g @ g, orthogonal) <= 1.17**2 * Q:
            return f, g


def times(a, b):
    full = np.append(np.convolve(a, b), 0)
    return full[: len(a)] - full[len(a) :]


def is_solution(f, g, big_f):
    """Whether some small G has f G - g F = q. Floating point proposes it, integers decide."""
    n = len(f)
    target = times(g, big_f) + Q * (np.arange(n) == 0)
    twisted = np.fft.ifft(spectrum(target) / spectrum(f))
    big_g = np.rint((twisted * np.exp(-1j * np.pi * np.arange(n) / n)).real).astype(np.int64)
    return abs(big_g).max() <= 127 and np.array_equal(times(f, big_g), target)


@pytest.mark.parametrize("n", [512, 1024])
def test_solutions_meet_the_equation(solver, n):
    solved = 0
    for seed in range(8):
        f, g = candidate(n, seed)
        outcome, big_f = solve(solver, f, g)
        if outcome == SOLVED:
            assert is_solution(f, g, big_f), seed
            solved += 1
    assert solved >= 6


def test_resultants_must_be_odd_and_coprime(solver):
    f, g = candidate(512, 0)
    even = f + (np.arange(512) == 0)
    for pair in [(f, f), (even, g), (g, even), (0 * f, 0 * g)]:
        assert solve(solver, *pair)[0] == NOT_COPRIME


@pytest.mark.parametrize("log_lanes", [1, 4, 6])
def test_the_number_of_lanes_changes_no_result(solver, log_lanes):
    f, g = candidate(512, 0)
    with open_top(TOP, "solver_top", defines=[f"PQFPGA_SOLVER_LOG_LANES={log_lanes}"]) as other:
        assert solve(other, f, g) == (SOLVED, solve(solver, f, g)[1])


def test_traces(solver, shared):
    runs = json.loads((shared / "spec" / "solver-traces.json").read_text())["runs"]
    assert len(runs) == 5
    for run in runs:
        outcome, big_f = solve(solver, run["f"], run["g"])
        assert outcome == OUTCOMES[run["outcome"]]
        if outcome == SOLVED:
            digest = hashlib.sha256(",".join(map(str, big_f)).encode()).hexdigest()
            assert digest == run["levels"][-1]["sha256"]["F_out"]


@pytest.mark.parametrize(("n", "count"), [(512, 1), (1024, 11)])
def test_nist_rejections_have_the_same_cause(solver, shared, n, count):
    path = shared / "data" / "falcon" / "traces" / f"falcon{n}-solver-rejections.json"
    cases = json.loads(path.read_text())["candidates"]
    assert len(cases) == count
    for case in cases:
        assert solve(solver, case["f"], case["g"])[0] == OUTCOMES[case["reference_outcome"]]


def bezout_cases(bits):
    rng = random.Random(bits)
    most = (1 << bits) - 1
    yield from [(1, 3), (3, 5), (most, most - 2), (most - 2, most), (most, 7), (7, most)]
    yield from [(2, 3), (3, 2), (9, 15), (most, most), (1, most), ((1 << bits - 1) + 1, 5)]
    for size in [bits, bits - 13, bits - 14, bits - 200] * 8:  # q has 13.6 bits
        yield rng.getrandbits(size) | 1, rng.getrandbits(size) | 1
    common = rng.getrandbits(100) << 25 | 1  # its lowest limb is that of 1
    yield 5 * common, 7 * common


@pytest.mark.parametrize("logn", [9, 10])
def test_bezout_equals_python(logn):
    words = RESULTANT_WORDS[logn]
    shifts = range(0, 31 * words, 31)
    verdicts = set()
    with open_top(PARTS, "bezout_top") as device:
        for x, y in bezout_cases(31 * words):
            pairs = [(x >> at) % 2**31 | (y >> at) % 2**31 << 32 for at in shifts]
            numbers = np.array(pairs, np.uint64)
            verdict = device.call(numbers, logn, max_cycles=1)
            if x * y % 2 == 0 or math.gcd(x, y) != 1:
                assert not verdict & 1
                continue
            u = pow(x, -1, y)
            expected = [Q * ((x * u - 1) // y), Q * u]
            assert verdict == (3 if max(expected).bit_length() <= 31 * words else 1)
            verdicts.add(verdict)
            sides = numbers.view(np.uint32).reshape(-1, 2).T.tolist()
            found = [sum(w << at for w, at in zip(side, shifts, strict=True)) for side in sides]
            assert found == [value % 2 ** (31 * words) for value in expected]
    assert verdicts == {1, 3}


def test_the_division_steps_are_those_of_the_proved_bound() -> None:
    """Other steps would serve almost every input too, so no gcd can show this."""
    rng = random.Random(0)
    with open_top(PARTS, "steps_top") as device:
        for r0, r1 in [
            (1, 0),
            *((rng.getrandbits(25) | 1, rng.getrandbits(25)) for _ in range(200)),
        ]:
            delta, row0, row1 = 0.5, np.array([1, 0]), np.array([0, 1])
            for step in range(25):
                odd = row1 @ (r0, r1) >> step & 1
                if delta > 0 and odd:
                    delta, row0, row1 = 1 - delta, 2 * row1, row1 - row0
                else:
                    delta, row0, row1 = 1 + delta, 2 * row0, row1 + odd * row0
            found = np.zeros(5, np.int64)
            device.call(found.view(np.uint64), r0, r1, max_cycles=1)
            assert found.tolist() == [*row0, *row1, 2 * delta]


def summed_as_doubles(number: int, words: int) -> float:
    total = 0.0
    for at in range(0, 31 * words, 31):
        total += float((abs(number) >> at) % 2**31 << at)
    return -total if number < 0 else total


def window_cases(words: int) -> Iterator[int]:
    """Runs of equal bits make ties, carries through whole words and words of zeros."""
    rng = random.Random(words)
    limit = 1 << 31 * words - 1
    yield from [0, 1, -1, limit - 1, -limit]
    for _ in range(20_000):
        length = rng.randrange(1, 31 * words)
        places = [length, length - 53, length - 54, *rng.choices(range(length), k=rng.randrange(5))]
        number = sum(rng.choice([-1, 0, 1, 1]) << max(place, 0) for place in places)
        number += rng.getrandbits(length) * (rng.random() < 0.2)
        yield (rng.choice([number, -number]) + limit) % (2 * limit) - limit


@pytest.mark.parametrize("words", [1, 2, 3, 4, 10])
def test_a_window_rounds_as_a_sum_of_doubles(words: int) -> None:
    numbers = list(window_cases(words))
    top = 31 * (words - 1)
    stored = np.array(
        [[*((x >> at) % 2**31 for at in range(0, top, 31)), x >> top] for x in numbers]
    )
    with open_top(PARTS, "window_top") as device:
        device.call(stored.ravel().view(np.uint64), words, len(numbers), max_cycles=1)
    expected = [summed_as_doubles(x, words) for x in numbers]
    np.testing.assert_array_equal(stored[:, 0], np.array(expected).view(np.int64))
    # The cases tell this sum from the nearest double, wherever it rounds twice.
    assert (expected != [float(x) for x in numbers]) == (words > 2)


@pytest.mark.parametrize("logn", [9, 10])
def test_products_through_the_fft_are_exact_for_the_largest_words(logn: int) -> None:
    n = 1 << logn
    rng = np.random.default_rng(logn)
    level = math.isqrt(16822 // (2 * n))
    keys = [np.array(candidate(n, 0)), np.full((2, n), level), 91 * np.eye(2, n, dtype=np.int64)]
    extremes = [-(2**30), 2**30 - 1]
    operands = [np.full((2, n), extremes[1]), rng.choice(extremes, (2, n))]
    with open_top(PARTS, "product_top") as device:
        for (f, g), (big_f, big_g) in itertools.product(keys, operands):
            f_star, g_star = (np.append(a[0], -a[:0:-1]) for a in (f, g))
            inner = times(big_f, f_star) + times(big_g, g_star)
            for checks, exact in enumerate([inner, times(g, big_f) - times(f, big_g)]):
                polynomials = np.concatenate([f, g, big_f, big_g])
                device.call(polynomials.view(np.uint64), logn, checks, max_cycles=1)
                np.testing.assert_array_equal(polynomials[:n], (exact + 2**30) % 2**31 - 2**30)


@pytest.mark.parametrize(
    ("row", "index", "value", "outcome"),
    [
        (0, 5, 127, SOLVED),
        (1, 5, -127, SOLVED),
        (0, 0, -128, SOLUTION_RANGE),
        (0, 7, 256, SOLUTION_RANGE),
        (1, 511, 128, SOLUTION_RANGE),
        (2, 0, 0, EQUATION),
        (2, 0, Q, EQUATION),
        (2, 511, 1, EQUATION),
        (2, 1, -Q, EQUATION),
    ],
)
def test_final_checks(row, index, value, outcome):
    polynomials = np.zeros((3, 512), np.int64)
    polynomials[2, 0] = -Q
    polynomials[row, index] = value
    with open_top(PARTS, "judge_top") as device:
        assert device.call(polynomials.ravel().view(np.uint64), 512, max_cycles=1) == outcome


@pytest.mark.slow
def test_arrays_end_zeroed_in_optimised_code_after_a_failure_too(extra_tools, tmp_path):
    """A failed run leaves other rows in use than the key's own, which key generation ends with."""
    clang = tools.Tool(extra_tools("sanitizers") / "clang++")
    top, statics = optimised.load(clang, Kernel(TOP, "solver_top", [paths.HLS]), tmp_path)
    statics = {symbol: memory for symbol, memory in statics.items() if "solver_" in symbol}
    assert len(statics) >= 7

    for seed, outcome in [(0, QUOTIENT_RANGE + 8), (1, SOLVED)]:
        words = (ctypes.c_uint64 * 1024)(*pack(*candidate(1024, seed)).tolist())
        assert top(words, (ctypes.c_uint64 * 1024)(), 10) == outcome
        assert [symbol for symbol, memory in statics.items() if any(memory.raw)] == []


@pytest.mark.slow
@pytest.mark.parametrize(("n", "rejected"), [(512, 0), (1024, 1)])
def test_rtl_equals_csim_in_a_time_that_no_key_changes(solver, n, rejected):
    cycles = []
    with open_top(TOP, "solver_top", "rtl") as rtl:
        for seed in range(2 + rejected):
            f, g = candidate(n, seed)
            result = solve(rtl, f, g)
            assert result == solve(solver, f, g)
            if result[0] == SOLVED:
                cycles.append(rtl.cycles)
    assert len(cycles) == 2
    assert cycles[0] == cycles[1]
