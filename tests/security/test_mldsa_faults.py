"""What verifying after signing sees of a fault in ML-DSA, and what hedging is still needed for."""

import numpy as np
import pytest
from broken_builds import Change, broken_kernel
from family import accelerator
from instrumented_ips import accelerator_with
from mldsa_family import MLDSA, PARAMS, RHO, TAG_BYTES, K, flipped, share_a_mask, short_parts

from pqflow.device import open_kernel
from pqfpga import AcceleratorError, ExpandedKey
from pqfpga.messages import MAX_INLINE_BYTES
from pqfpga.mldsa.params import TR

LEVEL, SCHEME = 44, "ml-dsa-44"
MESSAGES = [bytes([number]) for number in range(40)]

VECTOR_BYTES = 4 * 1024  # of an expanded key's s1, s2 and t0
T0_AT = TAG_BYTES + TR.stop + 2 * VECTOR_BYTES
MATRIX_AT = T0_AT + VECTOR_BYTES

# Every other coefficient of y is one too large.
FAULT_IN_THE_MASK = Change(
    "mldsa/packing.hpp", "pair = {top - fields.low,", "pair = {top - fields.low + 1,"
)


def damaged_key(form: str, byte: int) -> ExpandedKey | bytes:
    keys = MLDSA.keys(LEVEL)
    if form == "plain":
        return flipped(keys.secret, 8 * byte)
    words = np.frombuffer(flipped(keys.expanded, 8 * byte), np.uint64).copy()
    return ExpandedKey(SCHEME, words, keys.secret)


def outcome(key: ExpandedKey | bytes, message: bytes, *, verify: bool) -> str:
    acc, keys = accelerator(SCHEME), MLDSA.keys(LEVEL)
    try:
        signature = acc.sign(key, message, deterministic=True, verify=verify)
    except AcceleratorError as error:
        assert "withheld" in str(error)
        return "withheld"
    except ValueError:
        return "refused"
    if signature == acc.sign(keys.secret, message, deterministic=True):
        return "unaffected"
    return "other valid" if acc.verify(keys.public, message, signature) else "invalid"


@pytest.mark.parametrize(
    ("form", "byte", "unchecked", "checked"),
    [
        pytest.param("plain", RHO.start, "invalid", "refused", id="rho"),
        pytest.param("plain", K.start, "other valid", "other valid", id="K"),
        pytest.param("plain", TR.start, "invalid", "refused", id="tr"),
        pytest.param("plain", short_parts(LEVEL)[0].start, "invalid", "refused", id="s1"),
        pytest.param("plain", PARAMS[LEVEL].secret_key_bytes - 1, "unaffected", "refused", id="t0"),
        pytest.param("expanded", 0, "refused", "refused", id="expanded tag"),
        pytest.param(
            "expanded", TAG_BYTES + K.start, "other valid", "other valid", id="expanded K"
        ),
        pytest.param("expanded", TAG_BYTES + TR.start, "invalid", "refused", id="expanded tr"),
        pytest.param("expanded", T0_AT, "refused", "refused", id="expanded t0"),
        pytest.param("expanded", MATRIX_AT, "invalid", "withheld", id="expanded A"),
    ],
)
def test_a_flipped_bit_in_each_part_of_a_key(
    form: str, byte: int, unchecked: str, checked: str
) -> None:
    key = damaged_key(form, byte)
    assert outcome(key, b"message", verify=False) == unchecked
    assert outcome(key, b"message", verify=True) == checked


def test_a_damaged_tr_is_refused_where_the_host_makes_mu() -> None:
    """The verifier would be given the same wrong mu, and accept."""
    key, message = damaged_key("expanded", TAG_BYTES + TR.start), bytes(MAX_INLINE_BYTES + 1)
    assert outcome(key, message, verify=False) == "invalid"
    assert outcome(key, message, verify=True) == "refused"


def pairs_with_one_mask(faulty: list[bytes], *, deterministic: bool) -> int:
    key = MLDSA.keys(LEVEL).secret
    sound = accelerator(SCHEME).sign_many(key, MESSAGES, deterministic=deterministic)
    pairs = sum(share_a_mask(LEVEL, *pair) for pair in zip(sound, faulty, strict=True))
    print(f"\n{deterministic=}: {pairs} of {len(MESSAGES)} share a mask with a sound signature")
    return pairs


@pytest.mark.parametrize("deterministic", [True, False])
def test_only_hedging_keeps_a_damaged_matrix_from_repeating_a_mask(deterministic: bool) -> None:
    key = damaged_key("expanded", MATRIX_AT)
    faulty = accelerator(SCHEME).sign_many(key, MESSAGES, deterministic=deterministic)
    assert (pairs_with_one_mask(faulty, deterministic=deterministic) > 0) == deterministic


@pytest.mark.slow
@pytest.mark.parametrize("deterministic", [True, False])
def test_verifying_does_not_see_a_fault_in_the_mask(
    monkeypatch: pytest.MonkeyPatch, deterministic: bool
) -> None:
    """docs/security.md states this limit."""
    kernel, key = broken_kernel(MLDSA.sign, FAULT_IN_THE_MASK), MLDSA.keys(LEVEL).secret
    with (
        open_kernel(kernel, "csim", progress=False) as signer,
        accelerator_with(monkeypatch, SCHEME, MLDSA.sign, signer) as acc,
    ):
        faulty = acc.sign_many(key, MESSAGES, deterministic=deterministic, verify=True)
    assert (pairs_with_one_mask(faulty, deterministic=deterministic) > 0) == deterministic
