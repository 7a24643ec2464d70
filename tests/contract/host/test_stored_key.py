"""An expanded key can be stored, and only its own scheme takes it back, and only whole."""

import random

import pytest

from pqfpga import ExpandedKey, families
from tests.support.families import (
    WITH_EXPANDERS,
    on_schemes,
    profile_of,
)
from tests.support.profile import accelerator, flipped

pytestmark = on_schemes(*WITH_EXPANDERS)


def test_a_stored_key_signs_as_the_original_does(csim, key_pair):
    profile, parameter_set = profile_of(csim.scheme)
    known = profile.randomness(parameter_set, random.Random(1))
    with csim.expand_privkey(key_pair[1]) as original:
        data = original.to_bytes()
        expected = csim.sign_known_answer(original, b"message", **known)
    with ExpandedKey.from_bytes(data) as restored:
        assert restored.scheme == csim.scheme
        assert csim.sign_known_answer(restored, b"message", verify=True, **known) == expected
        assert restored.to_bytes() == data


def test_a_stored_key_with_a_flipped_bit_is_refused(csim, key_pair):
    data = csim.expand_privkey(key_pair[1]).to_bytes()
    for bit in random.Random(1).sample(range(8 * len(data)), 20):
        with pytest.raises(ValueError, match=r"damaged|not a stored expanded key"):
            ExpandedKey.from_bytes(flipped(data, bit))


def test_no_other_scheme_signs_with_it(csim, key_pair):
    with csim.expand_privkey(key_pair[1]) as key:
        for other in families.SCHEMES.keys() - {csim.scheme}:
            with pytest.raises(ValueError, match=f"is for {csim.scheme}, not {other}"):
                accelerator(other).sign(key, b"message")
