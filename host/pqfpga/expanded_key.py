"""An expanded secret key that stays out of logs and is wiped after use, and its stored form."""

import hashlib
import hmac
import struct
import threading
from collections.abc import Callable
from typing import NoReturn

import numpy as np

from .driver import WORD_BYTES, Words
from .messages import Bytes, as_bytes

# The stored form is this header, the encoded secret key, the words in little-endian order, and the
# SHA-256 of all that. Every version will start with the same two fields.
_HEADER = struct.Struct("<8sI20sII")  # magic, version, scheme, bytes of the secret key, words
_MAGIC = b"PQFPGAXK"
_VERSION = 1
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class ExpandedKey:
    """A secret key in the form that the signer reads; made by Accelerator.expand_privkey.

    It suits any accelerator of the same scheme. Its memory is zeroed by close(), at the end of a
    `with` block, or when it is collected.
    """

    __slots__ = ("_lock", "_public_key", "_scheme", "_secret_key", "_words")

    def __init__(self, scheme: str, words: Words, secret_key: Bytes) -> None:
        self._scheme = scheme
        self._words: Words | None = words
        # Kept so that a signature can be checked against something other than the words.
        self._secret_key = bytearray(secret_key)
        self._public_key: bytes | None = None
        self._lock = threading.Lock()

    @property
    def scheme(self) -> str:
        return self._scheme

    def to_bytes(self) -> bytes:
        """The stored form. It is not encrypted, and is as secret as the secret key."""
        with self._lock:
            words = self._open_words().astype("<u8", copy=False)
            header = _HEADER.pack(
                _MAGIC, _VERSION, self._scheme.encode(), len(self._secret_key), len(words)
            )
            checksum = hashlib.sha256(header)
            checksum.update(self._secret_key)
            checksum.update(words.data)
            return b"".join([header, self._secret_key, words.data, checksum.digest()])

    @classmethod
    def from_bytes(cls, data: Bytes) -> "ExpandedKey":
        """The key that to_bytes() stored, or a ValueError that says what is wrong with the data.

        The checksum finds damage. It does not stop someone who can rewrite the data.
        """
        stored = memoryview(as_bytes(data, "a stored expanded key"))
        scheme, words_start = _check_stored(stored)
        words = np.frombuffer(stored[words_start:-_CHECKSUM_BYTES], "<u8").astype(np.uint64)
        return cls(scheme, words, stored[_HEADER.size : words_start])

    def close(self) -> None:
        """Zero the key. It cannot be used afterwards."""
        with self._lock:
            if self._words is not None:
                self._words.fill(0)
                self._secret_key[:] = bytes(len(self._secret_key))
                self._words = None

    def __enter__(self) -> "ExpandedKey":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ExpandedKey {self._scheme}{', closed' if self._words is None else ''}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("an ExpandedKey cannot be copied or pickled; to_bytes() stores it")

    def _open_words(self) -> Words:
        if self._words is None:
            raise ValueError("the expanded key is closed")
        return self._words


def refuse_stored_form(key: bytes) -> None:
    if key.startswith(_MAGIC):
        raise ValueError("this is a stored expanded key; ExpandedKey.from_bytes() opens it")


def copy_words(key: ExpandedKey, scheme: str, size: int | None = None) -> Words:
    """A copy for the signer, which the caller zeroes. `size` is the bytes that it must have.

    Signing from the key's own memory would let a close() in another thread damage it mid-run,
    and a signature from a damaged key can reveal the key.
    """
    if key.scheme != scheme:
        raise ValueError(f"the expanded key is for {key.scheme}, not {scheme}")
    with key._lock:
        words = key._open_words()
        if size not in (None, words.nbytes):
            raise ValueError(f"an expanded {scheme} key has {size:,} bytes, not {words.nbytes:,}")
        return words.copy()


def public_key(key: ExpandedKey, derive: Callable[[Bytes], bytes]) -> bytes:
    """What `derive` makes of the secret key. It is asked once, and only if anyone needs to know."""
    with key._lock:
        key._open_words()
        if key._public_key is None:
            key._public_key = derive(key._secret_key)
        return key._public_key


def _check_stored(stored: memoryview) -> tuple[str, int]:
    """The scheme of a sound stored key, and where its words start."""
    if not stored or stored[: len(_MAGIC)] != _MAGIC[: len(stored)]:
        raise ValueError(f"not a stored expanded key: it does not start with {_MAGIC.decode()}")
    if len(stored) < _HEADER.size:
        raise ValueError("the stored expanded key is truncated within its header")
    _, version, scheme, secret_key_bytes, word_count = _HEADER.unpack_from(stored)
    if version != _VERSION:
        raise ValueError(
            f"the stored expanded key has format {version}, and this release reads format "
            f"{_VERSION}: it is from a later version of pqfpga, or damaged"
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
    return scheme.rstrip(b"\0").decode(errors="replace"), words_start
