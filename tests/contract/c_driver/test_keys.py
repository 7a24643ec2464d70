"""The driver makes keys and handles, and checks both in software."""

import pytest

from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import KEYGEN
from tests.support.c_binding import Error
from tests.support.families import SMALLEST, WITH_EXPANDERS, each_scheme, schemes
from tests.support.profile import accelerator


@each_scheme
def test_a_handle_holds_the_public_key_however_it_was_made(make_rig, scheme):
    rig = make_rig(scheme)
    ways = [(rig.secret_key,)] if rig.scheme.signs_encoded_keys else []
    if rig.expands:
        ways += [(rig.expanded_key, rig.secret_key), (rig.expanded_key, rig.public_key)]
    for way in ways:
        outcome, handle = rig.make_key(*way)
        assert (outcome, rig.public_key_in(handle)) == (Status.OK, rig.public_key)
        assert rig.sign(rig.jobs(1), handle)[0] == Status.OK


@each_scheme
def test_keygen_gives_the_python_drivers_pair(make_rig, scheme):
    rig = make_rig(scheme)
    keygen, pair = rig.attach(KEYGEN), accelerator(scheme).keygen(seed=rig.seed)
    assert keygen.keygen(rig.parameter_set, rig.seed) == (Status.OK, *pair)
    assert keygen.is_clear
    assert keygen.keygen(rig.parameter_set, bytes(len(rig.seed)))[0] == Error.SEED


@pytest.mark.parametrize("scheme", schemes(WITH_EXPANDERS, SMALLEST))
def test_an_expanded_key_is_not_paired_with_another_key(make_rig, scheme):
    rig = make_rig(scheme)
    for other in rig.profile.keys(rig.parameter_set, 1)[:2]:
        outcome, handle = rig.make_key(rig.expanded_key, other)
        if outcome == Status.OK:  # software cannot tell in every family
            assert rig.sign(rig.jobs(1), handle)[0] == Error.WITHHELD
        else:
            assert outcome == Error.KEY_MISMATCH


def test_keygen_gives_no_key_from_a_faulty_ip(rig):
    keygen, public, secret = rig.attach(KEYGEN), len(rig.public_key), len(rig.secret_key)
    nothing = (Error.RESULT, bytes(public), bytes(secret))
    # The ends of both keys, and the short fields near the start of the secret one.
    places = [at % public for at in (0, 500, -1)]
    places += [-(-public // 8) * 8 + at % secret for at in (0, 40, 100, 200, 1000, -1)]
    for at in places:

        def flip(result, at=at):
            result[at] ^= 1

        assert rig.spoilt_keygen(keygen, flip) == nothing
        assert keygen.is_clear
    assert rig.spoilt_keygen(keygen, lambda _: None)[0] == Status.OK
