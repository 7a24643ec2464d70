"""JWK, the replies of a key service, what OpenSSL prints, and text that is none of ours."""

import base64
import json
from pathlib import Path

import pytest

from pqfpga.families import catalogue
from pqfpga.keyfiles import bundles, json_keys, saved
from tests.host.cli_support import refusal
from tests.host.other_tools import (
    FALCON,
    HAETAE,
    ML_DSA,
    base64url,
    converted,
    is_kept,
    levels,
    openssl,
    pair_of,
    put,
    signs,
)
from tests.host.test_saved_input import EDITORS

EC_KEY = {"kty": "EC", "crv": "P-256", "x": "AA", "y": "AA"}


def jwk(pair, **members):
    fields = {"kty": "AKP", "alg": pair.scheme.upper(), "pub": base64url(pair.public)} | members
    return {name: value for name, value in fields.items() if value is not None}


@levels(ML_DSA)
def test_a_jwk_is_read_and_written(run, accelerators, pair):
    public, secret = jwk(pair), jwk(pair, priv=base64url(pair.seed))
    assert signs(run, json.dumps(secret | {"kid": "one", "kty": "akp", "alg": pair.scheme}))
    assert converted(run, json.dumps({"keys": [EC_KEY, public]})) == pair.public
    assert json.loads(converted(run, pair.public, "--encoding jwk")) == public
    assert json.loads(converted(run, pair.seed + pair.secret, "--encoding jwk")) == secret
    assert Path("out").stat().st_mode & 0o777 == 0o600
    acc = accelerators(pair.scheme, "csim")
    files = [acc.export_key(key, encoding="jwk") for key in (pair.public, pair.seed)]
    assert list(map(json.loads, files)) == [public, secret]
    assert acc.verify(files[0], b"m", acc.sign(files[1], b"m"))
    put("expanded", pair.secret)
    assert "holds a secret key's seed" in refusal(run, "convert --encoding jwk --out x expanded")
    assert run(f"keygen --scheme {pair.scheme} --encoding jwk --out k")[0] == 0
    assert list(json.loads(Path("k.pub").read_text())) == ["kty", "alg", "pub"]
    assert run("sign --key k.key --out s app")[0] == run("verify --key k.pub --sig s app")[0] == 0


@levels(ML_DSA)
def test_a_bad_jwk_is_named_not_shown_and_kept(run, accelerators, pair):
    seed = base64url(pair.seed)
    whole = json.dumps(jwk(pair, priv=seed))
    theirs = pair_of(pair.scheme, "theirs")
    for cause, text in (
        ("does not belong", json.dumps(jwk(theirs, priv=seed))),
        ("does not belong", json.dumps(jwk(theirs, seed=seed))),
        ("has no pub", json.dumps(jwk(pair, priv=seed, pub=None))),
        ("names no algorithm", json.dumps(jwk(pair, priv=seed, alg=seed))),
        ("algorithm .FN-DSA-512", json.dumps(jwk(pair, priv=seed, alg="FN-DSA-512"))),
        ("algorithm .kty EC", json.dumps(EC_KEY | {"d": seed})),
        ("priv is not base64", json.dumps(jwk(pair, priv=f"!{seed}"))),
        ("priv is not base64", json.dumps(jwk(pair, priv=[seed]))),
        ("30 bytes that are no", json.dumps(jwk(pair, priv=seed[:40]))),
        ("one name twice", f'{whole[:-1]}, "priv": "{base64url(theirs.seed)}"}}'),
        ("starts as JSON, but is damaged", f"// mine\n{whole}"),
        ("damaged: Expecting ',' delimiter at line 1", whole[:-1]),
    ):
        with pytest.raises(ValueError, match=cause) as raised:
            accelerators(pair.scheme, "csim").sign(text.encode(), b"")
        put("bad", text)
        assert seed[8:16] not in refusal(run, "sign --key bad --out s app") + str(raised.value)
        assert saved.may_be_key(catalogue(), text.encode())
    assert is_kept(run, whole)


def test_json_has_limits(run, pair):
    for cause, text in (
        ("too many objects and arrays", '{"a":' + "[" * 100_000),
        ("too many objects and arrays", '{"a":' * (json_keys.MAX_NESTED_VALUES + 1)),
        ("too many keys", json.dumps({"keys": [EC_KEY] * (bundles.MAX_ENTRIES + 1)})),
        ("holds 2 keys", json.dumps({"keys": [jwk(pair), jwk(pair_of(pair.scheme, "theirs"))]})),
    ):
        put("big", text)
        assert cause in refusal(run, "verify --key big app")
    put("big", json.dumps({"a": "b" * json_keys.MAX_CHARACTERS}))
    assert "JSON is too long" in refusal(run, "convert --out x big")


@levels(ML_DSA)
def test_the_replies_of_aws_kms_are_read_and_other_json_is_named(run, accelerators, pair):
    key, signature = (base64.b64encode(data).decode() for data in (pair.spki, pair.signature))
    put("key", reply := json.dumps({"KeyId": "k", "PublicKey": key}))
    put("sig", json.dumps({"KeyId": "k", "Signature": signature}))
    assert run("verify --key key --sig sig app")[0] == 0
    assert run("verify --key public --sig sig --raw app")[0] == 1
    assert accelerators(pair.scheme, "csim").verify(reply.encode(), pair.message, pair.signature)
    put("other", json.dumps({"keyName": "k", "publicKey": key}))
    assert "put the value of publicKey in a file" in refusal(run, "verify --key other app")


@levels(ML_DSA)
def test_a_cose_key_is_named_and_kept(run, pair):
    head = bytes([1, 7, 3, 0x38, 0x2F + ML_DSA.index(pair.scheme), 0x20, 0x59])
    public = head + len(pair.public).to_bytes(2, "big") + pair.public
    for data in (b"\xa3" + public, b"\xa4" + public + b"\x21\x58\x20" + pair.seed):
        assert is_kept(run, data)
        assert "COSE_Key" in refusal(run, "verify --key old app")


@levels(ML_DSA)
def test_what_openssl_prints_is_read(run, accelerators, pair):
    put("pem", pair.secret_pem)
    public, secret = (openssl(f"pkey -in pem -noout {each}") for each in ("-text_pub", "-text"))
    assert converted(run, public) == pair.public
    assert converted(run, b"$ openssl pkey -text\n" + secret, "--to seed") == pair.seed
    acc = accelerators(pair.scheme, "csim")
    assert acc.verify(public, b"m", acc.sign(secret, b"m"))
    put("printed.sig", openssl("dgst -sign pem -hex app"))
    assert run("verify --key public --sig printed.sig app")[0] == 0
    lines = secret.splitlines(keepends=True)
    for cause, data in (
        ("does not belong", b"".join(lines[:-1])),
        ("its seed is damaged", b"".join(lines[:2] + lines[3:])),
        (f"line {len(lines) + 1} is neither", secret + secret),
    ):
        put("bad", data)
        assert cause in refusal(run, "sign --key bad --out s app")
    assert is_kept(run, secret[:-100])


@pytest.mark.parametrize("editor", EDITORS)
def test_these_texts_read_the_same_after_an_editor(pair, editor):
    printed = f"ML-DSA-44 Public-Key:\npub:\n\t{pair.public.hex(':')}\n"
    for text, data in (
        (json.dumps(jwk(pair, priv=base64url(pair.seed)), indent=2), pair.seed),
        (printed, pair.public),
        (f"ML-DSA-44(a {{b}} (é).bin)= {pair.signature.hex()}\n", pair.signature),
    ):
        assert saved.identify(catalogue(), EDITORS[editor](text)).data == data


def rows(data, write):
    return "".join(write(at, data[at : at + 16]) + "\n" for at in range(0, len(data), 16))


# Each gives a text, and the line and column of its first stray character.
STRAYS = {
    "xxd": lambda data: (rows(data, lambda at, row: f"{at:08x}: {row.hex(' ', -2)}  ...."), 1, 1),
    "hexdump": lambda data: (rows(data, lambda at, row: f"{at:08x}  {row.hex(' ')}  |.|"), 1, 1),
    "od": lambda data: (rows(data, lambda at, row: f"{at:07o} {row.hex(' ')}"), 1, 1),
    "Rust": lambda data: (f"\npub const K: [u8; 9] = [{', '.join(map(hex, data))}];", 2, 1),
    "Node": lambda data: (json.dumps({"type": "Buffer", "data": list(data)}), 1, 3),
    "Go": lambda data: (f"[17 200 {' '.join(map(str, data))}]", 1, 5),
    "Python": lambda data: (repr(b"\0;" + data), 1, 7),
    "a slip in hex": lambda data: (f"# key\npk = {data[:9].hex()}O{data[9:].hex()}", 2, 24),
    "a slip in C": lambda data: (f"/* a\n */ char k[] = {{ 0x0O, {data.hex(',')} }};", 2, 21),
    "a slip in base64": lambda data: (f"Zm9v\n Zm?{base64url(data)}", 2, 4),
}


@levels(FALCON, ML_DSA, HAETAE)
def test_other_text_is_refused_at_its_first_stray_character(pair):
    for name, write in STRAYS.items():
        text, line, column = write(pair.public)
        with pytest.raises(ValueError, match=rf"line {line}, column {column}\b"):
            pytest.fail(f"{name} was read as {saved.identify(catalogue(), text.encode())}")
