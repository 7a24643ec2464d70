"""ML-DSA keys from the `cryptography` package, and containers put together by hand."""

import base64
import hashlib
from typing import NamedTuple

import dilithium_py.ml_dsa
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa

LEVELS = (44, 65, 87)
ENCODINGS = {"pem": serialization.Encoding.PEM, "der": serialization.Encoding.DER}


def tlv(tag, *parts):
    content = b"".join(parts)
    if len(content) < 128:
        return bytes([tag, len(content)]) + content
    size = (len(content).bit_length() + 7) // 8
    return bytes([tag, 0x80 + size]) + len(content).to_bytes(size, "big") + content


def armour(label, data):
    body = base64.encodebytes(data).decode()
    return f"-----BEGIN {label}-----\n{body}-----END {label}-----\n".encode()


def public_file(key, encoding):
    layout = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_key().public_bytes(ENCODINGS[encoding], layout)


def secret_file(key, encoding, password=None):
    encryption = (
        serialization.BestAvailableEncryption(password)
        if password
        else serialization.NoEncryption()
    )
    return key.private_bytes(ENCODINGS[encoding], serialization.PrivateFormat.PKCS8, encryption)


class Keys(NamedTuple):
    level: int
    seed: bytes
    public: bytes
    expanded: bytes
    theirs: object

    @classmethod
    def of(cls, level, name="alice"):
        seed = hashlib.sha256(f"{name} {level}".encode()).digest()
        theirs = getattr(mldsa, f"MLDSA{level}PrivateKey").from_seed_bytes(seed)
        # `cryptography` does not give the expanded key.
        expanded = getattr(dilithium_py.ml_dsa, f"ML_DSA_{level}").key_derive(seed)[1]
        return cls(level, seed, theirs.public_key().public_bytes_raw(), expanded, theirs)

    @property
    def scheme(self):
        return f"ml-dsa-{self.level}"

    def algorithm(self, parameters=b""):
        oid = bytes.fromhex("6086480165030403") + bytes([17 + LEVELS.index(self.level)])
        return tlv(0x30, tlv(0x06, oid), parameters)

    def pkcs8(self, content, *tail, version=0, parameters=b""):
        head = tlv(0x02, bytes([version])) + self.algorithm(parameters)
        return tlv(0x30, head, tlv(0x04, content), *tail)

    def spki(self, key, unused_bits=0):
        return tlv(0x30, self.algorithm(), tlv(0x03, bytes([unused_bits]), key))

    def choice(self, form):
        """The three of RFC 9881."""
        return {
            "seed": tlv(0x80, self.seed),
            "expanded": tlv(0x04, self.expanded),
            "both": tlv(0x30, tlv(0x04, self.seed), tlv(0x04, self.expanded)),
        }[form]


KEYS = {level: Keys.of(level) for level in LEVELS}
