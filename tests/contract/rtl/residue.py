"""Two instances of an IP get the same calls with different secrets. What differs is residue."""

import re
from collections import Counter

import numpy as np
import pytest

from pqflow.build.kernel import project_kernel
from tests.falcon.profile import FALCON
from tests.support.families import family_of

# The rho of a new ML-DSA public key, and the lengths of the interleaving signer's signatures.
PUBLIC_ARRAYS = re.compile(r"keygen_batch.*_rho\.|sign_jobs\.m\d+_(attempts|results)_")
MATRIX_STREAMS = {"requests_0", "requests_1", "squeezed_0", "squeezed_1", "even", "odd"}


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


def variables(differing):
    """The source's arrays and statics among them, but for the public ones."""
    names = (storage.name for storage in differing if storage.kind in ("array", "static"))
    return sorted(name for name in names if not PUBLIC_ARRAYS.search(name))


def streams(differing):
    """The FIFOs among them whose words differ: by the stream's name, or the bus adapter's half."""
    place = r"(?:m\d+_(\w+)|(reader|writer)\.buffer)\.(?:two_registers|one_register|ring\.in_\w+)\."
    found = (re.search(place, storage.name) for storage in differing if storage.bits > 1)
    return {match[1] or match[2] for match in found if match}


def keccak_cores(differing):
    return {s.name.rpartition(".")[0] for s in differing if re.search(r"_state_\d+$", s.name)}


def builds(tops):
    """Each IP at each parameter set, and the other signers. CI takes the smallest set alone."""
    for top in tops:
        family = family_of(top)
        for parameter_set in family.schemes:
            in_ci = parameter_set == family.smallest and top != FALCON.keygen
            mark = pytest.mark.slow if in_ci else pytest.mark.full
            name = f"{top}-{parameter_set}"
            yield pytest.param(project_kernel(top), parameter_set, marks=mark, id=name)
        for name, kernel in family.other_signers.items() if top == family.sign else ():
            yield pytest.param(kernel, family.smallest, marks=pytest.mark.full, id=name)
