"""The commands serve a family whose formats are a table and `public_key_of`, and nothing else."""

import hashlib
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from pqfpga import families
from pqfpga.cli import keygen, sign, verify
from pqfpga.keyfiles.formats import Formats, Row
from tests.host.cli_support import refusal

SCHEME = "toy-1"
HEADER = b"\x77"


def stretched(data, size):
    return hashlib.shake_128(data).digest(size)


SECRET_KEY = stretched(b"toy", 120)


class ToyFormats(Formats):
    table = (
        Row(SCHEME, "public key", 200, HEADER),
        Row(SCHEME, "secret key", len(SECRET_KEY)),
        Row(SCHEME, "signature", 300),
    )

    def public_key_of(self, secret_key):
        return public_key_of(secret_key.data)


def public_key_of(secret_key):
    return HEADER + stretched(secret_key, 199)


class ToyAccelerator:
    """In place of IPs: a signature is a hash of the public key and the message."""

    scheme, backend, overlay, last_cycles = SCHEME, "csim", None, None

    def keygen(self):
        return public_key_of(SECRET_KEY), SECRET_KEY

    def sign_many(self, secret_key, messages, verify):
        return [stretched(public_key_of(secret_key) + each.read(99), 300) for each in messages]

    def verify_many(self, public_key, messages, signatures):
        due = (stretched(public_key + each.read(99), 300) for each in messages)
        return [one == other for one, other in zip(due, signatures, strict=True)]


@pytest.fixture(autouse=True)
def toy_family(monkeypatch, request, run):
    scheme = SimpleNamespace(name=SCHEME)
    family = SimpleNamespace(
        schemes=(scheme,), scheme_names=(SCHEME,), caution=None, part={"formats": ToyFormats()}.get
    )
    monkeypatch.setattr(families, "FAMILIES", (*families.FAMILIES, family))
    monkeypatch.setitem(families.SCHEMES, SCHEME, scheme)
    families.catalogue.cache_clear()
    request.addfinalizer(families.catalogue.cache_clear)
    for command in (keygen, sign, verify):
        monkeypatch.setattr(command, "open_accelerator", lambda *_: nullcontext(ToyAccelerator()))
    Path("app").write_bytes(b"firmware")
    assert run(f"keygen --scheme {SCHEME} --out toy")[0] == 0


def test_its_files_are_signed_verified_and_converted(run):
    assert run("convert --encoding base64 --out text.key toy.key")[0] == 0
    for key in ("toy.key", "text.key"):
        assert run(f"sign --key {key} app")[0] == 0
        assert run("verify --key toy.pub app")[0] == 0
    assert not list(Path().glob("app.sig.*")), "a backup of the key's own signature"
    assert run("verify --key toy.pub --sig app.sig file")[0] == 1
    assert run("convert --to public --out again.pub text.key")[0] == 0
    assert Path("again.pub").read_bytes() == public_key_of(SECRET_KEY)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"keygen --scheme {SCHEME} --encoding pem --out new", "no standard PEM or DER form"),
        (f"keygen --scheme {SCHEME} --as-seed --out new", "has no seed form"),
        ("convert --to expanded --out new toy.key", "cannot be converted to 'expanded'"),
        ("sign --key a.key --force --out toy.key app", "would overwrite a key"),
        ("verify --key toy.key app", "a toy-1 public key has 200; keep it private"),
    ],
)
def test_what_it_lacks_is_refused(run, line, cause):
    assert cause in refusal(run, line)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SECRET_KEY[:-2], "wrong length: a toy-1 secret key has 120 bytes, not 118"),
        (public_key_of(b"")[:-30], "wrong length: a toy-1 public key has 200 bytes, not 170"),
        (public_key_of(b"")[1:], "not 199; it may lack its header byte 0x77"),
        (b"\x78" + public_key_of(b"")[1:], "a toy-1 public key starts with the byte 0x77"),
    ],
    ids=["cut", "cut with a header", "no header", "wrong header"],
)
def test_a_near_miss_is_named_from_the_table(run, data, cause):
    Path("damaged").write_bytes(data)
    assert cause in refusal(run, "convert --out new damaged")
