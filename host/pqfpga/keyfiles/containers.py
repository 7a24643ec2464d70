"""Keys of any algorithm in SubjectPublicKeyInfo and PKCS#8, as DER or PEM.

No error quotes a file, which may be a secret key.
"""

import base64
import re
from contextlib import suppress
from typing import Any

from pqplatform.forking import no_fork

from . import foreign, pem, text
from .formats import Container, Kind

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

# Beyond any registered identifier, whose largest numbers are UUIDs.
_MAX_OID_ARCS = 32
_MAX_ARC_BITS = 128


def from_pem(data: bytes, kind: Kind | None) -> bytes | None:
    """The bytes in a file's key block, or None if it has no block of a key or certificate.

    Of a public and a secret key, that of this kind is taken, or else the secret one.
    """
    blocks = list(pem.blocks(data))
    if not blocks:
        return None
    keys = [block for block in blocks if "KEY" in block.label]
    if not keys:
        raise ValueError(foreign.CERTIFICATE)
    label = _LABELS["public key" if kind == "public key" else "secret key"]
    keys = [block for block in keys if label in block.label] or keys
    if len(keys) > 1:
        raise ValueError(f"it holds {len(keys):,} keys; put the one to use in a file of its own")
    label, body = keys[0]
    if body is None:
        raise ValueError("its PEM block has no END line to match: the file may be cut short")
    foreign.refuse_block(label, body)
    with suppress(ValueError):
        if is_der(inside := base64.b64decode("".join(body.split()), validate=True)):
            return inside
    # Some programs put a bare key between these lines, and spell it as they like.
    try:
        if spelled := text.decode(body.encode()):
            return spelled[0]
    except text.WideElementsError:
        raise
    except ValueError:
        pass
    raise ValueError("its PEM block is damaged: it does not hold base64")


def is_der(data: bytes) -> bool:
    """Whether the bytes have the outside of one SEQUENCE."""
    return _declared_length(data) == len(data)


def from_der(data: bytes) -> Container | None:
    """None if the bytes are no ASN.1 structure, and a ValueError if it is no key in the clear."""
    if not is_der(data):
        return None
    if len(data) > MAX_DER_BYTES:
        raise ValueError(f"it is too large for a key in DER: the limit is {MAX_DER_BYTES:,} bytes")
    with no_fork:
        from . import der

    if (value := der.decode(data, der.PUBLIC_KEY)) is not None:
        return _container(
            "public key", value["algorithm"], _octets(value["subjectPublicKey"]), None
        )
    if (value := der.decode(data, der.secret_key())) is not None:
        if value["version"] not in (0, 1):
            raise ValueError("it is a secret key in an unknown version of PKCS#8")
        public_key = _octets(value["publicKey"]) if value["publicKey"].isValue else None
        algorithm, key = value["privateKeyAlgorithm"], bytes(value["privateKey"])
        return _container("secret key", algorithm, key, public_key)
    if der.decode(data, der.encrypted_key()) is not None:
        raise ValueError(foreign.ENCRYPTED)
    if der.decode(data, der.CERTIFICATE) is not None:
        raise ValueError(foreign.CERTIFICATE)
    if _is_no_chance(data):
        raise ValueError("it is an ASN.1 structure, but neither SubjectPublicKeyInfo nor PKCS#8")
    return None


def fault(data: bytes) -> str | None:
    """What is wrong with bytes that start like a key in DER, and that `from_der` passed over."""
    if not _KEY_START.match(data):
        return None
    return f"it starts like a key of {_declared_length(data):,} bytes in DER, but has {len(data):,}"


def has_key_shape(data: bytes) -> bool:
    """Whether this is a key of any algorithm, even a damaged or an encrypted one."""
    return _is_no_chance(data) or any("KEY" in block.label for block in pem.blocks(data))


def encode(container: Container, encoding: str) -> bytes:
    """The contents of a file in one of ENCODINGS."""
    with no_fork:
        from . import der

    write = der.encode_public_key if container.kind == "public key" else der.encode_secret_key
    data = write(container.oid, container.key)
    return pem.encode(_LABELS[container.kind], data) if encoding == "pem" else data


def _is_no_chance(data: bytes) -> bool:
    """Whether the bytes are too like a key in DER to be a raw seed, key or signature."""
    return bool(_KEY_START.match(data)) or (is_der(data) and len(data) >= _LONG_FORM_BYTES)


def _declared_length(data: bytes) -> int | None:
    header = _SEQUENCE.match(data)
    return header.end() + int.from_bytes(b"".join(header.groups(b"")), "big") if header else None


def _container(kind: Kind, algorithm: Any, key: bytes, public_key: bytes | None) -> Container:
    oid = algorithm["algorithm"]
    if len(oid) > _MAX_OID_ARCS or max(oid).bit_length() > _MAX_ARC_BITS:
        raise ValueError("its algorithm's identifier is too long to be one")
    return Container(kind, str(oid), key, algorithm["parameters"].isValue, public_key)


def _octets(bit_string: Any) -> bytes:
    if len(bit_string) % 8:
        raise ValueError("its public key is no whole number of bytes")
    return bytes(bit_string.asOctets())
