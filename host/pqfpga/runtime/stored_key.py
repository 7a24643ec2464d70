"""The stored form of an expanded key.

It is a header, the encoded secret key, the words in little-endian order, and the SHA-256 of all
that. Every version starts with the same two fields.
"""

import hashlib
import hmac
import struct
from typing import NamedTuple

import numpy as np

from .messages import Bytes
from .registers import WORD_BYTES, Words

_HEADER = struct.Struct("<8sI20sII")  # magic, version, scheme, bytes of the secret key, words
_MAGIC = b"PQFPGAXK"
_CHECKSUM_BYTES = hashlib.sha256().digest_size

VERSION = 2
# Its words have no checksum of their own, so they may have been damaged before they were stored.
OUTDATED_VERSION = 1


class StoredKey(NamedTuple):
    version: int
    scheme: str
    secret_key: Bytes
    words: Words

    def __repr__(self) -> str:
        return f"<StoredKey {self.scheme}>"


def is_stored_key(data: bytes) -> bool:
    return data.startswith(_MAGIC)


def write(key: StoredKey) -> bytes:
    words = key.words.astype("<u8", copy=False)
    header = _HEADER.pack(_MAGIC, key.version, key.scheme.encode(), len(key.secret_key), len(words))
    checksum = hashlib.sha256(header)
    checksum.update(key.secret_key)
    checksum.update(words.data)
    return b"".join([header, key.secret_key, words.data, checksum.digest()])


def read(data: bytes) -> StoredKey:
    """Views of the data, or a ValueError that says what is wrong with it."""
    stored = memoryview(data)
    if not stored or stored[: len(_MAGIC)] != _MAGIC[: len(stored)]:
        raise ValueError(f"not a stored expanded key: it does not start with {_MAGIC.decode()}")
    if len(stored) < _HEADER.size:
        raise ValueError("the stored expanded key is truncated within its header")
    _, version, scheme, secret_key_bytes, word_count = _HEADER.unpack_from(stored)
    if version not in (OUTDATED_VERSION, VERSION):
        raise ValueError(
            f"the stored expanded key has format {version}, and this release reads formats up to "
            f"{VERSION}: it is from a later version of pqfpga, or damaged"
        )
    words_start = _HEADER.size + secret_key_bytes
    size = words_start + word_count * WORD_BYTES + _CHECKSUM_BYTES
    if len(stored) != size:
        fault = "truncated or damaged" if len(stored) < size else "damaged"
        raise ValueError(
            f"the stored expanded key is {fault}: it has {len(stored):,} bytes, "
            f"and its header says {size:,}"
        )
    checksum = hashlib.sha256(stored[:-_CHECKSUM_BYTES]).digest()
    if not hmac.compare_digest(checksum, stored[-_CHECKSUM_BYTES:]):
        raise ValueError("the stored expanded key is damaged: its checksum does not match")
    return StoredKey(
        version,
        scheme.rstrip(b"\0").decode(errors="replace"),
        stored[_HEADER.size : words_start],
        np.frombuffer(stored[words_start:-_CHECKSUM_BYTES], "<u8"),
    )
