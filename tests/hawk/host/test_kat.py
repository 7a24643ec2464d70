"""HAWK's known answers on the C model: where they come from, that they pass, and can fail."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import make_hawk_kat
from pqfpga import Accelerator
from pqfpga.hawk.known_answers.official import CANDIDATES, draws_of
from pqfpga.hawk.known_answers.rare import RareKey, RareSignature
from pqfpga.hawk.params import PARAMETER_SETS
from pqfpga.kat import rsp, rsp_store, runner, store
from pqfpga.kat.drbg import Drbg
from pqfpga.kat.rare import RARE_CASES, Forgery
from tests.hawk.samples import (
    SMALL,
    all_rare_cases,
    each_scheme,
    official_file,
    stored_case,
    stored_cases,
)
from tests.host.cli_support import refusal
from tests.support.host import use_copy_of_stored_answers
from tests.support.profile import flipped

STORED_CASES = {"hawk-256": 95, "hawk-512": 47, "hawk-1024": 51}
ALL_CASES = {"hawk-256": 22 + 21 + 54, "hawk-512": 23 + 18 + 54, "hawk-1024": 30 + 15 + 46}


@pytest.fixture
def acc(accelerators):
    return accelerators(SMALL, "csim")


def result_of(run, line, *more):
    status, out, err = run(f"kat --backend csim --json {line}", *more)
    assert status == 0, out + err
    (result,) = json.loads(out)["results"]
    return result


@pytest.mark.slow
@each_scheme
def test_the_official_file_passes_and_is_made_again(run, shared, scheme):
    result = result_of(run, f"--scheme {scheme} --rsp", str(official_file(shared, scheme)))
    assert (result["checked"], result["official"], result["whole_file"]) == (100, 100, True)


@pytest.mark.slow
@each_scheme
def test_the_built_in_answers_are_the_whole_file_and_the_rare_cases(run, scheme):
    result = result_of(run, f"--scheme {scheme}")
    assert result["checked"] == result["total"] == 100 + STORED_CASES[scheme]
    assert (result["official"], result["whole_file"]) == (100, True)


@pytest.mark.parametrize(
    "scheme", ["hawk-256", "hawk-512", pytest.param("hawk-1024", marks=pytest.mark.slow)]
)
def test_every_rare_case_passes(accelerators, shared, scheme):
    report = runner.run(accelerators(scheme, "csim"), all_rare_cases(shared, scheme))
    assert (report.checked, report.mismatches) == (ALL_CASES[scheme], [])


@each_scheme
def test_the_store_is_what_the_files_give(shared, scheme):
    made = dict(make_hawk_kat.files_of(PARAMETER_SETS[scheme], shared / "data/hawk"))
    assert len(made) == 4
    assert made == {kind: store.path_of(scheme, kind).read_bytes() for kind in made}


@pytest.mark.parametrize(
    ("overlay", "ops", "official"),
    [
        ("kv260-hawk-keygen", "keygen", 3),
        ("kv260-hawk-signer", "sign,verify", 1),
        ("kv260-hawk-signer", "verify", 1),
    ],
)
def test_each_of_the_kv260s_overlays_is_checked_alone(run, overlay, ops, official):
    result = result_of(run, f"--scheme {SMALL} --overlay {overlay} --ops {ops} --count 3")
    assert (result["checked"], result["official"]) == (3, official)


def write_rsp(record):
    Path("x.rsp").write_bytes(rsp.render("Hawk-256", [record]))


def test_a_file_is_checked_only_under_its_schemes_name(run):
    write_rsp(rsp_store.load_first_record(SMALL))
    assert "name it with --scheme hawk-256" in refusal(run, "kat --rsp x.rsp")
    assert "holds hawk-256 records, not hawk-512" in refusal(
        run, "kat --rsp x.rsp --scheme hawk-512"
    )
    assert result_of(run, "--rsp x.rsp --scheme HAWK-256")["official"] == 1


def test_a_record_of_another_seed_has_its_candidates_counted(run, acc):
    """As NIST's program makes it: a draw for each candidate, and then two for each attempt."""
    seed, params = bytes(range(48)), PARAMETER_SETS[SMALL]
    draw = Drbg(seed).draw
    pk, sk = acc.keygen(seed=b"".join(draw(params.kgseed_bytes) for _ in range(512)))
    draw = Drbg(seed).draw
    while not sk.startswith(draw(params.kgseed_bytes)):
        pass
    units = b"".join(draw(params.salt_bytes) + draw(40) for _ in range(8))
    write_rsp(rsp.Record(0, seed, b"m", pk, sk, b"m" + acc.sign_known_answer(sk, b"m", seed=units)))
    result = result_of(run, f"--rsp x.rsp --scheme {SMALL}")
    assert (result["checked"], result["official"]) == (1, 0)


@pytest.mark.parametrize(
    ("field", "bit", "steps"),
    [
        ("pk", 1000, {"keygen", "verify"}),
        ("sk", 200, {"keygen", "sign"}),
        ("sm", 400, {"sign", "verify"}),
    ],
)
def test_a_damaged_field_fails_the_steps_that_have_it(acc, field, bit, steps):
    record = rsp_store.load_first_record(SMALL)
    report = runner.run(acc, [replace(record, **{field: flipped(getattr(record, field), bit)})])
    causes = [cause for _, cause in report.mismatches]
    assert f"its {field} is not HAWK 1.0's" in causes[0]
    assert {cause.partition(":")[0] for cause in causes[1:]} == steps


@pytest.mark.parametrize(("name", "bit"), [("secret_key", -1), ("message", 0), ("seed", 0)])
def test_each_input_of_a_rare_signature_counts_and_the_rest_still_run(acc, name, bit):
    first, second, *_ = stored_cases(SMALL, RareSignature)
    report = runner.run(acc, [replace(first, **{name: flipped(getattr(first, name), bit)}), second])
    cause = f"sign: the signature differs from the known answer ({first.why})"
    assert (report.checked, report.mismatches) == (2, [(first.number, cause)])


def test_a_wrong_key_pair_fails_a_rare_case(acc):
    first, *_, last = stored_cases(SMALL, RareKey)
    report = runner.run(acc, [replace(first, seed=last.seed)])
    assert [cause.partition(" differs")[0] for _, cause in report.mismatches] == [
        "keygen: the public key",
        "keygen: the secret key",
    ]


@pytest.mark.parametrize(("verdict", "cause"), [(True, "accepted"), (False, "rejected")])
def test_a_verifier_with_one_answer_fails(monkeypatch, acc, verdict, cause):
    monkeypatch.setattr(Accelerator, "verify_many", lambda *call: [verdict] * len(call[2]))
    cases = stored_cases(SMALL, Forgery)
    report = runner.run(acc, cases)
    assert [n for n, _ in report.mismatches] == [c.number for c in cases if c.is_valid != verdict]
    assert all(cause in found for _, found in report.mismatches)


def test_only_a_case_about_its_key_may_have_that_refused(acc):
    case = stored_case(SMALL, Forgery, "key padding")
    assert runner.run(acc, [case]).passed
    for other in (replace(case, has_suspect_key=False), replace(case, is_valid=True)):
        ((_, cause),) = runner.run(acc, [other]).mismatches
        assert cause.startswith("verify: malformed hawk-256 public key")


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (RARE_CASES, {"keygen": None}),
        (RARE_CASES, {"sign": [{"why": "", "sk": "xyz"}]}),
        (RARE_CASES, {"verify": [{"why": "", "pk": "", "msg": "", "sig": "", "valid": "no"}]}),
        (CANDIDATES, {"counts": "1 2 3"}),
        (CANDIDATES, {"counts": None}),
    ],
)
def test_a_damaged_store_is_refused(monkeypatch, tmp_path, kind, change):
    use_copy_of_stored_answers(monkeypatch, tmp_path)
    path = store.path_of(SMALL, kind)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(ValueError, match="is damaged"):
        draws_of(SMALL, runner.known_records(SMALL)[0])
