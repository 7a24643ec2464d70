"""Whatever its arguments, records and key, an IP ends with a status and stays in its buffers."""

import random

import numpy as np
import pytest

from pqflow.device import open_kernel
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import VERIFY
from tests.contract.csim.hostile_calls import hostile_call
from tests.contract.faults import ONE_RESULT_WORD_SHORT
from tests.support.calls import key_arguments
from tests.support.families import Target, each_profile, each_target, targets
from tests.support.records import Result

GUARD = np.uint64(0xA5A5A5A5A5A5A5A5)
GUARD_WORDS = 16


def make(device, call):
    """The call's status, and its results with the guard that follows them."""
    results = np.full(call.result_words + GUARD_WORDS, GUARD)
    scalars = (call.selector, call.count, len(call.jobs), call.result_words)
    key = key_arguments(call.target.operation().ip, call.key(), call.key_bytes)
    return device.call(call.jobs, results, *scalars, *key, max_cycles=60_000_000), results


def check(call, status, results):
    """Returns the statuses that the call gave."""
    assert status == (call.refusal() or Status.OK)
    if status != Status.OK:
        assert (results == GUARD).all(), "a refused call wrote"
        return {Status(status)}
    operation = call.target.operation(call.parameter_set)
    written, has_secrets = call.count * operation.record_words, operation.reads_secrets
    zeros = call.target.profile.flushing_zeros(call.target.top, call.parameter_set)
    zeroed = min(call.result_words, written + zeros) if has_secrets else written
    assert not results[written:zeroed].any(), "the spare words were not zeroed"
    assert (results[zeroed:] == GUARD).all(), "a write past the last record and its spare words"
    records = [Result.of(record) for record in results[:written].reshape(call.count, -1)]
    for index, record in enumerate(records):
        succeeded = record.status == (Status.OK if has_secrets else Status.VALID)
        assert succeeded or index >= call.intact_jobs, "bad input spoilt a sound job"
        assert succeeded or not record.body.any(), "a failed job gave data"
        assert succeeded or not record.length, "a failed job has a length"
    return {Status(record.status) for record in records}


def statuses_of_hostile_calls(target, count, *changes):
    draw = random.Random(target.top)
    with open_kernel(target.kernel(*changes), "csim", progress=False) as device:
        calls = (hostile_call(target, draw) for _ in range(count))
        return set().union(*(check(call, *make(device, call)) for call in calls))


@each_target(targets())
def test_hostile_calls_end_with_the_promised_status(target):
    statuses = statuses_of_hostile_calls(target, target.profile.budgets[target.role].csim_calls)
    print(f"\n{target.name}: {sorted(status.name for status in statuses)}")
    assert len(statuses) >= 5, "the calls are too tame"


@each_profile
@pytest.mark.parametrize("seed", ["{}", "{} on RTL", "{} corpus"])
def test_a_verifiers_hostile_calls_have_one_key_or_a_key_for_each_job(profile, seed):
    target, budget = Target(profile, VERIFY), profile.budgets[VERIFY]
    draw, count = random.Random(seed.format(target.top)), min(budget)
    calls = (hostile_call(target, draw) for _ in range(count))
    assert {call.has_own_keys for call in calls if call.refusal() is None} == {False, True}


@pytest.mark.slow
@each_profile
def test_a_wrong_bound_on_the_results_is_seen(profile):
    with pytest.raises(AssertionError, match="BAD_RESULT_WORDS"):
        statuses_of_hostile_calls(Target(profile, VERIFY), 1000, ONE_RESULT_WORD_SHORT)


@pytest.mark.slow
@each_target(targets(tuned=True), tuned_marks=[pytest.mark.full])
def test_the_rtl_answers_hostile_calls_as_the_c_model_does(target):
    profile, draw = target.profile, random.Random(f"{target.top} on RTL")
    left = profile.budgets[target.role].rtl_calls
    with (
        open_kernel(target.kernel(), "csim", progress=False) as model,
        open_kernel(target.kernel(), "rtl", progress=False, stall_seed=1) as rtl,
    ):
        while left:
            call = hostile_call(target, draw)
            expected = make(model, call)
            if Status.SIGN_EXHAUSTED in check(call, *expected) and profile.fewer_attempts:
                continue  # millions of cycles
            status, results = make(rtl, call)
            assert status == expected[0] and np.array_equal(results, expected[1])
            left -= 1
