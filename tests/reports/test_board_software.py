"""The record of other people's software on the boards' processor, and the script that makes it."""

import hashlib
import json
import subprocess

import pytest

from pqfpga.bench.workload import MESSAGE_BYTES
from scripts.performance.board_software import __main__ as script
from scripts.performance.board_software.candidates import CANDIDATES, GUEST, Candidate
from scripts.performance.board_software.counting import Samples, count
from scripts.performance.board_software.packages import Sdist
from scripts.performance.emulator import CountError, Emulator
from scripts.performance.software import timing

# A peer whose signing spins for `2 * SPIN` instructions, and whose verdict the build gives.
TOY = """
#include "peer.h"
bool peer_keygen(uint8_t *public_key, uint8_t *secret_key) { return true; }
size_t peer_sign(uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *key) {
    long turns = SPIN;
    __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(turns) : : "cc");
    signature[0] = message[0];
    return 1;
}
bool peer_verify(const uint8_t *signature, size_t length, const uint8_t *message, size_t size,
                 const uint8_t *key) { return VERDICT; }
"""


@pytest.fixture(scope="module")
def entries():
    record = script.load(script.RECORD)[script.KEY]
    return {(entry["scheme"], entry["name"]): entry for entry in record["entries"]}


def count_toy(folder, verdict):
    (folder / "toy.c").write_text(TOY)
    inputs = [folder / "toy.c", f"-I{GUEST}", "-DSPIN=5000", f"-DVERDICT={verdict}"]
    toy = Candidate("toy", "falcon", Sdist("toy", "1"), lambda scheme: inputs)
    return count(Emulator(), toy, "falcon-512", Samples(keys=2, signatures_per_key=3))


def test_the_record_has_every_candidate_as_it_is_pinned(entries):
    assert list(entries) == [(scheme, candidate.name) for scheme, candidate in script.rows()]
    for scheme, candidate in script.rows():
        entry, samples = entries[scheme, candidate.name], script.SAMPLES[candidate.family]
        assert entry["package"] == str(candidate.package)
        assert entry["instructions"]["sign"]["samples"] == samples.keys * samples.signatures_per_key


# HAETAE has one candidate, which the next test serves.
@pytest.mark.parametrize(
    "scheme", sorted({scheme for scheme, each in script.rows() if each.family != "haetae"})
)
def test_the_candidates_of_a_scheme_made_the_same_signatures(entries, scheme):
    digests = [
        entries[scheme, candidate.name]["signatures_sha256"]
        for its_scheme, candidate in script.rows()
        if its_scheme == scheme and candidate.is_same_scheme and candidate.follows_the_reference
    ]
    assert len(digests) >= 3
    assert len(set(digests)) == 1


@pytest.mark.full
@pytest.mark.parametrize(
    ("scheme", "candidate"),
    [pytest.param(*row, id=row[0]) for row in script.rows() if row[1].family == "haetae"],
)
def test_a_lone_candidate_made_the_signatures_of_its_native_build(
    entries, scheme, candidate, tmp_path
):
    """test_timed_software.py checks that build against the accelerator."""
    timing.build(candidate, scheme, tmp_path / "guest")
    arguments = map(str, (*script.SAMPLES[candidate.family], MESSAGE_BYTES))
    made = subprocess.run([tmp_path / "guest", *arguments], capture_output=True, check=True).stdout
    assert hashlib.sha256(made).hexdigest() == entries[scheme, candidate.name]["signatures_sha256"]


def test_saving_replaces_one_entry_and_keeps_the_rest(entries, tmp_path):
    path, (first, second, *_) = tmp_path / "record.json", entries.values()
    path.write_text(json.dumps({"format": 1, "other": [1]}))
    for entry in (second, first, {**second, "keeps": "more"}):
        script.save(path, "a tool", entry)
    record = json.loads(path.read_text())
    assert record["other"] == [1]
    assert record[script.KEY]["entries"] == [first, {**second, "keeps": "more"}]


def test_a_damaged_record_is_refused_and_left_alone(tmp_path, capsys):
    path = tmp_path / "record.json"
    path.write_text("{")
    assert script.main(["--out", str(path)]) == 2
    assert "record.json" in capsys.readouterr().err
    assert path.read_text() == "{"


@pytest.mark.slow
def test_each_operation_gets_its_own_count(tmp_path):
    counts = count_toy(tmp_path, "signature[0] == message[0]")["instructions"]
    assert {name: each["samples"] for name, each in counts.items()} == {
        "keygen": 2,
        "sign": 6,
        "verify": 6,
    }
    assert counts["sign"]["mean"] == pytest.approx(10_000, abs=40)
    assert counts["keygen"]["max"] < 40
    assert counts["verify"]["max"] < 40


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verdict", "cause"), [("false", "refused its own signature"), ("true", "a changed message")]
)
def test_a_peer_with_wrong_verdicts_gets_no_figures(tmp_path, verdict, cause):
    with pytest.raises(CountError, match=cause):
        count_toy(tmp_path, verdict)


@pytest.mark.full
def test_a_recorded_entry_comes_out_again(entries):
    scheme, name = "ml-dsa-44", "mldsa-native in AWS-LC"
    (candidate,) = (each for each in CANDIDATES if each.name == name)
    entry = count(Emulator(), candidate, scheme, script.SAMPLES[candidate.family])
    assert entry["signatures_sha256"] == entries[scheme, name]["signatures_sha256"]
    for operation, recorded in entries[scheme, name]["instructions"].items():
        # The compiler's C library is not pinned to the last digit.
        assert entry["instructions"][operation]["mean"] == pytest.approx(recorded["mean"], rel=0.01)
