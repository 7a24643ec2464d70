"""An expanded key can be stored, and no damaged copy is taken back."""

import hashlib
import random
from pathlib import Path

import pytest
from families import family_of_scheme

from pqfpga import Accelerator, ExpandedKey, expanded_key

# Written by the first release that had each scheme, from the key of this label's seed. Every later
# one must read them.
FORMAT_1 = {
    scheme: Path(__file__).with_name("data") / f"{scheme}.format-1.expanded"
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


def test_a_stored_key_signs_as_the_original_does(csim, key_pair):
    known = family_of_scheme(csim.scheme).randomness(random.Random(1))
    with csim.expand_privkey(key_pair[1]) as original:
        data = original.to_bytes()
        expected = csim.sign_known_answer(original, b"message", **known)
    with ExpandedKey.from_bytes(data) as restored:
        assert restored.scheme == csim.scheme
        assert csim.sign_known_answer(restored, b"message", verify=True, **known) == expected
        assert restored.to_bytes() == data


@pytest.mark.parametrize("scheme", FORMAT_1)
def test_format_1_is_still_read_and_written(scheme):
    stored = FORMAT_1[scheme].read_bytes()
    with Accelerator(scheme, backend="csim") as acc:
        public_key, secret_key = acc.keygen(seed=family_of_scheme(scheme).seed(FORMAT_1_LABEL))
        signature = acc.sign(ExpandedKey.from_bytes(stored), b"message", verify=True)
        assert acc.verify(public_key, b"message", signature)
        assert acc.expand_privkey(secret_key).to_bytes() == stored


def test_any_flipped_bit_is_refused(stored):
    assert accepted_flips(stored) == []


def test_without_the_checksum_flipped_bits_get_through(stored, monkeypatch):
    monkeypatch.setattr(expanded_key.hmac, "compare_digest", lambda *digests: True)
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
    with pytest.raises(ValueError, match=r"has format 2.*later version"):
        ExpandedKey.from_bytes(resealed(stored[:8] + b"\x02" + stored[9:]))


@pytest.mark.parametrize(
    ("scheme", "other", "sizes"),
    [
        ("falcon-512", "falcon-1024", "122,888 bytes, not 57,352"),
        ("falcon-512", "ml-dsa-44", "28,808 bytes, not 57,352"),
        ("ml-dsa-44", "ml-dsa-65", "48,264 bytes, not 28,808"),
    ],
)
def test_another_scheme_cannot_use_it(scheme, other, sizes):
    stored = FORMAT_1[scheme].read_bytes()
    names = (name.encode().ljust(20, b"\0") for name in (scheme, other))
    relabelled = resealed(stored.replace(*names, 1))
    with Accelerator(other, backend="csim") as acc:
        with pytest.raises(ValueError, match=f"is for {scheme}, not {other}"):
            acc.sign(ExpandedKey.from_bytes(stored), b"message")
        with pytest.raises(ValueError, match=f"has {sizes}"):
            acc.sign(ExpandedKey.from_bytes(relabelled), b"message")


def test_closing_zeroes_both_forms_of_the_key(stored):
    key = ExpandedKey.from_bytes(stored)
    words, secret_key = key._words, key._secret_key
    assert words.any() and any(secret_key)
    key.close()
    assert not words.any() and not any(secret_key)
    with pytest.raises(ValueError, match="closed"):
        key.to_bytes()
