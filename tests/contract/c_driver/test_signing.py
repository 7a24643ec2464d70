"""The plain signing call releases a signature only after it has verified, and with a sound key."""

from collections import Counter
from ctypes import byref

import pytest

from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import VERIFY
from tests.support.c_binding import Device, Error, types_of
from tests.support.c_rig import MESSAGE, assert_nothing_released
from tests.support.families import (
    PROFILES,
    SMALLEST,
    WITH_EXPANDERS,
    each_of,
    each_scheme,
    each_smallest_scheme,
    schemes,
)
from tests.support.profile import flipped


@each_scheme
def test_a_batch_is_signed_and_verified_in_one_start_each(make_rig, scheme):
    rig = make_rig(scheme)
    jobs, ips = rig.jobs(3), (rig.signer, rig.verifier)
    before = [ip.starts for ip in ips]
    outcome, signed = rig.sign(jobs)
    assert [ip.starts - 1 for ip in ips] == before
    assert {outcome, *(job.status for job in signed)} == {Status.OK}
    assert rig.are_valid([job.result for job in signed]) == [True] * 3
    assert all(ip.is_clear for ip in ips)
    assert rig.signer.open() == Status.OK
    assert [job.result for job in rig.sign_unchecked(jobs)[1]] == [job.result for job in signed]


@pytest.mark.parametrize("index", range(3))
def test_one_faulty_signature_withholds_all(rig, index):
    rig.spoil_signature(index)
    outcome, jobs = rig.sign(rig.jobs(3))
    assert_nothing_released(outcome, jobs, Error.WITHHELD)
    assert rig.signer.is_clear and rig.verifier.is_clear
    assert rig.sign(rig.jobs(3))[0] == Status.OK


def test_verifying_gives_each_job_its_verdict(rig):
    (job,) = rig.sign(rig.jobs(1))[1]
    make, valid = types_of(rig.profile).verify_job.of, Status.VALID
    good, bad = make(MESSAGE, job.result), make(MESSAGE[:-1], job.result)
    for jobs, verdicts in (([good], [valid]), ([good, bad, good], [valid, Status.INVALID, valid])):
        outcome, done = rig.verifier.batch(
            VERIFY, rig.parameter_set, rig.public_key, rig.option, jobs
        )
        assert (outcome, [each.status for each in done]) == (max(verdicts), verdicts)


def test_the_unchecked_call_releases_that_signature(rig):
    rig.spoil_signature(1)
    outcome, jobs = rig.sign_unchecked(rig.jobs(2))
    assert (outcome, rig.are_valid([job.result for job in jobs])) == (Status.OK, [True, False])


def test_a_damaged_public_key_in_the_handle_releases_nothing(rig):
    rig.spoil_public_key()
    assert_nothing_released(*rig.sign(rig.jobs(1)), Error.WITHHELD)


@pytest.mark.parametrize("verdict", [0, Status.OK, Status.INVALID, Error.TIMEOUT])
def test_only_valid_is_a_verdict_that_releases(rig, verdict):
    def replace_last_verdict():
        rig.verifier.ddr.view("u8")[rig.verifier.argument("results") + 1] = verdict

    rig.verifier.on_done = replace_last_verdict
    assert_nothing_released(*rig.sign(rig.jobs(2)), Error.WITHHELD)


@pytest.mark.parametrize(
    ("trouble", "expected"),
    [
        ("null", Error.NO_VERIFIER),
        ("unopened", Error.WRONG_IP),
        ("the signer", Error.WRONG_IP),
        ("another family", Error.WRONG_IP),
        ("small", Error.MEMORY),
    ],
)
def test_a_verifier_that_cannot_check_is_found_before_signing(rig, attach_ip, trouble, expected):
    verifier = (
        None if trouble == "null" else rig.signer if trouble == "the signer" else rig.verifier
    )
    if trouble == "the signer" and rig.signer.identity == rig.verifier.identity:
        pytest.skip("one IP does both")
    elif trouble == "unopened":
        verifier.device = Device()
    elif trouble == "another family":
        other = next(profile for profile in PROFILES if profile is not rig.profile)
        verifier = attach_ip(other.top(VERIFY), "csim", other.smallest, 3, 9)
    elif trouble == "small":
        needed = len(rig.public_key) + 3 * rig.scheme.signing.body_bytes
        verifier.platform.memory_bytes = needed // 64 * 64
    given, starts = rig.jobs(3), rig.signer.starts
    outcome, jobs = rig.signer.sign(verifier, rig.key, rig.option, given)
    assert_nothing_released(outcome, jobs, expected)
    assert list(map(rig.randomness, jobs)) == list(map(rig.randomness, given))
    assert rig.signer.starts == starts


def test_a_null_signer_is_refused(rig):
    job = rig.job()
    sign = getattr(rig.library, f"pqfpga_{rig.profile.name}_sign")
    options = [] if rig.option is None else [rig.option]
    outcome = sign(None, byref(rig.verifier.device), byref(rig.key), *options, byref(job), 1)
    assert_nothing_released(outcome, [job], Error.ARGUMENT)


def test_a_verifier_that_hangs_releases_nothing_and_keeps_no_signature(rig):
    verifier, starts = rig.verifier, rig.verifier.starts
    verifier.hangs_at, verifier.patient = starts + 1, False
    assert_nothing_released(*rig.sign(rig.jobs(2)), Error.TIMEOUT)
    assert verifier.is_clear and rig.signer.is_clear
    signer_starts = rig.signer.starts
    assert_nothing_released(*rig.sign(rig.jobs(2)), Error.BUSY)
    assert rig.signer.starts == signer_starts

    verifier.hangs_at = None
    assert rig.sign(rig.jobs(2))[0] == Status.OK
    assert verifier.starts == starts + 3  # the call that hung, a blank one, and the check
    assert verifier.is_clear


def test_a_handle_that_was_not_made_signs_nothing(rig):
    outcome, key = rig.handle_of(rig.signing_key[:-8])
    assert outcome == Status.KEY_LENGTH
    for handle in (key, None):
        signed = rig.signer.sign(rig.verifier, handle, rig.option, rig.jobs(1))
        assert_nothing_released(*signed, Error.ARGUMENT)


@pytest.mark.parametrize("scheme", schemes(WITH_EXPANDERS, SMALLEST))
def test_half_an_expanded_key_signs_nothing(make_rig, scheme):
    """As after a short write to flash."""
    rig = make_rig(scheme)
    half = len(rig.expanded_key) // 2
    rig.key.memory[half:] = bytes(len(rig.expanded_key) - half)
    assert_nothing_released(*rig.sign(rig.jobs(2)), Status.KEY_CHECKSUM)
    signed = rig.sign_unchecked(rig.jobs(2), bytes(rig.key.memory))
    assert_nothing_released(*signed, Status.KEY_CHECKSUM)


@each_of(profile for profile in PROFILES if profile.scheme().signs_encoded_keys)
def test_a_secret_key_that_changes_under_its_handle_signs_nothing(make_rig, profile):
    rig = make_rig(profile.scheme().name)
    _, key = rig.make_key(rig.secret_key)
    for at in range(0, len(rig.secret_key), 7):
        key.memory[at] ^= 1 << at % 8
        assert rig.sign(rig.jobs(1), key)[0] == Status.KEY_CHECKSUM
        key.memory[at] ^= 1 << at % 8
    assert rig.sign(rig.jobs(1), key)[0] == Status.OK


def sign_after_flip(rig, place, bit):
    """The outcome of the first step that fails, or else of signing; and what was released."""
    if place == "expanded key":
        outcome, key = rig.make_key(flipped(rig.expanded_key, bit), rig.public_key)
    elif place == "secret key, then expanded":
        secret_key = flipped(rig.secret_key, bit)
        outcome, expanded_key = rig.expander.expand(rig.parameter_set, secret_key)
        if outcome == Status.OK:
            outcome, key = rig.make_key(expanded_key, secret_key)
    elif place == "secret key":
        outcome, key = rig.make_key(flipped(rig.secret_key, bit))
    else:
        outcome, key = rig.make_key(rig.secret_key)
        key.memory[:] = flipped(rig.secret_key, bit)
    if outcome != Status.OK:
        return outcome, b""
    outcome, (job,) = rig.sign(rig.jobs(1), key)
    return outcome, job.result


@pytest.mark.parametrize("flips", [20, pytest.param(1000, marks=pytest.mark.slow)])
@each_smallest_scheme
def test_bit_flips_in_keys(make_rig, scheme, flips):
    """That many in each place. `pytest -s` prints the outcomes."""
    rig = make_rig(scheme)
    assert rig.sign(rig.jobs(1))[0] == Status.OK
    places = ["expanded key", "secret key, then expanded"] * rig.expands
    places += ["secret key", "secret key under its handle"] * rig.scheme.signs_encoded_keys
    names = {code.value: code.name for code in (*Status, *Error)}
    for place in places:
        bits = 8 * len(rig.expanded_key if place == "expanded key" else rig.secret_key)
        chosen = rig.rng.sample(range(bits), min(flips, bits))
        results = {bit: sign_after_flip(rig, place, bit) for bit in chosen}
        print(f"\n{scheme}, {place}:", dict(Counter(names[o] for o, _ in results.values())))
        released = {bit: signature for bit, (_, signature) in results.items() if signature}
        assert all(rig.are_valid(released.values()))
        makes_a_key = place in ("secret key", "secret key, then expanded")
        free = {bit for bit in chosen if rig.profile.is_free_byte(rig.secret_key, bit // 8)}
        assert set(released) == (free if makes_a_key else set())
        assert Error.WITHHELD not in {outcome for outcome, _ in results.values()}
