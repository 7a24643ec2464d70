"""The commands refuse a secret key that is not the one that its owner published."""

import base64
import hashlib
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from pqfpga import Accelerator
from tests.host.cli_support import refusal
from tests.mldsa.files import KEYS, armour, public_file, secret_file, tlv

ALICE = KEYS[65]
MAIN = "import sys, pqfpga.cli; sys.exit(pqfpga.cli.main())"


@pytest.mark.parametrize(
    "line", ["sign app --key", "sign app --no-verify --force --key", "convert --out new"]
)
def test_a_key_that_disagrees_with_the_public_key_beside_it(run, scheme, line):
    Path("theirs.pub").replace("mine.pub")
    assert "mine.key does not belong to mine.pub" in refusal(run, f"{line} mine.key")


def test_any_changed_letter_of_a_seed_in_pem(run):
    Path("m.pub").write_bytes(public_file(ALICE.theirs, "pem"))
    letters = base64.b64encode(secret_file(ALICE.theirs, "der"))
    # The last 42 letters are the seed's alone.
    for at in random.Random(1).sample(range(len(letters) - 42, len(letters)), 10):
        changed = letters[:at] + (b"B" if letters[at] == ord("A") else b"A") + letters[at + 1 :]
        Path("m.key").write_bytes(armour("PRIVATE KEY", base64.b64decode(changed)))
        assert "one of them is damaged" in refusal(run, "sign --key m.key --out new file")


def test_a_seed_under_the_wrong_scheme(run):
    assert run("keygen --scheme ml-dsa-65 --as-seed --out s")[0] == 0
    for line in ("sign --out new file --key", "convert --encoding pem --out new"):
        err = refusal(run, f"{line} s.key --scheme ml-dsa-44")
        assert "that is an ml-dsa-65 public key, and s.key was read as an ml-dsa-44" in err
    assert run("sign --key s.key --scheme ml-dsa-65 --out new file")[0] == 0


@pytest.mark.parametrize(
    ("secret", "public"),
    [
        ("k.key.pem", "k.pub.pem"),
        ("k.key.hex", "k.pub.hex"),
        ("k.key.der", "k.pub"),
        ("k.key", "k.pub.pem"),
        ("k.v1.key", "k.v1.pub"),
        ("k.key.key", "k.key.pub"),
        ("keys/k.key", "keys/k.pub"),
    ],
)
def test_the_names_that_make_a_pair(run, scheme, secret, public):
    Path("keys").mkdir()
    Path("mine.key").rename(secret)
    Path("current").symlink_to(secret)
    Path("theirs.pub").rename(public)
    for name in (secret, "current"):
        assert "does not belong to" in refusal(run, f"sign --key {name} app")
    Path("mine.pub").replace(public)
    assert json.loads(run(f"sign --key {secret} --json app")[1])["public_key"] == public


def test_a_public_key_with_a_secret_key_of_its_own_is_no_partner(run, scheme):
    Path("mine.key").rename("theirs.key.hex")
    status, out, _ = run("sign --key theirs.key.hex --json app")
    assert (status, json.loads(out)["public_key"]) == (0, None)


def test_a_public_key_that_is_named_takes_the_place_of_the_one_beside(run, scheme):
    err = refusal(run, "sign --key mine.key --public-key theirs.pub app")
    assert "mine.key does not belong to theirs.pub" in err
    Path("mine.pub").rename("published")
    Path("mine.pub").write_text("ssh-ed25519 AAAA me@home\n")
    assert run("sign --key mine.key --public-key published app")[0] == 0
    assert "to check a secret key" in refusal(run, "convert --public-key a.pub --out x file.sig")


def test_a_public_key_that_cannot_be_read_confirms_nothing(run, scheme):
    public = Path("mine.pub")
    causes = {
        "wrong length": public.read_bytes()[:-3],
        "it is empty": b"",
        "neither hex nor base64": b"ssh-ed25519 AAAA me@home\n",
        "secret key": Path("mine.key").read_bytes(),
    }
    for cause, data in causes.items():
        public.write_bytes(data)
        err = refusal(run, "sign --key mine.key app")
        assert "cannot check mine.key against mine.pub" in err
        assert cause in err and "--public-key" in err
    for make in (os.mkfifo, lambda path: path.symlink_to("absent")):
        public.unlink()
        make(public)
        assert "it is no regular file" in refusal(run, "sign --key mine.key app")


@pytest.mark.parametrize(
    "zeros",
    [bytes(32), b"\xff" * 32, b"00" * 32, armour("PRIVATE KEY", ALICE.pkcs8(tlv(0x80, bytes(32))))],
    ids=["raw", "erased", "hex", "pem"],
)
@pytest.mark.parametrize("level", ["", "--scheme ml-dsa-65"])
def test_a_seed_of_zeros_is_refused_by_every_command(run, zeros, level):
    Path("z").write_bytes(zeros)
    for line in (
        "sign --no-verify --out new file --key",
        "verify file --key",
        "convert --out new",
        "convert --to public --out new",
    ):
        assert "zeros" in refusal(run, f"{line} z {level}")


@pytest.mark.parametrize(("mode", "noted"), [(0o644, True), (0o640, True), (0o400, False)])
def test_a_secret_key_that_others_can_read_gets_a_note(run, scheme, mode, noted):
    Path("mine.key").chmod(mode)
    for line in ("sign app --key", "convert --to public --out new"):
        status, _, err = run(f"{line} mine.key")
        assert (status, "note: mine.key: others can read this secret key" in err) == (0, noted)
    assert run("verify --key mine.pub app")[::2] == (0, "")


def test_prehashed_takes_the_ready_digest(run):
    Path("m.key").write_bytes(ALICE.expanded)
    Path("m.pub").write_bytes(ALICE.public)
    message = Path("file").read_bytes()
    Path("digest").write_bytes(hashlib.sha512(message).digest())
    assert run("sign --key m.key --deterministic --prehashed sha2-512 digest")[0] == 0
    with Accelerator(ALICE.scheme, backend="csim") as acc:
        expected = acc.sign(ALICE.expanded, message, prehash="sha2-512", deterministic=True)
    assert Path("digest.sig").read_bytes() == expected
    assert run("verify --key m.pub --prehashed sha2-512 digest")[0] == 0
    assert run("verify --key m.pub --prehash sha2-512 digest")[0] == 1
    assert "64 bytes, not 33" in refusal(run, "sign --key m.key --prehashed sha2-512 --out x file")
    assert "falcon-512 has no --prehashed" in refusal(run, "sign --key a.key --prehashed x file")


@pytest.mark.parametrize("left", [b"", b"cut sho"])
def test_a_ruined_public_key_can_be_made_again_under_its_own_name(run, scheme, left):
    sound = Path("mine.pub").read_bytes()
    Path("mine.pub").write_bytes(left)
    assert "cannot check" in refusal(run, "convert --to public --out other.pub mine.key")
    assert run("convert --to public --force --out mine.pub mine.key")[0] == 0
    assert Path("mine.pub").read_bytes() == sound


def test_a_public_key_can_be_redirected_to_its_own_name(scheme):
    sound = Path("mine.pub").read_bytes()
    with Path("mine.pub").open("wb") as output:
        arguments = ["convert", "--to", "public", "--out", "-", "mine.key"]
        subprocess.run([sys.executable, "-c", MAIN, *arguments], stdout=output, check=True)
    assert Path("mine.pub").read_bytes() == sound


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("verify --key a.pub --sig junk --sig file.sig file", "--sig"),
        ("sign --key=a.key --no-verify --key mine.key file", "--key"),
        ("kat --rsp a.pub --rsp a.key", "--rsp"),
    ],
)
def test_a_second_value_of_an_option_does_not_silently_replace_the_first(run, line, option):
    status, _, err = run(line)
    assert (status, f"{option} is given more than once" in err) == (2, True)
    assert run("verify --key a.pub --key a.pub file")[0] == 0
