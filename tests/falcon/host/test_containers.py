"""Falcon's keys in PEM and DER, as Bouncy Castle and oqs-provider have them."""

from pathlib import Path

import numpy as np
import pytest

from pqfpga.falcon import encoding
from tests.host.cli_support import refusal
from tests.host.other_tools import (
    FALCON,
    OIDS,
    converted,
    integer,
    is_kept,
    levels,
    octets,
    pair_of,
    pkcs8,
    put,
    signs,
    spki,
)
from tests.mldsa.files import armour, tlv

pytestmark = levels(FALCON)

LAST_ARCS = {"falcon-512": (1, 6, 11, 16), "falcon-1024": (4, 9, 14, 19)}


def bouncy_castle(pair, public_key=None):
    size = {"falcon-512": 384, "falcon-1024": 640}[pair.scheme]
    body = pair.secret[1:]
    pieces = body[:size], body[size : 2 * size], body[2 * size :]
    h = (public_key or pair.public)[1:]
    return tlv(0x30, integer(0), *map(octets, pieces), tlv(0x30, octets(h)))


def layouts(pair):
    both = pair.secret + pair.public
    return [bouncy_castle(pair), octets(both), both, octets(pair.secret), pair.secret]


def test_every_layout_is_read_under_every_identifier(run, pair):
    for oid in (f"1.3.9999.3.{arc}" for arc in LAST_ARCS[pair.scheme]):
        assert converted(run, spki(oid, pair.public)) == pair.public
        for content in layouts(pair):
            assert converted(run, armour("PRIVATE KEY", pkcs8(oid, content))) == pair.secret


def test_the_commands_and_the_api_sign_and_verify(run, accelerators, pair):
    acc = accelerators(pair.scheme, "csim")
    secret = pkcs8(OIDS[pair.scheme], bouncy_castle(pair))
    assert signs(run, secret)
    assert acc.verify(pair.public_pem, b"m", acc.sign(secret, b"m"))
    assert acc.verify_many([pair.spki, pair.public], [pair.message, b""], [pair.signature] * 2) == [
        True,
        False,
    ]
    with acc.expand_privkey(pair.secret_pem) as expanded:
        assert acc.verify(pair.spki, b"m", acc.sign(expanded, b"m"))
    assert acc.export_key(pair.secret, encoding="der") == secret


def test_each_writer_gets_its_own_layout(run, pair):
    oid, old = OIDS[pair.scheme], f"1.3.9999.3.{LAST_ARCS[pair.scheme][1]}"
    for target, identifier, content in (
        ("", oid, bouncy_castle(pair)),
        ("--to Bouncy-Castle", oid, bouncy_castle(pair)),
        ("--to bouncy-castle-1.78", old, bouncy_castle(pair)),
        ("--to oqs-provider", oid, octets(pair.secret + pair.public)),
    ):
        secret, public = pkcs8(identifier, content), spki(identifier, pair.public)
        assert converted(run, pair.secret, f"--encoding der {target}") == secret
        assert converted(run, pair.public, f"--encoding DER {target}") == public
        assert converted(run, secret, "--encoding der") == secret
        assert converted(run, secret, "--encoding der --to public") == public
    assert "give --encoding" in refusal(run, "convert --to oqs-provider --out x public")


def test_keygen_writes_pem(run, pair):
    assert run(f"keygen --scheme {pair.scheme} --encoding pem --out k")[0] == 0
    assert Path("k.key").read_text().startswith("-----BEGIN PRIVATE KEY-----\n")
    assert run("sign --key k.key --out s app")[0] == run("verify --key k.pub --sig s app")[0] == 0


def test_a_bad_key_is_named_and_kept(run, accelerators, pair):
    oid, other = OIDS[pair.scheme], encoding.decode_public_key(pair.public)
    other = encoding.encode_public_key(np.roll(other, 1))
    level = pair_of(next(name for name in FALCON if name != pair.scheme))
    for cause, data in (
        ("does not belong", pkcs8(oid, bouncy_castle(pair, other))),
        ("does not belong", pkcs8(oid, octets(pair.secret + other))),
        ("wrong header", pkcs8(oid, b"\0" + pair.secret[1:])),
        ("G has a coefficient", pkcs8(oid, pair.secret[:-1] + bytes([pair.secret[-1] ^ 1]))),
        (f"no {pair.scheme} secret key", pkcs8(oid, bouncy_castle(level))),
        (f"this is a {level.scheme} secret key", level.pkcs8),
    ):
        put("bad", data)
        assert cause in refusal(run, f"sign --key bad --scheme {pair.scheme} --out s app")
        with pytest.raises(ValueError, match=cause):
            accelerators(pair.scheme, "csim").sign(data, b"")
    assert is_kept(run, pkcs8(oid, octets(pair.secret + other)))


def test_a_public_key_in_the_other_bit_order_is_named(run, pair):
    h = encoding.decode_public_key(pair.public).tolist()
    number = sum(value << 14 * index for index, value in enumerate(h))
    put("low", number.to_bytes(len(pair.public) - 1, "little"))
    assert "wrong bit order" in refusal(run, "verify --key low app")
