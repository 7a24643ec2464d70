"""Whatever its arguments, records and key, an IP ends with a status and stays in its buffers."""

import random

import numpy as np
import pytest

from pqflow.build.kernel import project_kernel
from pqflow.device import open_kernel
from pqfpga.runtime.interface import BUS_BUFFER_WORDS, Status
from pqfpga.runtime.records import Result
from tests.contract.csim.hostile_calls import hostile_call
from tests.falcon.profile import FALCON, WILD_REALS, with_reals
from tests.mldsa.profile import MLDSA, never_short
from tests.support.families import TOPS, family_of, record_words, run_batch
from tests.support.planted import Change, broken_kernel

GUARD = np.uint64(0xA5A5A5A5A5A5A5A5)
GUARD_WORDS = 16
CSIM_AND_RTL_CALLS = {
    FALCON.keygen: (30, 3),
    FALCON.expand: (150, 15),
    FALCON.sign: (150, 8),
    FALCON.verify: (200, 100),
    MLDSA.keygen: (100, 10),
    MLDSA.expand: (100, 10),
    MLDSA.sign: (40, 8),
    MLDSA.verify: (60, 20),
}

ONE_WORD_SHORT = Change(
    "common/jobs.hpp", "if (result_words < words_of", "if (result_words + 1 < words_of"
)
WRITES_ANY_ATTEMPT = Change("mldsa/sign/round.hpp", "wanted = status == STATUS_OK", "wanted = true")
NO_DOMAIN_CHECK = Change(
    "falcon/sign/sampler/estimate.hpp", "return bits >= ISIGMA_MIN_BITS &&", "return bits != 1 ||"
)


def open_ip(top, backend, *changes, **options):
    return open_kernel(broken_kernel(top, *changes), backend, progress=False, **options)


def make(device, call):
    """The call's status, and its results with the guard that follows them."""
    results = np.full(call.result_words + GUARD_WORDS, GUARD)
    arguments = [
        call.jobs,
        results,
        call.parameter_set,
        call.count,
        len(call.jobs),
        call.result_words,
    ]
    if (key := call.key()) is not None:
        arguments += [key, call.key_bytes]
    return device.call(*arguments, max_cycles=60_000_000), results


def check(call, status, results):
    """Returns the statuses that the call gave."""
    assert status == (call.refusal() or Status.OK)
    if status != Status.OK:
        assert (results == GUARD).all(), "a refused call wrote"
        return {Status(status)}
    written = call.count * record_words(call.top, call.parameter_set)
    has_secrets = call.top != family_of(call.top).verify
    zeroed = min(call.result_words, written + BUS_BUFFER_WORDS) if has_secrets else written
    assert not results[written:zeroed].any(), "the spare words were not zeroed"
    assert (results[zeroed:] == GUARD).all(), "a write past the last record and its spare words"
    records = [Result.of(record) for record in results[:written].reshape(call.count, -1)]
    for index, record in enumerate(records):
        succeeded = record.status == (Status.OK if has_secrets else Status.VALID)
        assert succeeded or index >= call.intact_jobs, "bad input spoilt a sound job"
        assert succeeded or not record.body.any(), "a failed job gave data"
        assert succeeded or not record.length, "a failed job has a length"
    return {Status(record.status) for record in records}


def statuses_of_hostile_calls(top, *changes):
    draw = random.Random(top)
    with open_ip(top, "csim", *changes) as device:
        calls = (hostile_call(top, draw) for _ in range(CSIM_AND_RTL_CALLS[top][0]))
        return set().union(*(check(call, *make(device, call)) for call in calls))


def statuses_of_wild_leaves(device, values):
    """From signing with a key whose first or last leaf, which is 1/sigma, is each of the values."""
    jobs, statuses = [FALCON.sound_job(FALCON.sign, 9, random.Random(1))], set()
    for value in values:
        for leaf in (-512, -1):
            key = with_reals(FALCON.keys(9).expanded, leaf, value)
            statuses.add(run_batch(device, FALCON.sign, 9, jobs, key)[0].status)
    return statuses


@pytest.mark.parametrize("top", TOPS)
def test_hostile_calls_end_with_the_promised_status(top):
    statuses = statuses_of_hostile_calls(top)
    print(f"\n{top}: {sorted(status.name for status in statuses)}")
    assert len(statuses) >= 5, "the calls are too tame"


@pytest.mark.parametrize(
    "top",
    [
        pytest.param(FALCON.verify, marks=pytest.mark.slow),
        pytest.param(MLDSA.keygen, marks=pytest.mark.full),
    ],
)
def test_a_wrong_bound_on_the_results_is_seen(top):
    with pytest.raises(AssertionError, match="BAD_RESULT_WORDS"):
        statuses_of_hostile_calls(top, ONE_WORD_SHORT)


@pytest.mark.slow
@pytest.mark.parametrize(
    "kernel",
    [
        *(pytest.param(project_kernel(top), id=top) for top in TOPS),
        *(
            pytest.param(kernel, id=name, marks=pytest.mark.full)
            for name, kernel in MLDSA.other_signers.items()
        ),
    ],
)
def test_the_rtl_answers_hostile_calls_as_the_c_model_does(kernel):
    top = kernel.top
    draw, left = random.Random(f"{top} on RTL"), CSIM_AND_RTL_CALLS[top][1]
    with (
        open_kernel(kernel, "csim", progress=False) as model,
        open_kernel(kernel, "rtl", progress=False, stall_seed=1) as rtl,
    ):
        while left:
            call = hostile_call(top, draw)
            expected = make(model, call)
            if Status.SIGN_EXHAUSTED in check(call, *expected) and top == MLDSA.sign:
                continue  # millions of cycles; one such call has a test below
            status, results = make(rtl, call)
            assert status == expected[0] and np.array_equal(results, expected[1])
            left -= 1


def cycles_to_give_up(device, level):
    jobs, key = [MLDSA.sound_job(MLDSA.sign, level, random.Random(1))], MLDSA.keys(level).expanded
    result = run_batch(device, MLDSA.sign, level, jobs, never_short(key))[0]
    cycles = device.cycles
    assert result.status == Status.SIGN_EXHAUSTED and not result.body.any()
    assert run_batch(device, MLDSA.sign, level, jobs, key)[0].status == Status.OK
    return cycles


@pytest.mark.parametrize("level", MLDSA.schemes)
def test_an_ml_dsa_key_that_gives_no_short_signature_ends_with_a_status(level):
    with open_ip(MLDSA.sign, "csim") as device:
        cycles_to_give_up(device, level)


@pytest.mark.full
def test_a_signer_that_gives_out_a_rejected_attempt_is_seen():
    with open_ip(MLDSA.sign, "csim", WRITES_ANY_ATTEMPT) as device, pytest.raises(AssertionError):
        cycles_to_give_up(device, 44)


@pytest.mark.full
def test_the_slowest_ml_dsa_signer_gives_up_before_the_driver_does():
    kernel = MLDSA.other_signers["low_memory_signer"]
    with open_kernel(kernel, "rtl", progress=False) as device:
        cycles = cycles_to_give_up(device, 87)
    print(f"\nthe low-memory signer gives up on ML-DSA-87 after {cycles:,} cycles")
    assert cycles < MLDSA.operation(MLDSA.sign, 87).max_cycles_per_job


@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_a_key_with_nan_or_a_wild_sigma_ends_with_a_status(backend):
    jobs = [FALCON.sound_job(FALCON.sign, 9, random.Random(1))]
    with open_ip(FALCON.sign, backend) as device:
        values = WILD_REALS if backend == "csim" else [np.nan, 1e-300, 1e300]
        assert statuses_of_wild_leaves(device, values) == {Status.SIGN_EXHAUSTED}
        # In the basis, B00 is used only after sampling, so every attempt runs to its end.
        for word, value in {1: np.nan, 1 + 512: np.inf, 1 + 4 * 512: np.nan}.items():
            key = with_reals(FALCON.keys(9).expanded, word, value)
            result = run_batch(device, FALCON.sign, 9, jobs, key)[0]
            assert result.status == Status.SIGN_EXHAUSTED and not result.body.any()
        assert (
            run_batch(device, FALCON.sign, 9, jobs, FALCON.keys(9).expanded)[0].status == Status.OK
        )


@pytest.mark.slow
def test_a_sampler_that_takes_any_sigma_is_seen():
    with open_ip(FALCON.sign, "csim", NO_DOMAIN_CHECK) as device:
        assert Status.OK in statuses_of_wild_leaves(device, WILD_REALS)
