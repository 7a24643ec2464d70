"""The C driver against Falcon's simulated IPs, and through them the part that schemes share."""

import ctypes
import random

import pytest

from pqfpga import Accelerator
from pqfpga.falcon import interface
from pqfpga.falcon.interface import Format
from pqfpga.falcon.known_answers import records as falcon
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.kat import rsp_store, runner, store
from pqfpga.runtime.interface import IDENTIFY, MAX_BATCH, Status
from tests.falcon.profile import FALCON
from tests.support.c_binding import (
    Device,
    Error,
    Maintain,
    make_key,
    types_of,
)

SMALL = PARAMETER_SETS["falcon-512"]
RECORD = rsp_store.load_first_record(SMALL.name)
MESSAGE, SIGNATURE = falcon.detach(RECORD.sm)
_, SignJob, VerifyJob = types_of(FALCON)


def sign_job(message, nonce, seed):
    return SignJob.of(message, nonce=nonce, seed=seed)


@pytest.fixture
def attach(attach_ip):
    def get(operation, backend="csim", logn=9, count=1, message_bytes=3300):
        return attach_ip(f"falcon_{operation}", backend, logn, count, message_bytes)

    return get


def verify_record(ip, signature=SIGNATURE):
    return ip.batch("verify", 9, RECORD.pk, Format.ANY, [VerifyJob.of(MESSAGE, signature)])[0]


def record_job():
    drawn = falcon.randomness(RECORD.seed)
    return sign_job(MESSAGE, drawn.nonce, drawn.sign_seed)


@pytest.mark.parametrize("params", PARAMETER_SETS.values(), ids=list(PARAMETER_SETS))
@pytest.mark.parametrize(
    ("backend", "numbers"),
    [
        ("csim", (0, 82, 99)),
        # Falcon-1024's signature 82 is longer than a padded one.
        pytest.param("rtl", (0, 82), marks=pytest.mark.slow),
        pytest.param("csim", range(100), marks=pytest.mark.full),
    ],
    ids=["csim", "rtl", "all"],
)
def test_nist_records(attach, params, backend, numbers):
    operations = ("keygen", "expand_privkey", "sign", "verify")
    ips = keygen, expander, signer, verifier = [attach(o, backend, params.logn) for o in operations]
    assert all(ip.platform.memory_address >> 32 for ip in ips)
    records, digests = runner.nist_records(), rsp_store.load_digests(params.name).records
    for number in numbers:
        message, drawn = records[number].msg, falcon.randomness(records[number].seed)
        made, public_key, secret_key = keygen.keygen(params.logn, drawn.keygen_seed)
        expanded, key = expander.expand(params.logn, secret_key)
        job = sign_job(message, drawn.nonce, drawn.sign_seed)
        _, handle = make_key(signer.library, FALCON, params.logn, key, secret_key)
        signed, (job,) = signer.sign(verifier, handle, Format.COMPRESSED, [job])
        assert made == expanded == signed == job.status == Status.OK
        fields = (public_key, secret_key, falcon.attach(message, job.result))
        assert tuple(map(store.sha256, fields)) == digests[number]
        for text, verdict in ((message, Status.VALID), (message[:-1], Status.INVALID)):
            jobs = [VerifyJob.of(text, job.result)]
            assert verifier.batch("verify", params.logn, public_key, Format.ANY, jobs)[0] == verdict
        assert all(ip.is_clear for ip in ips)


@pytest.mark.parametrize("name", ["padded", "compressed", "ct"])
def test_a_batch_gives_the_python_drivers_signatures(attach, name):
    rng = random.Random(1)
    inputs = [(rng.randbytes(n), rng.randbytes(40), rng.randbytes(48)) for n in (0, 1, 7, 8, 9, 99)]
    _, key = attach("expand_privkey").expand(9, RECORD.sk)
    signer = attach("sign", count=len(inputs), message_bytes=99)
    jobs = [sign_job(*fields) for fields in inputs]
    outcome, signed = signer.batch("sign_unchecked", 9, key, Format[name.upper()], jobs)
    assert outcome == Status.OK
    with Accelerator(SMALL.name, backend="csim") as acc:
        assert [job.result for job in signed] == [
            acc.sign_known_answer(RECORD.sk, message, nonce=nonce, seed=seed, format=name)
            for message, nonce, seed in inputs
        ]


def test_one_bad_signature_fails_the_batch_and_leaves_the_others(attach):
    verifier = attach("verify", count=5)
    # The last one's length would wrap to the right one in the header's 16 bits.
    signatures = [SIGNATURE, b"", SIGNATURE[:-1], SIGNATURE, SIGNATURE + bytes(1 << 16)]
    jobs = [VerifyJob.of(MESSAGE, signature) for signature in signatures]
    outcome, done = verifier.batch("verify", 9, RECORD.pk, Format.ANY, jobs)
    good, bad = Status.VALID, Status.SIGNATURE_MALFORMED
    assert (outcome, [job.status for job in done]) == (bad, [good, bad, bad, good, bad])


def test_a_seed_signs_once(attach):
    _, key = attach("expand_privkey").expand(9, RECORD.sk)
    signer = attach("sign")
    outcome, jobs = signer.batch("sign_unchecked", 9, key, Format.COMPRESSED, [record_job()])
    assert (outcome, jobs[0].result) == (Status.OK, SIGNATURE)
    outcome, (job,) = signer.batch("sign_unchecked", 9, key, Format.COMPRESSED, jobs)
    assert (outcome, job.status, job.result) == (Error.SEED, Error.SEED, b"")
    assert attach("keygen").keygen(9, bytes(48))[0] == Error.SEED


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"logn": 8}, Status.BAD_PARAMETER_SET),
        ({"logn": IDENTIFY}, Status.BAD_PARAMETER_SET),
        ({"logn": 10}, Status.KEY_LENGTH),
        ({"key": RECORD.pk[1:]}, Status.KEY_LENGTH),
        ({"key": b"\x59" + RECORD.pk[1:]}, Status.KEY_HEADER),
        ({"count": 0}, Status.BAD_COUNT),
        ({"count": MAX_BATCH + 1}, Status.BAD_COUNT),
        ({"count": 200}, Error.MEMORY),
        ({"format": 4}, Status.JOB_HEADER),
        ({"message_bytes": 1 << 20}, Error.MEMORY),
        ({"message_bytes": (1 << 32) + len(MESSAGE)}, Status.BAD_JOB_WORDS),
        ({"message_bytes": (1 << 64) - 1}, Status.BAD_JOB_WORDS),
        ({"message": None}, Error.ARGUMENT),
    ],
    ids=lambda value: getattr(value, "name", None) or next(iter(value)),
)
def test_a_refused_call_leaves_no_earlier_verdict(attach, change, expected):
    verifier = attach("verify")
    given = {"logn": 9, "key": RECORD.pk, "format": Format.ANY, "count": 1} | change
    job = VerifyJob.of(MESSAGE, SIGNATURE)
    job.message = given.get("message", MESSAGE)
    job.message_bytes = given.get("message_bytes", len(MESSAGE))
    job.status = Status.VALID
    jobs = [job] * given["count"]
    outcome, done = verifier.batch("verify", given["logn"], given["key"], given["format"], jobs)
    assert {outcome, *(job.status for job in done)} == {expected}
    assert verify_record(verifier) == Status.VALID


def test_a_refused_key_writes_nothing(attach):
    expander = attach("expand_privkey")
    nothing = bytes(SMALL.expanded_key_bytes)
    assert expander.expand(9, RECORD.sk + b"\n") == (Status.KEY_LENGTH, nothing)
    assert expander.expand(9, b"\x09" + RECORD.sk[1:]) == (Status.KEY_HEADER, nothing)
    assert expander.is_clear


def test_a_refused_batch_spends_no_seed_and_leaves_no_secret(attach):
    _, key = attach("expand_privkey").expand(9, RECORD.sk)
    signer = attach("sign")
    too_long = record_job()
    too_long.message_bytes = 1 << 20
    outcome, jobs = signer.batch("sign_unchecked", 9, key, Format.CT, [record_job(), too_long])
    assert outcome == Error.MEMORY
    assert {bytes(job.seed) for job in jobs} == {bytes(record_job().seed)}
    assert signer.is_clear


def test_zeros_follow_a_secret_key_through_the_bus_adapter(attach):
    expander = attach("expand_privkey")
    read = []
    expander.on_done = lambda: read.append(
        expander.ddr[: 8 * expander.argument("job_words")].copy()
    )
    assert expander.expand(9, RECORD.sk)[0] == Status.OK
    assert RECORD.sk in read[0][:-2048].tobytes()
    assert not read[0][-2048:].any()


@pytest.mark.parametrize(
    ("status", "length"),
    [(0, 0), (Error.TIMEOUT, 0), (Status.OK, SMALL.ct_signature_bytes + 1)],
    ids=["no status", "the driver's own", "too long"],
)
def test_an_impossible_status_word_gives_no_signature(attach, status, length):
    _, key = attach("expand_privkey").expand(9, RECORD.sk)
    signer = attach("sign")

    def replace_status_word():
        signer.ddr.view("u8")[signer.device.used_words - 1] = status | length << 32

    signer.on_done = replace_status_word
    outcome, (job,) = signer.batch("sign_unchecked", 9, key, Format.CT, [record_job()])
    assert (outcome, job.status, job.result) == (Error.RESULT, Error.RESULT, b"")
    assert signer.is_clear


def test_open_checks_the_kind_and_the_version(attach):
    verifier = attach("verify")
    assert verifier.keygen(9, b"s" * 48)[0] == Error.WRONG_IP
    assert verifier.open(interface.FALCON_SIGN.identity) == Error.WRONG_IP
    assert verifier.open(verifier.identity + 1) == Error.VERSION
    assert verify_record(verifier) == Error.WRONG_IP
    verifier.device = Device()
    assert (verify_record(verifier), verifier.call("recover")) == (Error.WRONG_IP, Error.ARGUMENT)


@pytest.mark.parametrize("field", ["memory", "memory_address", "memory_bytes"])
def test_open_refuses_memory_that_shares_a_cache_line(attach, field):
    verifier = attach("verify")
    setattr(verifier.platform, field, getattr(verifier.platform, field) - 8)
    assert verifier.open() == Error.ALIGNMENT


def test_open_refuses_half_of_the_cache_functions(attach):
    verifier = attach("verify")
    verifier.platform.flush = ctypes.cast(None, Maintain)
    assert verifier.open() == Error.ARGUMENT


@pytest.mark.parametrize("left_out", ["flushes", "invalidates"])
def test_without_cache_maintenance_nothing_is_accepted(attach, left_out):
    verifier = attach("verify")
    assert verify_record(verifier) == Status.VALID
    setattr(verifier, left_out, False)
    assert verify_record(verifier) not in (Status.VALID, Status.OK)


@pytest.mark.slow
def test_a_timeout_leaves_the_memory_to_the_ip_until_it_has_finished(attach):
    _, key = attach("expand_privkey").expand(9, RECORD.sk)
    signer = attach("sign", "rtl")

    def sign():
        outcome, (job,) = signer.batch("sign_unchecked", 9, key, Format.COMPRESSED, [record_job()])
        return outcome, job.result

    signer.patient = False
    assert sign() == (Error.TIMEOUT, b"")
    handed_over = signer.ddr.copy()
    assert falcon.randomness(RECORD.seed).sign_seed in handed_over.tobytes()
    assert sign() == (Error.BUSY, b"")
    assert signer.call("recover") == Error.BUSY
    assert (signer.ddr == handed_over).all()

    signer.finish()
    signer.patient = True
    assert signer.call("recover") == Status.OK
    assert signer.is_clear
    # The call that timed out may have signed, so its seed is spent until the next open.
    assert sign() == (Error.SEED, b"")
    assert signer.open() == Status.OK
    assert sign() == (Status.OK, SIGNATURE)
