"""Encrypted PKCS#8, with PBES2 (RFC 8018) and scrypt (RFC 7914). Import this late.

A file names the cost of opening it, so that is bounded before a passphrase is asked for.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from pyasn1.type import univ
from pyasn1_modules import rfc7914, rfc8018

from . import der

# What OWASP advises for PBKDF2 with HMAC-SHA-256.
ITERATIONS = 600_000
MAX_ITERATIONS = 5_000_000
# N r p, in units of 128 bytes. It bounds both the time and the memory, which is 256 MiB.
MAX_SCRYPT_BLOCKS = 1 << 21
# r p. These blocks also pass through PBKDF2, which is far slower for each.
MAX_SCRYPT_WIDTH = 1 << 10

_SCRYPT_MEMORY = 128 * (MAX_SCRYPT_BLOCKS + 3 * MAX_SCRYPT_WIDTH)
_SALT_BYTES = _BLOCK_BYTES = 16
_PADDING = padding.PKCS7(8 * _BLOCK_BYTES)

_AES_256_CBC, _HMAC_SHA256 = "2.16.840.1.101.3.4.1.42", "1.2.840.113549.2.9"
_KEY_BYTES = {"2.16.840.1.101.3.4.1.2": 16, "2.16.840.1.101.3.4.1.22": 24, _AES_256_CBC: 32}
_HMAC_HASHES = {
    "1.2.840.113549.2.7": "sha1",
    "1.2.840.113549.2.8": "sha224",
    _HMAC_SHA256: "sha256",
    "1.2.840.113549.2.10": "sha384",
    "1.2.840.113549.2.11": "sha512",
}

_DAMAGED = "it is an encrypted key whose parameters are damaged"


def decrypt(data: bytes, passphrase: Callable[[], bytes]) -> bytes:
    """The PKCS#8 in an EncryptedPrivateKeyInfo."""
    outer = der.decode(data, der.encrypted_key())
    if outer["encryptionAlgorithm"]["algorithm"] != rfc8018.id_PBES2:
        raise _unsupported("a scheme from before PBES2")
    pbes2 = _parameters(outer["encryptionAlgorithm"], rfc8018.PBES2_params())
    key_bytes = _KEY_BYTES.get(_identifier(pbes2["encryptionScheme"]))
    if key_bytes is None:
        raise _unsupported("a cipher other than AES-CBC")
    iv = bytes(_parameters(pbes2["encryptionScheme"], univ.OctetString()))
    derive = _derivation(pbes2["keyDerivationFunc"], key_bytes)
    encrypted = bytes(outer["encryptedData"])
    if len(iv) != _BLOCK_BYTES or len(encrypted) % _BLOCK_BYTES:
        raise ValueError(_DAMAGED)
    decryptor = Cipher(algorithms.AES(derive(passphrase())), modes.CBC(iv)).decryptor()
    unpadder = _PADDING.unpadder()
    with suppress(ValueError):
        plain = unpadder.update(decryptor.update(encrypted) + decryptor.finalize())
        plain += unpadder.finalize()
        if der.decode(plain, der.secret_key()) is not None:
            return plain
    raise ValueError("the passphrase is wrong, or the encrypted key is damaged")


def encrypt(plain: bytes, passphrase: bytes) -> bytes:
    """With PBKDF2 and AES-256-CBC, the choice that every reader of PBES2 has."""
    if not passphrase:
        raise ValueError("an empty passphrase would protect nothing")
    salt, iv = os.urandom(_SALT_BYTES), os.urandom(_BLOCK_BYTES)
    key = hashlib.pbkdf2_hmac("sha256", passphrase, salt, ITERATIONS, _KEY_BYTES[_AES_256_CBC])
    padder, encryptor = _PADDING.padder(), Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor()
    encrypted = encryptor.update(padder.update(plain) + padder.finalize()) + encryptor.finalize()
    prf = {"algorithm": _HMAC_SHA256, "parameters": der.encode_value(univ.Null(""))}
    pbkdf2 = {"salt": {"specified": salt}, "iterationCount": ITERATIONS, "prf": prf}
    pbes2 = {
        "keyDerivationFunc": {
            "algorithm": rfc8018.id_PBKDF2,
            "parameters": der.encode(pbkdf2, rfc8018.PBKDF2_params()),
        },
        "encryptionScheme": {
            "algorithm": _AES_256_CBC,
            "parameters": der.encode_octets(iv),
        },
    }
    algorithm = {
        "algorithm": rfc8018.id_PBES2,
        "parameters": der.encode(pbes2, rfc8018.PBES2_params()),
    }
    fields = {"encryptionAlgorithm": algorithm, "encryptedData": encrypted}
    return der.encode(fields, der.encrypted_key())


def _derivation(function: Any, key_bytes: int) -> Callable[[bytes], bytes]:
    """From a passphrase to the cipher's key."""
    if function["algorithm"] == rfc8018.id_PBKDF2:
        parameters, prepare = _parameters(function, rfc8018.PBKDF2_params()), _pbkdf2
    elif function["algorithm"] == rfc7914.id_scrypt:
        parameters, prepare = _parameters(function, rfc7914.Scrypt_params()), _scrypt
    else:
        raise _unsupported("a key derivation other than PBKDF2 and scrypt")
    if parameters["keyLength"].isValue and parameters["keyLength"] != key_bytes:
        raise ValueError(_DAMAGED)
    return prepare(parameters, key_bytes)


def _pbkdf2(parameters: Any, key_bytes: int) -> Callable[[bytes], bytes]:
    iterations = int(parameters["iterationCount"])
    if iterations > MAX_ITERATIONS:
        raise ValueError(
            f"its PBKDF2 asks for too many iterations: the limit is {MAX_ITERATIONS:,}"
        )
    hash_name = _HMAC_HASHES.get(_identifier(parameters["prf"]))
    if hash_name is None or parameters["salt"].getName() != "specified":
        raise _unsupported("a PBKDF2 that is not HMAC with SHA-1 or SHA-2 over a plain salt")
    salt = bytes(parameters["salt"]["specified"])
    return partial(
        hashlib.pbkdf2_hmac, hash_name, salt=salt, iterations=iterations, dklen=key_bytes
    )


def _scrypt(parameters: Any, key_bytes: int) -> Callable[[bytes], bytes]:
    names = ("costParameter", "blockSize", "parallelizationParameter")
    n, r, p = (int(parameters[name]) for name in names)
    if n * r * p > MAX_SCRYPT_BLOCKS or r * p > MAX_SCRYPT_WIDTH:
        raise ValueError(
            f"its scrypt asks for too much time or memory: the limits are {MAX_SCRYPT_BLOCKS:,} "
            f"for N × r × p, and {MAX_SCRYPT_WIDTH:,} for r × p"
        )
    # RFC 7914: a power of two, above 1 and below 2^(16 r).
    if n.bit_count() != 1 or not 1 < n.bit_length() <= 16 * r:
        raise ValueError(_DAMAGED)
    salt = bytes(parameters["salt"])
    return partial(hashlib.scrypt, salt=salt, n=n, r=r, p=p, maxmem=_SCRYPT_MEMORY, dklen=key_bytes)


def _identifier(algorithm: Any) -> str:
    return der.dotted(algorithm["algorithm"])


def _parameters(algorithm: Any, structure: Any) -> Any:
    given = algorithm["parameters"]
    if not given.isValue or (value := der.decode(bytes(given), structure)) is None:
        raise ValueError(_DAMAGED)
    return value


def _unsupported(what: str) -> ValueError:
    return ValueError(
        f"it is encrypted with {what}; "
        "`openssl pkcs8 -topk8 -v2 aes-256-cbc -in FILE -out NEW` encrypts it again"
    )
