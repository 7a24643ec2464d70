"""With SELECT_OWN_KEYS, a job gets the status that it would get alone under its key."""

import random

import numpy as np
import pytest

from pqflow.device import open_kernel
from pqfpga.runtime.interface import MAX_BATCH, Status
from pqfpga.runtime.registers import words_for
from pqfpga.runtime.scheme import VERIFY
from tests.contract.own_keys import pack_with_keys, signed_job, verdicts
from tests.support.calls import run_batch
from tests.support.families import Target, each_profile
from tests.support.profile import UNKNOWN_FLAG, flipped

each_backend = pytest.mark.parametrize(
    "backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)]
)


def open_verifier(profile, backend):
    stalls = {"stall_seed": 1} if backend == "rtl" else {}
    return open_kernel(Target(profile, VERIFY).kernel(), backend, progress=False, **stalls)


def faulty_jobs(profile, parameter_set, draw):
    """Each kind of key with each kind of job."""
    key, job = signed_job(profile, parameter_set, 0, draw)
    keys = [flipped(key, 0), flipped(key, 8 * len(key) - 1), key[:1].ljust(len(key), b"\xff")]
    keys += [bytes(len(key)), profile.keys(parameter_set, 1).public]
    refused = [job._replace(flags=UNKNOWN_FLAG), job._replace(blob=b"")]
    return [(each, job) for each in keys] + [(k, each) for k in (key, keys[0]) for each in refused]


@each_profile
@each_backend
def test_a_fault_of_a_key_or_a_job_stands_in_its_own_record_alone(profile, backend):
    draw = random.Random(1)
    with open_verifier(profile, backend) as device, open_verifier(profile, "csim") as model:
        for parameter_set in profile.schemes:
            operation, jobs, expected = profile.operation(VERIFY, parameter_set), [], []
            for index, (key, job) in enumerate(faulty_jobs(profile, parameter_set, draw)):
                (alone,) = run_batch(model, operation, [job], key)
                assert alone.status != Status.VALID
                jobs += [(key, job), signed_job(profile, parameter_set, index % 3, draw)]
                expected += [alone.status, Status.VALID]
            assert verdicts(device, parameter_set, len(jobs), pack_with_keys(jobs)) == expected


@each_profile
@each_backend
def test_a_record_that_ends_anywhere_is_truncated_and_no_key_is_blamed(profile, backend):
    key, job = signed_job(profile, profile.smallest, 0, random.Random(1))
    record, key_words = pack_with_keys([(key, job)]), words_for(len(key))
    with open_verifier(profile, backend) as device:
        for kept in (0, 1, 2, key_words, key_words + 1, job.words, len(record) - 1):
            jobs = np.concatenate([record, record[:kept]])
            found = verdicts(device, profile.smallest, 3, jobs)
            assert found == [Status.VALID, Status.JOB_TRUNCATED, Status.JOB_TRUNCATED]


@each_profile
@pytest.mark.parametrize(
    "backend",
    [pytest.param("csim", marks=pytest.mark.slow), pytest.param("rtl", marks=pytest.mark.full)],
)
def test_the_largest_batch_overflows_no_count_of_keys(profile, backend):
    draw = random.Random(1)
    first, second = (signed_job(profile, profile.smallest, signer, draw) for signer in (0, 1))
    jobs = pack_with_keys([first, second, (first[0], second[1]), second] * (MAX_BATCH // 4))
    with open_verifier(profile, backend) as device:
        found = verdicts(device, profile.smallest, MAX_BATCH, jobs)
    assert found == [Status.VALID, Status.VALID, Status.INVALID, Status.VALID] * (MAX_BATCH // 4)
