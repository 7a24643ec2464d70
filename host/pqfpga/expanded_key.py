"""An expanded secret key that stays out of logs and is wiped after use."""

import threading
from typing import NoReturn

from .driver import Words


class ExpandedKey:
    """A secret key in the form that the signer reads; made by Accelerator.expand_privkey.

    It suits any accelerator of the same scheme. Its memory is zeroed by close(), at the end of a
    `with` block, or when it is collected.
    """

    __slots__ = ("_lock", "_scheme", "_words")

    def __init__(self, scheme: str, words: Words) -> None:
        self._scheme = scheme
        self._words: Words | None = words
        self._lock = threading.Lock()

    @property
    def scheme(self) -> str:
        return self._scheme

    def close(self) -> None:
        """Zero the key. It cannot be used afterwards."""
        with self._lock:
            if self._words is not None:
                self._words.fill(0)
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
        raise TypeError("an ExpandedKey cannot be copied or pickled; expand the secret key again")


def copy_words(key: ExpandedKey, scheme: str) -> Words:
    """A copy for the signer, which the caller zeroes.

    Signing from the key's own memory would let a close() in another thread damage it mid-run,
    and a signature from a damaged key can reveal the key.
    """
    if key.scheme != scheme:
        raise ValueError(f"the expanded key is for {key.scheme}, not {scheme}")
    with key._lock:
        if key._words is None:
            raise ValueError("the expanded key is closed")
        return key._words.copy()
