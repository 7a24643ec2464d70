"""Two instances of an IP get the same calls with different secrets. What differs is residue."""

import re
from collections import Counter
from unittest import mock

import numpy as np
import pytest

from pqflow.device.instrumented import open_instrumented
from pqfpga.runtime.interface import BUS_BUFFER_WORDS
from pqfpga.runtime.scheme import KEYGEN
from tests.support.calls import run_batch
from tests.support.families import case

# After the jobs, and after a key in the results. host/test_blank_calls.py holds the library to it.
TRAILING_ZEROS = SPARE_WORDS = BUS_BUFFER_WORDS


def snapshot(device):
    return {storage: device.contents(storage) for storage in device.storage}


def differing_bits(first, second):
    """The storage in which two snapshots differ, with its bits in words that do."""
    words = {
        storage: _differing_words(storage, first[storage], second[storage]) for storage in first
    }
    return {storage: count * storage.bits for storage, count in words.items() if count}


def _differing_words(storage, first, second):
    if storage.kind != "buffer":
        return np.count_nonzero((first != second).any(axis=1))
    # Where a word lies in a FIFO's ring follows from how many have passed.
    return (Counter(map(bytes, first)) - Counter(map(bytes, second))).total()


def variables(profile, differing):
    """The source's arrays and statics among them, but for the public ones."""
    names = (storage.name for storage in differing if storage.kind in ("array", "static"))
    public = profile.leftovers.arrays
    return sorted(name for name in names if not any(re.search(each, name) for each in public))


def streams(differing):
    """The FIFOs among them whose words differ: by the stream's name, or the bus adapter's half."""
    place = r"(?:m\d+_(\w+)|(reader|writer)\.buffer)\.(?:two_registers|one_register|ring\.in_\w+)\."
    found = (re.search(place, storage.name) for storage in differing if storage.bits > 1)
    return {match[1] or match[2] for match in found if match}


def keccak_cores(differing):
    return {s.name.rpartition(".")[0] for s in differing if re.search(r"_state_\d+$", s.name)}


def contents_at_done(kernel, operation, made):
    with open_instrumented(kernel) as device:
        run, taken = device.run, []

        def run_and_look(max_cycles):
            run(max_cycles)
            taken.append(snapshot(device))

        room = {"trailing": TRAILING_ZEROS, "spare": SPARE_WORDS if made.key is None else 0}
        with mock.patch.object(device, "run", run_and_look):
            results = run_batch(device, operation, made.jobs, made.key, **room)
        assert [result.status for result in results] == made.statuses
        return taken[-1]


def residue(target, parameter_set, *changes, only_first=False):
    """For each call, the storage that depends on the secret, and the modules still at work."""
    kernel, operation = target.kernel(*changes), target.operation(parameter_set)
    calls = [target.profile.cases(target.role, parameter_set, secret) for secret in (0, 1)]
    names = [name for name, call in calls[0].items() if not call.is_long]
    found, working = {}, set()
    for name in names[:1] if only_first else names:
        first, second = (contents_at_done(kernel, operation, each[name]) for each in calls)
        found[name] = differing_bits(first, second)
        working |= {s.name for s in first if s.name.endswith("_running") and first[s].any()}
    return found, working


def residue_of_one(target, *changes):
    """After one sound job of the smallest set."""
    found, working = residue(target, target.profile.smallest, *changes, only_first=True)
    return *found.values(), working


def each_build(chosen):
    """The default builds at each parameter set, and the others at the smallest.

    Key generation can take millions of cycles, which is too long for the slow tests.
    """
    cases = []
    for target in chosen:
        profile = target.profile
        for each in profile.schemes if target.is_default else [profile.smallest]:
            is_short = each == profile.smallest and target.role != KEYGEN and target.is_default
            mark = pytest.mark.slow if is_short else pytest.mark.full
            cases.append(case(profile, target, each, id=f"{target.name}-{each}", marks=[mark]))
    return pytest.mark.parametrize(("target", "parameter_set"), cases)
