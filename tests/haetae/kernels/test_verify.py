"""haetae_verify with no driver: the records, the rare cases, and its time on any signature."""

import random

import numpy as np
import pytest

from pqflow.device import open_device
from pqfpga.runtime.interface import SELECT_OWN_KEYS, Status
from pqfpga.runtime.scheme import VERIFY
from tests.haetae.kernels.support import device_fixture, each_mode, named_check, on_the_rtl_too
from tests.haetae.profile import HAETAE, formatted
from tests.haetae.samples import published_records, rare_verifications, record_0
from tests.support.calls import run_batch
from tests.support.records import Job, pack

TOP = "haetae_verify"
device = device_fixture(TOP)


def job_of(case):
    return Job(case.signature, message=formatted(case.message, case.context))


def under_one_key(device, mode, jobs, key):
    return [
        result.status for result in run_batch(device, HAETAE.operation(VERIFY, mode), jobs, key)
    ]


def under_own_keys(device, mode, cases):
    fields = [job_of(case).fields for case in cases]
    jobs = pack(
        [
            part
            for case, (header, *rest) in zip(cases, fields, strict=True)
            for part in (header, case.public, *rest)
        ]
    )
    results = np.zeros(len(cases), np.uint64)
    scalars = (mode + SELECT_OWN_KEYS, len(cases), len(jobs), len(results))
    assert device.call(jobs, results, *scalars, np.zeros(1, np.uint64), 0) == Status.OK
    return list(results)


def status_of(case):
    if case.is_malformed:
        return Status.SIGNATURE_MALFORMED
    return Status.VALID if case.is_valid else Status.INVALID


@pytest.mark.parametrize("check", ["decoders", "hints"])
def test_blocks(check):
    assert named_check(TOP, "verifier_blocks.cpp", check) == "passed\n"


@each_mode
def test_published_records(shared, device, mode):
    records = published_records(shared, HAETAE.scheme(mode).name)
    assert under_own_keys(device, mode, records) == [Status.VALID] * 100


@on_the_rtl_too
@each_mode
def test_rare_cases_in_each_way(shared, device, mode):
    cases = rare_verifications(shared, HAETAE.scheme(mode).name)
    for case in cases:
        found = under_one_key(device, mode, [job_of(case)] * 5, case.public)
        assert found == [status_of(case)] * 5, case.why
    assert under_own_keys(device, mode, cases) == [status_of(case) for case in cases]


@pytest.mark.slow
@each_mode
def test_no_streams_take_longer_than_a_valid_signatures(mode):
    sample, draw = record_0(HAETAE.scheme(mode).name), random.Random(mode)
    size = len(sample.signature)
    hostile = [bytes(size), b"\xff" * size, *(draw.randbytes(size) for _ in range(10))]
    with open_device(TOP, "rtl", progress=False) as rtl:
        assert under_one_key(rtl, mode, [job_of(sample)], sample.public) == [Status.VALID]
        # The bytes that the challenge skips are all that varies: under 150, at 2 cycles each.
        most = rtl.cycles + 300
        for signature in hostile:
            jobs = [job_of(sample._replace(signature=signature))]
            assert under_one_key(rtl, mode, jobs, sample.public) == [Status.SIGNATURE_MALFORMED]
            assert rtl.cycles <= most
