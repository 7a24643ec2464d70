"""Keys of any algorithm in SubjectPublicKeyInfo and PKCS#8, as DER or PEM.

No error quotes a file, which may be a secret key.
"""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from . import pem, text
from .formats import Kind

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

_ENCRYPTED = "it is an encrypted key; `openssl pkey -in FILE -out PLAIN` decrypts it"
_CERTIFICATE = (
    "it is a certificate or a request for one, not a key; once you trust it, "
    "`openssl x509 -in FILE -pubkey -noout` gives a certificate's public key"
)

# What people have in place of a key that we read, by a pattern for its identifier.
_OTHER_ALGORITHMS = {
    r"1\.2\.840\.113549\.1\.1\.\d+": "RSA",
    r"1\.2\.840\.10045\.2\.1": "elliptic-curve",
    r"1\.3\.101\.11[01]": "X25519 or X448",
    r"1\.3\.101\.11[23]": "EdDSA",
    r"2\.16\.840\.1\.101\.3\.4\.3\.(2\d|3[01])": "SLH-DSA",
    r"2\.16\.840\.1\.101\.3\.4\.3\.3[234]": "HashML-DSA only",
    r"2\.16\.840\.1\.101\.3\.4\.4\.[123]": "ML-KEM",
    r"1\.3\.6\.1\.4\.1\.2\.267\.(7|12)\.\d\.\d": "Dilithium from before FIPS 204",
}
# Beyond any registered identifier, whose largest numbers are UUIDs.
_MAX_OID_ARCS = 32
_MAX_ARC_BITS = 128


@dataclass(frozen=True)
class Container:
    kind: Kind
    # The algorithm's identifier, in dotted form.
    oid: str
    key: bytes = field(repr=False)
    has_parameters: bool = False
    # Version 2 of PKCS#8 may carry it beside the secret key.
    public_key: bytes | None = field(default=None, repr=False)

    @property
    def algorithm(self) -> str:
        """For a message about an algorithm that is not ours."""
        for pattern, name in _OTHER_ALGORITHMS.items():
            if re.fullmatch(pattern, self.oid):
                return name
        return f"OID {self.oid}"


def from_pem(data: bytes, kind: Kind | None) -> bytes | None:
    """The bytes in a file's key block, or None if it has no block of a key or certificate.

    Of a public and a secret key, that of this kind is taken, or else the secret one.
    """
    blocks = list(pem.blocks(data))
    if not blocks:
        return None
    keys = [block for block in blocks if "KEY" in block.label]
    if not keys:
        raise ValueError(_CERTIFICATE)
    label = _LABELS["public key" if kind == "public key" else "secret key"]
    keys = [block for block in keys if label in block.label] or keys
    if len(keys) > 1:
        raise ValueError(f"it holds {len(keys):,} keys; put the one to use in a file of its own")
    label, body = keys[0]
    if body is None:
        raise ValueError("its PEM block has no END line to match: the file may be cut short")
    if label.startswith("ENCRYPTED") or "Proc-Type:" in body:
        raise ValueError(_ENCRYPTED)
    if (maker := label.partition(" ")[0]) in ("RSA", "DSA", "EC", "OPENSSH", "PGP"):
        raise ValueError(f"it is a key of another algorithm or tool ({maker})")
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
    from . import der

    if (value := der.decode(data, der.PUBLIC_KEY)) is not None:
        return _container("public key", value["algorithm"], _octets(value["key"]), None)
    if (value := der.decode(data, der.SECRET_KEY)) is not None:
        if value["version"] not in (0, 1):
            raise ValueError("it is a secret key in an unknown version of PKCS#8")
        public_key = _octets(value["public_key"]) if value["public_key"].isValue else None
        return _container("secret key", value["algorithm"], bytes(value["key"]), public_key)
    if der.decode(data, der.ENCRYPTED_KEY) is not None:
        raise ValueError(_ENCRYPTED)
    if der.decode(data, der.CERTIFICATE) is not None:
        raise ValueError(_CERTIFICATE)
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
    oid = algorithm["oid"]
    if len(oid) > _MAX_OID_ARCS or max(oid).bit_length() > _MAX_ARC_BITS:
        raise ValueError("its algorithm's identifier is too long to be one")
    return Container(kind, str(oid), key, algorithm["parameters"].isValue, public_key)


def _octets(bit_string: Any) -> bytes:
    if len(bit_string) % 8:
        raise ValueError("its public key is no whole number of bytes")
    return bytes(bit_string.asOctets())
