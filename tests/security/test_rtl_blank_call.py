"""A blank call, made as docs/ip.md says, clears what a reset or a verification left in the RTL."""

import random

import numpy as np
import pytest
from falcon_family import FALCON
from families import TOPS, family_of, record_words
from mldsa_family import MLDSA
from residue import MATRIX_STREAMS, builds, differing_bits, snapshot, streams, variables

from pqflow.device import DeviceError
from pqflow.device.instrumented import open_instrumented
from pqfpga.interface import BLANK_VERIFICATIONS, BUS_BUFFER_WORDS, Status
from pqfpga.records import pack, pack_jobs

RESETS = 4
# Enough to fill every way of the interleaving signer, and every FIFO of a verifier.
BATCH = 16
# No blank call reaches these, which carry A, or a nonce and a message and their hash.
PUBLIC_STREAMS = {MLDSA.sign: MATRIX_STREAMS, FALCON.verify: {"messages", "squeezed"}}


def call(device, top, parameter_set, count, jobs, key, *, spare=0, max_cycles=50_000_000):
    results = np.zeros(count * record_words(top, parameter_set) + spare, np.uint64)
    arguments = [jobs, results, parameter_set, count, len(jobs), len(results)]
    if key is not None:
        arguments += [pack([key]), len(key)]
    assert device.call(*arguments, max_cycles=max_cycles) == Status.OK


def blank_call(device, top, parameter_set):
    family = family_of(top)
    count = BLANK_VERIFICATIONS if top == family.verify else 1
    key = family.sound_keys(top, parameter_set)[0]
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
    jobs = case.jobs * (BATCH if "PQFPGA_SIGN_INTERLEAVE=16" in kernel.defines else 1)
    return len(jobs), pack_jobs(jobs), case.key


@pytest.mark.parametrize(("kernel", "parameter_set"), list(builds(TOPS)))
def test_a_blank_call_clears_what_any_earlier_call_left(kernel, parameter_set):
    top, left_in_ram = kernel.top, False
    calls = [secret_call(kernel, parameter_set, secret) for secret in (0, 1)]
    with open_instrumented(kernel) as first, open_instrumented(kernel) as second:
        devices = first, second

        def clear(blank_set):
            before = differing_bits(*map(snapshot, devices))
            for device in devices:
                blank_call(device, top, blank_set)
            after = differing_bits(*map(snapshot, devices))
            print(f"{top}: {sum(before.values()):,} bits differ, and then {sum(after.values()):,}")
            assert variables(after) == []
            assert streams(after) <= PUBLIC_STREAMS.get(top, set())
            return bool(variables(before))

        for device, arguments in zip(devices, calls, strict=True):
            call(device, top, parameter_set, *arguments)
        cycles = min(first.cycles, second.cycles)
        clear(parameter_set)

        draw = random.Random(top)
        for part in range(RESETS):
            cut = draw.randrange(1 + part * cycles // RESETS, (part + 1) * cycles // RESETS)
            for device, arguments in zip(devices, calls, strict=True):
                with pytest.raises(DeviceError, match="timeout"):
                    call(device, top, parameter_set, *arguments, max_cycles=cut)
            # A driver that does not know which set ran takes the largest.
            left_in_ram |= clear(max(family_of(top).schemes) if part % 2 else parameter_set)
    assert left_in_ram, "no reset left anything to clear"
