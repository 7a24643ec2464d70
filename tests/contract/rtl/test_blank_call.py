"""A blank call, made as docs/ip.md says, clears what a reset or a verification left in the RTL."""

import random

import numpy as np
import pytest

from pqflow.device import DeviceError
from pqflow.device.instrumented import open_instrumented
from pqfpga.runtime.interface import BLANK_VERIFICATIONS, BUS_BUFFER_WORDS, Status
from pqfpga.runtime.records import pack, pack_jobs
from tests.contract.rtl.residue import (
    MATRIX_STREAMS,
    builds,
    differing_bits,
    keccak_cores,
    snapshot,
    streams,
    variables,
)
from tests.support.families import TOPS, family_of, record_words

RESETS = 4
WHILE_LOADING = 500  # a cycle in which every IP is still reading its input
# Enough to fill every way of the interleaving signer, and every FIFO of a verifier.
BATCH = 16


def call(device, top, parameter_set, count, jobs, key, *, spare=0, max_cycles=50_000_000):
    results = np.zeros(count * record_words(top, parameter_set) + spare, np.uint64)
    arguments = [jobs, results, parameter_set, count, len(jobs), len(results)]
    if key is not None:
        arguments += [pack([key]), len(key)]
    assert device.call(*arguments, max_cycles=max_cycles) == Status.OK


def blank_call(device, top, parameter_set, key_form):
    family = family_of(top)
    count = BLANK_VERIFICATIONS if top == family.verify else 1
    key = family.sound_keys(top, parameter_set)[key_form]
    jobs = np.zeros(count + BUS_BUFFER_WORDS, np.uint64)
    call(device, top, parameter_set, count, jobs, key and bytes(len(key)), spare=BUS_BUFFER_WORDS)


def secret_call(kernel, parameter_set, secret):
    """The count, the jobs and the key. A verifier's secrets are the signatures."""
    top, family = kernel.top, family_of(kernel.top)
    if top == family.verify:
        draw = random.Random(secret)
        jobs = [family.sound_job(top, parameter_set, draw) for _ in range(BATCH)]
        return len(jobs), pack_jobs(jobs), family.keys(parameter_set).public
    case = next(iter(family.cases(top, parameter_set, secret).values()))
    if top != family.sign:
        return len(case.jobs), pack_jobs(case.jobs), case.key
    # One more than a group, so that a seed is waiting in the hash.
    jobs = case.jobs * (1 + (BATCH if "PQFPGA_SIGN_INTERLEAVE=16" in kernel.defines else 1))
    return len(jobs), pack_jobs(jobs), family.keys(parameter_set, secret).expanded


@pytest.mark.parametrize(("kernel", "parameter_set"), list(builds(TOPS)))
def test_a_blank_call_clears_what_any_earlier_call_left(kernel, parameter_set):
    top, left_in_ram = kernel.top, False
    calls = [secret_call(kernel, parameter_set, secret) for secret in (0, 1)]
    with open_instrumented(kernel) as first, open_instrumented(kernel) as second:
        devices = first, second

        def clear(blank_set, key_form=0):
            before = differing_bits(*map(snapshot, devices))
            for device in devices:
                blank_call(device, top, blank_set, key_form)
            after = differing_bits(*map(snapshot, devices))
            print(f"{top}: {sum(before.values()):,} bits differ, and then {sum(after.values()):,}")
            assert variables(after) == []
            # A is public, and a signer that is given an expanded key does not make it.
            assert streams(after) <= MATRIX_STREAMS
            assert [core for core in keccak_cores(after) if "expand_matrix" not in core] == []
            return bool(variables(before))

        for device, arguments in zip(devices, calls, strict=True):
            call(device, top, parameter_set, *arguments)
        cycles = min(first.cycles, second.cycles)
        clear(parameter_set)

        draw = random.Random(top)
        cuts = [
            draw.randrange(cycles * n // RESETS, cycles * (n + 1) // RESETS) for n in range(RESETS)
        ]
        for number, cut in enumerate([WHILE_LOADING, *cuts]):
            for device, arguments in zip(devices, calls, strict=True):
                with pytest.raises(DeviceError, match="timeout"):
                    call(device, top, parameter_set, *arguments, max_cycles=cut)
            # A driver that does not know what ran takes the largest set, and any form of key.
            largest = max(family_of(top).schemes)
            left_in_ram |= clear(largest) if number % 2 else clear(parameter_set, -1)
    assert left_in_ram, "no reset left anything to clear"
