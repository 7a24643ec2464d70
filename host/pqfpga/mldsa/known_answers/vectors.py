"""The fields of ACVP's ML-DSA tests."""

from dataclasses import replace

from ...kat import store
from ...kat.acvp import Test
from ...runtime.messages import MAX_CONTEXT_BYTES
from ..interface import MU_BYTES, SEED_BYTES
from ..message import PREHASHES
from ..params import Params
from .record import Record


def record_of(params: Params, test: Test) -> Record:
    test.choice("testType", ["AFT"], "AFT")
    return {"keygen": _keygen, "sign": _sign, "verify": _verify}[test.operation](params, test)


def _keygen(params: Params, test: Test) -> Record:
    digests = {name: _answer_digest(test, name) for name in ("pk", "sk")}
    return Record(test.number, seed=test.octets("seed", SEED_BYTES), digests=digests)


def _sign(params: Params, test: Test) -> Record:
    digests = {"signature": _answer_digest(test, "signature")}
    rnd = None if test.get("deterministic", bool) else test.octets("rnd", SEED_BYTES)
    record = replace(_with_message(test), rnd=rnd, digests=digests)
    if test.choice("keyFormat", ["expanded", "seed"], "expanded") == "seed":
        return replace(record, seed=test.octets("seed", SEED_BYTES))
    return replace(record, secret_key=test.octets("sk", params.secret_key_bytes))


def _verify(params: Params, test: Test) -> Record:
    test.require_answer("testPassed")
    return replace(
        _with_message(test),
        public_key=test.octets("pk", params.public_key_bytes),
        # Of any length: a wrong one is for the verifier to refuse.
        signature=test.octets("signature"),
        valid=test.get("testPassed", bool),
    )


def _answer_digest(test: Test, name: str) -> str:
    test.require_answer(name)
    return store.sha256(test.octets(name))


def _with_message(test: Test) -> Record:
    # Files that do not name the interface date from when only the internal one was tested.
    if test.choice("signatureInterface", ["internal", "external"], "internal") == "internal":
        if test.get("externalMu", bool, False):
            return Record(test.number, message=test.octets("mu", MU_BYTES), form="mu")
        return Record(test.number, message=test.octets("message"), form="formatted")
    context = test.octets("context") if "context" in test else b""
    if len(context) > MAX_CONTEXT_BYTES:
        raise test.error(f"context has {len(context)} bytes, and may have {MAX_CONTEXT_BYTES}")
    hashed = test.choice("preHash", ["pure", "preHash"]) == "preHash"
    prehash = test.choice("hashAlg", PREHASHES) if hashed else None
    return Record(test.number, message=test.octets("message"), context=context, prehash=prehash)
