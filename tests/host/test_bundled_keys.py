"""Certificates, several keys in one PEM file, and two raw forms of a key in one file."""

from pathlib import Path

import pytest

from pqfpga.keyfiles import bundles
from tests.host.cli_support import refusal
from tests.host.other_tools import (
    FALCON,
    HAETAE,
    ML_DSA,
    certificate,
    converted,
    is_kept,
    levels,
    pair_of,
    pkcs8,
    put,
    signs,
    spki,
)
from tests.mldsa.files import armour, tlv

ED25519 = "1.3.101.112"
OTHER_PUBLIC = armour("PUBLIC KEY", spki(ED25519, bytes(32)))
OTHER_SECRETS = armour("PRIVATE KEY", pkcs8(ED25519, bytes(34))) + armour("EC PRIVATE KEY", b"0\0")


def certified(key):
    return armour("CERTIFICATE", certificate(key))


@levels(FALCON, ML_DSA)
def test_a_certificate_gives_its_key_with_a_note(run, accelerators, pair):
    leaf, issuer = certified(pair.spki), certified(pair_of("ml-dsa-44", "theirs").spki)
    acc = accelerators(pair.scheme, "csim")
    for data in (
        certificate(pair.spki),
        certificate(pair.spki, version=b""),
        leaf + issuer,
        armour("TRUSTED CERTIFICATE", certificate(pair.spki) + tlv(0x30, tlv(0x0C, b"alias"))),
        pair.secret_pem + leaf,
    ):
        put("cert", data)
        status, _, err = run("verify --key cert app")
        assert (status, "the certificate itself was not checked" in err) == (0, True)
        assert acc.verify(data, pair.message, pair.signature)
    assert converted(run, leaf + issuer) == pair.public
    put("cert", leaf)
    assert "in a certificate" in refusal(run, "verify --key cert --raw app")
    assert "expected a secret key" in refusal(run, "sign --key cert --out s app")


def test_an_issuers_key_is_never_taken(run, pair):
    put("chain", certified(spki(ED25519, bytes(32))) + certified(pair.spki))
    assert "another algorithm (EdDSA)" in refusal(run, "verify --key chain app")


def test_a_chain_has_a_limit(run, pair):
    put("chain", certified(pair.spki) * bundles.MAX_ENTRIES)
    assert run("verify --key chain app")[0] == 0
    put("chain", certified(pair.spki) * (bundles.MAX_ENTRIES + 1))
    assert "too many keys and certificates" in refusal(run, "verify --key chain app")


def test_a_certificate_is_not_lost_to_its_own_key(run, pair):
    put("cert", certified(pair.spki))
    assert run("convert --force --out cert public")[0] == 0
    assert Path("cert.~1~").read_bytes() == certified(pair.spki)


@levels(FALCON[:1], ML_DSA[:1])
def test_a_certificate_beside_a_key_is_not_lost_to_that_key(run, pair):
    for key in (pair.secret_pem, pair.public_pem):
        put("key", key)
        for data in (key + certified(pair.spki), certified(spki(ED25519, bytes(32))) + key):
            put("both", data)
            line = "convert --force --encoding pem --out both key"
            assert "a key and a certificate" in refusal(run, line)
            assert Path("both").read_bytes() == data


@levels(FALCON, ML_DSA)
def test_our_key_is_taken_from_among_other_algorithms(run, accelerators, pair):
    for data in (OTHER_PUBLIC + pair.public_pem, pair.public_pem * 2 + OTHER_SECRETS):
        assert converted(run, data) == pair.public
        assert accelerators(pair.scheme, "csim").verify(data, pair.message, pair.signature)
        assert is_kept(run, data)
    assert converted(run, OTHER_SECRETS + pair.secret_pem + OTHER_PUBLIC) == (
        pair.seed or pair.secret
    )


def test_bare_bytes_among_other_keys_are_not_guessed_to_be_ours(run, pair):
    assert is_kept(run, OTHER_SECRETS + armour("PUBLIC KEY", pair.public))
    assert "one that names no algorithm" in refusal(run, "convert --out x old")


def test_two_of_our_keys_are_refused_unless_the_scheme_tells_them_apart(run, pair):
    put("two", pair.public_pem + pair_of(pair.scheme, "theirs").public_pem)
    assert "holds 2 keys" in refusal(run, f"verify --key two --scheme {pair.scheme} app")
    put("two", pair_of("falcon-512").public_pem + pair.public_pem)
    assert "holds 2 keys" in refusal(run, "verify --key two app")
    assert run(f"verify --key two --scheme {pair.scheme} app")[0] == 0


@levels(FALCON[:1], ML_DSA)
def test_a_public_key_in_a_secret_keys_file_is_checked(run, accelerators, pair):
    theirs = pair_of(pair.scheme, "theirs")
    assert signs(run, certified(pair.spki) + pair.secret_pem)
    for other in (theirs.public_pem, certified(theirs.spki)):
        put("mixed", pair.secret_pem + other)
        assert "does not belong" in refusal(run, "sign --key mixed --out s app")
        with pytest.raises(ValueError, match="does not belong"):
            accelerators(pair.scheme, "csim").sign(pair.secret_pem + other, b"")


def flipped(data):
    return data[:-1] + bytes([data[-1] ^ 1])


@levels(FALCON, ML_DSA, HAETAE)
def test_a_raw_secret_key_with_its_public_key(run, pair):
    joined = pair.secret + pair.public
    assert signs(run, joined)
    for data in (joined + b"\n", pair.public + pair.secret, joined.hex()):
        assert converted(run, data) == pair.secret
    assert "--raw takes exact bytes" in refusal(run, "sign --key in --raw --out s app")
    put("bad", pair.secret + flipped(pair.public))
    assert "the two do not belong together" in refusal(run, "sign --key bad --out s app")
    assert is_kept(run, pair.secret + flipped(pair.public))
    put("bad", b"\x39" + bytes(len(joined) - 1))
    assert "secret key and its public key" in refusal(run, "sign --key bad --out s app")


@levels(ML_DSA)
def test_a_raw_seed_with_its_expanded_or_its_public_key(run, pair):
    for data in (pair.seed + pair.secret, pair.secret + pair.seed, pair.seed + pair.public):
        assert converted(run, data, "--to seed") == pair.seed
    assert signs(run, pair.seed + pair.secret)
    assert "keep it private" in refusal(run, "verify --key in app")
    for data in (flipped(pair.seed) + pair.secret, flipped(pair.seed) + pair.public):
        put("bad", data)
        assert "seed" in refusal(run, "convert --encoding pem --out x bad")


@levels(FALCON, ML_DSA, HAETAE)
def test_the_api_takes_two_raw_forms_as_a_secret_key(accelerators, pair):
    acc = accelerators(pair.scheme, "csim")
    forms = [(pair.secret, pair.public)]
    if pair.seed:
        forms += [(pair.secret, pair.seed), (pair.seed, pair.public)]
    for secret, other in forms:
        for joined in (secret + other, other + secret):
            # The second call finds the key among those that were checked.
            assert acc.public_key_of(joined) == pair.public
            assert acc.verify(pair.public, b"m", acc.sign(joined, b"m"))
            if pair.scheme not in HAETAE:
                assert acc.public_key_of(acc.export_key(joined)) == pair.public
            with pytest.raises(ValueError, match="public key"):
                acc.verify(joined, pair.message, pair.signature)
        for _ in range(2):
            with pytest.raises(ValueError, match=r"do not belong together|is damaged"):
                acc.sign(secret + flipped(other), b"m")
