"""The driver's software: SHAKE, and the checks of keys."""

import ctypes
import hashlib
import itertools
import random
from ctypes import c_size_t

import numpy as np
import pytest

from pqfpga import Accelerator
from pqfpga.falcon import encoding
from pqfpga.mldsa import keys
from pqfpga.runtime.interface import Status
from tests.support.c_binding import Error
from tests.support.c_rig import SCHEMES, flipped

each_scheme = pytest.mark.parametrize("scheme", SCHEMES)
each_degree = pytest.mark.parametrize("scheme", ["falcon-512", "falcon-1024"])
each_level = pytest.mark.parametrize("scheme", ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"])


@pytest.mark.parametrize("bits", [128, 256])
def test_shake_agrees_with_hashlib_in_any_pieces(c_library, bits):
    rng = random.Random(bits)
    state = (ctypes.c_uint64 * 28)()

    def output(function, count):
        buffer = ctypes.create_string_buffer(count)
        function(state, buffer, c_size_t(count))
        return buffer.raw

    for length in [*range(350), 100_000]:
        message = rng.randbytes(length)
        cuts = [0, *sorted(rng.choices(range(length + 1), k=length % 4)), length]
        getattr(c_library, f"pqfpga_shake{bits}_init")(state)
        for start, stop in itertools.pairwise(cuts):
            c_library.pqfpga_shake_update(state, message[start:stop], c_size_t(stop - start))
        digest = output(c_library.pqfpga_shake_read, length % 351)
        digest += output(c_library.pqfpga_shake_final, 200)
        assert digest == hashlib.new(f"shake_{bits}", message).digest(length % 351 + 200)
        assert not any(state)


def public_key_in(rig, handle):
    return bytes(handle.public_key)[: rig.params.public_key_bytes]


@each_scheme
def test_a_handle_holds_the_public_key_however_it_was_made(make_rig, scheme):
    rig = make_rig(scheme)
    ways = [(rig.expanded_key, rig.secret_key), (rig.expanded_key, rig.public_key)]
    for way in ways + ([] if rig.is_falcon else [(rig.secret_key,)]):
        outcome, handle = rig.make_key(*way)
        assert (outcome, public_key_in(rig, handle)) == (Status.OK, rig.public_key)
        assert rig.sign(rig.jobs(1), handle)[0] == Status.OK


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
    record = np.zeros(rig.params.expanded_key_bytes // 8 + 1, np.uint64)
    for variant in falcon_variants(rig):
        job = np.frombuffer((len(variant) << 32).to_bytes(8, "little") + variant + bytes(7), "u8")
        rig.expander.simulated.call(job.copy(), record, rig.parameter_set, 1, len(job), len(record))
        verdict = Status(int(record[-1]) & 0xFFFF_FFFF)
        assert rig.make_key(bytes(rig.params.expanded_key_bytes), variant)[0] == verdict
        seen.add(verdict.name.removeprefix("KEY_"))
    assert seen == {"OK", "HEADER", "COEFFICIENT", "NOT_INVERTIBLE", "G_RANGE", "EQUATION"}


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
            expected = Status.OK, keys.public_key_of(rig.params, variant)
        except ValueError as error:
            fault = Status.KEY_COEFFICIENT if "range" in str(error) else Error.KEY_MISMATCH
            expected = fault, bytes(rig.params.public_key_bytes)
        outcome, handle = rig.make_key(variant)
        assert (outcome, public_key_in(rig, handle)) == expected
        expanded, expanded_key = rig.expander.expand(rig.params, variant)
        assert (expanded, any(expanded_key)) == (outcome, outcome == Status.OK)
        seen.add(expected[0].name)
    assert seen == {"OK", "KEY_COEFFICIENT", "KEY_MISMATCH"}


def test_an_expanded_key_is_not_paired_with_another_key(rig):
    with Accelerator(rig.params.name, backend="csim") as acc:
        other_pair = acc.keygen(seed=b"s" * rig.seed_bytes)
    for other in other_pair:
        outcome, handle = rig.make_key(rig.expanded_key, bytes(other))
        if rig.is_falcon:
            assert rig.sign(rig.jobs(1), handle)[0] == Error.WITHHELD
        else:
            assert outcome == Error.KEY_MISMATCH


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


def spoilt_keygen(rig, keygen, spoil):
    keygen.on_done = lambda: spoil(keygen.ddr[8 * keygen.argument("results") :])
    return keygen.keygen(rig.params, b"s" * rig.seed_bytes)


def test_keygen_gives_no_key_from_a_faulty_ip(rig):
    keygen, params = rig.attach("keygen"), rig.params
    nothing = (Error.RESULT, bytes(params.public_key_bytes), bytes(params.secret_key_bytes))
    secret_at = -(-params.public_key_bytes // 8) * 8
    # The ends and the middle of both keys, and ML-DSA's K and tr.
    places = [0, 500, params.public_key_bytes - 1]
    places += [secret_at + at for at in (0, 40, 100, 200, 1000, params.secret_key_bytes - 1)]
    for at in places:

        def flip(result, at=at):
            result[at] ^= 1

        assert spoilt_keygen(rig, keygen, flip) == nothing
        assert keygen.is_clear
    assert spoilt_keygen(rig, keygen, lambda _: None)[0] == Status.OK


@each_level
@pytest.mark.parametrize("other", ["seed", "s1", "s2"])
def test_ml_dsa_keygen_refuses_a_sound_pair_that_is_not_its_seeds(make_rig, scheme, other):
    rig = make_rig(scheme)
    params, pair = rig.params, rig.public_key + rig.secret_key
    if other != "seed":
        _, secret_key = keys.key_pair_of(params, b"s" * 32)
        width, count = (2 * params.eta).bit_length(), params.rows + params.columns
        fields = keys._unpack(secret_key[128:][: 32 * width * count], width).reshape(count, -1)
        corner = (0, 0) if other == "s1" else (-1, -1)
        fields[corner] = (fields[corner] + 1) % (2 * params.eta + 1)
        public_key, tail = keys._complete(params, secret_key[:32], fields)
        pair = public_key + secret_key[:64] + tail
    assert rig.make_key(pair[params.public_key_bytes :])[0] == Status.OK

    def replace(result):
        result[: len(pair)] = np.frombuffer(pair, np.uint8)

    assert spoilt_keygen(rig, rig.attach("keygen"), replace)[0] == Error.RESULT
