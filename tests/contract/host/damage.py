"""Damage to keys, and what the host makes of it."""

import itertools
import random
import zlib

import numpy as np

from pqfpga import AcceleratorError
from tests.support.devices import Watch
from tests.support.families import (
    profile_of,
)
from tests.support.profile import accelerator, flipped
from tests.support.spoiling import changed_key_pairs

DAMAGED = "key is damaged.*expand the secret key again"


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


def keygen_with_fault(scheme, change, seed):
    with Watch(scheme) as watch:
        watch.after = changed_key_pairs(scheme, change)
        watch.acc.keygen(seed=seed)


def check_flips(profile, flips):
    """Half in raw keys and half in expanded ones, the kept secret key included, at every size.

    Gives how many signed, which only a key that is still sound may do.
    """
    draw, signed = random.Random(profile.name), 0
    for _, parameter_set in zip(range(flips // 2), itertools.cycle(profile.schemes)):
        acc = accelerator(profile.scheme(parameter_set).name)
        public_key, secret_key, expanded = profile.keys(parameter_set)
        bit = draw.randrange(8 * len(secret_key))
        is_sound = profile.is_free_byte(secret_key, bit // 8)
        found = outcome(acc, public_key, flipped(secret_key, bit))
        assert found == ("valid" if is_sound else "refused"), f"raw {acc.scheme}, bit {bit}"
        signed += is_sound
        if expanded:
            with acc.expand_privkey(secret_key) as key:
                bit = draw.randrange(-8 * len(secret_key), 8 * len(expanded))
                flip(key._words if bit >= 0 else key._secret_key, bit)
                found = outcome(acc, public_key, key)
            assert found == "refused", f"expanded {acc.scheme}, bit {bit}"
    return signed


def outcomes_of_damage(acc, key_pair, *, verify, flips, bits):
    """What signing gives when a bit of the key flips past its checksum, as in the signer's RAM."""
    public_key, secret_key = key_pair
    draw, (profile, parameter_set) = random.Random(1), profile_of(acc.scheme)
    outcomes = []
    for _ in range(flips):
        with acc.expand_privkey(secret_key) as key:
            word, bit = draw.randrange(len(key._words)), draw.randrange(bits.start, bits.stop)
            randomness = profile.randomness(parameter_set, draw)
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


def withholds_exactly_the_invalid(acc, key_pair, **damage):
    """The kinds of outcome without verifying."""
    unchecked = outcomes_of_damage(acc, key_pair, verify=False, **damage)
    checked = outcomes_of_damage(acc, key_pair, verify=True, **damage)
    print(acc.scheme, {outcome: checked.count(outcome) for outcome in sorted(set(checked))})
    assert checked == ["withheld" if outcome == "invalid" else outcome for outcome in unchecked]
    return set(unchecked)
