"""The C driver against HAETAE's simulated IPs, with official record 0 as the judge."""

from ctypes import c_size_t

import pytest

from pqfpga.haetae.params import PARAMETER_SETS
from pqfpga.runtime.interface import IDENTIFY, MAX_BATCH, Status
from tests.haetae.profile import HAETAE
from tests.haetae.samples import each_scheme, record_0, stored_verifications
from tests.support.c_binding import Error, types_of
from tests.support.c_streams import Signing, Verifying

_, SignJob, VerifyJob = types_of(HAETAE)


def sign_job(sample, **changed):
    sample = sample._replace(**changed)
    return SignJob.of(sample.message, context=sample.context, rnd=sample.rnd)


def verify_job(case):
    return VerifyJob.of(case.message, case.signature, context=case.context)


def check_record(rig, keygen, sample):
    mode = rig.parameter_set
    assert keygen.keygen(mode, sample.seed) == (Status.OK, sample.public, sample.secret)
    outcome, (job,) = rig.sign([sign_job(sample)], rig.make_key(sample.secret)[1])
    assert (outcome, job.result, bytes(job.rnd)) == (Status.OK, sample.signature, bytes(32))
    jobs = [verify_job(sample)]
    assert rig.verifier.batch("verify", mode, sample.public, None, jobs)[0] == Status.VALID
    assert keygen.is_clear and rig.signer.is_clear and rig.verifier.is_clear


@each_scheme
@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_every_operation_gives_record_0(make_rig, scheme, backend):
    rig = make_rig(scheme, backend, count=1, message_bytes=33)
    check_record(rig, rig.attach("keygen"), record_0(scheme))


@each_scheme
def test_the_memory_macro_holds_the_longest_context(make_rig, scheme):
    rig, sample = make_rig(scheme, count=1, message_bytes=1), record_0(scheme)
    outcome, (job,) = rig.sign([sign_job(sample, message=b"m", context=bytes(255))])
    assert (outcome, job.signature_bytes) == (Status.OK, PARAMETER_SETS[scheme].signature_bytes)


@each_scheme
def test_a_rare_signature_gets_the_status_of_its_fault(make_rig, scheme):
    rig = make_rig(scheme, count=1, message_bytes=33)
    for case in stored_verifications(scheme):
        refusal = Status.SIGNATURE_MALFORMED if case.is_malformed else Status.INVALID
        jobs = [verify_job(case)]
        outcome, _ = rig.verifier.batch("verify", rig.parameter_set, case.public, None, jobs)
        assert outcome == (Status.VALID if case.is_valid else refusal), case.why


def test_a_signature_whose_length_is_right_only_in_16_bits_is_malformed(make_rig):
    sample = record_0()
    jobs = [verify_job(sample._replace(signature=sample.signature + bytes(1 << 16)))]
    outcome, _ = make_rig("haetae-2").verifier.batch("verify", 2, sample.public, None, jobs)
    assert outcome == Status.SIGNATURE_MALFORMED


@pytest.mark.parametrize("operation", ["sign_unchecked", "verify"])
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"mode": 4}, Status.BAD_PARAMETER_SET),
        ({"mode": IDENTIFY}, Status.BAD_PARAMETER_SET),
        ({"mode": 3}, Status.KEY_LENGTH),
        ({"count": 0}, Status.BAD_COUNT),
        ({"count": MAX_BATCH + 1}, Status.BAD_COUNT),
        ({"count": 30}, Error.MEMORY),
        ({"context_bytes": 256}, Error.CONTEXT),
        ({"context": None}, Error.ARGUMENT),
        ({"message": None}, Error.ARGUMENT),
        # With the context in front, this length would wrap to a small one.
        ({"message_bytes": (1 << 64) - 1}, Status.BAD_JOB_WORDS),
    ],
    ids=lambda value: getattr(value, "name", None) or next(iter(value)),
)
def test_a_refused_call_spends_nothing_and_the_next_works(make_rig, operation, change, expected):
    rig, sample = make_rig("haetae-2", count=1, message_bytes=33), record_0()
    if operation == "verify":
        ip, key, job, success = rig.verifier, sample.public, verify_job(sample), Status.VALID
    else:
        ip, key, job, success = rig.signer, sample.secret, sign_job(sample), Status.OK
    changed, given = type(job).from_buffer_copy(job), {"mode": 2, "count": 1}
    for name in change.keys() - given.keys():
        setattr(changed, name, change[name])
    given |= change
    outcome, done = ip.batch(operation, given["mode"], key, None, [changed] * given["count"])
    assert {outcome, *(each.status for each in done)} == {expected}
    assert ip.is_clear
    assert ip.batch(operation, 2, key, None, [job])[0] == success


def verifying(rig, sample, context):
    return Verifying(rig, sample.signature, sample.public, [context, c_size_t(len(context))])


@each_scheme
def test_a_message_in_pieces_gives_record_0(make_rig, scheme):
    rig, sample = make_rig(scheme, count=1, message_bytes=64), record_0(scheme)
    first, *rest = sample.message[:5], sample.message[5:6], sample.message[6:]
    key = rig.make_key(sample.secret)[1]
    signing = Signing(rig, sign_job(sample, message=first), key).fed(*rest)
    assert (signing.sign(), signing.job.result) == (Status.OK, sample.signature)
    assert verifying(rig, sample, sample.context).fed(first, *rest).verify() == Status.VALID
    assert verifying(rig, sample, b"other").fed(first, *rest).verify() == Status.INVALID


def test_a_stream_refuses_a_long_context(make_rig):
    rig, sample = make_rig("haetae-2", count=1, message_bytes=64), record_0()
    signing = Signing(rig, sign_job(sample, context=bytes(256)))
    assert (signing.opened, signing.sign()) == (Error.CONTEXT, Error.CONTEXT)
    refused = verifying(rig, sample, bytes(256))
    assert (refused.opened, refused.verify()) == (Error.CONTEXT, Error.CONTEXT)
