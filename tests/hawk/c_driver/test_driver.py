"""The C driver against HAWK's simulated IPs, with official record 0 as the judge."""

import ctypes
import random

import pytest

from pqfpga.hawk.keys import check_parity
from pqfpga.hawk.known_answers.rare import RareKey
from pqfpga.hawk.params import PARAMETER_SETS
from pqfpga.kat.rare import Forgery
from pqfpga.runtime.interface import Status
from tests.hawk.profile import HAWK
from tests.hawk.samples import (
    SMALL,
    each_scheme,
    record_0,
    secret_key_with_parity,
    stored_case,
    stored_cases,
)
from tests.support.c_binding import Error, types_of
from tests.support.c_rig import assert_nothing_released
from tests.support.c_streams import Signing, Verifying
from tests.support.profile import accelerator, flipped

Key, SignJob, VerifyJob = types_of(HAWK)


def sign_job(scheme, message, unit):
    salt_bytes = PARAMETER_SETS[scheme].salt_bytes
    return SignJob.of(message, salt_seed=unit[:salt_bytes], sampler_seed=unit[salt_bytes:])


def first_unit(scheme):
    return record_0(scheme).signing_seed[: PARAMETER_SETS[scheme].signing_unit_bytes]


def key_from_keygen(keygen, logn, secret_key):
    key = Key()
    key.memory = secret_key
    arguments = (ctypes.byref(key), logn, secret_key, len(secret_key))
    return keygen.call("hawk_key_from_keygen", *arguments), key


@each_scheme
@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_every_operation_gives_record_0(make_rig, scheme, backend):
    """Its signature takes one attempt, and its kgseed alone gives its keys."""
    rig, sample = make_rig(scheme, backend, count=1, message_bytes=33), record_0(scheme)
    logn, keygen = rig.parameter_set, rig.attach("keygen")
    kgseed = sample.secret[: rig.scheme.seed_bytes]
    assert keygen.keygen(logn, kgseed) == (Status.OK, sample.public, sample.secret)
    outcome, (job,) = rig.sign([sign_job(scheme, sample.message, first_unit(scheme))])
    assert (outcome, job.result) == (Status.OK, sample.signature)
    jobs = [VerifyJob.of(sample.message, sample.signature)]
    assert rig.verifier.batch("verify", logn, sample.public, None, jobs)[0] == Status.VALID
    assert keygen.is_clear and rig.signer.is_clear and rig.verifier.is_clear


@each_scheme
def test_record_0_in_pieces(make_rig, scheme):
    rig, sample = make_rig(scheme, count=1, message_bytes=64), record_0(scheme)
    head, rest = sample.message[:5], sample.message[5:]
    signing = Signing(rig, sign_job(scheme, head, first_unit(scheme))).fed(rest)
    assert (signing.sign(), signing.job.result) == (Status.OK, sample.signature)
    assert Verifying(rig, sample.signature).fed(head, rest).verify() == Status.VALID


@pytest.mark.parametrize("scheme", ["hawk-256", "hawk-512"])
def test_bytes_of_the_salts_seed_that_are_not_read_do_not_make_it_fresh(make_rig, scheme):
    rig, read = make_rig(scheme), PARAMETER_SETS[scheme].salt_bytes
    first, second, blank = rig.jobs(3)
    second.salt_seed[:read], blank.salt_seed[:read] = first.salt_seed[:read], bytes(read)
    assert_nothing_released(*rig.sign([first, second]), Error.SEED)
    assert_nothing_released(*rig.sign([blank]), Error.SEED)
    assert rig.sign([first])[0] == Status.OK
    assert_nothing_released(*rig.sign([second]), Error.SEED)


@pytest.mark.parametrize("logn", [0, 7, 11, 2**32 - 1])
def test_an_unknown_degree_is_refused(make_rig, logn):
    rig, refusal = make_rig(SMALL), Status.BAD_PARAMETER_SET
    signed = rig.signer.batch("sign_unchecked", logn, rig.secret_key, None, rig.jobs(2))
    assert_nothing_released(*signed, refusal)
    assert rig.verifier.batch("verify", logn, rig.public_key, None, [VerifyJob()])[0] == refusal
    assert key_from_keygen(rig.attach("keygen"), logn, rig.secret_key)[0] == refusal


def test_a_rare_signature_gets_its_verdict(make_rig):
    rig = make_rig(SMALL, count=1, message_bytes=120)
    for case in stored_cases(SMALL, Forgery):
        jobs = [VerifyJob.of(case.message, case.signature)]
        outcome, _ = rig.verifier.batch("verify", rig.parameter_set, case.public_key, None, jobs)
        assert (outcome == Status.VALID) == case.is_valid, case.why
        assert case.has_suspect_key or not Status(outcome).name.startswith("KEY_"), case.why


def test_a_key_that_is_damaged_on_its_way_to_the_signer_signs_nothing_and_clears_it(make_rig):
    rig = make_rig(SMALL)
    signer = rig.signer

    def damage():
        signer.on_start = lambda: None
        signer.ddr[8 * signer.argument("key") + 24] ^= 1  # a bit of F

    signer.on_start, starts = damage, signer.starts
    assert_nothing_released(*rig.sign(rig.jobs(2)), Status.KEY_PARITY)
    assert signer.starts == starts + 2  # that call, and a blank one
    assert rig.sign(rig.jobs(2))[0] == Status.OK
    assert signer.starts == starts + 3


@each_scheme
def test_a_handle_from_key_generation_has_the_public_key_and_signs(make_rig, scheme):
    rig = make_rig(scheme)
    keygen = rig.attach("keygen")
    outcome, key = key_from_keygen(keygen, rig.parameter_set, rig.secret_key)
    assert (outcome, rig.public_key_in(key), keygen.is_clear) == (Status.OK, rig.public_key, True)
    assert rig.sign(rig.jobs(1), key)[0] == Status.OK


def test_key_generation_makes_no_handle_of_another_key(make_rig):
    rig = make_rig(SMALL)
    keygen, secret = rig.attach("keygen"), rig.secret_key
    rejected = stored_case(SMALL, RareKey, "rejected for its norm alone").seed[:16]
    for given, refusal in (
        (secret[:-1], Status.KEY_LENGTH),
        (flipped(secret, 0), Status.KEY_PARITY),
        (flipped(secret, -1), Error.KEY_MISMATCH),
        (secret_key_with_parity(secret[:16], rig.public_key), Error.KEY_MISMATCH),
        (secret_key_with_parity(rejected, rig.public_key), Error.KEY_MISMATCH),
    ):
        outcome, key = key_from_keygen(keygen, rig.parameter_set, given)
        assert (outcome, any(key.public_key), keygen.is_clear) == (refusal, False, True)
        assert_nothing_released(*rig.sign(rig.jobs(1), key), Error.ARGUMENT)


def test_a_faulty_public_key_from_key_generation_makes_no_handle(make_rig):
    rig = make_rig(SMALL)
    keygen = rig.attach("keygen")

    def spoil():
        keygen.ddr[8 * keygen.argument("results") + 20] ^= 1

    keygen.on_done = spoil
    outcome, key = key_from_keygen(keygen, rig.parameter_set, rig.secret_key)
    assert (outcome, any(key.public_key)) == (Error.RESULT, False)


def test_keygen_gives_no_sound_pair_of_another_seed(make_rig):
    rig, sample = make_rig(SMALL), record_0()

    def replace(result):
        other = sample.public.ljust(456, b"\0") + sample.secret
        result[: len(other)] = list(other)

    assert rig.spoilt_keygen(rig.attach("keygen"), replace)[0] == Error.RESULT


@each_scheme
def test_a_pair_is_checked_as_python_checks_it(make_rig, scheme):
    rig, params = make_rig(scheme), PARAMETER_SETS[scheme]
    hpub = 8 * (len(rig.secret_key) - params.hpub_bytes)
    check_parity(params, rig.secret_key)
    for bit in (0, hpub - 1, *random.Random(1).sample(range(hpub), 40)):
        assert rig.make_key(flipped(rig.secret_key, bit))[0] == Status.KEY_PARITY
        with pytest.raises(ValueError, match="modulo 2"):
            check_parity(params, flipped(rig.secret_key, bit))
    for secret_key, public_key, refusal in (
        (flipped(rig.secret_key, hpub), rig.public_key, Error.KEY_MISMATCH),
        (rig.secret_key, flipped(rig.public_key, -1), Error.KEY_MISMATCH),
        (rig.secret_key, accelerator(scheme).keygen(seed=rig.seed)[0], Error.KEY_MISMATCH),
        (rig.secret_key, rig.public_key[:-1], Status.KEY_LENGTH),
    ):
        outcome, key = rig.make_key(secret_key, public_key)
        assert (outcome, any(key.public_key)) == (refusal, False)
