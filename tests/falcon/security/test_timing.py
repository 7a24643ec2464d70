"""What the cycle counts of Falcon's RTL depend on. Run with -s for the figures."""

import random

import numpy as np
import pytest

from pqfpga.falcon import encoding
from pqfpga.runtime.interface import Status
from pqfpga.runtime.records import Job
from tests.falcon.faults import SLOW_EXPANSION, SLOW_SIGNING, UNSCALED_ACCEPTANCE
from tests.falcon.profile import FALCON, run_sampler, sigma_range
from tests.support.cycle_counts import T_LIMIT, open_rtl, welch_t
from tests.support.families import run_batch

EXPAND, SIGN = FALCON.expand, FALCON.sign

SIGNATURES_PER_CLASS = 150
LEAVES_PER_CALL = 1024
CALLS_PER_CLASS = 256  # so that two classes have 2^20 samples


def refused_keys(logn):
    key = encoding.decode_secret_key(FALCON.keys(logn).secret)
    return {
        Status.KEY_COEFFICIENT: FALCON.keys(logn).secret[:-1] + b"\x80",
        Status.KEY_NOT_INVERTIBLE: encoding.encode_secret_key(0 * key.f, key.g, key.F),
        Status.KEY_G_RANGE: encoding.encode_secret_key(key.f, key.g[::-1], key.F),
        Status.KEY_EQUATION: encoding.encode_secret_key(key.f, key.g, -key.F),
    }


def expansion_cycles(logn, count, *changes):
    """The distinct cycle counts of so many valid keys, and of one with each fault."""
    cases = [(Status.OK, FALCON.keys(logn, number).secret) for number in range(count)]
    cycles = set()
    with open_rtl(EXPAND, *changes) as device:
        for status, key in [*cases, *refused_keys(logn).items()]:
            assert run_batch(device, EXPAND, logn, [Job(key)])[0].status == status
            cycles.add(device.cycles)
    print(f"\nexpand_privkey, n = {1 << logn}, {count} valid keys and 4 refused: {cycles} cycles")
    return cycles


def signing_t(name, *changes):
    """One key against a new key for each signature. Seeds and messages are random in both."""
    draw = random.Random(1)
    fixed, varied = [], []
    with open_rtl(SIGN, *changes) as device:
        for run in range(SIGNATURES_PER_CLASS):
            for cycles, key in ((fixed, FALCON.keys(9)), (varied, FALCON.keys(9, 1 + run))):
                jobs = [FALCON.sound_job(SIGN, 9, draw)]
                result = run_batch(device, SIGN, 9, jobs, key.expanded)[0]
                assert result.status == Status.OK
                cycles.append(device.cycles)
    return welch_t(name, fixed, varied)


def sampler_ts(name, calls, *changes):
    """Each of two opposite corners of the domain against random centres and deviations."""
    rng = np.random.default_rng(1)
    narrow, wide = sigma_range(9)
    shape = (LEAVES_PER_CALL, 3)
    with open_rtl("samplerz", *changes) as device:

        def cycles(leaves):
            run_sampler(device, 9, leaves, rng.bytes(56))
            return device.cycles

        low, high = [-5000, -5000, 1 / wide], [5000, 5000, 1 / narrow]
        varied = [cycles(rng.uniform(low, high, shape)) for _ in range(calls)]
        return [
            welch_t(
                f"{name}, centre {centre} and sigma {sigma:.4f}",
                [cycles(np.broadcast_to([centre, centre, 1 / sigma], shape)) for _ in range(calls)],
                varied,
            )
            for centre, sigma in ((0.0, narrow), (-1000.5, wide))
        ]


@pytest.mark.parametrize("logn", [9, 10])
@pytest.mark.parametrize(
    "count", [pytest.param(6, marks=pytest.mark.slow), pytest.param(100, marks=pytest.mark.full)]
)
def test_every_key_expands_in_the_same_cycles(logn, count):
    assert len(expansion_cycles(logn, count)) == 1


@pytest.mark.full
def test_a_leak_of_one_cycle_in_expansion_is_seen():
    assert len(expansion_cycles(9, 6, SLOW_EXPANSION)) > 1


@pytest.mark.full
def test_signing_time_does_not_depend_on_the_key():
    assert signing_t("sign") < T_LIMIT


@pytest.mark.full
def test_a_leak_in_signing_is_seen():
    assert signing_t("sign with a planted leak", SLOW_SIGNING) > T_LIMIT


@pytest.mark.parametrize(
    "calls",
    [
        pytest.param(16, marks=pytest.mark.slow),
        pytest.param(CALLS_PER_CLASS, marks=pytest.mark.full),
    ],
)
def test_sampling_time_does_not_depend_on_centres_or_deviations(calls):
    assert max(sampler_ts("sampler", calls)) < T_LIMIT


@pytest.mark.full
def test_a_leak_in_the_sampler_is_seen():
    assert max(sampler_ts("sampler with a planted leak", 16, UNSCALED_ACCEPTANCE)) > T_LIMIT
