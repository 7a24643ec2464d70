"""Files as other tools write them, put together here byte by byte, for every level."""

import base64
import functools
import hashlib
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from pqflow import paths
from pqfpga import Accelerator
from pqfpga.kat import rsp_store
from tests.falcon.samples import signature_of
from tests.mldsa.files import armour, tlv

FALCON = ("falcon-512", "falcon-1024")
ML_DSA = ("ml-dsa-44", "ml-dsa-65", "ml-dsa-87")
HAETAE = ("haetae-2", "haetae-3", "haetae-5")
OIDS = {
    "falcon-512": "1.3.9999.3.11",
    "falcon-1024": "1.3.9999.3.14",
    **{scheme: f"2.16.840.1.101.3.4.3.{17 + index}" for index, scheme in enumerate(ML_DSA)},
}


def levels(*families):
    return pytest.mark.parametrize("pair", sum(families, ()), indirect=True)


def octets(data):
    return tlv(0x04, data)


def integer(number):
    return tlv(0x02, number.to_bytes(number.bit_length() // 8 + 1, "big"))


def algorithm(oid, *parameters):
    first, second, *rest = map(int, oid.split("."))
    body = b""
    for arc in (40 * first + second, *rest):
        shifts = reversed(range(0, max(arc.bit_length(), 1), 7))
        body += bytes(arc >> shift & 0x7F | 0x80 * bool(shift) for shift in shifts)
    return tlv(0x30, tlv(0x06, body), *parameters)


def spki(oid, key):
    return tlv(0x30, algorithm(oid), tlv(0x03, b"\0", key))


def pkcs8(oid, content):
    return tlv(0x30, integer(0), algorithm(oid), octets(content))


def certificate(key, version=b"\xa0\3\2\1\2"):
    """Of a SubjectPublicKeyInfo. It has no names or dates, and its signature is zeros."""
    signer, empty = algorithm(OIDS["ml-dsa-44"]), tlv(0x30)
    contents = tlv(0x30, version, integer(7), signer, empty, empty, empty, key)
    return tlv(0x30, contents, signer, tlv(0x03, bytes(100)))


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def openssl(line):
    program = paths.TOOLS / "bin" / "openssl"
    return subprocess.run([program, *line.split()], capture_output=True, check=True).stdout


def put(name, data):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    Path(name).chmod(0o600)


class Pair(NamedTuple):
    scheme: str
    public: bytes
    secret: bytes
    seed: bytes | None
    message: bytes
    signature: bytes

    @property
    def spki(self):
        return spki(OIDS[self.scheme], self.public)

    @property
    def content(self):
        return tlv(0x80, self.seed) if self.seed else octets(self.secret + self.public)

    @property
    def pkcs8(self):
        return pkcs8(OIDS[self.scheme], self.content)

    @property
    def public_pem(self):
        return armour("PUBLIC KEY", self.spki)

    @property
    def secret_pem(self):
        return armour("PRIVATE KEY", self.pkcs8)


@functools.cache
def pair_of(scheme, name="mine"):
    if scheme in FALCON and name == "mine":
        record = rsp_store.load_first_record(scheme)
        return Pair(scheme, record.pk, record.sk, None, record.msg, signature_of(record))
    seed = hashlib.sha256(f"{name} {scheme}".encode()).digest()
    randomness = {"seed": seed} | ({"nonce": seed + seed[:8]} if scheme in FALCON else {})
    with Accelerator(scheme, backend="csim") as acc:
        public_key, secret_key = acc.keygen(seed=seed)
        signature = acc.sign_known_answer(secret_key, b"firmware", **randomness)
    seed = seed if scheme in ML_DSA else None
    return Pair(scheme, public_key, secret_key, seed, b"firmware", signature)


@pytest.fixture
def pair(request, folder, monkeypatch):
    """The folder then has its raw `public` key, `app` and `app.sig`."""
    for variable in ("PQFPGA_PASSPHRASE", "PQFPGA_NEW_PASSPHRASE"):
        monkeypatch.delenv(variable, raising=False)
    made = pair_of(getattr(request, "param", "ml-dsa-44"))
    for name, data in {"public": made.public, "app": made.message}.items():
        put(name, data)
    put("app.sig", made.signature)
    return made


def converted(run, data, options=""):
    """What `convert` makes of a file."""
    put("in", data)
    Path("out").unlink(missing_ok=True)
    status, _, err = run(f"convert --out out {options} in")
    assert status == 0, err
    return Path("out").read_bytes()


def signs(run, data, options=""):
    """Whether the file signs for the folder's public key."""
    put("in", data)
    signed = run(f"sign --key in --force --out new.sig {options} app")[0] == 0
    return signed and run(f"verify --key public --sig new.sig {options} app")[0] == 0


def is_kept(run, data):
    """Whether neither command writes over the file, whose name says nothing of a key."""
    put("old", data)
    before = Path("old").read_bytes()
    results = [
        run(f"{line} --force --out old") for line in ("sign --key a.key file", "convert a.key")
    ]
    refused = all(status == 2 and "would overwrite" in err for status, _, err in results)
    return refused and Path("old").read_bytes() == before
