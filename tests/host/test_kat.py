"""The KAT machinery: the generator, .rsp files, the stored digests, and that it can fail."""

import codecs
import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from pqfpga import Accelerator
from pqfpga.falcon.known_answers import records as falcon
from pqfpga.kat import rsp, rsp_store, runner, store
from pqfpga.kat.drbg import nist_inputs
from tests.support.host import ROOT, use_copy_of_stored_answers

RECORD = rsp_store.load_first_record("falcon-512")
TEXT = rsp.render("Falcon-512", [RECORD, replace(RECORD, count=1, msg=b"")]).decode()


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


def test_the_stored_record_has_the_stored_digests(params, record):
    digests = rsp_store.load_digests(params.name)
    assert rsp_store.RecordDigests.of(record) == digests.records[0]
    assert len(set(digests.records)) == 100


def test_the_official_file_is_what_the_store_describes(shared, params):
    path = shared / f"data/falcon/kat/falcon{params.n}-KAT.rsp"
    records, digests = rsp.read(path), rsp_store.load_digests(params.name)
    assert [(record.seed, record.msg) for record in records] == list(nist_inputs())
    assert [rsp_store.RecordDigests.of(record) for record in records] == digests.records
    assert store.sha256(path.read_bytes()) == digests.file_sha256
    assert rsp.render(digests.title, records) == path.read_bytes()


@pytest.mark.slow
def test_the_store_is_what_its_script_makes(shared, tmp_path):
    program = (
        "import pathlib, runpy, sys; from pqfpga.kat import store;"
        "out = pathlib.Path(sys.argv.pop()); store.folder_of = lambda _: out;"
        f"runpy.run_path({str(ROOT / 'scripts/make_kat.py')!r}, run_name='__main__')"
    )
    subprocess.run([sys.executable, "-c", program, "--shared", shared, tmp_path], check=True)
    made = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert made == {
        path.name: path.read_bytes() for path in store.folder_of("falcon-512").iterdir()
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "its version is 2, not 1"), ({"records": [{}]}, "is damaged")],
)
def test_a_store_of_another_version_or_shape_is_refused(monkeypatch, tmp_path, change, cause):
    use_copy_of_stored_answers(monkeypatch, tmp_path)
    path = store.path_of("falcon-512", rsp_store.DIGESTS)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(ValueError, match=cause):
        rsp_store.load_digests("falcon-512")


SAVED = {
    "plain": TEXT.encode(),
    "bom and crlf": codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n").encode(),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16-be with mark": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "utf-16-le bare": TEXT.encode("utf-16-le"),
    "utf-16-be bare": TEXT.encode("utf-16-be"),
    "lower": TEXT.lower().encode(),
    "upper, tight": TEXT.upper().replace(" = ", "=").replace("\n\n", "\n").strip().encode(),
    "latin-1 comment": b"# caf\xe9\n" + TEXT.encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "utf-32": TEXT.encode("utf-32"),
    "inline comments": TEXT.replace("\n", "  # note\n").encode(),
    "quoted": re.sub(r"= (.*)", r'= "\1"', TEXT).encode(),
    "wrapped": re.sub(r"(.{75})", r"\1\n  ", TEXT).encode(),
    "0x": re.sub(r"(seed|msg|pk|sk|sm) = ", r"\1 = 0x", TEXT).encode(),
    "no-break spaces": TEXT.replace(" ", "\xa0").encode(),
    "two files joined": TEXT.replace("count = 1", "\ufeff# Falcon-512\ncount = 1").encode(),
    "empty msg left blank": TEXT.replace("msg = 00\n", "msg =\n").encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_rsp_reads_the_same_however_it_was_saved(tmp_path, name):
    path = tmp_path / "file.rsp"
    path.write_bytes(SAVED[name])
    assert rsp.read(path) == [RECORD, replace(RECORD, count=1, msg=b"")]


BROKEN = {
    "the file has no records": "# Falcon-512\n",
    "line 1: expected NAME = VALUE": "hello\n" + TEXT,
    "line 3: seed has no count line": TEXT.replace("count = 0\n", ""),
    "line 12: seed has no count line": TEXT.replace("count = 1\n", ""),
    "line 3: no value for pk": TEXT.replace(RECORD.pk.hex().upper(), ""),
    "line 3: msg has 33 bytes where 32": TEXT.replace("mlen = 33", "mlen = 32"),
    "line 3: mlen is not a decimal number": TEXT.replace("mlen = 33", "mlen = -1"),
    "line 3: seed has 49 bytes": TEXT.replace("seed = ", "seed = 00"),
    "line 3: sk is not a whole number of hex": TEXT.replace("sk = ", "sk = x"),
    "line 12: sm has": TEXT.rstrip()[:-2],
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_rsp_names_file_line_and_cause(tmp_path, cause):
    path = tmp_path / "file.rsp"
    path.write_text(BROKEN[cause])
    with pytest.raises(ValueError, match=f"file.rsp: .*{cause}"):
        rsp.read(path)


def test_an_oversized_rsp_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(rsp, "MAX_FILE_BYTES", len(TEXT) - 1)
    (tmp_path / "file.rsp").write_text(TEXT)
    with pytest.raises(ValueError, match="too large"):
        rsp.read(tmp_path / "file.rsp")


def test_signed_messages_convert_both_ways(params, record):
    message, signature = falcon.detach(record.sm)
    assert (message, signature[0]) == (record.msg, 0x30 + params.logn)
    assert signature[1:41] == falcon.randomness(record.seed).nonce
    assert falcon.attach(message, signature) == record.sm


@pytest.mark.parametrize(
    ("change", "operation", "cause"),
    [
        ({"pk": flipped(RECORD.pk, -1)}, "keygen", "public key differs"),
        ({"sk": flipped(RECORD.sk, -1)}, "keygen", "secret key differs"),
        ({"sm": flipped(RECORD.sm, -20)}, "sign", "signature differs"),
        ({"sm": flipped(RECORD.sm, -20)}, "verify", "was rejected"),
        ({"sm": b"\xff" + RECORD.sm[1:]}, "verify", "length field"),
        ({"seed": flipped(RECORD.seed, 0)}, "sign", "signature differs"),
        ({"msg": flipped(RECORD.msg, 0)}, "verify", "other than msg"),
        ({"sk": RECORD.sk[:-1]}, "sign", "wrong length"),
        ({"sk": flipped(RECORD.sk, 9)}, "verify", "its sk is not NIST's"),
    ],
)
def test_a_changed_record_fails_and_the_rest_still_run(accelerators, change, operation, cause):
    records = [replace(RECORD, count=7, **change), RECORD]
    report = runner.run(accelerators("falcon-512", "csim"), records, [operation])
    assert (report.checked, report.passed) == (2, False)
    assert {mismatch.record for mismatch in report.mismatches} == {7}
    assert any(cause in mismatch.cause for mismatch in report.mismatches)


def test_a_generator_of_other_keys_fails(monkeypatch, accelerators):
    monkeypatch.setattr(Accelerator, "keygen", lambda self, seed: (RECORD.pk, RECORD.sk))
    report = runner.run(accelerators("falcon-512", "csim"), runner.nist_records()[:2])
    assert report.mismatches == [
        (1, "keygen: the public key does not have NIST's digest"),
        (1, "keygen: the secret key does not have NIST's digest"),
        (1, "sign: the signature does not have NIST's digest"),
    ]


def test_a_verifier_that_accepts_everything_fails(monkeypatch, accelerators):
    monkeypatch.setattr(Accelerator, "verify_many", lambda *arguments, **options: [True, True])
    report = runner.run(accelerators("falcon-512", "csim"), [RECORD], ["verify"])
    assert report.mismatches == [(0, "verify: the signature was accepted for an altered message")]


def test_nothing_checked_is_not_a_pass(accelerators):
    acc = accelerators("falcon-512", "csim")
    assert not runner.run(acc, []).passed
    with pytest.raises(ValueError, match="operations"):
        runner.run(acc, [RECORD], [])
