"""What the RTL holds in the cycle in which it reports done. `pytest -s` prints what remains."""

from collections import Counter, defaultdict
from unittest import mock

import pytest
from tabulate import tabulate

from pqflow.build.kernel import project_kernel
from pqflow.device.instrumented import open_instrumented
from pqfpga.runtime import records
from pqfpga.runtime.driver import Call, Driver
from pqfpga.runtime.records import pack, run_jobs
from tests.contract.rtl.residue import (
    MATRIX_STREAMS,
    builds,
    differing_bits,
    keccak_cores,
    snapshot,
    streams,
    variables,
)
from tests.falcon.profile import FALCON
from tests.mldsa.profile import MLDSA
from tests.support.families import TOPS_WITH_SECRETS, family_of
from tests.support.instrumented_ips import fabric_with
from tests.support.planted import Change, broken_kernel

# These end with a part of the public key or of a signature, or with what is made from those alone.
PUBLIC_STREAMS = {
    FALCON.sign: {"writer"},
    MLDSA.keygen: {"matrix_seeds", "hash_seeds", "key_request", "t1", "tr", *MATRIX_STREAMS},
    MLDSA.expand: {"rho", "heads"},
    MLDSA.sign: {"hash_key", "writer"},
}
# A Keccak state can be run backwards, so the cores that hash secrets end with a hash of zeros or of
# the message. The others are ML-DSA's two for A and one for tr.
PUBLIC_CORES = {MLDSA.keygen: 3}


def contents_at_done(kernel, operation, case):
    with open_instrumented(kernel) as device:
        run, taken = device.run, []

        def run_and_look(max_cycles):
            run(max_cycles)
            taken.append(snapshot(device))

        call = Call(Driver(fabric_with(kernel.top, device)))
        key = None if case.key is None else (pack([case.key]), len(case.key))
        with mock.patch.object(device, "run", run_and_look):
            assert run_jobs(call, operation, case.jobs, lambda r: r.status, key) == case.statuses
        return taken[-1]


def residue(kernel, parameter_set, only=None):
    """For each call, the storage that depends on the secret, and the modules still at work."""
    family = family_of(kernel.top)
    operation = family.operation(kernel.top, parameter_set)
    calls = [family.cases(kernel.top, parameter_set, secret) for secret in (0, 1)]
    found, working = {}, set()
    for name in only or (name for name, case in calls[0].items() if not case.is_long):
        first, second = (contents_at_done(kernel, operation, each[name]) for each in calls)
        found[name] = differing_bits(first, second)
        working |= {s.name for s in first if s.name.endswith("_running") and first[s].any()}
    return found, working


def table(found):
    """The most that any call left, by function."""
    most = defaultdict(Counter)
    for differing in found.values():
        bits = defaultdict(Counter)
        for storage, count in differing.items():
            column = "FIFOs" if streams([storage]) else "arrays" if storage.is_ram else "registers"
            bits[storage.function][column] += count
        for function, counts in bits.items():
            most[function] |= counts
    columns = ("arrays", "FIFOs", "registers")
    rows = [(function, *(most[function][c] for c in columns)) for function in sorted(most)]
    rows.append(("all", *(sum(counts[c] for counts in most.values()) for c in columns)))
    return tabulate(rows, ("bits that differ with the secret", *columns), intfmt=",")


@pytest.mark.parametrize(("kernel", "parameter_set"), list(builds(TOPS_WITH_SECRETS)))
def test_no_array_or_fifo_holds_a_secret_when_the_ip_is_done(kernel, parameter_set):
    found, working = residue(kernel, parameter_set)
    build = " ".join([kernel.top, *kernel.defines])
    print(f"\n{build}, {parameter_set}, after: {'; '.join(found)}\n{table(found)}")
    assert working == set()
    for name, differing in found.items():
        assert variables(differing) == [], name
        assert streams(differing) <= PUBLIC_STREAMS.get(kernel.top, set()), name
        assert len(keccak_cores(differing)) <= PUBLIC_CORES.get(kernel.top, 0), name
    # The secret did get in, and C++ cannot reach the pipelines' registers.
    assert any(not storage.is_ram for differing in found.values() for storage in differing)


def residue_of_one(kernel, parameter_set):
    name = "one signature" if kernel.top.endswith("_sign") else "one key"
    found, working = residue(kernel, parameter_set, [name])
    return found[name], working


@pytest.mark.slow
def test_without_the_trailing_zeros_the_read_buffer_keeps_a_secret(monkeypatch):
    monkeypatch.setattr(records, "_TRAILING_ZEROS", b"")
    assert "reader" in streams(residue_of_one(project_kernel(FALCON.sign), 9)[0])


@pytest.mark.slow
def test_without_spare_result_words_the_write_buffer_keeps_a_secret(monkeypatch):
    monkeypatch.setattr(records.Operation, "spare_words", 0)
    assert "writer" in streams(residue_of_one(project_kernel(FALCON.expand), 9)[0])


@pytest.mark.slow
def test_a_flush_ahead_of_the_wipes_lets_done_come_early():
    wipe = "  wipe_signing_key(logn, key);\n"
    changes = (
        Change("falcon/sign/sign.hpp", "seeds, s2);\n  flush(records);\n", "seeds, s2);\n"),
        Change("falcon/sign/sign.hpp", wipe, f"  flush(records);\n{wipe}"),
    )
    differing, working = residue_of_one(broken_kernel(FALCON.sign, *changes), 9)
    assert any("sign_jobs" in name for name in working)
    assert any("_key" in name for name in variables(differing))


@pytest.mark.full
def test_a_missing_wipe_is_found():
    change = Change("falcon/sign/sign.hpp", "  wipe_signing_key(logn, key);\n", "")
    names = variables(residue_of_one(broken_kernel(FALCON.sign, change), 9)[0])
    assert names and all("_key" in name for name in names)


@pytest.mark.full
def test_a_missing_wipe_or_last_hash_is_found_in_the_ml_dsa_signer():
    changes = (
        Change("mldsa/sign/multiply.hpp", "c[i % PAIRS] = {0, 0};", ""),
        Change(
            "mldsa/sign/sign.hpp", "count) {\n      wipe_words<PREFIX_WORDS>(prefixes);", "count) {"
        ),
    )
    differing, _ = residue_of_one(broken_kernel(MLDSA.sign, *changes), 44)
    assert variables(differing) and all("_c_" in name for name in variables(differing))
    assert keccak_cores(differing)
    assert "digests" in streams(differing)


@pytest.mark.full
def test_a_missing_flush_is_found():
    changes = (
        Change("mldsa/keygen/keygen.hpp", "  flush(t0, T0_DEPTH);\n", ""),
        Change("mldsa/keygen/keygen.hpp", "  drop_flush(t0, T0_DEPTH);\n", ""),
    )
    differing, _ = residue_of_one(broken_kernel(MLDSA.keygen, *changes), 44)
    assert streams(differing) - PUBLIC_STREAMS[MLDSA.keygen] == {"t0"}
