"""What is safe by default in Python is so in C. test_board.py has the faults of hardware."""

import random

import pytest

from pqfpga import families
from pqfpga.runtime.interface import Status
from tests.library.client import UNVERIFIED, RefusalError
from tests.library.faults import KEY_NOT_WIPED
from tests.library.residue import MESSAGE, keys_for, secret_words_in
from tests.support.c_binding import Error
from tests.support.families import (
    SMALLEST,
    WITH_EXPANDERS,
    each_smallest_scheme,
    profile_of,
    schemes,
)
from tests.support.profile import accelerator, flipped

SCHEME = next(iter(families.SCHEMES))

each_scheme_that_expands = pytest.mark.parametrize("scheme", schemes(WITH_EXPANDERS, SMALLEST))


@pytest.fixture
def client(csim, scheme):
    with csim.serve() as started:
        yield started.open(scheme)


def refusal_to_open(place, *names):
    with place.serve() as client, pytest.raises(RefusalError) as refused:
        client.open(*names)
    return refused.value.outcome, refused.value.text


@pytest.mark.parametrize("named", [None, "", "board"])
def test_no_simulator_is_used_unless_it_is_named(on_board, named):
    on_board.variables["PQFPGA_OVERLAY"] = "pairs"
    if named is not None:
        on_board.variables["PQFPGA_BACKEND"] = named
    outcome, text = refusal_to_open(on_board, SCHEME)
    assert outcome == Error.DEVICE
    assert "there is no board" in text and "PQFPGA_BACKEND=csim" in text


def test_the_options_go_before_the_environment(csim, on_board):
    assert "there is no board" in refusal_to_open(csim, SCHEME, "board")[1]
    on_board.variables.update(PQFPGA_BACKEND="board", PQFPGA_OVERLAY="absent")
    with on_board.serve() as client:
        assert client.open(SCHEME, "CSim", "pairs").backend == "csim"


def test_an_unknown_name_is_refused_with_the_known_ones(csim):
    outcome, text = refusal_to_open(csim, SCHEME, "auto")
    assert outcome == Error.DEVICE and "choose from board, csim, rtl" in text
    outcome, text = refusal_to_open(csim, "a secret in the wrong place")
    assert outcome == Error.SCHEME and text.endswith(", ".join(families.SCHEMES))
    assert "secret" not in text


@pytest.mark.parametrize(
    ("lines", "outcome", "cause"),
    [
        ("other 1 other.so", Error.MISSING_IP, "the overlay own has no {ip}; it has other"),
        ("{ip} 0 a.so", Error.DEVICE, "is damaged"),
        ("{ip} 15 a.so", Error.DEVICE, "is damaged"),
        ("{ip} 1", Error.DEVICE, "is damaged"),
        ("{ip} 1 absent.so", Error.DEVICE, "absent.so: No such file"),
        ("{ip} 1 csim-own.index", Error.DEVICE, "cannot load a copy"),
    ],
)
def test_an_index_that_cannot_serve_says_why_and_may_be_mended(
    csim, simulators, tmp_path, lines, outcome, cause
):
    ip = families.find(SCHEME).generating.ip.name
    (index := tmp_path / "csim-own.index").write_text(f"pqfpga simulators 1\n{lines}".format(ip=ip))
    csim.variables["PQFPGA_SIMULATORS"] = "."
    with csim.serve() as client:
        refusal = client.open(SCHEME, None, "own").refusal("keygen")
        assert refusal.outcome == outcome and cause.format(ip=ip) in refusal.text
        index.write_text(f"pqfpga simulators 1\n{ip} 1 {simulators}/csim-{ip}.so\n")
        client.call("keygen")


@each_smallest_scheme
def test_each_key_and_each_signature_is_fresh(client, scheme):
    (public_key, secret_key), other = client.call("keygen"), client.call("keygen")
    assert other[0] != public_key
    client.call("take_key", secret_key)
    made = client.call("sign_many", b"", *[MESSAGE] * 3)
    for command in ("sign", "sign_in_pieces") * 2:
        made += client.call(command, secret_key, MESSAGE)
    assert len({signature[:32] for signature in made}) == 7
    assert all(accelerator(scheme).verify_many(public_key, [MESSAGE] * 7, made))


@each_smallest_scheme
@pytest.mark.parametrize("byte", [b"\0", b"\xff"])
def test_a_blank_seed_or_key_is_refused(client, scheme, byte):
    seed = byte * families.find(scheme).seed_bytes
    refusal = client.refusal("keygen", seed)
    assert refusal.outcome == Error.SEED and "anyone could sign" in refusal.text
    for key in (seed, byte * len(keys_for(scheme).secret)):
        client.refusal("sign", key, MESSAGE)
        client.refusal("take_key", key)


@each_smallest_scheme
def test_a_damaged_key_is_refused_even_after_the_sound_one(client, scheme):
    profile, _ = profile_of(scheme)
    keys = keys_for(scheme)
    client.call("take_key", keys.secret)
    places = [at for at in range(len(keys.secret)) if not profile.is_free_byte(keys.secret, at)]
    for at in [places[0], places[-1], *random.Random(1).sample(places, 10)]:
        damaged = flipped(keys.secret, 8 * at + at % 8)
        for command in ("sign", "sign_in_pieces", *["expand"] * bool(keys.expanded)):
            assert (
                f"malformed {scheme} secret key" in client.refusal(command, damaged, MESSAGE).text
            )
    client.call("sign_many", b"", MESSAGE)


@each_scheme_that_expands
def test_a_damaged_expanded_key_signs_nothing(client, scheme):
    keys = keys_for(scheme)
    client.call("take_key", flipped(keys.expanded, 4 * len(keys.expanded)), keys.public)
    for options in (0, UNVERIFIED):
        refusal = client.refusal("sign_many", b"", MESSAGE, MESSAGE, options=options)
        assert refusal.outcome == Status.KEY_CHECKSUM


@each_scheme_that_expands
def test_an_expanded_key_with_another_keys_public_key_signs_nothing(client, scheme):
    with pytest.raises(RefusalError) as refused:
        client.call("take_key", keys_for(scheme).expanded, keys_for(scheme, 1).public)
        client.call("sign_many", b"", MESSAGE)
    assert refused.value.outcome in (Error.KEY_MISMATCH, Error.WITHHELD)
    assert refused.value.left_nothing


def secrets_left(place, scheme):
    """After each kind of call with a secret. While a handle lives, they are there to be found."""
    profile, keys = profile_of(scheme)[0], keys_for(scheme)
    seed = random.Random(2).randbytes(families.find(scheme).seed_bytes)
    calls = [
        ("sign", keys.secret, MESSAGE),
        ("sign", keys.secret, bytes(20_000)),
        ("sign_in_pieces", keys.secret, MESSAGE),
        *(
            [("expand", keys.secret), ("take_key", keys.expanded, keys.secret)]
            * bool(keys.expanded)
        ),
    ]
    left = {}
    with place.serve() as client:
        other_key = client.open(scheme).call("keygen", seed)[1]
        others = seed, other_key[profile.public_prefix(other_key) :]
        # The program wipes its own copy of a reply after sending it. Another call waits for that.
        client.call("take_key")
        left["keygen"] = secret_words_in(client, scheme, *others)
        for number, call in enumerate(calls):
            client.call(*call)
            client.call("take_key")
            left[number, call[0]] = secret_words_in(client, scheme)
        places = (at for at in range(len(keys.secret)) if not profile.is_free_byte(keys.secret, at))
        client.refusal("sign", flipped(keys.secret, 8 * max(places) + 7), MESSAGE)
        left["a damaged key"] = secret_words_in(client, scheme)
        client.call("take_key", keys.secret)
        secret_bytes = len(keys.secret) - profile.public_prefix(keys.secret)
        assert secret_words_in(client, scheme) > secret_bytes // 12
    return {step: count for step, count in left.items() if count}


@each_smallest_scheme
def test_no_call_leaves_a_secret_in_the_process(csim, scheme):
    assert secrets_left(csim, scheme) == {}


def test_a_key_that_was_not_wiped_would_be_found(csim, build, tmp_path):
    assert secrets_left(csim._replace(program=build.link(tmp_path / "a", KEY_NOT_WIPED)), SCHEME)
