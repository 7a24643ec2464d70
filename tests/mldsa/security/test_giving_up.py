"""A key that gives no short signature ends with a status, and in time."""

import random

import pytest

from pqflow.device import open_kernel
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import SIGN
from tests.mldsa.faults import WRITES_ANY_ATTEMPT
from tests.mldsa.profile import MLDSA, never_short
from tests.support.calls import run_batch
from tests.support.families import Target
from tests.support.figures import record

SIGNER = Target(MLDSA, SIGN)


def cycles_to_give_up(device, level):
    jobs, key = [MLDSA.sound_job(SIGN, level, random.Random(1))], MLDSA.keys(level).expanded
    result = run_batch(device, SIGNER.operation(level), jobs, never_short(key))[0]
    cycles = device.cycles
    assert result.status == Status.SIGN_EXHAUSTED and not result.body.any()
    assert run_batch(device, SIGNER.operation(level), jobs, key)[0].status == Status.OK
    return cycles


@pytest.mark.parametrize("level", MLDSA.schemes)
def test_a_key_that_gives_no_short_signature_ends_with_a_status(level):
    with open_kernel(SIGNER.kernel(), "csim", progress=False) as device:
        cycles_to_give_up(device, level)


@pytest.mark.full
def test_a_signer_that_gives_out_a_rejected_attempt_is_seen():
    with (
        open_kernel(SIGNER.kernel(WRITES_ANY_ATTEMPT), "csim", progress=False) as device,
        pytest.raises(AssertionError),
    ):
        cycles_to_give_up(device, 44)


@pytest.mark.full
def test_the_slowest_signer_gives_up_before_the_driver_does():
    kernel = Target(MLDSA, SIGN, ("PQFPGA_LOW_MEMORY=1",)).kernel()
    with open_kernel(kernel, "rtl", progress=False) as device:
        cycles = cycles_to_give_up(device, 87)
    assert cycles < MLDSA.operation(SIGN, 87).max_cycles_per_job
    record("mldsa.giving_up_cycles", cycles)
