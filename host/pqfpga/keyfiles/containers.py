"""Keys of any algorithm in SubjectPublicKeyInfo, PKCS#8 and certificates.

No error quotes a file, which may be a secret key.
"""

import re
from dataclasses import replace
from typing import Any

from pqplatform.forking import no_fork

from . import foreign, pem
from .formats import CERTIFICATE, LOCKED, Container, Kind, Origin

ENCODINGS = ("pem", "der")

_LABELS: dict[Kind, str] = {"public key": "PUBLIC KEY", "secret key": "PRIVATE KEY"}

# Twice the largest key with its public key. Old releases of pyasn1 take quadratic time.
MAX_DER_BYTES = 16 << 10

# A SEQUENCE's tag and length. Two bytes of length are enough for any key.
_HEADER = rb"\x30(?:([\x00-\x7f])|\x81(.)|\x82(..))"
_SEQUENCE = re.compile(_HEADER, re.DOTALL)
# Up to the algorithm's identifier, past the version of a secret key.
_KEY_START = re.compile(_HEADER + rb"(?:\x02\x01.)?\x30\x81?.\x06", re.DOTALL)
# From here on, random bytes pass for a SEQUENCE of the right length only once in 2^32.
_LONG_FORM_BYTES = 260


def is_der(data: bytes) -> bool:
    """Whether the bytes have the outside of one SEQUENCE."""
    return _declared_length(data) == len(data)


def first_sequence(data: bytes) -> bytes:
    """The bytes without whatever follows a SEQUENCE at their start."""
    return data[: _declared_length(data)]


def from_der(data: bytes, origin: Origin | None = None) -> Container | None:
    """None if the bytes are no ASN.1 structure, and a ValueError if it holds no key."""
    key = _key_in(data)
    return replace(key, origin=origin) if key and origin else key


def _key_in(data: bytes) -> Container | None:
    foreign.refuse_structure(data)
    if not is_der(data):
        return None
    if len(data) > MAX_DER_BYTES:
        raise ValueError(f"it is too large for a key in DER: the limit is {MAX_DER_BYTES:,} bytes")
    with no_fork:
        from . import der

    if (value := der.decode(data, der.PUBLIC_KEY)) is not None:
        return _public_key(value)
    # Before PKCS#8, whose module a verifier then need not load.
    if der.decode(data, der.SIGNED) is not None:
        if (value := der.key_of_certificate(data)) is None:
            raise ValueError(foreign.NO_CERTIFICATE)
        return replace(_public_key(value), origin=Origin(CERTIFICATE))
    if (value := der.decode(data, der.secret_key())) is not None:
        if value["version"] not in (0, 1):
            raise ValueError("it is a secret key in an unknown version of PKCS#8")
        public_key = _octets(value["publicKey"]) if value["publicKey"].isValue else None
        algorithm, key = value["privateKeyAlgorithm"], bytes(value["privateKey"])
        return _container("secret key", algorithm, key, public_key)
    if der.decode(data, der.encrypted_key()) is not None:
        return Container("secret key", LOCKED, data)
    if _is_no_chance(data):
        raise ValueError("it is an ASN.1 structure, but neither SubjectPublicKeyInfo nor PKCS#8")
    return None


def fault(data: bytes) -> str | None:
    """What is wrong with bytes that start like a key in DER, and that `from_der` passed over."""
    if not _KEY_START.match(data):
        return foreign.cose_fault(data)
    return f"it starts like a key of {_declared_length(data):,} bytes in DER, but has {len(data):,}"


def has_key_shape(data: bytes) -> bool:
    """Whether this is a key of any algorithm in binary, even a damaged or an encrypted one."""
    return _is_no_chance(data) or foreign.holds_keys(data)


def encode(container: Container, encoding: str, passphrase: bytes | None = None) -> bytes:
    """The contents of a file in one of ENCODINGS. Only a secret key takes a passphrase."""
    with no_fork:
        from . import der

    write = der.encode_public_key if container.kind == "public key" else der.encode_secret_key
    data, label = write(container.algorithm, container.key), _LABELS[container.kind]
    if passphrase is not None:
        with no_fork:
            from . import encryption

        data, label = encryption.encrypt(data, passphrase), f"ENCRYPTED {label}"
    return pem.encode(label, data) if encoding == "pem" else data


def _is_no_chance(data: bytes) -> bool:
    """Whether the bytes are too like a key in DER to be a raw seed, key or signature."""
    return bool(_KEY_START.match(data)) or (is_der(data) and len(data) >= _LONG_FORM_BYTES)


def _declared_length(data: bytes) -> int | None:
    header = _SEQUENCE.match(data)
    return header.end() + int.from_bytes(b"".join(header.groups(b"")), "big") if header else None


def _public_key(value: Any) -> Container:
    return _container("public key", value["algorithm"], _octets(value["subjectPublicKey"]), None)


def _container(kind: Kind, algorithm: Any, key: bytes, public_key: bytes | None) -> Container:
    with no_fork:
        from . import der

    oid = der.dotted(algorithm["algorithm"])
    return Container(kind, oid, key, algorithm["parameters"].isValue, public_key)


def _octets(bit_string: Any) -> bytes:
    if len(bit_string) % 8:
        raise ValueError("its public key is no whole number of bytes")
    return bytes(bit_string.asOctets())
