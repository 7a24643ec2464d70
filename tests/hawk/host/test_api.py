"""What HAWK has of its own in the Python API: seeds in units, and keys that lack a public key."""

import ctypes
import hashlib
import io
import random

import pytest

from pqfpga import Accelerator, AcceleratorError
from pqfpga.errors import MissingIpError
from pqfpga.hawk.interface import MAX_ATTEMPTS, MAX_KEYGEN_SEED_BYTES
from pqfpga.hawk.known_answers.rare import RareKey, RareSignature
from pqfpga.hawk.params import PARAMETER_SETS
from pqfpga.kat import store, unchecked
from pqfpga.kat.rare import Forgery
from pqfpga.runtime.messages import MAX_INLINE_BYTES
from tests.hawk.samples import (
    SMALL,
    each_scheme,
    record_0,
    secret_key_with_parity,
    stored_case,
    stored_cases,
)
from tests.support.devices import Watch
from tests.support.profile import flipped
from tests.support.spoiling import changed_key_pairs

SIGNER_OVERLAY = "kv260-hawk-signer"


@pytest.fixture
def acc(accelerators):
    return accelerators(SMALL, "csim")


@pytest.fixture
def without_keygen():
    with Accelerator(SMALL, backend="csim", overlay=SIGNER_OVERLAY) as acc:
        yield acc


def test_only_hawk_has_a_caution(accelerators):
    assert "reported broken" in Accelerator("HAWK-512", backend="csim").caution
    assert accelerators("falcon-512", "csim").caution is None


@each_scheme
def test_a_seed_that_is_not_whole_units_is_told_the_unit(accelerators, scheme):
    acc, params, key = accelerators(scheme, "csim"), PARAMETER_SETS[scheme], record_0(scheme).joined
    for unit, call in (
        (params.kgseed_bytes, acc.keygen),
        (params.signing_unit_bytes, lambda seed: acc.sign_known_answer(key, b"", seed=seed)),
    ):
        for length in (0, unit - 1, unit + 1, 2 * unit - 8):
            with pytest.raises(ValueError, match=f"whole units of {unit} bytes, not {length} "):
                call(seed=b"s" * length)
    with pytest.raises(TypeError, match=f"needs seed=.* {params.signing_unit_bytes} bytes"):
        acc.sign_known_answer(key, b"")


@each_scheme
def test_a_keys_seed_may_fill_a_job_and_no_more(accelerators, scheme):
    acc, unit, sample = (
        accelerators(scheme, "csim"),
        PARAMETER_SETS[scheme].kgseed_bytes,
        record_0(scheme),
    )
    most = MAX_KEYGEN_SEED_BYTES // unit
    assert acc.keygen(seed=sample.secret[:unit] * most) == (sample.public, sample.secret)
    with pytest.raises(ValueError, match=f"at most {most} units of {unit} bytes, not {most + 1}"):
        acc.keygen(seed=sample.secret[:unit] * (most + 1))


@pytest.mark.parametrize("units", [MAX_ATTEMPTS, MAX_ATTEMPTS + 1, 20_000])
def test_a_signing_seed_may_have_any_number_of_units(acc, units):
    sample = record_0()
    seed = sample.signing_seed.ljust(units * PARAMETER_SETS[SMALL].signing_unit_bytes, b"s")
    assert acc.sign_known_answer(sample.joined, sample.message, seed=seed) == sample.signature


def test_no_call_takes_a_context(acc):
    sample = record_0()
    with pytest.raises(TypeError, match="hawk-256 has no option 'context'"):
        acc.sign(sample.joined, b"", context=b"")
    with pytest.raises(TypeError, match="hawk-256 has no option 'context'"):
        acc.verify(sample.public, sample.message, sample.signature, context=b"")


@each_scheme
def test_the_host_hashes_a_long_message_and_then_hpub(scheme):
    sample, message = record_0(scheme), random.Random(1).randbytes(MAX_INLINE_BYTES + 1)
    hpub = hashlib.shake_256(sample.public).digest(PARAMETER_SETS[scheme].hpub_bytes)
    hm, seen = hashlib.shake_256(message + hpub).digest(64), []
    with Watch(scheme) as watch:
        watch.before = lambda run: seen.append((run.role, hm in run.jobs.tobytes()))
        signature = watch.acc.sign(sample.joined, io.BytesIO(message))
        assert watch.acc.verify(sample.public, message, signature)
    assert seen == [("sign", True), ("verify", True), ("verify", True)]


def test_a_secret_key_alone_costs_one_key_generation_and_a_new_or_joined_one_none():
    sample = record_0()
    with Watch(SMALL) as watch:
        for key in (sample.joined, sample.secret, sample.secret, sample.joined):
            assert watch.acc.verify(sample.public, b"", watch.acc.sign(key, b""))
        assert watch.acc.public_key_of(sample.secret) == sample.public
        assert watch.roles().count("keygen") == 1
        watch.acc.sign(watch.acc.keygen()[1], b"")
        assert watch.roles().count("keygen") == 2


@each_scheme
def test_a_damaged_key_is_told_its_part(accelerators, scheme):
    acc, sample, params = accelerators(scheme, "csim"), record_0(scheme), PARAMETER_SETS[scheme]
    big_f, hpub = 8 * params.kgseed_bytes, 8 * (len(sample.secret) - params.hpub_bytes)
    for key in (sample.secret, sample.joined):
        for bit in (0, big_f - 1, big_f, big_f + params.n, hpub - 1):
            with pytest.raises(ValueError, match=f"malformed {scheme} secret key.*modulo 2"):
                acc.sign(flipped(key, bit), b"")
    with pytest.raises(ValueError, match="the hash of its public key, at its end, is damaged"):
        acc.sign(flipped(sample.secret, hpub), b"")
    for bit in (hpub, -1):
        for call in (acc.public_key_of, lambda key: acc.sign(key, b"", verify=False)):
            with pytest.raises(ValueError, match="the public key that follows it is not its own"):
                call(flipped(sample.joined, bit))


def test_a_key_made_to_pass_the_hosts_check_is_refused_by_key_generation(acc):
    sample = record_0()
    rejected = stored_case(SMALL, RareKey, "rejected for its norm alone").seed[:16]
    for kgseed, cause in (
        (rejected, "key generation rejects the seed that it starts with"),
        (sample.secret[:16], "its polynomials are not those that its seed gives"),
    ):
        key = secret_key_with_parity(kgseed, sample.public)
        # Joined, it is not generated again, and only the verifier stands in its way.
        with pytest.raises(AcceleratorError, match="withheld"):
            acc.sign(key + sample.public, b"")
        with pytest.raises(ValueError, match=cause):
            acc.sign(key, b"", verify=False)


def test_a_faulty_key_generation_is_not_blamed_on_the_key_nor_remembered():
    sample = record_0()
    with Watch(SMALL) as watch:
        watch.after = changed_key_pairs(SMALL, lambda public, secret: (flipped(public, 9), secret))
        with pytest.raises(AcceleratorError, match="hawk_keygen gave a key pair that fails"):
            watch.acc.sign(sample.secret, b"")
        watch.after = lambda run: None
        assert watch.acc.public_key_of(sample.secret) == sample.public


def test_a_key_that_is_damaged_on_its_way_to_the_signer_signs_nothing_and_clears_it():
    def damage(run):
        # A bit of F. The array itself is read-only.
        ctypes.c_uint8.from_address(run.key.ctypes.data + 24).value ^= 1

    with Watch(SMALL) as watch:
        watch.before = damage
        with pytest.raises(ValueError, match=r"the signer is faulty, or .*KEY_PARITY"):
            watch.acc.sign(record_0().joined, b"")
        assert (watch.roles(), set(watch.roles(blank=True))) == (["sign"], {"sign"})


def test_the_sound_pair_of_another_seed_is_withheld():
    with Watch(SMALL) as watch:
        watch.after = changed_key_pairs(SMALL, lambda *_: record_0()[:2])
        with pytest.raises(AcceleratorError, match="gave a key pair that fails"):
            watch.acc.keygen()


@pytest.mark.parametrize("size", [1, MAX_INLINE_BYTES + 1])
def test_without_the_key_generator_a_key_is_joined_or_signs_only_unverified(without_keygen, size):
    acc, sample, file = without_keygen, record_0(), io.BytesIO(bytes(size))
    advice = "no hawk_keygen.*followed by its public key.*verify=False"
    for _ in range(2):
        with pytest.raises(MissingIpError, match=advice):
            acc.sign(sample.secret, file)
        assert file.tell() == 0
        for key, verify in ((sample.joined, True), (sample.secret, False)):
            assert acc.verify(sample.public, bytes(size), acc.sign(key, bytes(size), verify=verify))
    with pytest.raises(MissingIpError, match=advice):
        acc.submit_sign(sample.secret, b"").result()
    with pytest.raises(MissingIpError, match="no hawk_keygen"):
        acc.public_key_of(sample.secret)
    with pytest.raises(ValueError, match="modulo 2"):
        acc.sign(flipped(sample.secret, 0), b"", verify=False)


def test_a_rare_signature_passes_the_librarys_checks_too(acc):
    case = stored_case(SMALL, RareSignature, "three retries")
    signature = acc.sign_known_answer(case.secret_key, case.message, seed=case.seed)
    assert store.sha256(signature) == case.digest
    assert unchecked.keygen(acc, case.secret_key[:16])[1] == case.secret_key


def test_a_key_for_each_item_gives_the_rare_verdicts_and_names_the_malformed_keys(acc):
    cases = stored_cases(SMALL, Forgery)
    verdicts = acc.verify_many(
        *zip(*((c.public_key, c.message, c.signature) for c in cases), strict=True)
    )
    assert verdicts == [case.is_valid for case in cases]
    causes = {cases[index].why: str(error) for index, error in verdicts.key_errors.items()}
    assert all("key" in why for why in causes)
    for why, cause in (
        ("key padding: a one in the very last bit", "KEY_ENCODING"),
        ("key one zero byte short", "has 450 bytes, not 449"),
        ("key: q00[0] plus 2^15", "KEY_COEFFICIENT"),
        ("constructed key: q00 is singular modulo p1", "KEY_SINGULAR"),
    ):
        assert cause in causes[why]
