"""haetae_keygen with no driver: the records, the rare cases, and what its time shows."""

import hashlib
import itertools
import random

import pytest

from pqflow.device import open_device, open_kernel
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import KEYGEN
from tests.haetae.kernels.support import device_fixture, each_mode, named_check, on_the_rtl_too
from tests.haetae.keygen_faults import FEW_CANDIDATES, ONE_SMALL_WEIGHT
from tests.haetae.profile import HAETAE, PARAMS
from tests.haetae.samples import published_records, rare_cases
from tests.support.calls import run_batch
from tests.support.planted import broken_kernel
from tests.support.records import Job

TOP = "haetae_keygen"
device = device_fixture(TOP)


def generate(device, mode, seeds):
    return run_batch(device, HAETAE.operation(KEYGEN, mode), [Job(seed) for seed in seeds])


def generate_rare(device, mode, cases):
    """Each case with its result, and whether that is its key pair."""
    results = generate(device, mode, [bytes.fromhex(case["seed"]) for case in cases])
    for case, result in zip(cases, results, strict=True):
        pair, border = result.body.tobytes(), PARAMS[mode].public_key_bytes
        digests = [hashlib.sha256(key).hexdigest() for key in (pair[:border], pair[border:])]
        yield case, result, digests == [case["pk_sha256"], case["sk_sha256"]]


def candidates_of(case):
    return int(case["why"].rpartition("(")[2].split()[0])


@pytest.mark.parametrize("check", ["ternary", "energies", "scores"])
def test_blocks(check):
    assert named_check(TOP, "keygen_blocks.cpp", check) == "passed\n"


@each_mode
def test_published_records(shared, device, mode):
    records = published_records(shared, PARAMS[mode].name)
    results = generate(device, mode, [record.seed for record in records])
    for count, (record, result) in enumerate(zip(records, results, strict=True)):
        assert result.status == Status.OK, count
        assert result.body.tobytes() == record.public + record.secret, count


@on_the_rtl_too
@each_mode
def test_rare_cases(shared, device, mode):
    cases = rare_cases(shared, PARAMS[mode].name, KEYGEN)
    for case, result, is_right in generate_rare(device, mode, cases):
        assert result.status == Status.OK and is_right, case["why"]


@pytest.mark.slow
def test_one_small_weight_changes_the_keys_with_tied_peaks_and_no_others(shared):
    with open_kernel(broken_kernel(TOP, ONE_SMALL_WEIGHT), "csim", progress=False) as broken:
        made = list(generate_rare(broken, 3, rare_cases(shared, "haetae-3", KEYGEN)))
    changed = [case["why"] for case, _, is_right in made if not is_right]
    assert changed == ["accepted only because its two smallest peaks tie (1 candidate)"] * 3


@pytest.mark.slow
@each_mode
def test_a_search_gives_up_at_its_bound(shared, mode):
    cases = rare_cases(shared, PARAMS[mode].name, KEYGEN)
    assert {candidates_of(case) <= 9 for case in cases} == {False, True}
    with open_kernel(broken_kernel(TOP, FEW_CANDIDATES), "csim", progress=False) as bounded:
        for case, result, is_right in generate_rare(bounded, mode, cases):
            if candidates_of(case) <= 9:
                assert result.status == Status.OK and is_right, case["why"]
            else:
                assert (result.status, result.length) == (Status.KEYGEN_EXHAUSTED, 0), case["why"]
                assert not result.body.any()


@pytest.mark.full
@each_mode
def test_its_time_shows_the_passes_and_little_else(mode):
    """A pass takes over 3,000 cycles. Skipped bytes, and skipped values of G, add a few."""
    draw, times = random.Random(mode), set()
    with open_device(TOP, "rtl", progress=False) as rtl:
        for _ in range(60):
            generate(rtl, mode, [draw.randbytes(32)])
            times.add(rtl.cycles)
    gaps = [longer - shorter for shorter, longer in itertools.combinations(sorted(times), 2)]
    assert max(gaps) > 3000
    assert [gap for gap in gaps if 100 < gap < 3000] == []
