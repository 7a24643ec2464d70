"""A damaged key never signs, and no key is made from a bad seed or released unchecked."""

import pytest

from pqfpga import AcceleratorError, families
from pqfpga.runtime.scheme import EXPAND
from tests.contract.host.damage import DAMAGED, check_flips, flip, keygen_with_fault
from tests.support.families import (
    WITH_EXPANDERS,
    each_profile,
    on_schemes,
    profile_of,
)
from tests.support.figures import record
from tests.support.profile import flipped

each_choice = pytest.mark.parametrize("verify", [True, False])


@each_profile
def test_no_flipped_bit_gives_an_invalid_signature(profile):
    record(f"{profile.name}.flips_that_leave_a_sound_key", check_flips(profile, 1000))


@each_choice
def test_a_damaged_raw_key_neither_signs_nor_expands(csim, key_pair, verify):
    secret_key = key_pair[1]
    csim.sign(secret_key, b"the sound key is known")
    zeroed = secret_key[:1] + bytes(len(secret_key) - 1)
    profile, _ = profile_of(csim.scheme)
    places = [at for at in (1, len(secret_key) - 1) if not profile.is_free_byte(secret_key, at)]
    for key in (*(flipped(secret_key, 8 * at) for at in places), zeroed, bytes(len(secret_key))):
        with pytest.raises(ValueError, match=r"malformed|wrong header"):
            csim.sign(key, b"message", verify=verify)
        if EXPAND in profile.roles:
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
        lambda key: flip(key._secret_key, 8 * (32 % len(key._secret_key))),
    ],
    ids=["first word", "checksum", "short write", "kept secret key"],
)
@on_schemes(*WITH_EXPANDERS)
def test_a_damaged_expanded_key_neither_signs_nor_is_stored(csim, key_pair, damage):
    with csim.expand_privkey(key_pair[1]) as key:
        csim.sign(key, b"while it is sound")
        damage(key)
        for verify in (True, False):
            with pytest.raises(ValueError, match=DAMAGED):
                csim.sign(key, b"message", verify=verify)
        with pytest.raises(ValueError, match=DAMAGED):
            key.to_bytes()


@pytest.mark.parametrize("blank", [b"\0", b"\xff"], ids=["wiped", "erased"])
def test_a_blank_seed_makes_no_key(csim, blank):
    with pytest.raises(ValueError, match="all zeros or all ones"):
        csim.keygen(seed=blank * families.find(csim.scheme).seed_bytes)


@pytest.mark.parametrize(
    "change",
    [
        lambda public, secret: (flipped(public, -8), secret),
        lambda public, secret: (public, flipped(secret, 8 * (32 % len(secret)))),
        lambda public, secret: (public, flipped(secret, -8)),
    ],
    ids=["public key", "early in the secret key", "its end"],
)
def test_keygen_withholds_a_faulty_pair(csim, change):
    with pytest.raises(AcceleratorError, match="gave a key pair that fails"):
        keygen_with_fault(csim.scheme, change, b"s" * families.find(csim.scheme).seed_bytes)
