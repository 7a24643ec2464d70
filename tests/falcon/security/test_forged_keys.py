"""A forged expanded key with a sound checksum ends with a status."""

import random

import numpy as np
import pytest

from pqflow.device import open_kernel
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import SIGN
from tests.falcon.faults import NO_DOMAIN_CHECK
from tests.falcon.profile import FALCON, WILD_REALS, with_reals
from tests.support.calls import run_batch
from tests.support.families import Target

SIGNER = Target(FALCON, SIGN)


def statuses_of_wild_leaves(device, values):
    """From signing with a key whose first or last leaf, which is 1/sigma, is each of the values."""
    jobs, statuses = [FALCON.sound_job(SIGN, 9, random.Random(1))], set()
    for value in values:
        for leaf in (-512, -1):
            key = with_reals(FALCON.keys(9).expanded, leaf, value)
            statuses.add(run_batch(device, SIGNER.operation(), jobs, key)[0].status)
    return statuses


@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_a_key_with_nan_or_a_wild_sigma_ends_with_a_status(backend):
    jobs = [FALCON.sound_job(SIGN, 9, random.Random(1))]
    with open_kernel(SIGNER.kernel(), backend, progress=False) as device:
        values = WILD_REALS if backend == "csim" else [np.nan, 1e-300, 1e300]
        assert statuses_of_wild_leaves(device, values) == {Status.SIGN_EXHAUSTED}
        # In the basis, B00 is used only after sampling, so every attempt runs to its end.
        for word, value in {1: np.nan, 1 + 512: np.inf, 1 + 4 * 512: np.nan}.items():
            key = with_reals(FALCON.keys(9).expanded, word, value)
            result = run_batch(device, SIGNER.operation(), jobs, key)[0]
            assert result.status == Status.SIGN_EXHAUSTED and not result.body.any()
        assert (
            run_batch(device, SIGNER.operation(), jobs, FALCON.keys(9).expanded)[0].status
            == Status.OK
        )


@pytest.mark.slow
def test_a_sampler_that_takes_any_sigma_is_seen():
    with open_kernel(SIGNER.kernel(NO_DOMAIN_CHECK), "csim", progress=False) as device:
        assert Status.OK in statuses_of_wild_leaves(device, WILD_REALS)
