"""hawk_sign with no driver: its blocks, the records, the rare cases, batches, and its bound."""

import hashlib
import random
from pathlib import Path

import pytest

from pqflow.build import bench, hardware
from pqflow.build.kernel import project_bench
from pqflow.device import open_device, open_kernel
from pqfpga.hawk.interface import MAX_ATTEMPTS
from pqfpga.hawk.known_answers.official import draws_of
from pqfpga.hawk.known_answers.rare import RareSignature
from pqfpga.kat import rsp
from pqfpga.runtime.interface import MAX_BATCH, Status
from pqfpga.runtime.scheme import SIGN
from tests.contract.rtl.residue import residue_of_one, variables
from tests.hawk.profile import HAWK, PARAMS
from tests.hawk.samples import all_rare_cases, official_file
from tests.hawk.sign_faults import LATE_ATTEMPTS, NARROW_RANGE
from tests.support.calls import run_batch
from tests.support.families import Target
from tests.support.kernels import device_fixture, on_the_rtl_too, program_at
from tests.support.planted import broken_kernel
from tests.support.profile import UNKNOWN_FLAG, flipped
from tests.support.records import Job

TOP = "hawk_sign"
# More than a window at every degree.
BATCH = 70

device = device_fixture(TOP)
each_degree = pytest.mark.parametrize("logn", PARAMS)


@pytest.fixture(scope="module")
def model():
    with open_device(TOP, "csim", progress=False) as opened:
        yield opened


def sign(device, logn, jobs, key=None):
    """The status and the signature of each job. The rest of a record has to be zeros."""
    results = run_batch(device, HAWK.operation(SIGN, logn), jobs, key or HAWK.keys(logn).secret)
    bodies = [result.body.tobytes() for result in results]
    assert not any(any(body[r.length :]) for r, body in zip(results, bodies, strict=True))
    return [(r.status, body[: r.length]) for r, body in zip(results, bodies, strict=True)]


def sound_jobs(logn, count):
    draw = random.Random(logn)
    return [HAWK.sound_job(SIGN, logn, draw, message_bytes=n % 150) for n in range(count)]


def mixed_jobs(logn):
    """A whole window and more; then refused and hashed jobs, and seeds that end their windows."""
    draw = random.Random(logn)
    jobs = sound_jobs(logn, BATCH) + [HAWK.unusual_job(SIGN, logn, draw) for _ in range(12)]
    return [job._replace(flags=UNKNOWN_FLAG) if n % 9 == 4 else job for n, job in enumerate(jobs)]


def written_out(logn, job):
    """The same job, with every unit that its seed stands for."""
    size = MAX_ATTEMPTS * PARAMS[logn].signing_unit_bytes
    return job._replace(blob=(job.blob + hashlib.shake_256(job.blob).digest(size))[:size])


@pytest.mark.parametrize("check", ["sampler", "range", "size", "lost_bit"])
def test_blocks(check):
    assert program_at(TOP, Path(__file__).with_name("signer_blocks.cpp")).run(check) == "passed\n"


@each_degree
def test_official_records(shared, device, logn):
    scheme = PARAMS[logn].name
    records = rsp.read(official_file(shared, scheme))
    assert len(records) == 100
    for count, record in enumerate(records):
        job = Job(draws_of(scheme, record).signings[0]["seed"], message=record.msg)
        signature = record.sm.removeprefix(record.msg)
        assert sign(device, logn, [job], record.sk) == [(Status.OK, signature)], count


@on_the_rtl_too
@each_degree
def test_rare_cases(shared, device, logn):
    cases = [c for c in all_rare_cases(shared, PARAMS[logn].name) if isinstance(c, RareSignature)]
    assert len(cases) >= 15
    for case in cases:
        job = Job(case.seed, message=case.message)
        ((status, signature),) = sign(device, logn, [job], case.secret_key)
        assert (status, hashlib.sha256(signature).hexdigest()) == (Status.OK, case.digest), case.why


@each_degree
def test_a_job_of_a_batch_gets_the_record_that_it_would_alone(model, logn):
    jobs = mixed_jobs(logn)
    signed = sign(model, logn, jobs)
    assert {status for status, _ in signed} == {Status.OK, Status.JOB_HEADER}
    assert [sign(model, logn, [job])[0] for job in jobs] == signed


@each_degree
def test_damage_outside_hpub_ends_each_job(model, logn):
    key, params = HAWK.keys(logn).secret, PARAMS[logn]
    f_at = 8 * params.kgseed_bytes
    for bit in (0, f_at - 1, f_at, f_at + params.n - 1, f_at + params.n, f_at + 2 * params.n - 1):
        signed = sign(model, logn, sound_jobs(logn, 3), flipped(key, bit))
        assert signed == [(Status.KEY_PARITY, b"")] * 3, bit


@pytest.mark.slow
@pytest.mark.parametrize(
    ("logn", "backend"),
    [*((logn, "csim") for logn in PARAMS), pytest.param(8, "rtl", marks=pytest.mark.full)],
)
def test_every_attempt_finds_its_unit_and_a_job_ends_with_the_last(logn, backend):
    unit, draw = PARAMS[logn].signing_unit_bytes, random.Random(logn)
    jobs = sound_jobs(logn, MAX_ATTEMPTS + 2)
    # The stream of this long seed is needed from its first byte on.
    jobs[41] = Job(draw.randbytes(41 * unit))
    with open_kernel(broken_kernel(TOP, LATE_ATTEMPTS), backend, progress=False) as late:
        signed = sign(late, logn, jobs)
        assert signed == sign(late, logn, [written_out(logn, job) for job in jobs])
    assert signed[MAX_ATTEMPTS:] == [(Status.SIGN_EXHAUSTED, b"")] * 2
    assert {status for status, _ in signed[:MAX_ATTEMPTS]} == {Status.OK}
    # A salt depends on its attempt's number and unit, so this shows which one was used.
    params, key = PARAMS[logn], HAWK.keys(logn).secret
    for first, (job, (_, signature)) in enumerate(zip(jobs, signed[:MAX_ATTEMPTS], strict=False)):
        hm = hashlib.shake_256(job.message + key[-params.hpub_bytes :]).digest(64)
        units, salts = written_out(logn, job).blob, []
        for number in range(first, MAX_ATTEMPTS):
            counted = hm + key[: params.kgseed_bytes] + (2 * number).to_bytes(4, "little")
            r_salt = units[number * unit :][: params.salt_bytes]
            salts.append(hashlib.shake_256(counted + r_salt).digest(params.salt_bytes))
        assert signature[: params.salt_bytes] in salts, first


@pytest.mark.slow
def test_a_coefficient_out_of_range_is_a_retry(model):
    jobs = sound_jobs(9, 20)
    with open_kernel(broken_kernel(TOP, NARROW_RANGE), "csim", progress=False) as narrow:
        signed = sign(narrow, 9, jobs)
    assert {status for status, _ in signed} == {Status.OK}
    changed = sum(one != other for one, other in zip(signed, sign(model, 9, jobs), strict=True))
    assert 0 < changed < len(jobs)


@pytest.mark.slow
@each_degree
def test_the_rtl_signs_a_batch_under_stalls_as_the_c_model_does(model, logn):
    jobs = mixed_jobs(logn)
    with open_device(TOP, "rtl", stall_seed=logn, progress=False) as rtl:
        assert sign(rtl, logn, jobs) == sign(model, logn, jobs)


@pytest.mark.slow
def test_only_a_retry_changes_the_cycles_of_a_signature():
    """At degree 512 there is hardly ever one."""
    draw, cycles = random.Random(1), set()
    with open_device(TOP, "rtl", progress=False) as rtl:
        for number in range(6):
            job, key = HAWK.sound_job(SIGN, 9, draw), HAWK.keys(9, number).secret
            assert sign(rtl, 9, [job], key)[0][0] == Status.OK
            cycles.add(rtl.cycles)
    assert len(cycles) == 1


@pytest.mark.full
def test_the_largest_batch_takes_cycles_in_proportion(model):
    jobs = sound_jobs(8, MAX_BATCH)
    with open_device(TOP, "rtl", progress=False) as rtl:
        sign(rtl, 8, jobs[: MAX_BATCH // 16])
        of_a_part = rtl.cycles
        assert sign(rtl, 8, jobs) == sign(model, 8, jobs)
        assert rtl.cycles < 17 * of_a_part


@pytest.mark.full
def test_a_first_stage_that_owns_its_slots_is_exact_and_wipes_them():
    target = Target(HAWK, SIGN, ("PQFPGA_ROUND_DATAFLOW=0",))
    kernel = target.kernel()
    design = hardware.compile_kernel(kernel, strict=True, progress=False)
    assert design.verilog != hardware.compile_kernel(Target(HAWK, SIGN).kernel()).verilog
    assert bench.run_cosim(kernel, project_bench(TOP), design, stall_seed=1)
    differing, working = residue_of_one(target)
    assert (variables(HAWK, differing), working) == ([], set())
