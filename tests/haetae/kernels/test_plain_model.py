"""The benches' plain HAETAE against the published records, and against the rare cases."""

import hashlib

import pytest

from tests.haetae.kernels.support import each_mode, program_of
from tests.haetae.profile import PARAMS
from tests.haetae.samples import published_records, rare_cases


@pytest.fixture
def ask(tmp_path):
    """Gives the byte strings that answer one request of plain_answers.cpp."""
    program = program_of("haetae_verify", "plain_answers.cpp")

    def answers(operation, mode, *arguments):
        request = tmp_path / "request"
        request.write_text(" ".join([operation, str(mode), *(f"x{text}" for text in arguments)]))
        return [bytes.fromhex(word) for word in program.run(request).split()]

    return answers


def numbers(answers):
    return [int.from_bytes(answer, "little") for answer in answers]


def digests(answers):
    return [hashlib.sha256(answer).hexdigest() for answer in answers]


@each_mode
def test_the_first_published_records(shared, ask, mode):
    for count, record in enumerate(published_records(shared, PARAMS[mode].name)[:5]):
        seed, public, _, message, context, rnd, signature = (field.hex() for field in record)
        made = [*ask("keygen", mode, seed), *ask("sign", mode, seed, context, message, rnd)]
        assert made == [record.public, record.secret, record.signature], count
        assert numbers(ask("verify", mode, public, context, message, signature)) == [1], count


@pytest.mark.slow
@each_mode
def test_rare_keys(shared, ask, mode):
    for case in rare_cases(shared, PARAMS[mode].name, "keygen"):
        keys = ask("keygen", mode, case["seed"])
        assert digests(keys) == [case["pk_sha256"], case["sk_sha256"]], case["why"]


@pytest.mark.slow
@each_mode
def test_rare_signatures(shared, ask, mode):
    for case in rare_cases(shared, PARAMS[mode].name, "sign"):
        signature = ask("sign", mode, case["key_seed"], case["context"], case["msg"], case["rnd"])
        assert digests(signature) == [case["sig_sha256"]], case["why"]


@pytest.mark.slow
@each_mode
def test_rare_verdicts(shared, ask, mode):
    for case in rare_cases(shared, PARAMS[mode].name, "verify"):
        verdict = ask("verify", mode, case["pk"], case["context"], case["msg"], case["sig"])
        assert numbers(verdict) == [case["valid"]], case["why"]


@pytest.mark.slow
def test_trials_at_their_boundaries(shared, ask):
    for data, x, magnitude, square, probability, accepted in rare_cases(shared, "trials"):
        wanted = [x, int(magnitude, 16), int(square, 16), probability, accepted]
        assert numbers(ask("trial", 2, data)) == wanted, data


@pytest.mark.slow
def test_gains_and_scaling_at_their_boundaries(shared, ask):
    for case in rare_cases(shared, "gains"):
        for magnitude, size in case["scaled"]:
            given = [int(x, 16).to_bytes(16, "little").hex() for x in (case["S_hex"], magnitude)]
            assert numbers(ask("scale", case["mode"], *given)) == [int(case["G_hex"], 16), size]
