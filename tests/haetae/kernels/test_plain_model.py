"""The benches' plain HAETAE against the published records, and against the rare cases."""

import hashlib
import json
import re
from pathlib import Path

import pytest

from pqflow.build import native, tools
from pqfpga.kat.drbg import Drbg
from tests.haetae.kernels.test_blocks import CHAIN

each_mode = pytest.mark.parametrize("mode", [2, 3, 5])


@pytest.fixture
def ask(tmp_path):
    """Gives the byte strings that answer one request of plain_answers.cpp."""
    source = Path(__file__).with_name("plain_answers.cpp")
    program = tools.Tool(native.link([native.compile_object(CHAIN, source, progress=False)]))

    def answers(operation, mode, *arguments):
        request = tmp_path / "request"
        request.write_text(" ".join([operation, str(mode), *(f"x{text}" for text in arguments)]))
        return [bytes.fromhex(word) for word in program.run(request).split()]

    return answers


def numbers(answers):
    return [int.from_bytes(answer, "little") for answer in answers]


def digests(answers):
    return [hashlib.sha256(answer).hexdigest() for answer in answers]


def rare_cases(shared, name):
    return json.loads((shared / "data/haetae/edge" / f"{name}.json").read_text())


@each_mode
@pytest.mark.parametrize(
    "counts", [range(5), pytest.param(range(5, 100), marks=pytest.mark.slow)], ids=["first", "rest"]
)
def test_published_records(shared, ask, mode, counts):
    text = (shared / f"data/haetae/v1.2.0/PQCsignKAT_haetae_mode{mode}.rsp").read_text()
    records = [dict(re.findall(r"(\w+) = (\w+)", part)) for part in text.split("count")[1:]]
    for count in counts:
        record = records[count]
        drbg = Drbg(bytes.fromhex(record["seed"]))
        seed, rnd = drbg.draw(32).hex(), drbg.draw(32).hex()
        context = drbg.draw(drbg.draw(1)[0]).hex()
        made = [*ask("keygen", mode, seed), *ask("sign", mode, seed, context, record["msg"], rnd)]
        assert made == [bytes.fromhex(record[name]) for name in ("pk", "sk", "sig")], count
        verdict = ask("verify", mode, record["pk"], context, record["msg"], record["sig"])
        assert numbers(verdict) == [1], count


@each_mode
def test_rare_keys(shared, ask, mode):
    for case in rare_cases(shared, f"haetae{mode}")["keygen"]:
        keys = ask("keygen", mode, case["seed"])
        assert digests(keys) == [case["pk_sha256"], case["sk_sha256"]], case["why"]


@each_mode
def test_rare_signatures(shared, ask, mode):
    for case in rare_cases(shared, f"haetae{mode}")["sign"]:
        signature = ask("sign", mode, case["key_seed"], case["context"], case["msg"], case["rnd"])
        assert digests(signature) == [case["sig_sha256"]], case["why"]


@each_mode
def test_rare_verdicts(shared, ask, mode):
    for case in rare_cases(shared, f"haetae{mode}")["verify"]:
        verdict = ask("verify", mode, case["pk"], case["context"], case["msg"], case["sig"])
        assert numbers(verdict) == [case["valid"]], case["why"]


def test_trials_at_their_boundaries(shared, ask):
    for data, x, magnitude, square, probability, accepted in rare_cases(shared, "trials"):
        wanted = [x, int(magnitude, 16), int(square, 16), probability, accepted]
        assert numbers(ask("trial", 2, data)) == wanted, data


def test_gains_and_scaling_at_their_boundaries(shared, ask):
    for case in rare_cases(shared, "gains"):
        for magnitude, size in case["scaled"]:
            given = [int(x, 16).to_bytes(16, "little").hex() for x in (case["S_hex"], magnitude)]
            assert numbers(ask("scale", case["mode"], *given)) == [int(case["G_hex"], 16), size]
