"""The C driver's checks of Falcon's keys and nonces."""

import ctypes

import numpy as np
import pytest

from pqfpga.falcon import encoding
from pqfpga.runtime.interface import Status
from tests.support.c_binding import Error, set_member
from tests.support.profile import flipped

each_degree = pytest.mark.parametrize("scheme", ["falcon-512", "falcon-1024"])


def falcon_variants(rig):
    """Damaged keys, and keys that are right modulo q, of which only some are right."""
    key = encoding.decode_secret_key(rig.secret_key)
    f, g, big_f = key.f, key.g, key.F
    turned = np.concatenate([-big_f[-1:], big_f[:-1]])
    triples = [(f, g, 0 * f), (f, g, -big_f), (f, g, turned), (f, g, f), (0 * f, g, big_f)]
    triples += [(-f, -g, -big_f), (-f, -g, big_f), (f, g, big_f + f)]
    yield from (encoding.encode_secret_key(*triple) for triple in triples)
    width = 6 if rig.parameter_set == 9 else 5
    for at in (1, 1 + len(f) * width // 8, len(rig.secret_key) - 1):
        yield rig.secret_key[:at] + b"\x80" + rig.secret_key[at + 1 :]  # the forbidden value
    yield from (flipped(rig.secret_key, bit) for bit in range(0, 8 * len(rig.secret_key), 499))


@each_degree
def test_falcons_check_gives_the_expanders_verdict(make_rig, scheme):
    rig, seen = make_rig(scheme), set()
    record = np.zeros(rig.scheme.expanding.body_bytes // 8 + 1, np.uint64)
    for variant in falcon_variants(rig):
        job = np.frombuffer((len(variant) << 32).to_bytes(8, "little") + variant + bytes(7), "u8")
        rig.expander.simulated.call(job.copy(), record, rig.parameter_set, 1, len(job), len(record))
        verdict = Status(int(record[-1]) & 0xFFFF_FFFF)
        assert rig.make_key(bytes(rig.scheme.expanding.body_bytes), variant)[0] == verdict
        seen.add(verdict.name.removeprefix("KEY_"))
    assert seen == {"OK", "HEADER", "COEFFICIENT", "NOT_INVERTIBLE", "G_RANGE", "EQUATION"}


def test_a_handle_refuses_what_is_no_key(make_rig):
    rig = make_rig("falcon-512")
    expanded_key, public_key = rig.expanded_key, rig.public_key
    assert rig.make_key(expanded_key, public_key[:-1])[0] == Status.KEY_LENGTH
    assert rig.make_key(rig.secret_key, public_key)[0] == Status.KEY_LENGTH
    assert rig.make_key(expanded_key, b"\x0a" + public_key[1:])[0] == Status.KEY_HEADER
    assert rig.make_key(expanded_key, public_key[:-2] + b"\xff\xff")[0] == Status.KEY_COEFFICIENT
    make, handle = rig.library.pqfpga_falcon_key_from_expanded, ctypes.byref(rig.key)
    sizes = len(expanded_key), len(public_key)
    for pointers in (
        (None, expanded_key, public_key),
        (handle, None, public_key),
        (handle, expanded_key, None),
    ):
        assert make(pointers[0], 9, pointers[1], sizes[0], pointers[2], sizes[1]) == Error.ARGUMENT
    assert make(handle, 8, expanded_key, sizes[0], public_key, sizes[1]) == Status.BAD_PARAMETER_SET
    # It was a good handle before.
    assert rig.sign(rig.jobs(1))[0] == Error.ARGUMENT


def test_a_key_that_was_damaged_before_its_checksum_releases_nothing(make_rig):
    make_rig("falcon-512").check_damage_under_a_checksum(8 * (1 + 3 * 512) + 6)  # in B11


def test_a_new_seed_does_not_revive_a_nonce(make_rig):
    rig = make_rig("falcon-512")
    given = rig.job()
    _, (job,) = rig.sign([given])
    assert job.result[1:41] == bytes(given.nonce)
    set_member(job, "seed", b"new")
    starts = rig.signer.starts
    outcome, (job,) = rig.sign([job])
    assert (outcome, job.status, job.result) == (Error.NONCE, Error.NONCE, b"")
    assert rig.signer.starts == starts
