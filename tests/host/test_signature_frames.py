"""Good signatures in other frames: `verify` names each and accepts none, and `convert` mends."""

import random
from pathlib import Path

import numpy as np
import pytest

from pqfpga.falcon import encoding
from pqfpga.families import catalogue
from pqfpga.keyfiles import frames, saved
from tests.host.cli_support import refusal
from tests.host.other_tools import (
    FALCON,
    HAETAE,
    ML_DSA,
    converted,
    levels,
    openssl,
    put,
)

EVIDENCE = "--public-key public --message app"


def reason(run, data):
    put("framed", data)
    status, out, _ = run("verify --key public --sig framed app")
    assert (status, out.startswith("INVALID")) == (1, True)
    return out


def named(pair):
    """HAETAE's signatures are known too weakly to be found without their scheme."""
    return f"--scheme {pair.scheme}" if pair.scheme in HAETAE else ""


@levels(FALCON, ML_DSA, HAETAE)
def test_zeros_that_fill_a_buffer(run, accelerators, pair):
    for count in (1, 96):
        filled = pair.signature + bytes(count)
        for data in (filled, filled.hex()):
            why = reason(run, data)
            assert f"followed by {count} zero byte" in why and "`pqfpga convert" in why
            assert converted(run, data, named(pair)) == pair.signature
        assert not accelerators(pair.scheme, "csim").verify(pair.public, pair.message, filled)
    assert "zero byte" in refusal(run, f"convert --raw {named(pair)} --out x in")


@levels(ML_DSA, HAETAE)
def test_a_signature_and_then_its_message(run, pair):
    assert "--to signature` takes it out" in reason(run, pair.signature + pair.message)
    # With the second, ML-DSA-44's has the length of a public key of ML-DSA-87.
    for message in (pair.message, b"m" * 172, *([pair.public_pem] if pair.seed else [])):
        signed = pair.signature + message
        assert converted(run, signed, f"{named(pair)} --to signature") == pair.signature
        assert converted(run, signed, f"{named(pair)} --to message") == message
        assert "signed message" in refusal(run, f"convert {named(pair)} --encoding pem --out x in")


def cut_by_hand(signature):
    in_sm, nonce, s2 = bytes([signature[0] - 0x10]), signature[1:41], signature[41:]
    return {
        "of NIST's sm in place of": in_sm + nonce + s2,
        "of NIST's sm after its nonce": nonce + in_sm + s2,
        "without its header": nonce + s2,
    }


@levels(FALCON)
def test_a_falcon_signature_that_was_cut_out_of_an_sm(run, pair):
    for cause, data in cut_by_hand(pair.signature).items():
        assert cause in reason(run, data)
        assert converted(run, data, f"--scheme {pair.scheme} {EVIDENCE}") == pair.signature
    put("other", b"other")
    line = f"convert --scheme {pair.scheme} --public-key public --message other --out x in"
    assert "in any frame" in refusal(run, line)
    assert converted(run, data, f"--scheme {pair.scheme}") == pair.signature
    refusal(run, "convert --out x in")


@levels(FALCON)
def test_a_frame_that_is_in_doubt_is_never_guessed(run, pair):
    decoded, generator = encoding.decode_signature(pair.signature), random.Random(3)
    doubts = 0
    for index in range(30):
        # A nonce may start with the header of an sm.
        nonce = bytes([pair.signature[0] - 0x10 if index % 3 else 7]) + generator.randbytes(39)
        s2 = np.roll(decoded.s2, index)
        signature = encoding.encode_signature(nonce, s2, format="compressed")
        for data in cut_by_hand(signature).values():
            with pytest.raises(frames.FrameError) as raised:
                saved.identify(catalogue(), data, scheme=pair.scheme)
            assert signature in [each.item.data for each in raised.value.readings]
            if len(raised.value.readings) > 1:
                doubts, doubtful = doubts + 1, data
    assert doubts > 10
    put("in", doubtful)
    assert "--public-key PUB --message FILE" in refusal(run, "convert --out x in")


@levels(FALCON)
@pytest.mark.parametrize("form", ["compressed", "ct"])
def test_algorands_deterministic_form(run, accelerators, pair, form):
    nonce = bytes([0, pair.public[0]]) + b"FALCON_DET" + bytes(28)
    acc = accelerators(pair.scheme, "csim")
    signature = acc.sign_known_answer(
        pair.secret, pair.message, nonce=nonce, seed=b"1", format=form
    )
    data = bytes([signature[0] | 0x80, 0]) + signature[41:]
    assert "Algorand's deterministic form" in reason(run, data)
    assert converted(run, data) == signature


@levels(ML_DSA)
def test_cms_is_named(run, pair):
    put("pem", pair.secret_pem)
    put("cert", openssl("req -new -x509 -key pem -subj /CN=test"))
    for form in ("der", "pem", "smime"):
        data = openssl(f"cms -sign -md sha512 -in app -signer cert -inkey pem -outform {form}")
        assert "it is CMS" in reason(run, data)


def test_a_public_key_is_not_taken_for_a_framed_signature(run, pair):
    s2 = np.zeros(1024, dtype=int)
    s2[:952] = 128
    signature = encoding.encode_signature(bytes([1] * 40), s2, format="compressed")
    looks_cut, starts_as_ct = b"\x2a" + signature[1:], b"\x59" + bytes([1] * 1311)
    for key in (looks_cut, starts_as_ct, bytes(2592)):
        assert saved.identify(catalogue(), key, kind="public key").data == key
    assert converted(run, starts_as_ct) == starts_as_ct
    assert converted(run, looks_cut, "--scheme ml-dsa-44") == looks_cut
    assert "say which with --scheme" in refusal(run, "convert --out x in")
    assert Path("in").read_bytes() == looks_cut
