"""A damaged key never signs, and no key is made from a bad seed or released unchecked."""

import random
from collections import Counter

import numpy as np
import pytest

from pqfpga import Accelerator, AcceleratorError, families
from pqfpga.falcon import encoding
from pqfpga.falcon.tree import decode_tree
from pqfpga.keyfiles import containers, der, pem
from pqfpga.keyfiles.formats import Container
from pqfpga.mldsa import keys
from pqfpga.runtime import checked_keys
from pqfpga.runtime.expanded_key import secret_key_of
from pqfpga.runtime.scheme import KeyPair, Scheme
from tests.falcon.profile import FALCON
from tests.mldsa.profile import MLDSA, PARAMS, K, flipped
from tests.support.broken_host import CHECK_FAILED, break_function
from tests.support.families import FAMILIES, family_of_scheme, on_schemes
from tests.support.profile import accelerator

SEED = bytes(range(32))
DAMAGED = "key is damaged.*expand the secret key again"
each_choice = pytest.mark.parametrize("verify", [True, False])


def flip(memory, bit):
    np.frombuffer(memory, np.uint8)[bit // 8] ^= 1 << bit % 8


def outcome(acc, public_key, key):
    try:
        signature = acc.sign(key, b"message")
    except ValueError:
        return "refused"
    except AcceleratorError as error:
        assert "withheld" in str(error)
        return "withheld"
    return "valid" if acc.verify(public_key, b"message", signature) else "invalid"


def check_flips(family, flips):
    """Half in raw keys and half in expanded ones, the kept secret key included, at every size."""
    draw, counts = random.Random(family.name), {"raw": Counter(), "expanded": Counter()}
    names = list(family.schemes.values())
    pairs = {name: accelerator(name).keygen(seed=SEED) for name in names}
    for number in range(flips // 2):
        acc = accelerator(names[number % len(names)])
        public_key, secret_key = pairs[acc.scheme]
        bit = draw.randrange(8 * len(secret_key))
        found = outcome(acc, public_key, flipped(secret_key, bit))
        counts["raw"][found] += 1
        # Nothing follows from ML-DSA's K, and any K makes a sound key.
        is_sound = family is MLDSA and K.start <= bit // 8 < K.stop
        assert found == ("valid" if is_sound else "refused"), f"raw {acc.scheme}, bit {bit}"
        with acc.expand_privkey(secret_key) as key:
            bit = draw.randrange(8 * (key._words.nbytes + len(secret_key))) - 8 * len(secret_key)
            flip(key._words if bit >= 0 else key._secret_key, bit)
            found = outcome(acc, public_key, key)
        counts["expanded"][found] += 1
        assert found == "refused", f"expanded {acc.scheme}, bit {bit}"
    print(f"\n{family.name}:", {form: dict(count) for form, count in counts.items()})


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_no_flipped_bit_gives_an_invalid_signature(family):
    check_flips(family, 1000)


def test_a_host_that_does_not_compare_a_keys_parts_is_caught(monkeypatch):
    old = "not hmac.compare_digest(tail, key[TR.start :])"
    break_function(monkeypatch, keys.public_key_of, old, "False")
    try:
        with pytest.raises(CHECK_FAILED, match="raw ml-dsa"):
            check_flips(MLDSA, 60)
    finally:
        for name in MLDSA.schemes.values():
            accelerator(name)._checked_keys.clear()


@each_choice
def test_a_damaged_raw_key_neither_signs_nor_expands(csim, key_pair, verify):
    secret_key = key_pair[1]
    csim.sign(secret_key, b"the sound key is known")
    zeroed = secret_key[:1] + bytes(len(secret_key) - 1)
    for key in (flipped(secret_key, 8), flipped(secret_key, -8), zeroed, bytes(len(secret_key))):
        with pytest.raises(ValueError, match=r"malformed|wrong header"):
            csim.sign(key, b"message", verify=verify)
        with pytest.raises(ValueError, match=r"malformed|wrong header"):
            csim.expand_privkey(key)


def zero_second_half(key):
    key._words[len(key._words) // 2 :] = 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda key: flip(key._words, 64),
        lambda key: flip(key._words, -64),
        zero_second_half,
        lambda key: flip(key._secret_key, 8 * K.start),
    ],
    ids=["first word", "checksum", "short write", "kept secret key"],
)
def test_a_damaged_expanded_key_neither_signs_nor_is_stored(csim, key_pair, damage):
    with csim.expand_privkey(key_pair[1]) as key:
        csim.sign(key, b"while it is sound")
        damage(key)
        for verify in (True, False):
            with pytest.raises(ValueError, match=DAMAGED):
                csim.sign(key, b"message", verify=verify)
        with pytest.raises(ValueError, match=DAMAGED):
            key.to_bytes()


@on_schemes(FALCON)
def test_a_damaged_expanded_key_is_not_read_out(csim, key_pair):
    with csim.expand_privkey(key_pair[1]) as key:
        assert secret_key_of(key) == key_pair[1]
        flip(key._words, 64)
        flip(key._secret_key, 64)
        for read in (decode_tree, secret_key_of):
            with pytest.raises(ValueError, match=DAMAGED):
                read(key)


@pytest.mark.parametrize("blank", [bytes(32), b"\xff" * 32], ids=["wiped", "erased"])
def test_a_blank_seed_makes_no_key(csim, blank):
    with pytest.raises(ValueError, match="all zeros or all ones"):
        csim.keygen(seed=blank)


@pytest.mark.parametrize("blank", [bytes(32), b"\xff" * 32], ids=["wiped", "erased"])
def test_an_ml_dsa_key_with_a_blank_signing_seed_is_refused(blank):
    key = bytearray(MLDSA.keys(44).secret)
    key[K] = blank
    with pytest.raises(ValueError, match="K is blank"):
        accelerator("ml-dsa-44").sign(key, b"", deterministic=True, verify=False)


@pytest.mark.parametrize("form", ["raw", "der", "pem", "der with its expanded key"])
def test_an_ml_dsa_key_that_is_a_seed_of_zeros_is_refused(form):
    acc, key = accelerator("ml-dsa-44"), bytes(32)
    if form != "raw":
        expanded = keys.key_pair_of(PARAMS[44], key)[1] if "expanded" in form else None
        content = der.encode_key_choice(key, expanded)
        key = containers.encode(Container("secret key", PARAMS[44].oid, content), "der")
    if form == "pem":
        key = pem.encode("PRIVATE KEY", key)
    for use in (acc.expand_privkey, acc.export_key, lambda key: acc.sign(key, b"", verify=False)):
        with pytest.raises(ValueError, match=r"zeros.* anyone could sign"):
            use(key)


def fault_in_keygen(monkeypatch, change):
    real = Scheme._read_key_pair
    monkeypatch.setattr(Scheme, "_read_key_pair", lambda *given: KeyPair(*change(*real(*given))))


@pytest.mark.parametrize(
    "change",
    [
        lambda public, secret: (flipped(public, -8), secret),
        lambda public, secret: (public, flipped(secret, 8 * K.start)),
        lambda public, secret: (public, flipped(secret, -8)),
    ],
    ids=["public key", "f or K", "F or t0"],
)
def test_keygen_withholds_a_faulty_pair(csim, monkeypatch, change):
    fault_in_keygen(monkeypatch, change)
    with pytest.raises(AcceleratorError, match="_keygen gave a key pair that fails"):
        csim.keygen(seed=SEED)


@on_schemes(FALCON)
def test_keygen_withholds_a_falcon_pair_that_is_right_only_modulo_q(csim, monkeypatch):
    def negate_big_f(public, secret):
        key = encoding.decode_secret_key(secret)
        return public, encoding.encode_secret_key(key.f, key.g, -key.F)

    fault_in_keygen(monkeypatch, negate_big_f)
    with pytest.raises(AcceleratorError, match="fails the host's check"):
        csim.keygen(seed=SEED)


def test_a_known_seed_is_not_trusted_to_give_the_same_key_again(monkeypatch):
    with Accelerator("ml-dsa-44", backend="csim") as acc:
        acc.sign(SEED, b"")
        fault_in_keygen(monkeypatch, lambda public, secret: (public, flipped(secret, -8)))
        with pytest.raises(AcceleratorError, match="fails the host's check"):
            acc.sign(SEED, b"", verify=False)


def counting(monkeypatch, owner, name):
    real, calls = getattr(owner, name), []
    monkeypatch.setattr(owner, name, lambda *given: calls.append(1) or real(*given))
    return calls


@pytest.mark.parametrize("form", ["raw", "seed", "pem of the seed", "pem of the raw key"])
def test_an_ml_dsa_key_is_derived_in_its_first_call_only(monkeypatch, form):
    with Accelerator("ml-dsa-44", backend="csim") as acc:
        public_key, secret_key = acc.keygen(seed=SEED)
        key = SEED if "seed" in form else secret_key
        key = acc.export_key(key) if "pem" in form else key
        derivations = counting(monkeypatch, keys, "_complete")
        acc.sign(key, b"first")
        assert derivations
        derivations.clear()
        for later in (key, bytearray(key), acc.expand_privkey(key)):
            assert acc.verify(public_key, b"later", acc.sign(later, b"later"))
        assert not derivations


@pytest.mark.parametrize("scheme", ["falcon-512", "ml-dsa-44"])
def test_the_checked_keys_are_few_hold_no_secret_and_go_on_closing(monkeypatch, scheme):
    monkeypatch.setattr(checked_keys, "MAX_KEYS", 2)
    family = family_of_scheme(scheme)
    pairs = [family.keys(family.smallest, number) for number in range(3)]
    checks = counting(monkeypatch, type(families.find(scheme)), "check_secret_key")
    with Accelerator(scheme, backend="csim") as acc:
        for number in (0, 1, 0, 2, 0):
            acc.sign(pairs[number].secret, b"")
        entries = acc._checked_keys._entries
        assert len(checks) == 3
        assert [entry.public_key for entry in entries.values()] == [
            pairs[2].public,
            pairs[0].public,
        ]
        held = b"".join(name + b"".join(entry) for name, entry in entries.items())
        assert not any(pair.secret[K] in held for pair in pairs)
    assert not entries
