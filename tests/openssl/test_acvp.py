"""NIST's ACVP vectors, through the EVP interface. HashML-DSA goes in as an encoded message."""

import hashlib
import json

import pytest

from tests.openssl.shell import work

# In the order of their identifiers' last arcs.
DIGESTS = (
    *("SHA2-256", "SHA2-384", "SHA2-512", "SHA2-224", "SHA2-512/224", "SHA2-512/256"),
    *("SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE-128", "SHAKE-256"),
)
HEX = ("seed", "sk", "pk", "message", "mu", "context", "rnd", "signature")


def cases(shared, name):
    groups = json.loads((shared / "data/mldsa" / f"{name}.json").read_text())["testGroups"]
    return [
        group | test | {field: bytes.fromhex(test[field]) for field in HEX if field in test}
        for group in groups
        for test in group["tests"]
    ]


def prehashed(case):
    """M' of FIPS 204, algorithm 4."""
    name = case["hashAlg"]
    function = name.replace("SHA2-", "sha").replace("-", "_").replace("/", "_").lower()
    length = [int(name[-3:]) // 4] if name.startswith("SHAKE") else []
    identifier = bytes.fromhex("06096086480165030402") + bytes([DIGESTS.index(name) + 1])
    digest = hashlib.new(function, case["message"]).digest(*length)
    return bytes([1, len(case["context"])]) + case["context"] + identifier + digest


def framed(case):
    if "mu" in case:
        return case["mu"], {"mu": 1}
    if case["signatureInterface"] == "internal":
        return case["message"], {"message_encoding": 0}
    if case["preHash"] == "preHash":
        return prehashed(case), {"message_encoding": 0}
    return case["message"], {"context_string": case["context"]}


def test_key_generation(shared, ours):
    for case in cases(shared, "keyGen"):
        key = ours.generate(ours.generator(case["parameterSet"], seed=case["seed"]))
        assert ours.parts(key) == {"seed": case["seed"], "priv": case["sk"], "pub": case["pk"]}
    assert ours.jobs() == work(keys=75)


@pytest.mark.parametrize(("name", "count"), [("sigGen", 144), ("sigGen-tr1-seed", 48)])
def test_signing(shared, ours, name, count):
    for case in cases(shared, name):
        parts = {"priv": case["sk"]} if "sk" in case else {"seed": case["seed"]}
        message, values = framed(case)
        values |= {"deterministic": 1} if case["deterministic"] else {"test_entropy": case["rnd"]}
        signature = ours.sign(ours.key(case["parameterSet"], **parts), message, **values)
        assert signature == case["signature"], (case["tcId"], ours.errors())
    assert ours.jobs() == work(signatures=count)


def test_verifying(shared, ours):
    for case in cases(shared, "sigVer"):
        key, (message, values) = ours.key(case["parameterSet"], pub=case["pk"]), framed(case)
        verdict = ours.verify(key, message, case["signature"], **values)
        assert verdict == case["testPassed"], (case["tcId"], ours.errors())
    assert ours.jobs() == work(verifications=84)
