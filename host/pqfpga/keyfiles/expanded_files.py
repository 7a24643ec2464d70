"""Files that hold a key as the signer reads it: Python's stored form, or the bare words.

Only the secret key is taken from one. Old words that were sealed under a new checksum would pass
for sound whatever had happened to them, so a new file always comes from a new expansion.
"""

import zlib
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from .. import families
from ..runtime import expanded_key, stored_key
from ..runtime.driver import WORD_BYTES
from ..runtime.expanded_key import ExpandedKey
from . import known
from .formats import Expansion, Expected, Item

if TYPE_CHECKING:
    from ..accelerator import Accelerator

# In a tag word: the parameter set, the layout's version, and the rest, which names the family.
_PARAMETER_SET, _VERSION, _FAMILY = 0, 1, slice(2, WORD_BYTES)
# Version 2 is version 1 and one more word, the CRC-32 of all before it.
_UNSEALED, _SEALED = 1, 2

_STORED = Expansion("stored", has_checksum=True)


def has_key_shape(data: bytes) -> bool:
    return stored_key.is_stored_key(data) or bool(_schemes_of_family(data))


def identify(data: bytes) -> Item | None:
    if has_key_shape(data):
        with suppress(ValueError):
            return _read(data)
    return None


def fault(data: bytes) -> str | None:
    if has_key_shape(data):
        try:
            _read(data)
        except ValueError as error:
            return str(error)
    return None


def expand_again(accelerator: "Accelerator", key: Item) -> bytes:
    """Today's version of the form that the key was read from."""
    with accelerator.expand_privkey(key.data) as expanded:
        if key.expansion == _STORED:
            return expanded.to_bytes()
        return expanded_key.copy_words(expanded, key.scheme).astype("<u8").tobytes()


def _read(data: bytes) -> Item:
    if stored_key.is_stored_key(data):
        with ExpandedKey.from_bytes(data) as stored:
            name, secret_key = stored.scheme, expanded_key.secret_key_of(stored)
        if name not in families.SCHEMES:
            raise ValueError("the stored expanded key is of a scheme that this release lacks")
        return _checked(name, secret_key, _STORED)
    name = _scheme_of(data)
    body = _body(name, data)
    try:
        secret_key = known.formats_of(name).recover_secret_key(name, body)
        return _checked(name, secret_key, Expansion("bare", data[_VERSION] == _SEALED))
    except ValueError as error:
        raise ValueError(
            f"the expanded {name} key is damaged, and its secret key cannot be recovered: {error}"
        ) from None


def _checked(name: str, secret_key: bytes, expansion: Expansion) -> Item:
    family, expected = known.formats_of(name), Expected("secret key", name)
    key = family.identify(secret_key, expected)
    if key is None or key.repairs or (key.kind, key.scheme) != expected:
        raise ValueError(family.fault(secret_key, expected) or f"it holds no {name} secret key")
    return replace(key, expansion=expansion)


def _schemes_of_family(data: bytes) -> tuple[str, ...]:
    for family in known.FORMATS:
        if data[_FAMILY] == family.expanded_tag.to_bytes(WORD_BYTES, "little")[_FAMILY]:
            return family.schemes
    return ()


def _scheme_of(data: bytes) -> str:
    for name in _schemes_of_family(data):
        if data[_PARAMETER_SET] == families.find(name).expanding.parameter_set:
            return name
    raise ValueError("it starts like an expanded key, but its tag names no parameter set")


def _body(name: str, data: bytes) -> bytes:
    """What is between the tag and the checksum."""
    version = data[_VERSION]
    if version not in (_UNSEALED, _SEALED):
        raise ValueError(
            f"the expanded {name} key has version {version}, and this release reads up to "
            f"{_SEALED}: it is from a later version of pqfpga, or damaged"
        )
    end = families.find(name).expanding.body_bytes - WORD_BYTES
    size = end + WORD_BYTES * (version == _SEALED)
    if len(data) != size:
        raise ValueError(
            f"an expanded {name} key of version {version} has {size:,} bytes, not {len(data):,}"
        )
    if version == _SEALED and int.from_bytes(data[end:], "little") != zlib.crc32(data[:end]):
        raise ValueError(f"the expanded {name} key is damaged: its checksum does not match")
    return data[WORD_BYTES:end]
