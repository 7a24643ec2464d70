"""Secret keys that have passed the host's check, which is too slow to repeat in every call."""

import hashlib
from typing import NamedTuple

from .driver import Call
from .scheme import KeyPair, Scheme

MAX_KEYS = 64


class _Entry(NamedTuple):
    public_key: bytes
    # Of the encoded secret key, which an IP makes afresh each time from a key that is a seed.
    secret_digest: bytes


class CheckedKeys:
    """Those of one scheme that were used last. It holds digests and public keys, and no secret.

    It has no lock, which a signal handler could meet. A race costs at most a second check.
    """

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._entries: dict[bytes, _Entry] = {}

    def pair(self, call: Call, key: bytes) -> KeyPair:
        """The pair of a secret key in any form that the scheme takes, if that key is sound."""
        name = _digest(key)
        if entry := self._entries.pop(name, None):
            secret_key = self._scheme.decode_secret_key(call, key)
            if _digest(secret_key) == entry.secret_digest:
                self._entries[name] = entry  # now the newest
                return KeyPair(entry.public_key, secret_key)
        pair = self._scheme.check_secret_key(call, key)
        self._entries[name] = _Entry(pair.public, _digest(pair.secret))
        for oldest in list(self._entries)[:-MAX_KEYS]:
            self._entries.pop(oldest, None)
        return pair

    def clear(self) -> None:
        self._entries.clear()


def _digest(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()
