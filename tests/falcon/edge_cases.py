"""The checks of Falcon's rare cases, on any accelerator."""

import json

import pytest

from pqfpga.kat import rsp, store
from tests.support.host import ROOT


def edge_file(shared, params, name):
    return shared / f"data/falcon/edge/falcon{params.n}-{name}"


def extra_records(shared, params):
    records = rsp.read(edge_file(shared, params, "extra.rsp"))
    assert [len(r.msg) for r in records] == [0, 1, 7, 8, 95, 96, 97, 231, 232, 5000]
    return records


def check_key_generation(params, acc):
    cases = json.loads((ROOT / f"tests/falcon/data/{params.name}.keygen-cases.json").read_bytes())
    assert any("solver" in case["why"] for case in cases)
    for case in cases:
        digests = [store.sha256(key) for key in acc.keygen(seed=bytes.fromhex(case["seed"]))]
        assert digests == [case["pk_sha256"], case["sk_sha256"]], case["why"]


def check_signing(shared, params, acc, *, sample=False):
    vectors = json.loads(edge_file(shared, params, "sign.json").read_bytes())
    cases = vectors["cases"]
    assert len(cases) == 30
    if sample:
        rare = "norm-bound restart" if params.n == 512 else "padded retry"
        cases = [next(case for case in cases if case["why"].startswith(rare))]
    public_key = bytes.fromhex(vectors["pk"])
    with acc.expand_privkey(bytes.fromhex(vectors["sk"])) as key:
        for case in cases:
            message, nonce, seed = (bytes.fromhex(case[name]) for name in ("msg", "nonce", "seed"))
            made = acc.sign_known_answer(
                key, message, nonce=nonce, seed=seed, format=case["format"]
            )
            assert made.hex() == case["sig"], case["why"]
            assert acc.verify(public_key, message, made, format=case["format"]), case["why"]


def check_verifying(shared, params, acc):
    cases = json.loads(edge_file(shared, params, "verify.json").read_bytes())
    assert len(cases) == 44
    for case in cases:
        arguments = [bytes.fromhex(case[name]) for name in ("pk", "msg", "sig")]
        if not case["valid"] and "public-key" in case["why"]:
            with pytest.raises(ValueError, match=r"header|coefficient"):
                acc.verify(*arguments)
        else:
            assert acc.verify(*arguments) is case["valid"], case["why"]
