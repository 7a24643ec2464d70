"""`pqfpga convert`."""

import base64
import itertools
import json
import os
import stat
from pathlib import Path

import pytest

from tests.falcon.samples import known_answer, signature_of
from tests.host.cli_support import RECORD, contents, write_samples

FORMATS = ("padded", "compressed", "ct")


def test_every_pair_of_forms_gives_what_the_signer_does(run, csim, record):
    write_samples(record)
    forms = {"sm": record.sm}
    for name in FORMATS:
        options = known_answer(record) | {"format": name}
        forms[name] = csim.sign_known_answer(record.sk, record.msg, **options)
    for source, target in itertools.product(forms, repeat=2):
        Path("in").write_bytes(forms[source])
        message = "--message file" if target == "sm" != source else ""
        assert run(f"convert --to {target} {message} --force --out out in")[0] == 0
        assert Path("out").read_bytes() == forms[target], (source, target)


@pytest.mark.parametrize("message", [b"", b"\xef\xbb\xbf0a\r\n"])
def test_a_message_goes_into_an_sm_and_out_unchanged(run, message):
    Path("file").write_bytes(message)
    assert run("convert --to sm --message file --encoding hex --out sm file.sig")[0] == 0
    assert run("convert --to message --out back sm")[0] == 0
    assert Path("back").read_bytes() == message


@pytest.mark.parametrize("name", ["a.pub", "a.key", "file.sig"])
def test_text_encodings_both_ways(run, name):
    data = Path(name).read_bytes()
    for encoding, text in (("hex", data.hex().encode()), ("base64", base64.b64encode(data))):
        assert run(f"convert --encoding {encoding} --out {encoding} {name}")[0] == 0
        assert Path(encoding).read_bytes() == text + b"\n"
        assert run(f"convert --out {encoding}.raw {encoding}")[0] == 0
        assert Path(f"{encoding}.raw").read_bytes() == data


def test_the_public_key_of_a_secret_key(run, record):
    write_samples(record)
    status, out, _ = run("convert --to public --out found --json a.key")
    assert (status, Path("found").read_bytes()) == (0, record.pk)
    assert (json.loads(out)["kind"], json.loads(out)["bytes"]) == ("public key", len(record.pk))


def test_a_secret_key_is_private_from_its_first_byte_and_follows_no_link(run, monkeypatch):
    modes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(os.fstat(descriptor).st_mode))
    Path("link").symlink_to("file")
    umask = os.umask(0)
    try:
        for out in ("new", "two.rsp --force", "link --force"):
            assert run(f"convert --encoding hex a.key --out {out}")[0] == 0
            assert Path(out.split()[0]).lstat().st_mode == 0o100600
    finally:
        os.umask(umask)
    assert list(filter(stat.S_ISREG, modes)) == [0o100600] * 3
    assert Path("file").read_bytes() == RECORD.msg


def test_a_full_disk_keeps_the_old_file(run, folder, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    before = contents(folder)
    monkeypatch.setattr(os, "fsync", disk_full)
    status, _, err = run("convert --out file --force a.key")
    assert (status, err, contents(folder)) == (2, "Error: file: No space left on device\n", before)


MISTAKES = {
    "--out a.key a.pub": "a.key exists; --force",
    "--out dangling a.key": "dangling exists; --force",
    "--to public --force --out a.key a.key": "would overwrite an input",
    "--to sm --message file --force --out file file.sig": "would overwrite an input",
    "--to sm --out x file.sig": "--message goes with --to sm",
    "--to ct --message file --out x file.sig": "--message goes with --to sm",
    "--to ct --out x a.pub": "a falcon-512 public key cannot be converted to 'ct'",
    "--to public --out x file.sig": "cannot be converted to 'public'",
    "--to message --out x file.sig": "cannot be converted to 'message'",
    "--to hex --out x a.pub": "give --encoding hex",
    "--to base64 --out x file.sig": "give --encoding base64",
    "--to short --out x file.sig": "unknown signature format 'short'",
    "--out x file": "file: these 33 bytes are no key or signature",
    "--out x cut.sig": "cut.sig: malformed Falcon signature",
    "--raw --out x hex.pub": "--raw takes exact bytes",
    "--out no/x a.pub": "there is no directory no",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_exits_2_names_its_cause_and_changes_no_file(run, folder, line):
    Path("dangling").symlink_to("absent")
    Path("cut.sig").write_bytes(signature_of(RECORD)[:-9])
    Path("hex.pub").write_text(RECORD.pk.hex())
    before = contents(folder)
    status, out, err = run(f"convert {line}")
    assert (status, out, contents(folder)) == (2, "", before)
    assert MISTAKES[line] in err
