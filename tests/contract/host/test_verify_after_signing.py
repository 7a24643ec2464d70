"""Unless the caller says otherwise, a signature that is not valid never reaches the caller."""

import io
import random
import zlib

import numpy as np
import pytest

from pqfpga import Accelerator, AcceleratorError, families
from pqfpga.runtime import interface
from pqfpga.runtime.driver import Instances
from pqfpga.runtime.messages import MAX_INLINE_BYTES
from tests.falcon.profile import FALCON
from tests.mldsa.profile import MLDSA
from tests.support.families import family_of_scheme, on_schemes
from tests.support.profile import accelerator

LONG_MESSAGE = bytes(MAX_INLINE_BYTES + 1)


def outcomes_of_damage(acc, key_pair, *, verify, flips, bits):
    """What signing gives when a bit of the key flips past its checksum, as in the signer's RAM."""
    public_key, secret_key = key_pair
    draw = random.Random(1)
    outcomes = []
    for _ in range(flips):
        with acc.expand_privkey(secret_key) as key:
            word, bit = draw.randrange(len(key._words)), draw.randrange(bits.start, bits.stop)
            randomness = family_of_scheme(acc.scheme).randomness(draw)
            sound = acc.sign_known_answer(key, b"message", **randomness)
            key._words[word] ^= np.uint64(1 << bit)
            key._words[-1] = zlib.crc32(key._words[:-1].data)
            try:
                signature = acc.sign_known_answer(key, b"message", verify=verify, **randomness)
            except AcceleratorError as error:
                assert "message 0 does not verify and was withheld" in str(error)
                outcomes.append("withheld")
            except ValueError:
                outcomes.append("refused")
            else:
                if not acc.verify(public_key, b"message", signature):
                    outcomes.append("invalid")
                else:
                    outcomes.append("unaffected" if signature == sound else "other valid")
    return outcomes


def corrupt_signature(monkeypatch, acc, number, byte):
    """Flips a bit in one of the signatures that the signer gives from now on."""
    family = type(families.find(acc.scheme))
    read, count = family._read_signature, iter(range(1000))

    def faulty(scheme, result):
        signature = bytearray(read(scheme, result))
        signature[byte] ^= next(count) == number
        return bytes(signature)

    monkeypatch.setattr(family, "_read_signature", faulty)


def withholds_exactly_the_invalid(acc, key_pair, **damage):
    """The kinds of outcome without verifying."""
    unchecked = outcomes_of_damage(acc, key_pair, verify=False, **damage)
    checked = outcomes_of_damage(acc, key_pair, verify=True, **damage)
    print(acc.scheme, {outcome: checked.count(outcome) for outcome in sorted(set(checked))})
    assert checked == ["withheld" if outcome == "invalid" else outcome for outcome in unchecked]
    return set(unchecked)


@on_schemes(FALCON)
def test_exactly_the_invalid_signatures_of_a_damaged_falcon_key_are_withheld(csim, key_pair):
    # A low bit of a double seldom changes a signature.
    outcomes = withholds_exactly_the_invalid(csim, key_pair, flips=150, bits=range(32, 64))
    # Verifying lets the other valid ones through. docs/security.md states this limit.
    assert outcomes == {"unaffected", "other valid", "refused", "invalid"}


@pytest.mark.full
@on_schemes(MLDSA)
def test_exactly_the_invalid_signatures_of_a_damaged_ml_dsa_key_are_withheld(csim, key_pair):
    outcomes = withholds_exactly_the_invalid(csim, key_pair, flips=30, bits=range(64))
    assert outcomes >= {"unaffected", "refused", "invalid"}


def test_sound_signatures_pass(csim, key_pair):
    public_key, secret_key = key_pair
    messages = [b"", b"message", LONG_MESSAGE]
    choices = [{"context": b"context"}, {"prehash": "sha2-512"}]
    if family_of_scheme(csim.scheme) is FALCON:
        choices = [{"format": format} for format in ("padded", "compressed", "ct")]
    for options in choices:
        files = [io.BytesIO(message) for message in messages]
        signatures = csim.sign_many(secret_key, files, verify=True, **options)
        assert list(csim.verify_many(public_key, messages, signatures, **options)) == [True] * 3


@pytest.mark.parametrize("message", [b"message", LONG_MESSAGE], ids=["inline", "hashed"])
# Falcon's header, nonce, s2 and padding; ML-DSA's commitment, z and hints.
@pytest.mark.parametrize("byte", [0, 1, 40, 100, -1])
def test_a_fault_in_any_part_of_a_signature_is_caught(csim, key_pair, monkeypatch, message, byte):
    corrupt_signature(monkeypatch, csim, 0, byte)
    with pytest.raises(AcceleratorError, match="withheld"):
        csim.sign(key_pair[1], message)


def test_the_error_names_the_message_in_a_later_batch(csim, key_pair, monkeypatch):
    monkeypatch.setattr(interface, "MAX_BATCH", 2)
    corrupt_signature(monkeypatch, csim, 3, 100)
    with pytest.raises(AcceleratorError, match="message 3 does not verify"):
        csim.sign_many(key_pair[1], [b"message"] * 5)


@pytest.mark.parametrize("message", [b"message", LONG_MESSAGE], ids=["inline", "hashed"])
def test_the_sound_words_of_another_key_are_caught(csim, key_pair, message):
    other_key = csim.expand_privkey(csim.keygen(seed=bytes(range(32)))[1])
    with csim.expand_privkey(key_pair[1]) as key:
        key._words[:] = other_key._words
        with pytest.raises(AcceleratorError, match="withheld"):
            csim.sign(key, message)


def test_a_known_answer_is_verified_too_and_only_false_turns_that_off(csim, key_pair, monkeypatch):
    known = family_of_scheme(csim.scheme).randomness(random.Random(1))
    corrupt_signature(monkeypatch, csim, 0, 100)
    with pytest.raises(AcceleratorError, match="withheld"):
        csim.sign_known_answer(key_pair[1], b"message", **known)
    monkeypatch.undo()
    corrupt_signature(monkeypatch, csim, 0, 100)
    released = csim.sign_known_answer(key_pair[1], b"message", verify=False, **known)
    assert not csim.verify(key_pair[0], b"message", released)


@pytest.mark.parametrize(
    ("scheme", "ips", "advice"),
    [
        ("falcon-512", "falcon_expand_privkey = 1\nfalcon_sign = 1", "kv260-signer"),
        ("ml-dsa-44", "mldsa_sign = 1", "kv260-mldsa-signer"),
    ],
    ids=["falcon", "mldsa"],
)
def test_an_overlay_without_the_verifier_says_how_to_go_on(
    tmp_path, monkeypatch, scheme, ips, advice
):
    family, path = family_of_scheme(scheme), tmp_path / "mine.toml"
    key = family.keys(family.smallest).secret
    path.write_text(f'format = 1\nboard = "zcu104"\nclock_mhz = 250\n[ips]\n{ips}')
    real, ran = Instances.run, []
    monkeypatch.setattr(Instances, "run", lambda i, *rest: ran.append(i.ip.name) or real(i, *rest))
    file, cause = (
        io.BytesIO(b"message"),
        rf"no {family.verify}.*{advice}.*verify=False \(--no-verify",
    )
    with Accelerator(scheme, backend="csim", overlay=path) as acc:
        with pytest.raises(AcceleratorError, match=cause):
            acc.sign(key, file)
        assert family.sign not in ran
        signature = acc.sign(key, file, verify=False)
    assert accelerator(scheme).verify(family.keys(family.smallest).public, b"message", signature)


def test_an_overlay_without_the_signer_is_not_blamed_for_the_verifier():
    with (
        Accelerator("ml-dsa-44", backend="csim", overlay="kv260-mldsa-keygen") as acc,
        pytest.raises(AcceleratorError, match=r"has no mldsa_sign; it has [\w, ]+$"),
    ):
        acc.sign(MLDSA.keys(44).secret, b"message")


def test_only_a_bool_is_taken(csim, key_pair):
    with pytest.raises(TypeError, match="verify= must be True or False, not str"):
        csim.sign(key_pair[1], b"message", verify="no")
