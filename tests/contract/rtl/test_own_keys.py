"""A blank call has one key, and still clears the signatures of jobs that had their own."""

import random
from contextlib import nullcontext

import pytest

from pqflow.device import DeviceError
from pqflow.device.instrumented import open_instrumented
from pqfpga.runtime.scheme import VERIFY
from tests.contract.own_keys import pack_with_keys, signed_job, verdicts
from tests.contract.rtl.residue import differing_bits, keccak_cores, snapshot, streams, variables
from tests.contract.rtl.test_blank_call import BATCH, blank_call
from tests.support.families import Target, each_profile


@pytest.mark.slow
@each_profile
def test_a_blank_call_clears_what_a_call_with_own_keys_left(profile):
    target, parameter_set = Target(profile, VERIFY), profile.smallest
    # The same keys, which are no secret, and other signatures.
    batches = [
        pack_with_keys(signed_job(profile, parameter_set, n % 3, draw) for n in range(BATCH))
        for draw in map(random.Random, (0, 1))
    ]
    with open_instrumented(target.kernel()) as first, open_instrumented(target.kernel()) as second:
        devices, limit = (first, second), 50_000_000
        for is_whole in (True, False):
            for device, jobs in zip(devices, batches, strict=True):
                with nullcontext() if is_whole else pytest.raises(DeviceError, match="timeout"):
                    verdicts(device, parameter_set, BATCH, jobs, limit)
            limit = first.cycles // 2 if is_whole else limit
            assert variables(profile, differing_bits(*map(snapshot, devices))), "nothing to clear"
            for device in devices:
                blank_call(device, target, parameter_set, 0)
            after = differing_bits(*map(snapshot, devices))
            assert variables(profile, after) == []
            # A reset may find one device a verdict ahead.
            assert streams(after) <= {"writer"}
            assert keccak_cores(after) == set()
