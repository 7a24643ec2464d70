"""ML-DSA's keys in PEM and DER: every layout, as people save it, and what is refused."""

import base64
import codecs
import json
import random
import textwrap
import traceback
from dataclasses import replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from pqfpga.families import catalogue, find
from pqfpga.keyfiles import saved
from tests.host.cli_support import RECORD
from tests.mldsa.files import KEYS, Keys, armour, public_file, secret_file, tlv

ALICE, BOB = KEYS[44], Keys.of(44, "bob")
PUBLIC_PEM, SECRET_PEM = public_file(ALICE.theirs, "pem"), secret_file(ALICE.theirs, "pem")
FRIENDLY_NAME = tlv(
    0xA0, tlv(0x30, tlv(0x06, bytes.fromhex("2a864886f70d010914")), tlv(0x31, tlv(0x1E, b"\0a")))
)
ED25519 = ed25519.Ed25519PrivateKey.from_private_bytes(ALICE.seed)
P256 = ec.derive_private_key(int.from_bytes(ALICE.seed[:30], "big"), ec.SECP256R1())


@pytest.fixture
def acc(accelerators):
    return accelerators(ALICE.scheme, "csim")


def layouts(keys):
    """Each way to hold the secret key in PKCS#8, and the form that it is read in."""
    public = tlv(0x81, b"\0", keys.public)
    for form in ("seed", "expanded", "both"):
        yield form, keys.pkcs8(keys.choice(form))
        yield form, keys.pkcs8(keys.choice(form), FRIENDLY_NAME)
        yield form, keys.pkcs8(keys.choice(form), public, version=1)
        yield form, keys.pkcs8(keys.choice(form), FRIENDLY_NAME, public, version=1)
    for form, octets in (
        ("seed", keys.seed),
        ("expanded", keys.expanded),
        ("expanded", keys.expanded + keys.public),
    ):
        yield form, keys.pkcs8(octets)
        yield form, keys.pkcs8(tlv(0x04, octets))


@pytest.mark.parametrize("level", KEYS)
def test_every_layout_is_read_and_exported_in_the_rfcs_form(accelerators, level):
    keys = KEYS[level]
    acc = accelerators(keys.scheme, "csim")
    for form, der in layouts(keys):
        raw = find(keys.scheme).raw_key(der, "secret")
        assert raw == (keys.seed if form == "seed" else keys.expanded)
        exported = acc.export_key(armour("PRIVATE KEY", der), encoding="der")
        assert exported == keys.pkcs8(keys.choice(form))


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mark": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-le bare": lambda text: text.encode("utf-16-le"),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines and trailing blanks": lambda text: text.replace("\n", " \t\n\n").encode(),
    "in a letter": lambda text: f"Voilà la clé:\n\n{text}\n-- \nAlice\n".encode("latin-1"),
    "after bag attributes": lambda text: f"Bag Attributes\n    localKeyID: 01\n{text}".encode(),
    "in YAML": lambda text: f"key: |\n{textwrap.indent(text, '  ')}other: 1\n".encode(),
    "in JSON": lambda text: json.dumps({"key": text.replace("\n", "\r\n")}).encode(),
    "in JSON from PHP": lambda text: json.dumps(text).replace("/", "\\/").encode(),
    "on one line": lambda text: text.replace("\n", " ").encode(),
    "with no line breaks": lambda text: text.replace("\n", "").encode(),
    "after a certificate": lambda text: armour("CERTIFICATE", bytes(99)) + text.encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_pem_as_people_save_it_reads_like_a_clean_file(way):
    for kind, pem, raw in (
        ("public", PUBLIC_PEM, ALICE.public),
        ("secret", SECRET_PEM, ALICE.seed),
    ):
        data = SAVED[way](pem.decode())
        assert find(ALICE.scheme).raw_key(data, kind) == raw
        found, clean = (saved.identify(catalogue(), each) for each in (data, pem))
        assert found.origin.has_other_keys == (way == "after a certificate")
        assert replace(found, origin=clean.origin) == clean
        assert (saved.identify(catalogue(), data).data, saved.may_be_key(catalogue(), data)) == (
            raw,
            True,
        )


def test_base64_that_is_nearly_all_hex_digits_is_base64_in_pem(acc):
    zeros = bytes(len(ALICE.public))
    assert saved.identify(catalogue(), acc.export_key(zeros)).data == zeros


def test_a_bare_key_between_pem_lines_is_read_by_the_commands():
    in_hex = b"-----BEGIN PUBLIC KEY-----\n%s\n-----END PUBLIC KEY-----" % RECORD.pk.hex().encode()
    for data, key in ((armour("PUBLIC KEY", ALICE.public), ALICE.public), (in_hex, RECORD.pk)):
        assert saved.identify(catalogue(), data).data == key


def test_der_in_text_or_after_an_editor():
    der = secret_file(ALICE.theirs, "der")
    for data in (der.hex().encode(), base64.b64encode(der), der + b"\n", codecs.BOM_UTF8 + der):
        item = saved.identify(catalogue(), data)
        assert (item.scheme, item.data, len(item.repairs)) == (ALICE.scheme, ALICE.seed, 1)


def test_a_file_with_both_keys_serves_to_sign_and_to_verify(run, acc):
    pair = PUBLIC_PEM + SECRET_PEM
    Path("pair").write_bytes(pair)
    assert run("sign --key pair --force file")[0] == run("verify --key pair file")[0] == 0
    assert acc.verify(pair, b"", acc.sign(pair, b""))


def in_openssl_format(key, encoding, layout, password=None):
    encryption = password and serialization.BestAvailableEncryption(password)
    return key.private_bytes(encoding, layout, encryption or serialization.NoEncryption())


def flipped(data, index):
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


PEM, DER = serialization.Encoding.PEM, serialization.Encoding.DER
TRADITIONAL = serialization.PrivateFormat.TraditionalOpenSSL
BOTH = ALICE.pkcs8(ALICE.choice("both"))

BAD_SECRET_KEYS = [
    ("it is an encrypted key", secret_file(ALICE.theirs, "pem", b"password")),
    ("it is an encrypted key", secret_file(ALICE.theirs, "der", b"password")),
    ("an encrypted key", in_openssl_format(P256, PEM, TRADITIONAL, b"password")),
    ("another algorithm (EdDSA)", secret_file(ED25519, "pem")),
    ("another algorithm (elliptic-curve)", secret_file(P256, "der")),
    ("another algorithm or tool (EC)", in_openssl_format(P256, PEM, TRADITIONAL)),
    ("(OPENSSH)", in_openssl_format(ED25519, PEM, serialization.PrivateFormat.OpenSSH)),
    ("this is an ml-dsa-65 secret key (seed)", secret_file(KEYS[65].theirs, "pem")),
    ("this is an ml-dsa-44 public key", PUBLIC_PEM),
    ("this is an ml-dsa-44 public key", public_file(ALICE.theirs, "der")),
    ("holds 2 keys", SECRET_PEM + secret_file(BOB.theirs, "pem")),
    ("no END line", SECRET_PEM[:-30]),
    ("does not hold base64", SECRET_PEM.replace(b"MDQ", b"M?Q")),
    ("a key of 54 bytes in DER, but has 53", secret_file(ALICE.theirs, "der")[:-1]),
    ("a key of 2,626 bytes in DER, but has 2,578", armour("PRIVATE KEY", BOTH[:-48])),
    ("a key of 2,626 bytes in DER, but has 2,627", BOTH + b"\0"),
    ("does not follow from its seed", flipped(BOTH, 40)),
    # K, the one part of an expanded key that only its seed vouches for.
    ("does not follow from its seed", flipped(BOTH, BOTH.index(ALICE.expanded) + 40)),
    ("t0 or tr does not follow", ALICE.pkcs8(tlv(0x04, flipped(ALICE.expanded, 2000)))),
    ("does not belong", ALICE.pkcs8(tlv(0x04, ALICE.expanded + BOB.public))),
    ("does not belong", ALICE.pkcs8(ALICE.choice("seed"), tlv(0x81, b"\0", BOB.public), version=1)),
    ("35 bytes that are no ml-dsa-44 seed", ALICE.pkcs8(tlv(0x80, ALICE.seed + b"\0"))),
    ("35 bytes that are no ml-dsa-44 seed", ALICE.pkcs8(ALICE.choice("seed") + b"\0")),
    ("no ml-dsa-44 seed or expanded key", ALICE.pkcs8(KEYS[65].choice("expanded"))),
    ("no ml-dsa-44 seed or", ALICE.pkcs8(tlv(0x30, tlv(0x04, ALICE.seed), tlv(0x04)))),
    ("0 bytes that are no", ALICE.pkcs8(b"")),
    ("RFC 9881 forbids", ALICE.pkcs8(ALICE.choice("seed"), parameters=b"\5\0")),
    ("unknown version of PKCS#8", ALICE.pkcs8(ALICE.choice("seed"), version=2)),
    ("neither SubjectPublicKeyInfo nor PKCS#8", ALICE.choice("both")),
]


@pytest.mark.parametrize(("cause", "data"), BAD_SECRET_KEYS, ids=[c for c, _ in BAD_SECRET_KEYS])
def test_a_bad_secret_key_is_named_not_shown_and_not_overwritten(run, acc, cause, data):
    with pytest.raises(ValueError, match=r"^expected an ml-dsa-44 secret key, but ") as raised:
        acc.sign(data, b"")
    Path("bad.sig").write_bytes(data)
    status, out, err = run("sign --key bad.sig --scheme ml-dsa-44 file")
    assert (status, out) == (2, "")
    for shown in (err, "".join(traceback.format_exception(raised.value))):
        assert cause in shown
        for part in (ALICE.seed[4:10], ALICE.expanded[40:46], data[-40:][:8]):
            assert not any(s in shown for s in (part.hex(), part.hex().upper(), repr(part)[2:-1]))
    status, _, err = run("sign --key a.key --out bad.sig file")
    assert (status, "would overwrite a key" in err) == (2, True)


BAD_PUBLIC_KEYS = {
    "this is an ml-dsa-44 secret key (seed)": SECRET_PEM,
    "this is an ml-dsa-87 public key": public_file(KEYS[87].theirs, "der"),
    "public key of another algorithm (EdDSA)": public_file(ED25519, "pem"),
    "public key of 1,952 bytes, not 1,312": ALICE.spki(KEYS[65].public),
    "no whole number of bytes": ALICE.spki(ALICE.public + b"\0", unused_bits=1),
    "the limit is 16,384 bytes": ALICE.spki(bytes(16_384)),
    "identifier is too long": tlv(0x30, tlv(0x30, tlv(0x06, b"\1" * 40)), tlv(0x03, b"\0a")),
    "it is a damaged certificate": armour("CERTIFICATE", bytes(99)),
}


@pytest.mark.parametrize("cause", BAD_PUBLIC_KEYS)
def test_a_bad_public_key_is_named(run, acc, cause):
    with pytest.raises(ValueError, match="expected an ml-dsa-44 public key") as raised:
        acc.verify(BAD_PUBLIC_KEYS[cause], b"", b"")
    Path("bad").write_bytes(BAD_PUBLIC_KEYS[cause])
    status, _, err = run("verify --key bad --scheme ml-dsa-44 file")
    assert (status, cause in err, cause in str(raised.value)) == (2, True, True)


def test_export_key_refuses_what_it_cannot_write(accelerators, acc):
    for cause, call in {
        "one of pem, der": lambda: acc.export_key(ALICE.public, encoding="raw"),
        "this is an ml-dsa-65 public key": lambda: acc.export_key(KEYS[65].public),
        "this is an ml-dsa-44 signature": lambda: acc.export_key(ALICE.theirs.sign(b"")),
        "t0 or tr": lambda: acc.export_key(flipped(ALICE.expanded, 2000)),
        "has 1312 bytes, not 1313": lambda: acc.export_key(ALICE.public + b"\n"),
        "no standard PEM": lambda: accelerators("haetae-2", "csim").export_key(bytes(992)),
    }.items():
        with pytest.raises(ValueError, match=cause):
            call()
    with pytest.raises(TypeError, match="must be bytes, not str"):
        acc.export_key(SECRET_PEM.decode())


def test_a_seed_that_looks_like_something_else_is_a_seed(acc):
    tail = ALICE.seed[2:]
    for seed in (
        b"\x30\x1e" + tail,
        b"#" + tail[:27] + b"\nAB?",
        b"\xff\xfe" + tail,
        bytes(31) + b"\1",
    ):
        assert saved.identify(catalogue(), seed, scheme=ALICE.scheme).data == seed
        assert acc.export_key(seed, encoding="der") == ALICE.pkcs8(tlv(0x80, seed))


def test_damage_to_the_structure_gives_the_key_or_a_value_error():
    generator = random.Random(8)
    der = ALICE.pkcs8(ALICE.choice("seed"), FRIENDLY_NAME)
    start = der.index(ALICE.seed)
    places = [*range(start), *range(start + 32, len(der))]
    refused = 0
    for _ in range(600):
        data = bytearray(der)
        for place in generator.sample(places, generator.randint(1, 3)):
            data[place] = generator.choice([0, 1, 4, 0x30, 0x80, 0x81, 0xFF, data[place] ^ 0x20])
        try:
            assert saved.identify(catalogue(), bytes(data)).data == ALICE.seed
        except ValueError:
            refused += 1
    assert 300 < refused < 600
