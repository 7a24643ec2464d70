"""NIST's records, the traces and the edge cases, through the public API."""

import json
import random
import zlib
from contextlib import ExitStack

import numpy as np
import pytest

from pqflow.device import open_device
from pqfpga.falcon.interface import EXPANDED_TAG
from pqfpga.kat import rsp, rsp_store, runner
from pqfpga.runtime.expanded_key import copy_words
from tests.falcon import edge_cases
from tests.falcon.samples import known_answer, signature_of
from tests.support.devices import accelerator_on

# Most RTL runs are left to the slower suites, and a sample stands in for them.
ALL_OR_SAMPLE = pytest.mark.parametrize(
    ("backend", "sample"),
    [("csim", False), ("rtl", True), pytest.param("rtl", False, marks=pytest.mark.slow)],
    ids=["csim", "rtl-sample", "rtl-all"],
)

# Key generation has test_keygen.py: its RTL takes too long to build for the quick tests.
SIGNING = ("sign", "verify")

CYCLE_LIMITS = {
    "falcon-512": {"expand_privkey": 40_000, "sign": 160_000, "verify": 6_000},
    "falcon-1024": {"expand_privkey": 80_000, "sign": 320_000, "verify": 12_000},
}


def nist_records(shared, params):
    return rsp.read(shared / f"data/falcon/kat/falcon{params.n}-KAT.rsp")


def test_the_stored_record(acc, record):
    assert runner.run(acc, [record], SIGNING) == runner.Report(checked=1, official=1)


@pytest.mark.parametrize("backend", ["csim"])  # test_shipped_builds.py has the RTL
def test_all_nist_records(shared, params, acc):
    report = runner.run(acc, nist_records(shared, params), SIGNING)
    assert report == runner.Report(checked=100, official=100, whole_file=True)


@pytest.mark.parametrize("backend", ["rtl"])
def test_the_nist_record_that_exceeds_the_padded_size_at_1024(shared, params, acc):
    record = nist_records(shared, params)[82]
    assert runner.run(acc, [record], SIGNING) == runner.Report(1, official=1)


@ALL_OR_SAMPLE
def test_extra_records(shared, params, acc, sample):
    records = edge_cases.extra_records(shared, params)
    chosen = records[:1] if sample else records
    assert runner.run(acc, chosen, SIGNING) == runner.Report(checked=len(chosen))


def traced_words(params, traced):
    """A trace's expanded key, rearranged from its depth-first layout into the IP's."""

    def slots(vector):
        half = len(vector) // 2
        return [word for pair in zip(vector[:half], vector[half:], strict=True) for word in pair]

    words = [word for name in ("b00", "b01", "b10", "b11") for word in slots(traced[name])]
    trees = [traced["tree"]]
    for level in range(params.logn):
        size = params.n >> level
        words += [word for tree in trees for word in slots(tree[:size])]
        middle = size + (len(trees[0]) - size) // 2
        trees = [child for tree in trees for child in (tree[size:middle], tree[middle:])]
    words += [leaf for (leaf,) in trees]
    key = np.array([EXPANDED_TAG | params.logn, *(int(w, 16) for w in words)], dtype=np.uint64)
    return np.append(key, np.uint64(zlib.crc32(key)))


@pytest.mark.parametrize("count", [0, 1])
def test_expanded_key_equals_the_trace(shared, params, acc, count):
    path = shared / f"data/falcon/traces/falcon{params.n}-count{count}.json"
    trace = json.loads(path.read_bytes())
    with acc.expand_privkey(bytes.fromhex(trace["keygen"]["sk"])) as key:
        words = copy_words(key)
    np.testing.assert_array_equal(words, traced_words(params, trace["expanded_key"]))


def test_rtl_and_csim_expand_a_key_alike(accelerators, params, record):
    csim, rtl = (
        copy_words(accelerators(params.name, backend).expand_privkey(record.sk))
        for backend in ("csim", "rtl")
    )
    np.testing.assert_array_equal(rtl, csim)


@ALL_OR_SAMPLE
def test_sign_edge_cases(shared, params, acc, sample):
    edge_cases.check_signing(shared, params, acc, sample=sample)


def test_verify_edge_cases(shared, params, acc):
    edge_cases.check_verifying(shared, params, acc)


@pytest.mark.parametrize(
    ("scheme", "stall_seed"),
    [
        ("falcon-512", 1),
        pytest.param("falcon-512", 2, marks=pytest.mark.slow),
        pytest.param("falcon-1024", 3, marks=pytest.mark.slow),
    ],
)
def test_rtl_under_random_stalls(accelerators, scheme, stall_seed):
    record = rsp_store.load_first_record(scheme)
    signature = signature_of(record)
    steady = accelerators(scheme, "rtl")
    steady.verify(record.pk, record.msg, signature)

    def open_stalled(ip):
        return [opened.enter_context(open_device(ip.name, "rtl", stall_seed=stall_seed))]

    with ExitStack() as opened, accelerator_on(scheme, open_stalled) as stalled:
        assert stalled.verify(record.pk, record.msg, signature)
        assert stalled.last_cycles > steady.last_cycles, "the memory never stalled"
        assert runner.run(stalled, [record], SIGNING).passed
        messages = [b"", bytes(500)]
        signatures = stalled.sign_many(record.sk, messages)
        verdicts = stalled.verify_many(record.pk, messages * 2, signatures + signatures[::-1])
        assert verdicts == [True, True, False, False]


@pytest.mark.parametrize("backend", ["rtl"])
@pytest.mark.parametrize("runs", [2, pytest.param(10, marks=pytest.mark.slow)])
def test_mean_cycles_are_within_the_limits(params, acc, record, runs):
    generator = random.Random(runs)
    key = acc.expand_privkey(record.sk)
    mean = {"expand_privkey": acc.last_cycles, "sign": 0, "verify": 0}
    for _ in range(runs):
        message, nonce, seed = (generator.randbytes(size) for size in (33, 40, 48))
        signature = acc.sign_known_answer(key, message, nonce=nonce, seed=seed)
        mean["sign"] += acc.last_cycles / runs
        assert acc.verify(record.pk, message, signature)
        mean["verify"] += acc.last_cycles / runs
    for operation, limit in CYCLE_LIMITS[params.name].items():
        assert params.n < mean[operation] <= limit, operation


def test_both_kinds_of_key_give_one_signature(csim, record):
    with csim.expand_privkey(record.sk) as expanded:
        for key in (expanded, record.sk):
            made = csim.sign_known_answer(key, record.msg, **known_answer(record))
            assert made == signature_of(record)
