"""HAETAE's known answers on the C model: where they come from, that they pass, and can fail."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import make_haetae_kat
from pqfpga import Accelerator
from pqfpga.haetae.known_answers import forged, rare
from pqfpga.haetae.params import PARAMETER_SETS
from pqfpga.kat import rsp, runner, store
from tests.haetae.samples import (
    each_scheme,
    official_file,
    rare_verifications,
    record_0,
    stored_verifications,
)
from tests.support.host import use_copy_of_stored_answers
from tests.support.profile import flipped

SMALL = "haetae-2"
RARE_CASES = {"haetae-2": 9 + 31, "haetae-3": 13 + 33, "haetae-5": 9 + 37}
FORGED = 19
RULES = (
    *("length", "padding", "size", "norm", "challenge"),
    *("first state", "last state", "unread", "starved"),
)


@pytest.fixture
def acc(accelerators):
    return accelerators(SMALL, "csim")


def results_of(run, line, *more):
    status, out, err = run(f"kat --backend csim --json {line}", *more)
    assert status == 0, out + err
    return json.loads(out)["results"]


@pytest.mark.full
@each_scheme
def test_the_official_file_passes_and_is_made_again(run, shared, scheme):
    (result,) = results_of(run, "--rsp", str(official_file(shared, scheme)))
    assert (result["scheme"], result["checked"], result["official"]) == (scheme, 100, 100)
    assert result["whole_file"] is True


@pytest.mark.slow
@each_scheme
def test_the_built_in_answers_are_the_whole_file_and_the_rare_cases(run, scheme):
    (result,) = results_of(run, f"--scheme {scheme}")
    assert result["checked"] == result["total"] == 100 + RARE_CASES[scheme] + FORGED
    assert (result["official"], result["whole_file"]) == (100, True)


@each_scheme
def test_the_verifier_alone_is_tried_on_every_rule(run, scheme):
    (result,) = results_of(run, f"--scheme {scheme} --ops verify")
    assert (result["checked"], result["reason"]) == (FORGED, "the others need keygen or sign")
    rules = {case.why.partition(":")[0] for case in forged.load(scheme)}
    assert rules >= {"valid", *(f"{rule} alone" for rule in RULES)}


def test_with_no_signer_the_official_records_check_the_keys(run):
    (result,) = results_of(run, f"--scheme {SMALL} --ops keygen,verify --count 2")
    assert result["checked"] == result["official"] == 2


@each_scheme
def test_the_store_is_what_the_files_give(shared, scheme):
    made = dict(make_haetae_kat.files_of(PARAMETER_SETS[scheme], shared / "data/haetae"))
    assert len(made) == 2
    assert made == {kind: store.path_of(scheme, kind).read_bytes() for kind in made}
    assert set(stored_verifications(scheme)) < set(rare_verifications(shared, scheme))


@pytest.mark.parametrize(
    ("overlay", "ops", "official"),
    [
        ("kv260-haetae-keygen", "keygen", 3),
        ("kv260-haetae-signer", "sign,verify", 3),
        ("kv260-haetae-signer", "verify", 0),
    ],
)
def test_each_of_the_kv260s_overlays_is_checked_alone(run, overlay, ops, official):
    (result,) = results_of(run, f"--scheme {SMALL} --overlay {overlay} --ops {ops} --count 3")
    assert (result["checked"], result["official"]) == (3, official)


def test_a_rare_signature_is_made_with_no_key_generator():
    cases = [case for case in rare.load(SMALL) if "(1 attempt)" in case.why][:2]
    with Accelerator(SMALL, backend="csim", overlay="kv260-haetae-signer") as acc:
        report = runner.run(acc, cases, ["sign", "verify"])
    assert (report.checked, report.passed) == (2, True)


@pytest.mark.parametrize("name", ["seed", "message", "context", "rnd"])
def test_each_input_of_a_rare_case_counts_and_the_rest_still_run(acc, name):
    first, second, *_ = (case for case in rare.load(SMALL) if case.context)
    report = runner.run(acc, [replace(first, **{name: flipped(getattr(first, name), 0)}), second])
    cause = f"sign: the signature differs from the known answer ({first.why})"
    assert (report.checked, report.mismatches) == (2, [(first.number, cause)])


def test_a_wrong_key_pair_fails_a_rare_case(acc):
    first, second, *_ = rare.load(SMALL)
    report = runner.run(acc, [replace(first, seed=second.seed)])
    assert [cause.partition(" differs")[0] for _, cause in report.mismatches] == [
        "keygen: the public key",
        "keygen: the secret key",
    ]


@pytest.mark.parametrize(("verdict", "cause"), [(True, "accepted"), (False, "rejected")])
def test_a_verifier_with_one_answer_fails(monkeypatch, acc, verdict, cause):
    monkeypatch.setattr(Accelerator, "verify_many", lambda *call, **_: [verdict] * len(call[2]))
    forgery = next(case for case in forged.load(SMALL) if case.is_valid != verdict)
    last_rare = rare.load(SMALL)[-1]
    report = runner.run(acc, [runner.known_records(SMALL)[0], last_rare, forgery])
    assert [number for number, _ in report.mismatches] == [0, last_rare.number, forgery.number]
    assert all(cause in found for _, found in report.mismatches)


@pytest.mark.parametrize("cases", [None, [{}], [{"why": "", "seed": "xyz", "pk": "", "sk": ""}]])
def test_a_damaged_store_is_refused(monkeypatch, tmp_path, cases):
    use_copy_of_stored_answers(monkeypatch, tmp_path)
    path = store.path_of(SMALL, rare.RARE_CASES)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"cases": cases}))
    with pytest.raises(ValueError, match="is damaged"):
        rare.load(SMALL)


@pytest.mark.parametrize(
    "change", [{"valid": "no"}, {"length": None}, {"changes": {"9": 1}}, {"changes": []}]
)
def test_a_damaged_forgery_is_refused(monkeypatch, tmp_path, change):
    use_copy_of_stored_answers(monkeypatch, tmp_path)
    path = store.path_of(SMALL, rare.RARE_CASES)
    document = json.loads(path.read_bytes())
    next(entry for entry in document["forged"] if entry.get("length") == 0).update(change)
    path.write_text(json.dumps(document))
    with pytest.raises(ValueError, match="is damaged"):
        forged.load(SMALL)


@pytest.fixture
def check(run):
    def check(change=lambda text: text, *, detached=True, **fields):
        sample = record_0()
        made = {"pk": sample.public, "sk": sample.secret, "sm": sample.signature + sample.message}
        record = replace(rsp.nist_records()[0], **made | fields)
        Path("x.rsp").write_text(change(rsp.render("", [record], detached=detached).decode()))
        return run("kat --backend csim --rsp x.rsp")

    return check


@pytest.mark.parametrize("detached", [True, False])
def test_a_file_may_have_detached_signatures_or_signed_messages(check, detached):
    status, out, _ = check(detached=detached)
    assert (status, "checked 1 of the 1 records" in out) == (0, True)
    assert ("\nsig = " in Path("x.rsp").read_text()) == detached


def test_a_signature_of_another_length_is_refused_by_name(check):
    status, _, err = check(sm=record_0().signature[:-1] + record_0().message)
    assert (status, "sig has 1473 bytes, but a signature of haetae-2 has 1474" in err) == (2, True)


def test_another_signature_for_the_official_keys_is_told_the_version(check):
    status, out, _ = check(sm=flipped(record_0().signature, 0) + record_0().message)
    assert (status, "its sig is not HAETAE 1.2.0's" in out) == (1, True)


def test_the_context_comes_from_the_records_seed(check):
    status, out, _ = check(seed=bytes(48))
    assert (status, "verify: the record's signature was rejected" in out) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("siglen = 1474", "siglen = 1475", "sig has 1474 bytes where 1475 are due"),
        ("siglen = 1474\n", "", "no value for siglen"),
        ("siglen", "smlen", "both a signed message, sm, and a detached one, sig"),
    ],
)
def test_a_malformed_detached_record_is_named(check, old, new, cause):
    status, _, err = check(lambda text: text.replace(old, new))
    assert (status, cause in err) == (2, True), err
