"""The C driver's checks of ML-DSA's keys."""

import numpy as np
import pytest

from pqfpga.mldsa import keys
from pqfpga.runtime.interface import Status
from pqfpga.runtime.polynomials import unpack_fields
from tests.support.c_binding import Error
from tests.support.profile import flipped

each_level = pytest.mark.parametrize("scheme", ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"])


@each_level
def test_ml_dsas_check_gives_the_python_packages_verdict(make_rig, scheme):
    rig, seen = make_rig(scheme), set()
    bits = 8 * len(rig.secret_key)
    damaged = [
        flipped(rig.secret_key, bit) for bit in [*range(0, 1024, 255), *range(bits - 1, 0, -997)]
    ]
    blank_k = [rig.secret_key[:32] + bytes([fill]) * 32 + rig.secret_key[64:] for fill in (0, 255)]
    for variant in [*damaged, *blank_k, bytes(len(rig.secret_key))]:
        try:
            expected = Status.OK, keys.public_key_of(rig.scheme.params, variant)
        except ValueError as error:
            fault = Status.KEY_COEFFICIENT if "range" in str(error) else Error.KEY_MISMATCH
            expected = fault, bytes(rig.scheme.params.public_key_bytes)
        outcome, handle = rig.make_key(variant)
        assert (outcome, rig.public_key_in(handle)) == expected
        expanded, expanded_key = rig.expander.expand(rig.parameter_set, variant)
        assert (expanded, any(expanded_key)) == (outcome, outcome == Status.OK)
        seen.add(expected[0].name)
    assert seen == {"OK", "KEY_COEFFICIENT", "KEY_MISMATCH"}


@each_level
@pytest.mark.parametrize("other", ["seed", "s1", "s2"])
def test_ml_dsa_keygen_refuses_a_sound_pair_that_is_not_its_seeds(make_rig, scheme, other):
    rig = make_rig(scheme)
    params, pair = rig.scheme.params, rig.public_key + rig.secret_key
    if other != "seed":
        _, secret_key = keys.key_pair_of(params, b"s" * 32)
        width, count = (2 * params.eta).bit_length(), params.rows + params.columns
        fields = unpack_fields(secret_key[128:][: 32 * width * count], width).reshape(count, -1)
        corner = (0, 0) if other == "s1" else (-1, -1)
        fields[corner] = (fields[corner] + 1) % (2 * params.eta + 1)
        public_key, tail = keys._complete(params, secret_key[:32], fields)
        pair = public_key + secret_key[:64] + tail
    assert rig.make_key(pair[params.public_key_bytes :])[0] == Status.OK

    def replace(result):
        result[: len(pair)] = np.frombuffer(pair, np.uint8)

    assert rig.spoilt_keygen(rig.attach("keygen"), replace)[0] == Error.RESULT


def test_an_expanded_key_with_another_keys_half_gives_no_handle(make_rig):
    rig = make_rig("ml-dsa-44")
    for other in rig.profile.keys(44, 1)[:2]:
        assert rig.make_key(rig.expanded_key, other)[0] == Error.KEY_MISMATCH


def test_a_key_that_was_damaged_before_its_checksum_releases_nothing(make_rig):
    make_rig("ml-dsa-44").check_damage_under_a_checksum(-16)  # in the last row of A
