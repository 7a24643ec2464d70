"""hawk_verify with no driver: its blocks, the records, the rare cases, and damaged inputs."""

import importlib
import random
import runpy
from pathlib import Path

import pytest

from pqflow import paths
from pqflow.device import open_device
from pqfpga.kat import rsp
from pqfpga.kat.rare import Forgery
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import VERIFY
from tests.contract.own_keys import pack_with_keys, verdicts
from tests.hawk.profile import HAWK, PARAMS
from tests.hawk.samples import all_rare_cases, official_file, record_0
from tests.support.calls import run_batch
from tests.support.kernels import device_fixture, on_the_rtl_too, program_at
from tests.support.profile import flipped
from tests.support.records import Job

TOP = "hawk_verify"
ARITHMETIC = ["residues", "loose_residues", "divider", "ffts", "ntt", "weights"]
KEY_FAULTS = {
    "q00[0] range": Status.KEY_COEFFICIENT,
    "divisor": Status.KEY_SINGULAR,
    "q00 singular": Status.KEY_SINGULAR,
}

device = device_fixture(TOP)
each_degree = pytest.mark.parametrize("logn", PARAMS)


def under_one_key(device, logn, key, jobs):
    return [result.status for result in run_batch(device, HAWK.operation(VERIFY, logn), jobs, key)]


def under_own_keys(device, logn, keyed_jobs):
    return verdicts(device, logn, len(keyed_jobs), pack_with_keys(keyed_jobs))


def records(shared, logn):
    found = rsp.read(official_file(shared, PARAMS[logn].name))
    return [(one.pk, Job(one.sm.removeprefix(one.msg), message=one.msg)) for one in found]


def rare_cases(shared, logn):
    """Without the keys of a wrong length, for which the call is refused."""
    return [
        case
        for case in all_rare_cases(shared, PARAMS[logn].name)
        if isinstance(case, Forgery) and len(case.public_key) == PARAMS[logn].public_key_bytes
    ]


def keyed_job(case):
    return case.public_key, Job(case.signature, message=case.message)


@pytest.fixture
def status_by_the_model(shared, monkeypatch):
    monkeypatch.syspath_prepend(shared / "spec")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    codec, params, model = (
        importlib.import_module(f"hawk_model.{name}") for name in ("codec", "params", "verify")
    )

    def fault_of(check, *arguments):
        try:
            check(*arguments)
        except params.Rejected as rule:
            return str(rule)
        return None

    def use_key(p, key):
        (q00, q01), zeros = codec.decode_public_key(p, key), [0] * p.n
        model.rebuild_s0(p, q00, q01, zeros, zeros)
        for prime in params.PRIMES:
            model.q_norm(q00, q01, zeros, zeros, prime)

    def status(logn, key, job):
        p = params.PARAMS[1 << logn]
        if not fault_of(model.check, p, key, job.message, job.blob):
            return Status.VALID
        if fault := fault_of(use_key, p, key):
            return KEY_FAULTS.get(fault, Status.KEY_ENCODING)
        is_malformed = fault_of(codec.decode_signature, p, job.blob)
        return Status.SIGNATURE_MALFORMED if is_malformed else Status.INVALID

    return status


def damaged(draw, data, first_run):
    """One change: anywhere, among the first values, among the first runs, or near the end."""
    size = 8 * len(data)
    bit = draw.choice(
        [draw.randrange(size), draw.randrange(2), *(draw.randrange(first_run, size),) * 2]
    )
    at, number = bit // 8, int.from_bytes(data, "little")
    inserted = (number >> bit << bit + draw.randrange(1, 18) | number % (1 << bit)) % (1 << size)
    return draw.choice(
        [
            flipped(data, bit),
            inserted.to_bytes(len(data), "little"),
            (data[:at] + draw.randbytes(2) + data[at + 2 :])[: len(data)],
        ]
    )


def mutations(shared, logn, count):
    draw, params = random.Random(logn), PARAMS[logn]
    originals = [*records(shared, logn)[:10], *map(keyed_job, rare_cases(shared, logn))]
    originals = [(key, job) for key, job in originals if len(job.blob) == params.signature_bytes]
    for key, job in draw.choices(originals, k=count):
        if draw.random() < 0.6:
            yield damaged(draw, key, params.n // 2 * (1 + params.q00.low)), job
        else:
            first_run = 8 * params.salt_bytes + params.n * (1 + params.s1.low)
            yield key, job._replace(blob=damaged(draw, job.blob, first_run))


def test_the_benches_inputs_are_their_scripts():
    script = runpy.run_path(str(paths.PROJECT / "scripts" / "make_hawk_verifications.py"))
    assert script["HEADER"].read_text() == script["render"]()


@pytest.mark.parametrize("check", [*ARITHMETIC, "rice_decoder", "hashes"])
def test_blocks(check):
    assert program_at(TOP, Path(__file__).with_name("verifier_blocks.cpp")).run(check) == "passed\n"


@each_degree
def test_official_records(shared, device, logn):
    assert under_own_keys(device, logn, records(shared, logn)) == [Status.VALID] * 100


@on_the_rtl_too
@each_degree
def test_rare_cases_in_each_way(shared, device, logn):
    cases = rare_cases(shared, logn)
    statuses = under_own_keys(device, logn, [keyed_job(case) for case in cases])
    for case, status in zip(cases, statuses, strict=True):
        key, job = keyed_job(case)
        assert (status == Status.VALID) == case.is_valid, case.why
        assert case.has_suspect_key or not Status(status).name.startswith("KEY"), case.why
        assert under_one_key(device, logn, key, [job]) == [status], case.why
        assert under_one_key(device, logn, key, [job] * 3) == [status] * 3, case.why


@pytest.mark.parametrize(
    "logn", [8, *(pytest.param(logn, marks=pytest.mark.slow) for logn in (9, 10))]
)
def test_rare_cases_have_the_models_faults(shared, device, status_by_the_model, logn):
    cases = [keyed_job(case) for case in rare_cases(shared, logn)]
    expected = [status_by_the_model(logn, *case) for case in cases]
    assert under_own_keys(device, logn, cases) == expected


@pytest.mark.parametrize(
    ("logn", "count"),
    [(8, 150), *(pytest.param(logn, 600, marks=pytest.mark.full) for logn in PARAMS)],
)
def test_damaged_inputs_get_the_models_status(shared, device, status_by_the_model, logn, count):
    cases = list(mutations(shared, logn, count))
    expected = [status_by_the_model(logn, *case) for case in cases]
    assert under_own_keys(device, logn, cases) == expected
    faults = Status.KEY_ENCODING, Status.KEY_COEFFICIENT, Status.KEY_SINGULAR
    assert set(expected) >= {*faults, Status.SIGNATURE_MALFORMED, Status.INVALID}


@pytest.mark.slow
@each_degree
def test_the_rtl_agrees_under_stalls(shared, device, logn):
    cases = [*records(shared, logn)[:8], *map(keyed_job, rare_cases(shared, logn))]
    cases += mutations(shared, logn, 40)
    key, jobs = cases[0][0], [job for _, job in cases[:20]] + [cases[0][1]]
    with open_device(TOP, "rtl", stall_seed=logn, progress=False) as rtl:
        assert under_own_keys(rtl, logn, cases) == under_own_keys(device, logn, cases)
        assert under_one_key(rtl, logn, key, jobs) == under_one_key(device, logn, key, jobs)


@pytest.mark.slow
@each_degree
def test_no_input_takes_much_longer_than_a_valid_one(logn):
    sample, draw = record_0(PARAMS[logn].name), random.Random(logn)

    def hostile(sound):
        return [sound, bytes(len(sound)), b"\xff" * len(sound), draw.randbytes(len(sound))]

    with open_device(TOP, "rtl", progress=False) as rtl:
        cycles = []
        for key in hostile(sample.public):
            for signature in hostile(sample.signature):
                under_one_key(rtl, logn, key, [Job(signature, message=sample.message)])
                cycles.append(rtl.cycles)
    # Only the words that a decoder has left after its code vary, at a cycle each.
    assert max(cycles) <= cycles[0] + len(sample.public) // 8
