"""Keys as the Python API takes them: raw, joined, or in a form that names its algorithm."""

import collections
import functools
import hashlib
import importlib
from collections.abc import Callable
from typing import NoReturn

from pqplatform.forking import no_fork

from ..runtime.scheme import Framing, KeyKind
from . import bundles, containers, foreign, opening, pairs, text
from .formats import Container, Formats, Item, Kind, Wanted, with_article

# Checking a key in such a form costs far more than a signature.
_REMEMBERED_FILES = 64

_KINDS: dict[KeyKind, Kind] = {"public": "public key", "secret": "secret key"}


def refuse_encrypted() -> NoReturn:
    raise ValueError("it is an encrypted key; decrypt_key(key, passphrase) opens it")


def container_in(data: bytes, wanted: Wanted) -> Container | None:
    """None for bytes that may be a raw key."""
    found = containers.from_der(data) or bundles.find_key(text.as_text(data), wanted)
    if isinstance(found, Container):
        return found
    if cause := containers.fault(found or data):
        raise ValueError(cause)
    if found is not None:
        raise ValueError("its PEM block holds neither SubjectPublicKeyInfo nor PKCS#8")
    return None


def read_key(
    family: Formats, scheme: str, data: bytes, kind: KeyKind, *, is_checked: bool = False
) -> Item | None:
    """The key of that scheme and kind in a container, or None if the bytes are no container."""
    expected = f"expected {with_article(scheme, _KINDS[kind])}"
    try:
        container = container_in(data, Wanted(_KINDS[kind], scheme, family.algorithms))
        if container is None:
            return None
        container = opening.unlocked(container, refuse_encrypted)
        key = opening.key_in([family], container, is_checked=is_checked)
    except ValueError as error:
        raise ValueError(f"{expected}, but {error}") from None
    if key is None or (key.scheme, key.kind) != (scheme, _KINDS[kind]):
        raise ValueError(f"{expected}, but this is {key or foreign.describe(container)}")
    return key


def decrypt_key(family: Formats, scheme: str, data: bytes, passphrase: bytes) -> Item:
    """The secret key of that scheme in encrypted PKCS#8."""
    container = container_in(data, Wanted("secret key", scheme, family.algorithms))
    if container is None or not container.is_locked:
        raise ValueError("this is no encrypted key in PEM or DER")
    container = opening.unlocked(container, lambda: passphrase)
    key = opening.key_in([family], container)
    if key is None or key.scheme != scheme:
        expected = with_article(scheme, "secret key")
        raise ValueError(f"expected {expected}, but this is {key or foreign.describe(container)}")
    return key


class KeyReader:
    """Gives a scheme its raw keys, and remembers the files that were sound."""

    def __init__(self, package: str, scheme: str, check: Callable[[bytes, KeyKind], None]) -> None:
        """`package` is the family's, and `check` refuses bytes that are no raw key."""
        self._package, self._scheme, self._check = package, scheme, check
        # By their digests, so that nothing secret is kept. A joined key has the place of its part.
        self._sound_secrets: collections.deque[tuple[bytes, slice | None]] = collections.deque(
            maxlen=_REMEMBERED_FILES
        )
        self._public_key = functools.lru_cache(_REMEMBERED_FILES)(self._read_public_key)

    def raw_key(self, data: bytes, kind: KeyKind, framing: Framing | None) -> bytes:
        """`framing` is that of the signatures that the key is for, if it is for any."""
        key = self._public_key(data) if kind == "public" else self._read_secret_key(data)
        if key.restriction:
            key.restriction.check(framing)
        return key.data

    def _read_public_key(self, data: bytes) -> Item:
        return self._read(data, "public", is_checked=False)

    def _read_secret_key(self, data: bytes) -> Item:
        name = hashlib.sha256(data).digest()
        places = dict(self._sound_secrets.copy())
        if name in places:
            if (place := places[name]) is not None:
                return Item(self._scheme, "secret key", data[place])
            return self._read(data, "secret", is_checked=True)
        if joined := pairs.matches([self._family], [self._scheme], data):
            key = joined[0]
            start = data.index(key.data)
            place = slice(start, start + len(key.data))
        else:
            key, place = self._read(data, "secret", is_checked=False), None
        self._sound_secrets.append((name, place))
        return key

    def _read(self, data: bytes, kind: KeyKind, is_checked: bool) -> Item:
        if key := read_key(self._family, self._scheme, data, kind, is_checked=is_checked):
            return key
        rows = [row for row in self._family.table if row.scheme == self._scheme]
        if kind == "secret" and (cause := pairs.fault_among(rows, data)):
            raise ValueError(f"expected {with_article(self._scheme, 'secret key')}, but {cause}")
        self._check(data, kind)
        return Item(self._scheme, _KINDS[kind], data)

    @property
    def _family(self) -> Formats:
        # Only now, since a program with raw keys needs none of it.
        with no_fork:
            family: Formats = importlib.import_module(".formats", self._package).FORMATS
        return family
