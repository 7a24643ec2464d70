"""Whatever its arguments, records and key, an IP ends with a status and stays in its buffers."""

import random

import numpy as np
import pytest
from broken_builds import Change, broken_kernel
from hostile_calls import WILD_REALS, hostile_call
from ip_calls import EXPAND, KEYGEN, SIGN, TOPS, VERIFY, keys, record_words, run_batch, sound_job

from pqflow.device import open_kernel
from pqfpga.interface import Status
from pqfpga.records import Result

GUARD = np.uint64(0xA5A5A5A5A5A5A5A5)
GUARD_WORDS = 16
CSIM_CALLS = {KEYGEN: 30, EXPAND: 150, SIGN: 150, VERIFY: 200}
RTL_CALLS = {KEYGEN: 3, EXPAND: 15, SIGN: 8, VERIFY: 100}

ONE_WORD_SHORT = Change(
    "falcon/jobs.hpp", "if (result_words < (count", "if (result_words + 1 < (count"
)
NO_DOMAIN_CHECK = Change(
    "falcon/sampler_estimate.hpp", "return bits >= ISIGMA_MIN_BITS &&", "return bits != 1 ||"
)


def open_ip(top, backend, *changes, **options):
    return open_kernel(broken_kernel(top, *changes), backend, progress=False, **options)


def make(device, call):
    """The call's status, and its results with the guard that follows them."""
    results = np.full(call.result_words + GUARD_WORDS, GUARD)
    arguments = [call.jobs, results, call.logn, call.count, len(call.jobs), call.result_words]
    if (key := call.key()) is not None:
        arguments += [key, call.key_bytes]
    return device.call(*arguments, max_cycles=60_000_000), results


def check(call, status, results):
    """Returns the statuses that the call gave."""
    assert status == (call.refusal() or Status.OK)
    if status != Status.OK:
        assert (results == GUARD).all(), "a refused call wrote"
        return {Status(status)}
    written = call.count * record_words(call.top, call.logn)
    assert (results[written:] == GUARD).all(), "a write past the last record"
    records = [Result.of(record) for record in results[:written].reshape(call.count, -1)]
    for index, record in enumerate(records):
        succeeded = record.status == (Status.VALID if call.top == VERIFY else Status.OK)
        assert succeeded or index >= call.intact_jobs, "bad input spoilt a sound job"
        assert succeeded or not (record.length or record.body.any()), "a failed job gave data"
    return {Status(record.status) for record in records}


def statuses_of_hostile_calls(top, *changes):
    draw = random.Random(top)
    with open_ip(top, "csim", *changes) as device:
        calls = (hostile_call(top, draw) for _ in range(CSIM_CALLS[top]))
        return set().union(*(check(call, *make(device, call)) for call in calls))


def statuses_of_wild_leaves(device, values):
    """From signing with a key whose first or last leaf, which is 1/sigma, is each of the values."""
    jobs, statuses = [sound_job(SIGN, 9, random.Random(1))], set()
    for value in values:
        for leaf in (-512, -1):
            key = keys(9).expanded.copy()
            key.view(np.float64)[leaf] = value
            statuses.add(run_batch(device, SIGN, 9, jobs, key.tobytes())[0].status)
    return statuses


@pytest.mark.parametrize("top", TOPS)
def test_hostile_calls_end_with_the_promised_status(top):
    statuses = statuses_of_hostile_calls(top)
    print(f"\n{top}: {sorted(status.name for status in statuses)}")
    assert len(statuses) >= 5, "the calls are too tame"


@pytest.mark.slow
def test_a_wrong_bound_on_the_results_is_seen():
    with pytest.raises(AssertionError, match="BAD_RESULT_WORDS"):
        statuses_of_hostile_calls(VERIFY, ONE_WORD_SHORT)


@pytest.mark.slow
@pytest.mark.parametrize("top", TOPS)
def test_the_rtl_answers_hostile_calls_as_the_c_model_does(top):
    draw = random.Random(f"{top} on RTL")
    with open_ip(top, "csim") as model, open_ip(top, "rtl", stall_seed=1) as rtl:
        for _ in range(RTL_CALLS[top]):
            call = hostile_call(top, draw)
            status, results = make(rtl, call)
            check(call, status, results)
            assert np.array_equal(results, make(model, call)[1])


@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_a_key_with_nan_or_a_wild_sigma_ends_with_a_status(backend):
    jobs = [sound_job(SIGN, 9, random.Random(1))]
    with open_ip(SIGN, backend) as device:
        values = WILD_REALS if backend == "csim" else [np.nan, 1e-300, 1e300]
        assert statuses_of_wild_leaves(device, values) == {Status.SIGN_EXHAUSTED}
        # In the basis, B00 is used only after sampling, so every attempt runs to its end.
        for word, value in {1: np.nan, 1 + 512: np.inf, 1 + 4 * 512: np.nan}.items():
            key = keys(9).expanded.copy()
            key.view(np.float64)[word] = value
            result = run_batch(device, SIGN, 9, jobs, key.tobytes())[0]
            assert result.status == Status.SIGN_EXHAUSTED and not result.body.any()
        assert run_batch(device, SIGN, 9, jobs, keys(9).expanded.tobytes())[0].status == Status.OK


@pytest.mark.slow
def test_a_sampler_that_takes_any_sigma_is_seen():
    with open_ip(SIGN, "csim", NO_DOMAIN_CHECK) as device:
        assert Status.OK in statuses_of_wild_leaves(device, WILD_REALS)
