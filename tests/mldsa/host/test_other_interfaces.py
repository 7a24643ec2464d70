"""Keys that are for HashML-DSA alone, the names of hashes, and the internal interface."""

import hashlib
import io
import json

import dilithium_py.ml_dsa
import pytest

from pqfpga.mldsa.message import PREHASHES, framing_of
from tests.host.cli_support import refusal
from tests.host.other_tools import (
    ML_DSA,
    certificate,
    converted,
    levels,
    octets,
    pkcs8,
    put,
    signs,
    spki,
)
from tests.mldsa.files import armour

RULE = "allows only the prehash sha2-512"


def hash_keys(pair):
    oid = f"2.16.840.1.101.3.4.3.{32 + ML_DSA.index(pair.scheme)}"
    return oid, spki(oid, pair.public), pkcs8(oid, pair.content)


@levels(ML_DSA)
def test_the_commands_hold_a_hash_key_to_sha2_512(run, pair):
    _, public, secret = hash_keys(pair)
    assert signs(run, secret, "--prehash sha2-512")
    for data in (public, certificate(public)):
        put("h.pub", data)
        assert run("verify --key h.pub --sig new.sig --prehash SHA512 app")[0] == 0
    put("digest", hashlib.sha512(pair.message).digest())
    assert run("verify --key h.pub --sig new.sig --prehashed sha2-512 digest")[0] == 0
    put("raw", pair.secret)
    for option in ("", "--prehash sha3-512", "--external-mu", "--internal"):
        assert RULE in refusal(run, f"sign --key in --out s {option} digest")
        assert RULE in refusal(run, f"verify --key h.pub --sig app.sig {option} digest")
    assert RULE in refusal(run, "sign --key raw --public-key h.pub --out s app")


@levels(ML_DSA)
def test_the_api_holds_a_hash_key_to_sha2_512(accelerators, pair):
    acc, (_, public, secret) = accelerators(pair.scheme, "csim"), hash_keys(pair)
    signature = acc.sign(secret, b"m", prehash="sha2-512")
    assert acc.verify(public, b"m", signature, prehash="sha2-512")
    for call in (
        lambda: acc.sign(secret, b"m"),
        lambda: acc.submit_sign(secret, b"m", prehash="sha2-256").result(),
        lambda: acc.verify(public, pair.message, pair.signature),
        lambda: acc.submit_verify(public, pair.message, pair.signature).result(),
        lambda: acc.expand_privkey(secret),
        lambda: acc.public_key_of(secret),
        lambda: acc.export_key(secret, encoding="jwk"),
    ):
        with pytest.raises(ValueError, match=RULE):
            call()
    verdicts = acc.verify_many([public, pair.spki], [pair.message] * 2, [pair.signature] * 2)
    assert (verdicts, RULE in str(verdicts.key_errors[0])) == ([False, True], True)
    assert acc.export_key(secret, encoding="der") == secret


@levels(ML_DSA)
def test_converting_keeps_the_rule_unless_told_to_drop_it(run, pair):
    oid, public, secret = hash_keys(pair)
    assert converted(run, secret, "--encoding der --to public") == public
    assert converted(run, secret, "--encoding der --to expanded") == pkcs8(oid, octets(pair.secret))
    for options in ("", "--encoding hex", "--encoding jwk", "--to public", "--to expanded"):
        assert "--unrestricted" in refusal(run, f"convert {options} --out x in")
    assert "for one pre-hash" in refusal(
        run, "convert --unrestricted --encoding der --force --out out in"
    )
    assert converted(run, secret, "--unrestricted --encoding der") == pair.pkcs8
    assert converted(run, public, "--unrestricted") == pair.public


@levels(ML_DSA)
def test_a_hash_key_in_a_secret_keys_file_restricts_it(run, accelerators, pair):
    acc, (_, public, secret) = accelerators(pair.scheme, "csim"), hash_keys(pair)
    for block in (armour("PUBLIC KEY", public), armour("CERTIFICATE", certificate(public))):
        data = pair.secret_pem + block
        assert signs(run, data, "--prehash sha2-512")
        assert RULE in refusal(run, "sign --key in --out s app")
        assert converted(run, data, "--encoding der") == secret
        # The second time, the file is one that has passed its checks before.
        for _ in range(2):
            with pytest.raises(ValueError, match=RULE):
                acc.sign(data, b"m")


@levels(ML_DSA)
def test_converting_keeps_the_rule_of_the_public_key_beside(run, accelerators, pair):
    _, public, _ = hash_keys(pair)
    put("h.pub", public)
    with accelerators(pair.scheme, "csim").expand_privkey(pair.secret) as expanded:
        stored = expanded.to_bytes()
    for data in (pair.secret, pair.secret_pem, stored):
        put("h.key", data)
        for options in ("", "--to public"):
            assert "--unrestricted" in refusal(run, f"convert {options} --out x h.key")
        assert converted(run, data, "--public-key h.pub --to public --encoding der") == public
        assert converted(run, data, "--public-key h.pub --to public --unrestricted") == pair.public


def test_a_hash_has_the_names_that_other_tools_give_it():
    names = {name: name for name in PREHASHES} | {
        "SHA-512": "sha2-512",
        "sha512": "sha2-512",
        "SHA224": "sha2-224",
        "sha-384": "sha2-384",
        "SHA-512/256": "sha2-512/256",
        "sha512_224": "sha2-512/224",
        "SHA3_384": "sha3-384",
        "SHAKE128": "shake-128",
    }
    for given, meant in names.items():
        for option in ("prehash", "prehashed"):
            assert framing_of({option: given}).digest_arc == PREHASHES[meant].last_arc
    for name in ("sha2", "sha1", "sha3", "sha-5120"):
        with pytest.raises(ValueError, match="unknown prehash"):
            framing_of({"prehash": name})


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("--external-mu", "AB" * 64 + "\n"),
        ("--external-mu", "ab " * 64),
        ("--prehashed sha256", "c0" * 32 + "  app\n"),
    ],
)
def test_a_digest_in_hex_is_named(run, pair, option, text):
    put("digest", text)
    line = f"verify --key public --sig app.sig {option} digest"
    assert "looks like hex, and raw bytes are needed" in refusal(run, line)
    put("digest", "words " * 30)
    assert "hex" not in refusal(run, line)


@levels(ML_DSA)
def test_the_internal_interface_agrees_with_dilithium_py(run, accelerators, pair):
    acc = accelerators(pair.scheme, "csim")
    theirs = getattr(dilithium_py.ml_dsa, pair.scheme.upper().replace("-", "_"))
    due = theirs._sign_internal(pair.secret, pair.message, bytes(32))
    options = {"internal": True, "deterministic": True}
    with acc.expand_privkey(pair.secret) as expanded:
        for key in (pair.secret, pair.seed, pair.secret_pem, expanded):
            assert acc.sign(key, pair.message, **options) == due
    assert acc.submit_sign(pair.secret, io.BytesIO(pair.message), **options).result() == due
    assert acc.submit_verify(pair.spki, pair.message, due, internal=True).result()
    # The ordinary interface puts two zeros in front, for no pre-hash and an empty context.
    messages = [b"\0\0" + pair.message, pair.message]
    verdicts = acc.verify_many([pair.public] * 2, messages, [pair.signature] * 2, internal=True)
    assert verdicts == [True, False]
    assert signs(run, pair.secret, "--internal")
    status, out, _ = run("verify --key public --sig new.sig --json app")
    assert (status, "--internal" in json.loads(out)["files"][0]["reason"]) == (1, True)


@pytest.mark.parametrize("option", ["--context a", "--prehash sha256", "--external-mu"])
def test_the_internal_interface_takes_no_other_framing(run, pair, option):
    assert "the internal interface" in refusal(run, f"verify --key public --internal {option} app")
