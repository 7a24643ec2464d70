"""SamplerZ's fast decision agrees with the exact one; see docs/internals/kernels/sampler.md.

sampler_proof.cpp exhausts the kernel's fixed-point code. This file bounds, in rational arithmetic,
how far the exact path strays from the real function, and puts the two together.
"""

import json
import math
import runpy
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import pytest

from pqflow import paths
from pqflow.build import native, tools
from pqflow.errors import BuildError
from tests.falcon.faults import AGAINST_THE_PROOF
from tests.support.planted import broken_hls

PROOF = Path(__file__).with_name("sampler_proof.cpp")
ROUNDING = Fraction(1, 2**53)


class Computed(NamedTuple):
    """A double whose ideal value is at most `size` in magnitude, and at most `error` away."""

    size: Fraction
    error: Fraction = Fraction(0)


def rounded(size, error):
    # The last term covers a result that is flushed to zero.
    return Computed(size, error + (size + error) * ROUNDING + Fraction(1, 2**1022))


def difference(a, b):
    return rounded(a.size + b.size, a.error + b.error)


def product(a, b):
    return rounded(a.size * b.size, a.size * b.error + b.size * a.error + a.error * b.error)


def exponent_error(ln2):
    """How far halvings * ln 2 + rest, as exact_threshold computes them, can be from the real x."""
    one = Computed(Fraction(1))  # bounds 1/sigma, the base scale, and halving
    y = Computed(Fraction(18))
    distance = difference(Computed(Fraction(19)), rounded(Fraction(1), Fraction(0)))
    x = difference(
        product(product(distance, distance), product(one, one)), product(product(y, y), one)
    )
    # ln 2 is the sum of 1 / (k 2^k), and the terms from k = 80 on add less than 2^-80.
    series = sum(Fraction(1, k * 2**k) for k in range(1, 80))
    stored_ln2 = Computed(Fraction(1), abs(ln2 - series) + Fraction(1, 2**80))
    return difference(x, product(Computed(Fraction(185)), stored_ln2)).error


def polynomial_error(coefficients, largest):
    """Bounds |polynomial - exp(-x)| on [0, largest], term by term against Taylor's series."""
    terms = len(coefficients)
    return largest**terms / math.factorial(terms) + sum(
        abs(Fraction(coefficient, 2**63) - Fraction(1, math.factorial(k))) * largest**k
        for k, coefficient in enumerate(reversed(coefficients))
    )


def exact_path_error(facts):
    """Bounds |threshold / 2^64 - sigma_min / sigma * exp(-x)|."""
    coefficients, largest = facts["polynomial"], Fraction(facts["largest_remainder"])
    # Then each of Horner's sums stays between 0 and its coefficient, and nothing wraps.
    assert largest < 1 and coefficients == sorted(coefficients) and coefficients[-1] <= 2**63
    # Each multiplication, each conversion to a fraction and the final shift lose under 2^-62.
    truncations = Fraction(len(coefficients) + 3, 2**62)
    # The slope of exp(-x) is below 2 wherever x >= -1/2. ROUNDING is that of sigma_min / sigma.
    return (
        2 * exponent_error(Fraction(facts["ln2"]))
        + polynomial_error(coefficients, largest)
        + truncations
        + ROUNDING
    )


def prove(hls, folder, stride):
    """What the sweep finds for the kernel source in `hls`, if that makes the decision exact."""
    flags = ["-std=c++14", "-O3", "-ffp-contract=off", f"-I{hls}"]
    tools.cxx().run(*flags, PROOF, *native.link_flags(), "-o", folder / "proof")
    facts = json.loads(tools.Tool(folder / "proof").run(str(stride)))
    facts["exact_path_error"] = float(exact_path_error(facts))
    assert facts["estimate_error"] + facts["exact_path_error"] < facts["decision_margin"], (
        "the error exceeds the margin"
    )
    return facts


def test_fast_decision_is_exact_on_the_whole_domain(tmp_path):
    facts = prove(paths.HLS, tmp_path, stride=1)
    # The figures of docs/internals/kernels/sampler.md.
    assert facts["cells"] == 30_577 * 19 * 4096
    assert facts["estimate_error"] < 0.00177 < 1 / 512
    assert facts["exact_path_error"] < 2e-10
    assert facts["decision_margin"] > 0.00189


@pytest.mark.slow
@pytest.mark.parametrize("change", AGAINST_THE_PROOF, ids=lambda change: change.new.strip())
def test_proof_fails_for_a_broken_kernel(tmp_path, change):
    hls, complaint = broken_hls(change), AGAINST_THE_PROOF[change]
    with pytest.raises((AssertionError, BuildError), match=complaint):
        prove(hls, tmp_path, stride=61)


def test_committed_tables_are_current():
    script = runpy.run_path(str(paths.PROJECT / "scripts" / "make_sampler_tables.py"))
    assert script["HEADER"].read_text() == script["render"](), "run scripts/make_sampler_tables.py"
