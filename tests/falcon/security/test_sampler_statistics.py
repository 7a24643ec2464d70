"""The sampler's fast verdicts and its distribution, in C simulation. -s shows the figures."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from pqflow.build import native, tools
from pqflow.device import open_kernel
from tests.falcon.faults import COARSE_CENTRE, COARSE_SQUARE
from tests.falcon.profile import run_sampler, sigma_range
from tests.support.planted import broken_kernel

CENTRES = [0.0, -(2.0**-40), 0.25, -0.5, -7.3, 1_000_000.9]
SAMPLES_PER_CALL = 2048
# The chance that a sound sampler fails one kind of test anywhere on the grid.
FALSE_ALARM = 1e-3


def compare_verdicts(trials, *changes):
    source = Path(__file__).with_name("berexp_trials.cpp")
    unit = native.compile_object(broken_kernel("samplerz", *changes), source, progress=False)
    wrong, undecided = map(int, tools.Tool(native.link([unit])).run(str(trials)).split())
    print(f"\n{trials:,} trials: {wrong:,} wrong, 1 in {trials / undecided:.1f} undecided")
    return wrong, undecided


def p_values(samples, centre, sigma):
    """Of the chi-square test, and then of the first four moments about the centre."""
    values = np.floor(centre) + np.arange(-19, 21)
    chances = stats.norm.pdf(values, centre, sigma)
    chances /= chances.sum()
    counts = np.bincount((samples - values[0]).astype(int), minlength=len(values))

    # Each tail goes into the last bin that expects ten samples.
    starts = np.flatnonzero(chances * len(samples) >= 10)
    starts[0] = 0
    binned = (np.add.reduceat(a, starts) for a in (counts, chances * len(samples)))
    results = [stats.chisquare(*binned).pvalue]
    for power in range(1, 5):
        terms = (values - centre) ** power
        mean = chances @ terms
        error = np.sqrt(chances @ (terms - mean) ** 2 / len(samples))
        results.append(2 * stats.norm.sf(abs(counts @ terms / len(samples) - mean) / error))
    return results


def fits(calls, *changes):
    """Whether every cell of the grid passes the chi-square test, and those of the moments."""
    rng = np.random.default_rng(1)
    rows = []
    with open_kernel(broken_kernel("samplerz", *changes), "csim", progress=False) as device:
        for logn in (9, 10):
            for centre, sigma in itertools.product(CENTRES, [*sigma_range(logn), 1.5]):
                leaves = np.broadcast_to([centre, centre, 1 / sigma], (SAMPLES_PER_CALL // 2, 3))
                drawn = [run_sampler(device, logn, leaves, rng.bytes(56)) for _ in range(calls)]
                rows.append(p_values(np.concatenate(drawn), centre, sigma))
    chi_square, moments = np.array(rows)[:, 0], np.array(rows)[:, 1:]
    print(
        f"\n{len(rows)} cells of {calls * SAMPLES_PER_CALL:,} samples: the least p is "
        f"{chi_square.min():.2g} for chi-square, and {moments.min():.2g} for {moments.size} moments"
    )
    return [p.min() > FALSE_ALARM / p.size for p in (chi_square, moments)]


@pytest.mark.parametrize("trials", [10**6, pytest.param(10**8, marks=pytest.mark.full)])
def test_fast_verdicts_are_those_of_the_exact_path(trials):
    wrong, undecided = compare_verdicts(trials)
    assert wrong == 0
    assert stats.binomtest(undecided, trials, 1 / 128).pvalue > FALSE_ALARM


@pytest.mark.slow
def test_a_coarser_estimate_gives_wrong_verdicts():
    assert compare_verdicts(10**6, COARSE_SQUARE)[0] > 0


@pytest.mark.parametrize("calls", [8, pytest.param(256, marks=pytest.mark.full)])
def test_samples_follow_the_discrete_gaussian(calls):
    assert fits(calls) == [True, True]


@pytest.mark.slow
def test_a_coarser_centre_is_seen():
    assert fits(8, COARSE_CENTRE) == [False, False]
