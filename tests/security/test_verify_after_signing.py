"""With verify=True, a signature that is not valid never reaches the caller."""

import io
import random

import numpy as np
import pytest
from falcon_family import FALCON
from families import family_of_scheme, on_schemes
from mldsa_family import MLDSA

from pqfpga import AcceleratorError, interface, schemes
from pqfpga.messages import MAX_INLINE_BYTES

LONG_MESSAGE = bytes(MAX_INLINE_BYTES + 1)


def outcomes_of_damage(acc, key_pair, *, verify, flips, bits):
    """What signing gives when one bit of the expanded key has flipped, for so many seeded bits."""
    public_key, secret_key = key_pair
    draw = random.Random(1)
    outcomes = []
    for _ in range(flips):
        with acc.expand_privkey(secret_key) as key:
            word, bit = draw.randrange(len(key._words)), draw.randrange(bits.start, bits.stop)
            randomness = family_of_scheme(acc.scheme).randomness(draw)
            sound = acc.sign_known_answer(key, b"message", **randomness)
            key._words[word] ^= np.uint64(1 << bit)
            try:
                signature = acc.sign_known_answer(key, b"message", verify=verify, **randomness)
            except AcceleratorError as error:
                assert "message 0 does not verify and was withheld" in str(error)
                outcomes.append("withheld")
            except ValueError as error:
                # The host itself sees this damage, before it signs.
                outcomes.append("withheld" if "tr has changed" in str(error) else "refused")
            else:
                if not acc.verify(public_key, b"message", signature):
                    outcomes.append("invalid")
                else:
                    outcomes.append("unaffected" if signature == sound else "other valid")
    return outcomes


def corrupt_signature(monkeypatch, acc, number, byte):
    """Flips a bit in one of the signatures that the signer gives from now on."""
    family = type(schemes.find(acc.scheme))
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
        csim.sign(key_pair[1], message, verify=True)


def test_the_error_names_the_message_in_a_later_batch(csim, key_pair, monkeypatch):
    monkeypatch.setattr(interface, "MAX_BATCH", 2)
    corrupt_signature(monkeypatch, csim, 3, 100)
    with pytest.raises(AcceleratorError, match="message 3 does not verify"):
        csim.sign_many(key_pair[1], [b"message"] * 5, verify=True)


@on_schemes(FALCON)
def test_a_sound_tree_of_another_key_is_caught(csim, key_pair):
    other_key = csim.expand_privkey(
        csim.keygen(seed=family_of_scheme(csim.scheme).seed("another"))[1]
    )
    with csim.expand_privkey(key_pair[1]) as key:
        key._words[:] = other_key._words
        with pytest.raises(AcceleratorError, match="withheld"):
            csim.sign(key, b"message", verify=True)


def test_only_a_bool_is_taken(csim, key_pair):
    with pytest.raises(TypeError, match="verify= must be True or False, not str"):
        csim.sign(key_pair[1], b"message", verify="no")
