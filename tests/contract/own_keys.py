"""Calls of a verifier in which each job has its own key, as docs/ip.md has them."""

import random
from collections.abc import Iterable
from typing import Any

import numpy as np

from pqfpga.runtime.interface import SELECT_OWN_KEYS, Status
from pqfpga.runtime.registers import Words
from tests.support.profile import Profile, accelerator
from tests.support.records import Job, Result, pack

KeyedJob = tuple[bytes, Job]


def signed_job(profile: Profile, parameter_set: int, signer: int, draw: random.Random) -> KeyedJob:
    """A valid one, under that key of the profile's seeded sequence."""
    keys, message = profile.keys(parameter_set, signer), draw.randbytes(33)
    options = profile.randomness(parameter_set, draw)
    acc = accelerator(profile.scheme(parameter_set).name)
    signature = acc.sign_known_answer(
        profile.signing_key(parameter_set, signer), message, **options
    )
    job = profile.signing_job(parameter_set, message, options)
    return keys.public, job._replace(blob=signature, nonce=b"")


def pack_with_keys(jobs: Iterable[KeyedJob]) -> Words:
    return pack([field for key, job in jobs for field in (job.fields[0], key, *job.fields[1:])])


def verdicts(
    device: Any, parameter_set: int, count: int, jobs: Words, max_cycles: int = 50_000_000
) -> list[int]:
    results, no_key = np.zeros(count, np.uint64), (np.zeros(1, np.uint64), 0)
    scalars = (parameter_set + SELECT_OWN_KEYS, count, len(jobs), count)
    assert device.call(jobs, results, *scalars, *no_key, max_cycles=max_cycles) == Status.OK
    return [Result.of(record).status for record in results.reshape(count, 1)]
