"""Finding the one key in a text that may hold several things: PEM, JSON, or OpenSSL's print."""

import base64
import itertools
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from . import containers, foreign, json_keys, pem, printed, text
from .formats import Container, Wanted

# Of keys and certificates in one file. Each key is parsed to learn its algorithm.
MAX_ENTRIES = 64

# Some programs put a bare key between PEM's lines.
_Entry = Container | bytes


def find_key(source: str, wanted: Wanted) -> _Entry | None:
    """None if the text is in none of these forms. Bytes are those of a PEM block with no DER."""
    if blocks := _limited(pem.blocks(source)):
        return _from_pem(blocks, wanted)
    if keys := json_keys.read(source, MAX_ENTRIES):
        return _marked(_one_of(keys, wanted) or keys[0], len(set(keys)) > 1)
    return printed.read(source)


def has_key_shape(data: bytes) -> bool:
    """Whether this is such a text with a key of any algorithm, even a damaged one."""
    source = text.as_text(data)
    is_pem = any("KEY" in block.label for block in pem.blocks(source))
    return is_pem or json_keys.has_key_shape(source) or printed.has_key_shape(source)


def _limited(blocks: Iterable[pem.Block]) -> list[pem.Block]:
    first = list(itertools.islice(blocks, MAX_ENTRIES + 1))
    if len(first) > MAX_ENTRIES:
        raise ValueError(f"it holds too many keys and certificates: the limit is {MAX_ENTRIES}")
    return first


def _from_pem(blocks: Sequence[pem.Block], wanted: Wanted) -> _Entry:
    """The secret key, unless a public one is wanted; a certificate only for want of that."""
    keys = list(dict.fromkeys(block for block in blocks if "KEY" in block.label))
    public = [block for block in keys if "PUBLIC" in block.label]
    secret = [block for block in keys if block not in public]
    # The rest of a chain has its issuers' keys.
    leaf = [block for block in blocks if block.label.endswith("CERTIFICATE")][:1]
    tiers = (public, leaf, secret) if wanted.kind == "public key" else (secret, public, leaf)
    others: list[_Entry | foreign.OtherToolError] = []
    for tier in tiers:
        entries = []
        for block in tier:
            try:
                entries.append(_contents(block))
            except foreign.OtherToolError as error:
                others.append(error)
        if (key := _one_of(entries, wanted)) is not None:
            if isinstance(key, bytes) and len(others) + len(tier) > 1:
                raise ValueError(
                    "it holds another algorithm's key, and one that names no algorithm; "
                    "put the one to use in a file of its own"
                )
            if tier is secret and isinstance(key, Container):
                key = replace(key, companions=_readable([*public, *leaf]))
            return _marked(key, len(keys) + len(leaf) > 1)
        others += entries
    if not others:
        raise ValueError(foreign.NO_CERTIFICATE)
    if isinstance(others[0], foreign.OtherToolError):
        raise others[0]
    return others[0]


def _one_of(entries: Sequence[_Entry], wanted: Wanted) -> _Entry | None:
    """The only one that may be of our schemes, or of the scheme that is wanted."""
    # Bare bytes and an encrypted key do not show their scheme.
    schemes = {
        entry: None
        if isinstance(entry, bytes) or entry.is_locked
        else wanted.algorithms[entry.algorithm]
        for entry in entries
        if isinstance(entry, bytes) or entry.is_locked or entry.algorithm in wanted.algorithms
    }
    fitting = list(schemes)
    if wanted.scheme is not None:
        fitting = [key for key in schemes if schemes[key] in (None, wanted.scheme)] or fitting
    if len(fitting) > 1:
        raise ValueError(
            f"it holds {len(fitting)} keys that could be meant; "
            "put the one to use in a file of its own"
        )
    return fitting[0] if fitting else None


def _marked(key: _Entry, has_other_keys: bool) -> _Entry:
    if isinstance(key, bytes):
        return key
    return replace(key, origin=key.origin._replace(has_other_keys=has_other_keys))


def _readable(blocks: Iterable[pem.Block]) -> tuple[Container, ...]:
    """One that is damaged or another tool's says nothing about the secret key beside it."""
    found = []
    for block in blocks:
        with suppress(ValueError):
            if isinstance(key := _contents(block), Container) and key.kind == "public key":
                found.append(key)
    return tuple(found)


def _contents(block: pem.Block) -> _Entry:
    label, body = block
    if body is None:
        raise ValueError("its PEM block has no END line to match: the file may be cut short")
    foreign.refuse_block(label, body)
    inside = _spelled(body)
    if label == "TRUSTED CERTIFICATE":
        # OpenSSL's, which has its trust settings behind it.
        inside = containers.first_sequence(inside)
    key = containers.from_der(inside)
    if label.startswith("ENCRYPTED") and not (key and key.is_locked):
        raise ValueError(containers.fault(inside) or "it is an encrypted key that is damaged")
    if key is None and "KEY" not in label:
        raise ValueError(foreign.NO_CERTIFICATE)
    return key or inside


def _spelled(body: str) -> bytes:
    with suppress(ValueError):
        if containers.is_der(inside := base64.b64decode("".join(body.split()), validate=True)):
            return inside
    # Those who put a bare key between these lines spell it as they like.
    try:
        if spelled := text.decode(body.encode()):
            return spelled[0]
    except text.WideElementsError:
        raise
    except ValueError:
        pass
    raise ValueError("its PEM block is damaged: it does not hold base64")
