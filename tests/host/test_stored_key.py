"""The stored form of an expanded key: its header, its checksum, and the files of format 1."""

import hashlib
import random
from pathlib import Path

import pytest

from pqfpga import Accelerator, ExpandedKey
from pqfpga.falcon.tree import decode_tree
from pqfpga.kat import unchecked
from pqfpga.runtime import stored_key
from pqfpga.runtime.expanded_key import secret_key_of
from tests.support.families import profile_of
from tests.support.profile import accelerator, flipped

# Written by the first release that had each scheme, from the key of this label's seed. Every later
# one must read them.
FORMAT_1 = {
    scheme: next(Path(__file__).parents[1].glob(f"*/data/{scheme}.format-1.expanded"))
    for scheme in ("falcon-512", "ml-dsa-44")
}
FORMAT_1_LABEL = "stored key, format 1"
HEADER_BYTES = 40


@pytest.fixture(scope="module")
def stored():
    return FORMAT_1["falcon-512"].read_bytes()


def resealed(data):
    return data[:-32] + hashlib.sha256(data[:-32]).digest()


def accepted_flips(stored):
    """Of every bit of the header and the checksum, and 500 others, those that go unnoticed."""
    bits = 8 * len(stored)
    chosen = [*range(8 * HEADER_BYTES), *range(bits - 256, bits)]
    accepted = []
    for bit in chosen + random.Random(1).sample(range(bits), 500):
        damaged = bytearray(stored)
        damaged[bit // 8] ^= 1 << bit % 8
        try:
            ExpandedKey.from_bytes(damaged)
            accepted.append(bit)
        except ValueError as error:
            assert "damaged" in str(error) or "not a stored expanded key" in str(error)
    return accepted


def format_1_pair(scheme):
    # Falcon's label is too short for the seed of a real key.
    return unchecked.keygen(accelerator(scheme), profile_of(scheme)[0].seed(FORMAT_1_LABEL))


@pytest.mark.parametrize("scheme", FORMAT_1)
def test_format_1_opens_and_becomes_format_2_when_it_signs(scheme):
    stored, acc = FORMAT_1[scheme].read_bytes(), accelerator(scheme)
    public_key, secret_key = format_1_pair(scheme)
    with ExpandedKey.from_bytes(stored) as key:
        old_words = key._words
        assert (key.scheme, secret_key_of(key), key.to_bytes()) == (scheme, secret_key, stored)
        assert acc.verify(public_key, b"message", acc.sign(key, b"message"))
        new_words, renewed = key._words, key.to_bytes()
    assert renewed == acc.expand_privkey(secret_key).to_bytes()
    assert (renewed[8], len(renewed)) == (2, len(stored) + 8)
    assert not old_words.any() and not new_words.any()


@pytest.mark.parametrize("scheme", FORMAT_1)
def test_damage_that_format_1_has_sealed_never_signs(scheme):
    stored, acc = FORMAT_1[scheme].read_bytes(), accelerator(scheme)
    profile, parameter_set = profile_of(scheme)
    known = profile.randomness(parameter_set, random.Random(1))
    sound = acc.sign_known_answer(format_1_pair(scheme)[1], b"message", **known)
    in_words = ExpandedKey.from_bytes(resealed(stored[:-10_000] + bytes(10_000)))
    assert acc.sign_known_answer(in_words, b"message", verify=False, **known) == sound
    in_secret_key = ExpandedKey.from_bytes(resealed(flipped(stored, 8 * (HEADER_BYTES + 1))))
    with pytest.raises(ValueError, match="malformed"):
        acc.sign(in_secret_key, b"message", verify=False)


def test_format_1_of_ml_dsa_signs_without_the_expander():
    stored, (public_key, _) = FORMAT_1["ml-dsa-44"].read_bytes(), format_1_pair("ml-dsa-44")
    with Accelerator("ml-dsa-44", backend="csim", overlay="kv260-mldsa-signer") as acc:
        key = ExpandedKey.from_bytes(stored)
        assert acc.verify(public_key, b"message", acc.sign(key, b"message"))
        assert key.to_bytes() == stored


def test_format_1_has_its_tree_and_is_not_stored_again_once_damaged(stored):
    key = ExpandedKey.from_bytes(stored)
    fresh = accelerator("falcon-512").expand_privkey(secret_key_of(key))
    assert (decode_tree(key).leaves == decode_tree(fresh).leaves).all()
    key._words[5] = 0
    with pytest.raises(ValueError, match="damaged"):
        key.to_bytes()


def test_any_flipped_bit_is_refused(stored):
    assert accepted_flips(stored) == []


def test_without_the_checksum_flipped_bits_get_through(stored, monkeypatch):
    monkeypatch.setattr(stored_key.hmac, "compare_digest", lambda *digests: True)
    assert len(accepted_flips(stored)) > 700


@pytest.mark.parametrize("length", [1, 8, 39, 40, 1321, 30_000, -33, -32, -1])
def test_a_truncated_key_is_refused(stored, length):
    with pytest.raises(ValueError, match="truncated"):
        ExpandedKey.from_bytes(stored[:length])


def test_other_data_is_refused(stored):
    for data in (b"", stored[HEADER_BYTES:]):
        with pytest.raises(ValueError, match="not a stored expanded key"):
            ExpandedKey.from_bytes(data)
    with pytest.raises(ValueError, match="has 58,706 bytes, and its header says 58,705"):
        ExpandedKey.from_bytes(stored + b"\n")
    with pytest.raises(TypeError, match="must be bytes, not str"):
        ExpandedKey.from_bytes("key.expanded")


def test_a_later_format_is_refused(stored):
    with pytest.raises(ValueError, match=r"has format 3.*later version"):
        ExpandedKey.from_bytes(resealed(stored[:8] + b"\x03" + stored[9:]))


@pytest.mark.parametrize(
    ("scheme", "other"),
    [("falcon-512", "falcon-1024"), ("falcon-512", "ml-dsa-44"), ("ml-dsa-44", "ml-dsa-65")],
)
def test_another_scheme_cannot_use_it(scheme, other):
    stored = FORMAT_1[scheme].read_bytes()
    names = (name.encode().ljust(20, b"\0") for name in (scheme, other))
    relabelled = resealed(stored.replace(*names, 1))
    with Accelerator(other, backend="csim") as acc:
        with pytest.raises(ValueError, match=f"is for {scheme}, not {other}"):
            acc.sign(ExpandedKey.from_bytes(stored), b"message")
        with pytest.raises(ValueError, match=f"{other} secret key"):
            acc.sign(ExpandedKey.from_bytes(relabelled), b"message")


def test_closing_zeroes_both_forms_of_the_key(stored):
    key = ExpandedKey.from_bytes(stored)
    words, secret_key = key._words, key._secret_key
    assert words.any() and any(secret_key)
    key.close()
    assert not words.any() and not any(secret_key)
    with pytest.raises(ValueError, match="closed"):
        key.to_bytes()
