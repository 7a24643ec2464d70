"""The C driver's checks of HAETAE's keys."""

import numpy as np

from pqfpga.haetae import keys
from pqfpga.haetae.interface import SEED_BYTES
from pqfpga.haetae.known_answers import rare
from pqfpga.haetae.params import S1_BITS, Q
from pqfpga.runtime.interface import Status
from pqfpga.runtime.polynomials import N, pack_fields, transforms, unpack_fields
from tests.haetae.samples import each_scheme
from tests.support.c_binding import Error
from tests.support.profile import flipped

FAULTS = {
    "range": Status.KEY_COEFFICIENT,
    "A s = 0": Status.KEY_EQUATION,
    "blank": Error.KEY_MISMATCH,
}


@each_scheme
def test_the_check_gives_the_python_packages_verdict(make_rig, scheme):
    rig, seen = make_rig(scheme), set()
    params, key = rig.scheme.params, rig.secret_key
    ends = [0, SEED_BYTES, params.s1.start, params.s2.start, params.kappa.start]
    bits = [*range(0, 8 * len(key), 199), *(8 * end + step for end in ends for step in (-1, 0, 1))]
    blank = [key[: params.kappa.start] + bytes([fill]) * SEED_BYTES for fill in (0, 255)]
    for variant in [*(flipped(key, bit) for bit in bits), *blank, bytes(len(key))]:
        try:
            expected = Status.OK, keys.public_key_of(params, variant)
        except ValueError as error:
            (fault,) = (status for words, status in FAULTS.items() if words in str(error))
            expected = fault, bytes(params.public_key_bytes)
        outcome, handle = rig.make_key(variant)
        assert (outcome, rig.public_key_in(handle)) == expected
        seen.add(expected[0])
    assert seen == {Status.OK, *FAULTS.values()}


def keygen_outcome(rig, seed, secret_key):
    """If the IP had made that key from the seed."""
    pair = secret_key[: len(rig.public_key)] + secret_key

    def replace(result):
        result[: len(pair)] = np.frombuffer(pair, np.uint8)

    rig.seed = seed
    return rig.spoilt_keygen(rig.attach("keygen"), replace)[0]


@each_scheme
def test_keygen_takes_the_rare_keys_for_their_seeds(make_rig, scheme):
    rig = make_rig(scheme)
    keygen, seeds = rig.attach("keygen"), [c.seed for c in rare.load(scheme) if "sk" in c.digests]
    assert {keygen.keygen(rig.parameter_set, seed)[0] for seed in seeds} == {Status.OK}


def parts_of(params, key):
    t = unpack_fields(key[SEED_BYTES : params.s1.start], params.t_bits)
    s1 = 1 - unpack_fields(key[params.s1], S1_BITS)
    s2 = params.s2_reach - unpack_fields(key[params.s2], params.s2_bits)
    return [part.reshape(-1, N) for part in (t, s1, s2)]


def with_parts(params, key, t, s1, s2):
    short = pack_fields(1 - s1, S1_BITS) + pack_fields(params.s2_reach - s2, params.s2_bits)
    return key[:SEED_BYTES] + pack_fields(t, params.t_bits) + short + key[params.kappa]


def with_another_s1(params, key, row):
    """One coefficient differs, and t follows. Where t is halved, s2 keeps the sum even."""
    _, s1, s2 = parts_of(params, key)
    s1[row, -1] = (s1[row, -1] + 2) % 3 - 1
    b = keys._times(keys._matrix(params, key[:SEED_BYTES]), s1)
    if not params.is_rounded:
        return with_parts(params, key, -2 * (b + s2) @ transforms(Q, keys._ZETA)[0] % Q, s1, s2)
    b = (b + keys._vector_a(params, key[:SEED_BYTES])) % Q
    return with_parts(params, key, (b + b % 2) // 2, s1, b % 2)


def with_another_s2(params, key):
    """Its last row differs in one coefficient, and t follows."""
    t, s1, s2 = parts_of(params, key)
    at = np.flatnonzero(s2[-1] == -1)[-1]
    s2[-1, at] = 1
    if params.is_rounded:
        t[-1, at] += 1
    else:
        t[-1] = (t[-1] - 4 * transforms(Q, keys._ZETA)[0][at]) % Q
    return with_parts(params, key, t, s1, s2)


@each_scheme
def test_keygen_refuses_a_sound_pair_that_is_not_its_seeds(make_rig, scheme):
    rig = make_rig(scheme)
    params, seed = rig.scheme.params, rig.seed
    key = keys.key_pair_of(params, seed).secret
    assert keygen_outcome(rig, seed, key) == Status.OK
    others = [
        rig.secret_key,
        flipped(key, -1),  # in kappa
        with_another_s1(params, key, 0),
        with_another_s1(params, key, -1),
        with_another_s2(params, key),
    ]
    for other in others:
        assert rig.make_key(other)[0] == Status.OK
        assert keygen_outcome(rig, seed, other) == Error.RESULT


def test_a_field_of_q_or_more_counts_modulo_q_but_is_no_new_keys(make_rig):
    rig = make_rig("haetae-5")
    params, key = rig.scheme.params, keys.key_pair_of(rig.scheme.params, rig.seed).secret
    t, s1, s2 = parts_of(params, key)
    t.flat[t.argmin()] += Q
    unreduced = with_parts(params, key, t, s1, s2)
    outcome, handle = rig.make_key(unreduced)
    assert (outcome, rig.public_key_in(handle)) == (
        Status.OK,
        keys.public_key_of(params, unreduced),
    )
    assert rig.sign(rig.jobs(1), handle)[0] == Status.OK
    assert keygen_outcome(rig, rig.seed, unreduced) == Error.RESULT
