"""What the RTL holds after a call. `pytest -s` prints what remains.

Two fresh instances get the same call with different secrets. Whatever then differs depends on one.
"""

import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from broken_builds import Change, broken_kernel
from instrumented_ips import fabric_with
from tabulate import tabulate

from pqflow.device import DeviceError
from pqflow.device.instrumented import INTERFACES, open_instrumented
from pqflow.kernel import project_kernel
from pqflow.overlay import load_overlay
from pqfpga import Accelerator, AcceleratorError, expanded_key, records, schemes
from pqfpga.driver import Call, Driver
from pqfpga.falcon.interface import Format
from pqfpga.interface import Status
from pqfpga.records import Job, run_jobs

SEEDS = (bytes(range(48)), bytes(range(100, 148)))
UNKNOWN_FLAG = 0x80


def keygen_calls(scheme, model, seed):
    """By name: the jobs, the key, and the statuses that they must give."""
    refused = Job(seed, flags=UNKNOWN_FLAG)
    return {
        "one key": ([Job(seed)], None, [Status.OK]),
        "refused job": ([refused], None, [Status.JOB_HEADER]),
    }


def expand_calls(scheme, model, seed):
    key = model.keygen(seed=seed)[1]
    forbidden, wrong_f = key[:-1] + b"\x80", key[:-1] + (b"\x02" if key[-1] == 1 else b"\x01")
    return {
        "one key": ([Job(key)], None, [Status.OK]),
        "forbidden coefficient": ([Job(forbidden)], None, [Status.KEY_COEFFICIENT]),
        "wrong F": ([Job(wrong_f)], None, [Status.KEY_G_RANGE]),
        "wrong header": ([Job(b"\0" + key[1:])], None, [Status.KEY_HEADER]),
        "good key, then short key": (
            [Job(key), Job(key[:-8])],
            None,
            [Status.OK, Status.KEY_LENGTH],
        ),
    }


def sign_calls(scheme, model, seed):
    words = expanded_key.copy_words(model.expand_privkey(model.keygen(seed=seed)[1]), scheme.name)
    untagged, stretched = words.copy(), words.copy()
    untagged[0] = 0
    stretched[1 : 1 + scheme.params.n].view(np.float64)[:] *= 3  # no signature is short
    job = Job(seed, bytes(40), b"message", Format.PADDED)
    refused = job._replace(flags=UNKNOWN_FLAG)
    calls = {
        "one signature": ([job], words, [Status.OK]),
        "good jobs, then refused job": (
            [job, job, refused],
            words,
            [Status.OK, Status.OK, Status.JOB_HEADER],
        ),
        "refused job": ([refused], words, [Status.JOB_HEADER]),
        "wrong tag": ([job], untagged, [Status.KEY_HEADER]),
    }
    if scheme.params.n == 512:
        calls["every attempt fails"] = ([job], stretched, [Status.SIGN_EXHAUSTED])
    return calls


IPS = {
    "falcon_keygen": ("generating", keygen_calls),
    "falcon_expand_privkey": ("expanding", expand_calls),
    "falcon_sign": ("signing", sign_calls),
}


def contents_after(kernel, operation, jobs, key, statuses):
    with open_instrumented(kernel) as device:
        call = Call(Driver(fabric_with(kernel.top, device)))
        sized_key = None if key is None else (key, key.nbytes)
        if statuses is None:
            with pytest.raises(AcceleratorError, match="timeout") as caught:
                run_jobs(call, operation, jobs, lambda result: result.status, sized_key)
            assert isinstance(caught.value.__cause__, DeviceError)
        else:
            assert run_jobs(call, operation, jobs, lambda r: r.status, sized_key) == statuses
        return {storage: device.contents(storage) for storage in device.storage}


def residue(kernel, scheme_name, only=None, max_cycles=None):
    """For each call, the storage that depends on the secret, with its bits in words that differ."""
    scheme, (attribute, make_calls) = schemes.find(scheme_name), IPS[kernel.top]
    operation = getattr(scheme, attribute)
    if max_cycles:
        operation = operation._replace(max_cycles_per_job=max_cycles)
    with Accelerator(scheme_name, backend="csim") as model:
        calls = [make_calls(scheme, model, seed) for seed in SEEDS]
    found = {}
    for name in only or calls[0]:
        first, second = (
            contents_after(kernel, operation, jobs, key, None if max_cycles else statuses)
            for jobs, key, statuses in (each[name] for each in calls)
        )
        words = {s: np.count_nonzero((first[s] != second[s]).any(axis=1)) for s in first}
        found[name] = {s: count * s.bits for s, count in words.items() if count}
    return found


def variables(differing):
    """The source's arrays and statics among them."""
    return sorted(storage.name for storage in differing if storage.kind in ("array", "static"))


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


@pytest.mark.parametrize(
    ("top", "scheme"),
    [
        pytest.param(top, scheme, marks=pytest.mark.slow if quick else pytest.mark.full)
        for top in IPS
        for scheme in ("falcon-512", "falcon-1024")
        for quick in [(top, scheme) == ("falcon_sign", "falcon-512")]
    ],
)
def test_no_array_depends_on_the_secret_after_a_call(top, scheme):
    found = residue(project_kernel(top), scheme)
    print(f"\n{top}, {scheme}, after: {'; '.join(found)}\n{table(found)}")
    assert {name: variables(differing) for name, differing in found.items()} == {
        name: [] for name in found
    }
    assert not any(read_buffer(differing) for differing in found.values())
    # The secret did get in, and C++ cannot reach the pipelines' registers.
    assert any(not storage.is_ram for differing in found.values() for storage in differing)


@pytest.mark.slow
def test_without_the_trailing_zeros_the_read_buffer_keeps_a_secret(monkeypatch):
    monkeypatch.setattr(records, "_FLUSH", b"")
    found = residue(project_kernel("falcon_sign"), "falcon-512", ["one signature"])
    assert read_buffer(found["one signature"])


@pytest.mark.full
def test_the_interleaving_signer_keeps_only_the_lengths_of_its_signatures():
    (signer,) = (ip for ip in load_overlay("zcu104-signer").ips if ip.top == "falcon_sign")
    found = residue(signer.kernel(), "falcon-512", ["good jobs, then refused job", "wrong tag"])
    print(f"\nzcu104-signer, after: {'; '.join(found)}\n{table(found)}")
    names = [name for differing in found.values() for name in variables(differing)]
    print("arrays:", *names)
    assert [name for name in names if not re.search(r"_(attempts|results)_", name)] == []


@pytest.mark.full
def test_a_missing_wipe_is_found():
    change = Change("falcon/sign.hpp", "  wipe_signing_key(logn, key);\n", "")
    found = residue(broken_kernel("falcon_sign", change), "falcon-512", ["one signature"])
    names = variables(found["one signature"])
    assert names and all("_key" in name for name in names)


@pytest.mark.slow
def test_a_reset_in_the_middle_of_a_call_leaves_the_key():
    """The wipes come last, and a reset clears no RAM. docs/security.md states this limit."""
    found = residue(project_kernel("falcon_sign"), "falcon-512", ["one signature"], 20_000)
    assert any("_key" in name for name in variables(found["one signature"]))
