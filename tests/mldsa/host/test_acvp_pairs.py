"""`kat --acvp` with a prompt and its expected results, and with gzip."""

import copy
import gzip
import json

import pytest

from pqfpga.kat import acvp
from tests.host.cli_support import refusal
from tests.host.other_tools import ML_DSA, levels, put

LINE = "kat --acvp prompt --expected results"


def documents(pair, answers=(True, False)):
    head = {"vsId": 3, "algorithm": "ML-DSA", "mode": "sigVer"}
    asked = [
        {"tcId": number, "pk": pair.public.hex(), "signature": pair.signature.hex()}
        | {"message": message.hex(), "context": ""}
        for number, message in enumerate([pair.message, b"other"])
    ]
    group = {"parameterSet": pair.scheme.upper(), "signatureInterface": "external"}
    prompt = head | {"testGroups": [{"tgId": 1, "preHash": "pure", **group, "tests": asked}]}
    # In another order, since the numbers are what joins them.
    tests = [{"tcId": number, "testPassed": each} for number, each in enumerate(answers)][::-1]
    return prompt, head | {"testGroups": [{"tgId": 1, "tests": tests}]}


@levels(ML_DSA)
@pytest.mark.parametrize(("answers", "status"), [((True, False), 0), ((False, True), 1)])
def test_a_prompt_is_checked_against_its_results(run, pair, answers, status):
    prompt, results = documents(pair, answers)
    put("prompt", gzip.compress(json.dumps(prompt).encode()))
    put("results", json.dumps([{"acvVersion": "1.0"}, results]))
    found, out, _ = run(LINE)
    assert (found, "checked 2 of the 2 records" in out) == (status, True)


def test_results_that_are_not_the_prompts_are_refused(run, pair):
    prompt, results = documents(pair)
    put("prompt", json.dumps(prompt))
    assert "--expected expectedResults.json" in refusal(run, "kat --acvp prompt")
    assert "goes with --acvp" in refusal(run, "kat --expected prompt")
    for cause, change in {
        "vsId 3 is in only one": lambda document, _: document.update(vsId=4),
        "'mode' differs": lambda document, _: document.update(mode="sigGen"),
        "tcId 0 is in only one": lambda _, tests: tests.pop(),
        "tcId 9 is in only one": lambda _, tests: tests.append({"tcId": 9}),
        "tcId 0 comes twice": lambda _, tests: tests.append({"tcId": 0}),
        "is not a JSON object": lambda _, tests: tests.append(7),
    }.items():
        changed = copy.deepcopy(results)
        change(changed, changed["testGroups"][0]["tests"])
        put("results", json.dumps(changed))
        assert cause in refusal(run, LINE)


def test_gzip_is_held_to_the_limit_and_its_damage_is_named(run, monkeypatch):
    monkeypatch.setattr(acvp, "MAX_FILE_BYTES", 10_000)
    packed = gzip.compress(bytes(1 << 20))
    # The end is cut off, so only a reader that stops at the limit can name that.
    put("bomb", packed[:-20])
    assert "unpacked, is too large" in refusal(run, "kat --acvp bomb")
    small = gzip.compress(b"{}")
    for data in (small[:-5], small[:-8] + bytes(8), small[:10] + b"\xff" * 9):
        put("damaged", data)
        assert "gzip that is damaged" in refusal(run, "kat --acvp damaged")
