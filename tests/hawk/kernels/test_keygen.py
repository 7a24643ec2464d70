"""hawk_keygen with no driver: its blocks, the records, the rare cases, and what its time shows."""

import hashlib
import importlib
import random
from pathlib import Path

import pytest

from pqflow.device import open_device, open_kernel
from pqfpga.hawk.known_answers.official import draws_of
from pqfpga.hawk.known_answers.rare import RareKey
from pqfpga.kat import rsp, store
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import KEYGEN
from tests.hawk.keygen_faults import FEW_CANDIDATES, WRONG_REDUCTION
from tests.hawk.profile import HAWK, PARAMS
from tests.hawk.samples import all_rare_cases, official_file, record_0
from tests.support.calls import run_batch
from tests.support.kernels import device_fixture, program_at
from tests.support.planted import Change, broken_kernel
from tests.support.records import Job

TOP = "hawk_keygen"
ARITHMETIC = ["wide", "divider", "windows", "stream"]
REJECTIONS = ["singular", "solution_range", "equation", "q00_range", "q01_range", "q11_range"]
# How many units of SHAKE256(S) the IP draws at a time, at degree 256.
PIECE_UNITS = 120

device = device_fixture(TOP)
each_degree = pytest.mark.parametrize("logn", PARAMS)


def generate(device, logn, seeds):
    return run_batch(device, HAWK.operation(KEYGEN, logn), [Job(seed) for seed in seeds])


def key_pairs(device, logn, seeds):
    params, pairs = PARAMS[logn], []
    for result in generate(device, logn, seeds):
        body = result.body.tobytes()
        assert (result.status, result.length) == (Status.OK, len(body))
        assert not any(body[params.public_key_bytes : -params.secret_key_bytes])
        pairs.append((body[: params.public_key_bytes], body[-params.secret_key_bytes :]))
    return pairs


def is_exhausted(result):
    return (result.status, result.length) == (Status.KEYGEN_EXHAUSTED, 0) and not result.body.any()


def good_unit():
    return record_0().secret[: PARAMS[8].kgseed_bytes]


@pytest.mark.parametrize("check", [*ARITHMETIC, *REJECTIONS])
def test_blocks(check):
    assert program_at(TOP, Path(__file__).with_name("keygen_blocks.cpp")).run(check) == "passed\n"


@pytest.mark.parametrize(
    "logn", [8, *(pytest.param(logn, marks=pytest.mark.slow) for logn in (9, 10))]
)
def test_official_records(shared, device, logn):
    scheme = PARAMS[logn].name
    records = rsp.read(official_file(shared, scheme))
    assert len(records) == 100
    pairs = key_pairs(device, logn, [draws_of(scheme, record).keygen_seed for record in records])
    assert [n for n, record in enumerate(records) if pairs[n] != (record.pk, record.sk)] == []


@each_degree
def test_rare_cases(shared, device, logn):
    cases = [c for c in all_rare_cases(shared, PARAMS[logn].name) if isinstance(c, RareKey)]
    assert len(cases) > 20
    for case, pair in zip(cases, key_pairs(device, logn, [c.seed for c in cases]), strict=True):
        assert [*map(store.sha256, pair)] == [case.public_digest, case.secret_digest], case.why


def test_a_seed_stands_for_itself_and_its_stream(device):
    seeds = [random.Random(number).randbytes(16) for number in range(30)]
    written_out = [seed + hashlib.shake_256(seed).digest(16 * 511) for seed in seeds]
    pairs = key_pairs(device, 8, seeds)
    assert pairs == key_pairs(device, 8, written_out)
    places = [units.index(sk[:16]) // 16 for units, (_, sk) in zip(written_out, pairs, strict=True)]
    assert max(places) > 2 * PIECE_UNITS


@pytest.mark.slow
def test_a_search_gives_up_at_its_bound():
    """The bound is three here, and a unit of zeros fails."""
    seeds = [bytes(16 * failing) + good_unit() for failing in (2, 3, 0)]
    with open_kernel(broken_kernel(TOP, FEW_CANDIDATES), "csim", progress=False) as bounded:
        third, fourth, first = generate(bounded, 8, seeds)
    assert is_exhausted(fourth)
    assert third.body.tobytes().endswith(record_0().secret)
    assert first.body.tobytes().endswith(record_0().secret)


@pytest.mark.slow
@pytest.mark.parametrize("excess", [0, 1])
def test_beta_may_equal_its_bound(shared, monkeypatch, excess):
    """No known seed has such a beta, so the bound is moved to that of a key."""
    monkeypatch.syspath_prepend(shared / "spec")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    model = importlib.import_module("hawk_model.keygen")
    small = model.expand(importlib.import_module("hawk_model.params").PARAMS[256], good_unit())
    beta = model.beta(model.solver.correlate(small, small))
    bound = Change("hawk/params.hpp", "17179869", str(beta - excess))
    with open_kernel(broken_kernel(TOP, FEW_CANDIDATES, bound), "csim", progress=False) as moved:
        assert is_exhausted(*generate(moved, 8, [good_unit() * 3])) == (excess == 1)


@pytest.mark.slow
def test_a_fault_in_the_solver_gives_no_key():
    faulty = broken_kernel(TOP, FEW_CANDIDATES, WRONG_REDUCTION)
    with open_kernel(faulty, "csim", progress=False) as broken:
        assert is_exhausted(*generate(broken, 8, [good_unit() * 3]))


@pytest.mark.parametrize(
    ("logn", "count"),
    [
        pytest.param(8, 6, marks=pytest.mark.slow),
        pytest.param(9, 6, marks=pytest.mark.full),
        pytest.param(10, 3, marks=pytest.mark.full),
    ],
)
def test_every_accepted_candidate_takes_the_same_cycles(device, logn, count):
    unit_bytes, draw, times = PARAMS[logn].kgseed_bytes, random.Random(logn), set()
    pairs = key_pairs(device, logn, [draw.randbytes(unit_bytes) for _ in range(count)])
    with open_device(TOP, "rtl", progress=False) as rtl:
        for public, secret in pairs:
            assert key_pairs(rtl, logn, [secret[:unit_bytes]]) == [(public, secret)]
            times.add(rtl.cycles)
    assert len(times) == 1
