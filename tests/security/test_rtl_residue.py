"""What the RTL holds after a call. `pytest -s` prints what remains.

Two fresh instances get the same call with different secrets. Whatever then differs depends on one.
"""

import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from broken_builds import Change, broken_kernel
from falcon_family import FALCON
from families import TOPS_WITH_SECRETS, family_of
from instrumented_ips import fabric_with
from mldsa_family import MLDSA
from tabulate import tabulate

from pqflow.device import DeviceError
from pqflow.device.instrumented import INTERFACES, open_instrumented
from pqflow.kernel import project_kernel
from pqfpga import AcceleratorError, records
from pqfpga.driver import Call, Driver
from pqfpga.records import pack, run_jobs

# A Keccak state can be run backwards, so the cores that hash seeds end with a hash of zeros. These
# are the others: keygen's three for the public key, and the signer's for w1.
UNCLEARED_CORES = {MLDSA.keygen: 3, MLDSA.sign: 1}


def contents_after(kernel, operation, jobs, key, statuses):
    with open_instrumented(kernel) as device:
        call = Call(Driver(fabric_with(kernel.top, device)))
        sized_key = None if key is None else (pack([key]), len(key))
        if statuses is None:
            with pytest.raises(AcceleratorError, match="timeout") as caught:
                run_jobs(call, operation, jobs, lambda result: result.status, sized_key)
            assert isinstance(caught.value.__cause__, DeviceError)
        else:
            assert run_jobs(call, operation, jobs, lambda r: r.status, sized_key) == statuses
        return {storage: device.contents(storage) for storage in device.storage}


def differing_words(storage, first, second):
    if storage.kind != "buffer":
        return np.count_nonzero((first != second).any(axis=1))
    # Where a word lies in a FIFO's ring follows from how many have passed.
    return (Counter(map(bytes, first)) - Counter(map(bytes, second))).total()


def residue(kernel, parameter_set, only=None, max_cycles=None):
    """For each call, the storage that depends on the secret, with its bits in words that differ."""
    family = family_of(kernel.top)
    operation = family.operation(kernel.top, parameter_set)
    if max_cycles:
        operation = operation._replace(max_cycles_per_job=max_cycles)
    calls = [family.cases(kernel.top, parameter_set, secret) for secret in (0, 1)]
    found = {}
    for name in only or (name for name, case in calls[0].items() if not case.is_long):
        first, second = (
            contents_after(kernel, operation, jobs, key, None if max_cycles else statuses)
            for jobs, key, statuses, _ in (each[name] for each in calls)
        )
        words = {s: differing_words(s, first[s], second[s]) for s in first}
        found[name] = {s: count * s.bits for s, count in words.items() if count}
    return found


def variables(differing):
    """The source's arrays and statics among them, but for the rho of a new ML-DSA public key."""
    names = (storage.name for storage in differing if storage.kind in ("array", "static"))
    return sorted(name for name in names if not re.search(r"keygen_batch.*_rho\.", name))


def keccak_cores(differing):
    return {s.name.rpartition(".")[0] for s in differing if re.search(r"_state_\d+$", s.name)}


def seed_fifos(differing):
    """Those through which ML-DSA's signer passes rho'' and y."""
    pattern = r"sign_batch\.m\d+_digests\.|run_pass\.m\d+_squeezed\."
    return [s.name for s in differing if s.is_ram and re.search(pattern, s.name)]


def read_buffer(differing):
    return [s.name for s in differing if s.function == INTERFACES and "reader" in s.name]


def table(found):
    """The most that any call left, by function."""
    most = defaultdict(Counter)
    for differing in found.values():
        bits = defaultdict(Counter)
        for storage, count in differing.items():
            is_fifo = storage.kind == "buffer"
            column = "FIFO RAMs" if is_fifo else "arrays" if storage.is_ram else "registers"
            bits[storage.function][column] += count
        for function, counts in bits.items():
            most[function] |= counts
    columns = ("arrays", "FIFO RAMs", "registers")
    rows = [(function, *(most[function][c] for c in columns)) for function in sorted(most)]
    rows.append(("all", *(sum(counts[c] for counts in most.values()) for c in columns)))
    return tabulate(rows, ("bits that depend on the secret", *columns), intfmt=",")


def builds():
    for top in TOPS_WITH_SECRETS:
        for parameter_set in family_of(top).schemes:
            in_ci = (top, parameter_set) == (FALCON.sign, FALCON.smallest)
            mark = pytest.mark.slow if in_ci else pytest.mark.full
            name = f"{top}-{parameter_set}"
            yield pytest.param(project_kernel(top), parameter_set, marks=mark, id=name)
    for name, kernel in MLDSA.other_signers.items():
        yield pytest.param(kernel, MLDSA.smallest, marks=pytest.mark.full, id=name)


@pytest.mark.parametrize(("kernel", "parameter_set"), list(builds()))
def test_no_array_depends_on_the_secret_after_a_call(kernel, parameter_set):
    found = residue(kernel, parameter_set)
    build = " ".join([kernel.top, *kernel.defines])
    print(f"\n{build}, {parameter_set}, after: {'; '.join(found)}\n{table(found)}")
    assert {name: variables(differing) for name, differing in found.items()} == {
        name: [] for name in found
    }
    assert not any(read_buffer(differing) for differing in found.values())
    for differing in found.values() if kernel.top in UNCLEARED_CORES else ():
        assert len(keccak_cores(differing)) <= UNCLEARED_CORES[kernel.top]
        assert seed_fifos(differing) == []
    # The secret did get in, and C++ cannot reach the pipelines' registers.
    assert any(not storage.is_ram for differing in found.values() for storage in differing)


@pytest.mark.slow
def test_without_the_trailing_zeros_the_read_buffer_keeps_a_secret(monkeypatch):
    monkeypatch.setattr(records, "_FLUSH", b"")
    found = residue(project_kernel("falcon_sign"), 9, ["one signature"])
    assert read_buffer(found["one signature"])


@pytest.mark.full
def test_the_interleaving_signer_keeps_only_the_lengths_of_its_signatures():
    signer = FALCON.other_signers["wide_signer"]
    found = residue(signer, 9, ["good jobs, then refused job", "wrong tag"])
    print(f"\nzcu104-signer, after: {'; '.join(found)}\n{table(found)}")
    names = [name for differing in found.values() for name in variables(differing)]
    print("arrays:", *names)
    assert [name for name in names if not re.search(r"_(attempts|results)_", name)] == []


@pytest.mark.full
def test_a_missing_wipe_is_found():
    change = Change("falcon/sign.hpp", "  wipe_signing_key(logn, key);\n", "")
    found = residue(broken_kernel("falcon_sign", change), 9, ["one signature"])
    names = variables(found["one signature"])
    assert names and all("_key" in name for name in names)


@pytest.mark.full
def test_a_missing_wipe_or_last_hash_is_found_in_the_ml_dsa_signer():
    changes = (
        Change("mldsa/sign/multiply.hpp", "c[i % PAIRS] = {0, 0};", ""),
        Change("mldsa/sign.hpp", "count) {\n      wipe_words<PREFIX_WORDS>(prefixes);", "count) {"),
    )
    found = residue(broken_kernel(MLDSA.sign, *changes), 44, ["one signature"])["one signature"]
    assert variables(found) and all("_c_" in name for name in variables(found))
    assert len(keccak_cores(found)) > UNCLEARED_CORES[MLDSA.sign]
    assert seed_fifos(found)


@pytest.mark.slow
def test_a_reset_in_the_middle_of_a_call_leaves_the_key():
    """The wipes come last, and a reset clears no RAM. docs/security.md states this limit."""
    found = residue(project_kernel("falcon_sign"), 9, ["one signature"], 20_000)
    assert any("_key" in name for name in variables(found["one signature"]))
