"""ML-DSA's own records: what they cover, where they come from, and that they can fail."""

import json
from dataclasses import replace

import pytest

import make_mldsa_kat
from pqfpga import Accelerator, ExpandedKey
from pqfpga.kat import runner, store
from pqfpga.mldsa.known_answers import stored
from pqfpga.mldsa.message import PREHASHES
from pqfpga.mldsa.params import PARAMETER_SETS
from tests.support.host import use_copy_of_stored_answers

RECORDS = stored.load("ml-dsa-44")
each_level = pytest.mark.parametrize("scheme", PARAMETER_SETS)


@pytest.fixture
def acc(accelerators):
    return accelerators("ml-dsa-44", "csim")


def causes(acc, records, operations=runner.OPERATIONS):
    return [cause for _, cause in runner.run(acc, records, operations).mismatches]


def test_the_rule_covers_every_way_to_sign():
    ordinary = stored.load_ordinary("ml-dsa-44")
    ways = {(r.form, bool(r.context), bool(r.prehash), r.rnd is None) for r in ordinary}
    assert len(ways) == 4 * 2
    assert {record.prehash for record in ordinary} == {None, *PREHASHES}
    assert max(len(record.context) for record in ordinary) == 255
    assert len({record.seed for record in ordinary}) == 100


@each_level
@pytest.mark.parametrize(
    ("backend", "count"),
    [
        ("csim", 12),
        pytest.param("csim", 100, marks=pytest.mark.slow),
        pytest.param("rtl", 48, marks=pytest.mark.full),
    ],
)
def test_the_ordinary_records_pass(accelerators, scheme, backend, count):
    report = runner.run(accelerators(scheme, backend), stored.load_ordinary(scheme)[:count])
    assert report == runner.Report(checked=count)


@pytest.mark.full
@each_level
def test_the_store_is_what_the_other_implementations_give(scheme):
    made = make_mldsa_kat.render_files(scheme, make_mldsa_kat.found_before(scheme))
    kinds = stored.ANSWERS, stored.RARE_CASES
    assert made == {kind: store.path_of(scheme, kind).read_bytes() for kind in kinds}


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        (stored.ANSWERS, {"version": 2}, "its version is 2, not 1"),
        (stored.ANSWERS, {"records": []}, "is damaged"),
        (stored.ANSWERS, {"first_signature": "xyz"}, "is damaged"),
        (stored.RARE_CASES, {"scheme": "ml-dsa-65"}, "its scheme is 'ml-dsa-65'"),
        (stored.RARE_CASES, {"forged": [{}]}, "is damaged"),
    ],
)
def test_a_store_of_another_version_or_shape_is_refused(monkeypatch, tmp_path, kind, change, cause):
    use_copy_of_stored_answers(monkeypatch, tmp_path)
    path = store.path_of("ml-dsa-44", kind)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(ValueError, match=cause):
        stored.load("ml-dsa-44")


@pytest.mark.parametrize(
    "change", [{"context": b"other"}, {"prehash": "sha3-256"}, {"rnd": None}, {"message": b"other"}]
)
def test_each_input_reaches_the_signer_and_the_rest_still_run(acc, change):
    report = runner.run(acc, [replace(RECORDS[2], **change), RECORDS[3]])
    assert (report.checked, report.passed) == (2, False)
    assert report.mismatches == [
        (2, "sign: the signature differs from the known answer"),
        (2, "sign: the signature from an expanded key differs from the known answer"),
    ]


def test_a_wrong_expanded_key_fails(monkeypatch, acc):
    words = bytearray(acc.expand_privkey(RECORDS[0].seed).to_bytes())
    monkeypatch.setattr(Accelerator, "expand_privkey", lambda *_: ExpandedKey.from_bytes(words))
    assert causes(acc, RECORDS[:2]) == [
        "sign: the signature from an expanded key differs from the known answer"
    ]


@pytest.mark.parametrize(("verdict", "faults"), [(True, 6 + 17), (False, 1 + 14)])
def test_a_verifier_with_one_answer_fails(monkeypatch, acc, verdict, faults):
    monkeypatch.setattr(
        Accelerator, "verify_many", lambda self, key, messages, *_, **__: [verdict] * len(messages)
    )
    found = causes(acc, RECORDS, ["verify"])
    assert len(found) == faults
    assert all(("accepted" if verdict else "rejected") in cause for cause in found)


def test_nothing_checked_is_not_a_pass(acc):
    assert not runner.run(acc, RECORDS[1:5], ["verify"]).passed


def test_the_records_of_another_family_are_refused(acc):
    with pytest.raises(TypeError, match=r"known_records\('ml-dsa-44'\)"):
        runner.run(acc, runner.nist_records())
