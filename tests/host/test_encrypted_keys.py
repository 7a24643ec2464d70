"""Encrypted PKCS#8: reading it, writing it, its passphrase, and the bounds on its cost."""

import getpass
import hashlib
import json
import random
import traceback
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from pqfpga.cli import passphrases
from pqfpga.families import catalogue
from pqfpga.keyfiles import encryption, saved
from tests.host.cli_support import RECORD, refusal
from tests.host.other_tools import (
    FALCON,
    ML_DSA,
    algorithm,
    certificate,
    converted,
    integer,
    is_kept,
    levels,
    octets,
    openssl,
    put,
    signs,
)
from tests.mldsa.files import armour, tlv
from tests.support.mutations import mutated

PASSPHRASE = "clé-d'essai"
SALT, IV = b"8 bytes!", bytes(range(16))
AES_256, DES_3 = "2.16.840.1.101.3.4.1.42", "1.2.840.113549.3.7"
DEFAULT_ITERATIONS = encryption.ITERATIONS


@pytest.fixture(autouse=True)
def _passphrase(pair, monkeypatch):
    monkeypatch.setenv("PQFPGA_PASSPHRASE", PASSPHRASE)
    monkeypatch.setattr(encryption, "ITERATIONS", 10)


def pbkdf2(iterations, *more):
    parameters = tlv(0x30, octets(SALT), integer(iterations), *more)
    return algorithm("1.2.840.113549.1.5.12", parameters)


def scrypt(*costs):
    return algorithm("1.3.6.1.4.1.11591.4.11", tlv(0x30, octets(SALT), *map(integer, costs)))


def framed(derivation, data=bytes(64), cipher=AES_256, iv=IV):
    parameters = tlv(0x30, derivation, algorithm(cipher, octets(iv)))
    return tlv(0x30, algorithm("1.2.840.113549.1.5.13", parameters), octets(data))


def encrypted(plain):
    key = hashlib.pbkdf2_hmac("sha1", PASSPHRASE.encode(), SALT, 3, 32)
    fill = 16 - len(plain) % 16
    encryptor = Cipher(algorithms.AES(key), modes.CBC(IV)).encryptor()
    return framed(pbkdf2(3), encryptor.update(plain + bytes([fill]) * fill))


@levels(FALCON, ML_DSA)
def test_an_encrypted_key_signs(run, accelerators, pair):
    data = encrypted(pair.pkcs8)
    assert signs(run, armour("ENCRYPTED PRIVATE KEY", data) + pair.public_pem)
    assert converted(run, data, "--to public") == pair.public
    acc = accelerators(pair.scheme, "csim")
    assert acc.decrypt_key(data, PASSPHRASE) == acc.decrypt_key(data, PASSPHRASE.encode())
    assert acc.decrypt_key(data, PASSPHRASE) == pair.pkcs8
    with pytest.raises(ValueError, match=r"encrypted key; decrypt_key\(key, passphrase\)"):
        acc.sign(data, b"")
    again = acc.export_key(pair.pkcs8, passphrase="other")
    assert acc.decrypt_key(again, "other") == pair.pkcs8


@pytest.mark.parametrize(
    "options",
    [
        "-v2 aes-128-cbc -v2prf hmacWithSHA1",
        "-v2 aes-192-cbc -v2prf hmacWithSHA224",
        "-v2 aes-256-cbc -v2prf hmacWithSHA384 -outform der",
        "-v2 aes-256-cbc -v2prf hmacWithSHA512",
        "-scrypt -scrypt_N 64 -scrypt_r 3 -scrypt_p 2",
    ],
)
def test_what_openssl_encrypts_is_read(run, pair, options):
    put("plain", pair.secret_pem)
    data = openssl(f"pkcs8 -topk8 -in plain -passout env:PQFPGA_PASSPHRASE {options}")
    assert converted(run, data, "--decrypt --to seed") == pair.seed


@levels(ML_DSA)
def test_openssl_opens_what_keygen_encrypts(run, pair):
    assert run(f"keygen --scheme {pair.scheme} --encrypt --out k")[0] == 0
    assert Path("k.key").read_text().startswith("-----BEGIN ENCRYPTED PRIVATE KEY-----\n")
    assert Path("k.key").stat().st_mode & 0o777 == 0o600
    public = openssl("pkey -in k.key -passin env:PQFPGA_PASSPHRASE -pubout")
    assert public == Path("k.pub").read_bytes()


def test_the_real_cost_is_written_and_cryptography_opens_the_result(run, pair, monkeypatch):
    first, second = (converted(run, pair.pkcs8, "--encrypt --encoding der") for _ in range(2))
    assert first[-48:] != second[-48:]
    monkeypatch.setattr(encryption, "ITERATIONS", DEFAULT_ITERATIONS)
    data = converted(run, pair.pkcs8, "--encrypt --encoding der")
    assert integer(600_000) in data and pair.seed not in data
    theirs = serialization.load_der_private_key(data, PASSPHRASE.encode())
    assert theirs.private_bytes_raw() == pair.seed


@levels(FALCON[:1], ML_DSA[:1])
def test_a_key_is_written_in_the_clear_only_on_request(run, pair, monkeypatch):
    put("locked", encrypted(pair.pkcs8))
    for options in ("--out x", "--out - --encoding pem", "--out x --to secret --force"):
        assert "--decrypt to write the key in the clear" in refusal(
            run, f"convert {options} locked"
        )
    assert converted(run, encrypted(pair.pkcs8), "--decrypt --encoding der") == pair.pkcs8
    monkeypatch.setenv("PQFPGA_NEW_PASSPHRASE", "new")
    status, out, _ = run("convert --encrypt --json --out again locked")
    assert (status, json.loads(out)["encrypted"]) == (0, True)
    assert "passphrase is wrong" in refusal(run, "sign --key again --out s app")
    monkeypatch.setenv("PQFPGA_PASSPHRASE", "new")
    assert signs(run, Path("again").read_bytes())


MISTAKES = {
    "convert --encrypt --out x public": "only a secret key is encrypted",
    "convert --encrypt --to public --out x locked": "only a secret key is encrypted",
    "convert --encrypt --encoding jwk --out x locked": "in pem or der, and not jwk",
    "convert --encrypt --decrypt --out x locked": "not both",
    "keygen --scheme ml-dsa-44 --encrypt --encoding raw --out x": "in pem or der, and not raw",
    "keygen --scheme haetae-2 --encrypt --out x": "haetae-2 has no identifier",
    "verify --key locked app": "it is an encrypted secret key",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_is_named(run, pair, line):
    put("locked", encrypted(pair.pkcs8))
    assert MISTAKES[line] in refusal(run, line)


def test_a_wrong_or_missing_passphrase_is_named_and_not_shown(run, accelerators, pair, monkeypatch):
    data, wrong = encrypted(pair.pkcs8), "hunter-two"
    put("locked", data)
    monkeypatch.setenv("PQFPGA_PASSPHRASE", wrong)
    with pytest.raises(ValueError, match="passphrase is wrong") as raised:
        accelerators(pair.scheme, "csim").decrypt_key(data, wrong)
    err = refusal(run, "sign --key locked --out s app")
    assert "locked: the passphrase is wrong" in err
    assert wrong not in err + "".join(traceback.format_exception(raised.value))
    monkeypatch.setenv("PQFPGA_PASSPHRASE", "")
    assert "is empty" in refusal(run, "keygen --scheme ml-dsa-44 --encrypt --out x")
    monkeypatch.delenv("PQFPGA_PASSPHRASE")
    for line in ("sign --key locked --out s app", "keygen --scheme ml-dsa-44 --encrypt --out x"):
        assert "no passphrase: set PQFPGA_PASSPHRASE" in refusal(run, line)


def test_a_terminal_is_asked_once_to_open_and_twice_to_encrypt(run, pair, monkeypatch):
    monkeypatch.delenv("PQFPGA_PASSPHRASE")
    typed = [PASSPHRASE, "one", "two", "same", "same", "same"]
    monkeypatch.setattr(passphrases, "_has_terminal", lambda: True)
    monkeypatch.setattr(getpass, "getpass", lambda _: typed.pop(0))
    assert signs(run, encrypted(pair.pkcs8))
    assert "passphrases differ" in refusal(run, "keygen --scheme ml-dsa-44 --encrypt --out k")
    assert run("keygen --scheme ml-dsa-44 --encrypt --out k")[0] == 0
    assert (run("sign --key k.key --out s app")[0], typed) == (0, [])


REFUSED = [
    ("too many iterations", framed(pbkdf2(encryption.MAX_ITERATIONS + 1))),
    ("too many iterations", framed(pbkdf2(1 << 2000))),
    ("too much time or memory", framed(scrypt(1 << 19, 8, 1))),
    ("too much time or memory", framed(scrypt(1 << 14, 8, 17))),
    ("too much time or memory", framed(scrypt(2, 1, 1 << 20))),
    ("parameters are damaged", framed(scrypt(1000, 8, 1))),
    ("parameters are damaged", framed(scrypt(1 << 16, 1, 1))),
    ("parameters are damaged", framed(pbkdf2(0))),
    ("parameters are damaged", framed(pbkdf2(3, integer(1 << 30)))),
    ("parameters are damaged", framed(pbkdf2(3), iv=IV[1:])),
    ("parameters are damaged", framed(pbkdf2(3), bytes(63))),
    ("a cipher other than AES-CBC; `openssl pkcs8", framed(pbkdf2(3), cipher=DES_3)),
    ("not HMAC with SHA-1 or SHA-2", framed(pbkdf2(3, algorithm("1.2.840.113549.2.6")))),
    ("other than PBKDF2 and scrypt", framed(algorithm("1.2.3"))),
    ("before PBES2", tlv(0x30, algorithm("1.2.840.113549.1.12.1.3"), octets(bytes(64)))),
]


@pytest.mark.parametrize(("cause", "data"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_what_cannot_be_opened_is_refused_before_a_passphrase_is_needed(
    run, monkeypatch, cause, data
):
    monkeypatch.delenv("PQFPGA_PASSPHRASE")
    put("locked", data)
    assert cause in refusal(run, "sign --key locked --out s app")


def test_damage_to_any_of_the_new_forms_gives_a_key_or_a_value_error(accelerators, pair):
    falcon = accelerators("falcon-512", "csim").export_key(RECORD.sk, encoding="der")
    jwk = accelerators(pair.scheme, "csim").export_key(pair.seed, encoding="jwk")
    generator, refused = random.Random(5), 0
    files = [encrypted(pair.pkcs8), framed(scrypt(16, 2, 1)), certificate(pair.spki), falcon, jwk]
    for data in files * 60:
        # The structure is at the start.
        damaged = mutated(generator, data[:90]) + data[90:]
        try:
            saved.identify(catalogue(), damaged, passphrase=PASSPHRASE.encode)
        except ValueError:
            refused += 1
    assert 200 < refused < 300


def test_encrypted_keys_and_key_stores_are_named_and_never_written_over(run, pair):
    put("plain", pair.secret_pem)
    store = openssl("pkcs12 -export -nocerts -inkey plain -passout env:PQFPGA_PASSPHRASE")
    java = b"\xfe\xed\xfe\xed\0\0\0\2" + bytes(99)
    for cause, data in (("PKCS#12 key store; `openssl pkcs12", store), ("Java key store", java)):
        assert is_kept(run, data)
        assert cause in refusal(run, "sign --key old --out s app")
    for data in (encrypted(pair.pkcs8), armour("ENCRYPTED PRIVATE KEY", encrypted(pair.pkcs8))):
        assert is_kept(run, data) and is_kept(run, data[:-30])
    # The command that the error names gives a key that is read.
    put("store", store)
    both = "-passin env:PQFPGA_PASSPHRASE -passout env:PQFPGA_PASSPHRASE"
    assert signs(run, openssl(f"pkcs12 -in store -nocerts {both}"))
