"""haetae_sign with no driver: the records, the rare cases, batches, and its two bounds."""

import hashlib
import random

import pytest

from pqflow.device import open_kernel
from pqfpga.haetae.keys import key_pair_of
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import SIGN
from tests.haetae.kernels.support import each_mode, named_check
from tests.haetae.profile import HAETAE, PARAMS, formatted
from tests.haetae.samples import published_records, rare_cases
from tests.haetae.sign_faults import FEW_ATTEMPTS, NO_LONG_ROWS, SHORTER_ROWS
from tests.support.calls import run_batch
from tests.support.planted import broken_kernel
from tests.support.records import Job

TOP = "haetae_sign"
BUILDS = {"fast": (), "small": ("PQFPGA_MASK_CORES=1",)}
# More than a group of the fast signer.
BATCH = 67


def open_signer(build, *changes, backend="csim", **options):
    kernel = broken_kernel(TOP, *changes, defines=BUILDS[build])
    return open_kernel(kernel, backend, progress=False, **options)


@pytest.fixture(scope="module", params=["fast", pytest.param("small", marks=pytest.mark.slow)])
def signer(request):
    with open_signer(request.param) as device:
        yield device


def sign(device, mode, jobs, key):
    """The status and the signature of each job."""
    results = run_batch(device, HAETAE.operation(SIGN, mode), jobs, key)
    return [(result.status, result.body.tobytes()[: result.length]) for result in results]


def sign_rare(device, mode, case):
    """Its status, and whether it has the case's signature."""
    seed, message, context, rnd = (
        bytes.fromhex(case[name]) for name in ("key_seed", "msg", "context", "rnd")
    )
    _, key = key_pair_of(PARAMS[mode], seed)
    job = Job(rnd, message=formatted(message, context))
    ((status, signature),) = sign(device, mode, [job], key)
    return status, hashlib.sha256(signature).hexdigest() == case["sig_sha256"]


def sign_batch(device, mode=2, count=BATCH):
    draw = random.Random(mode)
    jobs = [HAETAE.sound_job(SIGN, mode, draw) for _ in range(count)]
    return jobs, sign(device, mode, jobs, HAETAE.keys(mode).secret)


@pytest.fixture(scope="module")
def batch():
    with open_signer("fast") as device:
        return sign_batch(device)


@pytest.mark.parametrize(
    "check", ["encoder", "symbols", "roundings", "bounds", "challenge", "secret_product"]
)
def test_blocks(check):
    assert named_check(TOP, "signer_blocks.cpp", check) == "passed\n"


def check_records(device, mode, records):
    for count, record in enumerate(records):
        job = Job(record.rnd, message=formatted(record.message, record.context))
        assert sign(device, mode, [job], record.secret) == [(Status.OK, record.signature)], count


@each_mode
def test_the_first_published_records(shared, signer, mode):
    check_records(signer, mode, published_records(shared, PARAMS[mode].name)[:5])


@pytest.mark.full
@each_mode
def test_every_published_record_on_the_small_build(shared, mode):
    """The built-in answers have them all on the fast one."""
    with open_signer("small") as device:
        check_records(device, mode, published_records(shared, PARAMS[mode].name))


@each_mode
def test_rare_cases(shared, signer, mode):
    for case in rare_cases(shared, PARAMS[mode].name, SIGN):
        assert sign_rare(signer, mode, case) == (Status.OK, True), case["why"]


def test_a_job_of_a_batch_gets_the_signature_that_it_would_alone(signer, batch):
    jobs, signed = batch
    assert {status for status, _ in signed} == {Status.OK}
    assert [sign(signer, 2, [job], HAETAE.keys(2).secret)[0] for job in jobs] == signed


@pytest.mark.slow
def test_a_job_ends_with_its_last_attempt(shared):
    with open_signer("fast", FEW_ATTEMPTS) as device:
        counts = set()
        for case in rare_cases(shared, "haetae-5", SIGN):
            attempts = int(case["why"].rpartition("(")[2].split()[0])
            wanted = (Status.OK, True) if attempts <= 5 else (Status.SIGN_EXHAUSTED, False)
            assert sign_rare(device, 5, case) == wanted, case["why"]
            counts.add(attempts)
    assert {5, 6} <= counts


@pytest.mark.slow
def test_a_key_that_is_too_long_to_sign_ends(signer):
    # In the smaller modes, some mask among the attempts points against even this key.
    key, params = HAETAE.keys(5).secret, PARAMS[5]
    all_largest = key[: params.public_key_bytes].ljust(len(key) - 32, b"\0") + key[-32:]
    job = Job(bytes(32), message=formatted(b""))
    assert sign(signer, 5, [job], all_largest) == [(Status.SIGN_EXHAUSTED, b"")]


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
def test_a_row_that_runs_short_is_made_again(batch, build):
    with open_signer(build, SHORTER_ROWS) as device:
        assert sign_batch(device) == batch


@pytest.mark.slow
def test_a_long_row_that_runs_short_fails_its_job_alone(batch):
    with open_signer("fast", SHORTER_ROWS, NO_LONG_ROWS) as device:
        _, signed = sign_batch(device)
    changed = [given for given, sound in zip(signed, batch[1], strict=True) if given != sound]
    assert set(changed) == {(Status.SIGN_EXHAUSTED, b"")}
    assert len(changed) < BATCH / 3


@pytest.mark.full
@each_mode
@pytest.mark.parametrize("build", BUILDS)
def test_the_rtl_signs_a_batch_as_the_c_model_does(build, mode):
    count = BATCH if build == "fast" else 11
    with open_signer(build, backend="rtl", stall_seed=mode) as rtl, open_signer("fast") as model:
        assert sign_batch(rtl, mode, count) == sign_batch(model, mode, count)
