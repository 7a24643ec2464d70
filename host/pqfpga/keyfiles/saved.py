"""Keys and signatures as people save them, whatever the scheme."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple, NoReturn

from . import (
    bundles,
    containers,
    exact,
    expanded_files,
    foreign,
    frames,
    json_keys,
    near_misses,
    opening,
    pairs,
    text,
)
from .catalogue import Catalogue
from .formats import KEY_KINDS, Container, Expected, Item, Kind, Wanted, matches

# Several times the largest key or signature of any scheme, written as 0x-prefixed UTF-16.
MAX_FILE_BYTES = 256 << 10

# More replacement characters than random bytes of a key's length ever hold.
_CHANCE_MARKS = 3


class _Reading(NamedTuple):
    """Bytes that a file may stand for, and what it takes to get them."""

    data: bytes
    repairs: tuple[str, ...] = ()
    # In place of bytes, from a text that names its algorithm.
    container: Container | None = None


def _refuse_encrypted() -> NoReturn:
    raise ValueError(
        "it is an encrypted secret key; `pqfpga convert --to public` gives its public key"
    )


def identify(
    known: Catalogue,
    data: bytes,
    *,
    raw: bool = False,
    kind: Kind | None = None,
    scheme: str | None = None,
    passphrase: opening.Passphrase = _refuse_encrypted,
) -> Item:
    """What a file holds, or a ValueError that names the cause and quotes none of it.

    It is `recognise`, except that a scheme with a caution is never inferred.
    """
    item = recognise(known, data, raw=raw, kind=kind, scheme=scheme, passphrase=passphrase)
    if scheme is None:
        refuse_to_infer(known, item)
    return item


def refuse_to_infer(known: Catalogue, item: Item) -> None:
    if caution := known.cautions.get(item.scheme):
        raise ValueError(
            f"it may be {item}, and that scheme is never inferred from a file. {caution} "
            f"To use it all the same, name it with --scheme {item.scheme}"
        )


def recognise(
    known: Catalogue,
    data: bytes,
    *,
    raw: bool = False,
    kind: Kind | None = None,
    scheme: str | None = None,
    passphrase: opening.Passphrase = _refuse_encrypted,
) -> Item:
    """What a file holds, for a caller that does not go on to use it.

    A repair is made only if the bytes as they are mean nothing and the result decodes in full.
    With `raw`, needing one is an error. The files of `scheme` are tried first, and `kind` settles
    what the bytes leave open, so the result may be of another. A signature in a foreign frame
    is a `frames.FrameError`.
    """
    expected = Expected(kind, scheme)
    readings = list(_as_binary(data))
    found = _items(known, readings, expected, passphrase)
    if all(item.by_chance for item in found):
        # Before text is looked for, which the message after a signature may hold.
        frames.refuse_certain(known, data, expected)
        # Text can have the length of a key with no structure: a Falcon signature in hex often does.
        if spelled := _as_text(known, data, expected):
            readings = [spelled]
            found = _items(known, readings, expected, passphrase)
    if all(item.by_chance for item in found):
        frames.refuse(known, readings[0].data, expected, found)
    if not found:
        raise ValueError(_fault(known, readings[0], expected))
    item = _choose(found, expected)
    # With its bytes out of order, no other key would have decoded, and no signature verifies.
    if item.by_chance and item.kind in KEY_KINDS and text.may_be_words(data):
        raise text.WideElementsError
    if raw and item.origin:
        raise ValueError(f"--raw takes exact bytes, and this is {item} in {item.origin.form}")
    if raw and item.repairs:
        raise ValueError(
            f"--raw takes exact bytes, and this is {item} only once it is changed "
            f"({', '.join(item.repairs)})"
        )
    return item


def identify_exact(known: Catalogue, data: bytes, scheme: str) -> Item:
    """As the Python API reads a key: raw, joined, or in a form that names its algorithm."""
    expected = Expected(None, scheme)
    reading = _in_bundle(known, text.as_text(data), expected) or _Reading(data)
    found = _items(known, [reading._replace(repairs=())], expected, exact.refuse_encrypted)
    found = [item for item in found if not item.repairs]
    found = found or pairs.matches(known.formats, known.schemes, data)
    if not found:
        text.refuse_wide_elements(data)
        raise ValueError(_fault(known, reading, expected))
    return _choose(found, expected)


def may_be_key(known: Catalogue, data: bytes) -> bool:
    """Whether writing over this file could lose a key, even a damaged one or one in text."""
    with suppress(ValueError):
        return recognise(known, data).kind in KEY_KINDS
    readings = list(_as_binary(data))
    try:
        readings += filter(None, [_as_text(known, data, Expected())])
    except text.WideElementsError:
        return True
    except ValueError:
        pass
    shapes: list[Callable[[bytes], bool]] = [family.has_key_shape for family in known.formats]
    shapes += [containers.has_key_shape, bundles.has_key_shape]
    shapes += [partial(each.has_key_shape, known) for each in (expanded_files, pairs)]
    return any(has_shape(reading.data) for reading in readings for has_shape in shapes)


def is_signature(known: Catalogue, data: bytes) -> bool:
    try:
        return recognise(known, data).kind == "signature"
    except ValueError:
        return False


def _items(
    known: Catalogue,
    readings: Sequence[_Reading],
    expected: Expected,
    passphrase: opening.Passphrase,
) -> list[Item]:
    """What the first reading with a structure is, or else all that may be chance."""
    rows = [row for row in known.rows if row.scheme == expected.scheme]
    # A seed is any bytes at all, which says nothing to one who expects another scheme or kind.
    may_be_seed = expected.scheme is None and expected.kind in (None, "secret key")
    others = [row for row in known.rows if row not in rows and (may_be_seed or not row.is_seed)]
    rows = [row for row in rows if not (row.is_seed and expected.kind == "signature")]
    for table in filter(None, (rows, others)):
        schemes, found = {row.scheme for row in table}, []
        for reading in readings:
            items = _unwrapped(known, reading, passphrase)
            if items is None:
                items = matches(table, reading.data)
                items = items or pairs.matches(known.formats, schemes, reading.data)
            found += [replace(item, repairs=reading.repairs + item.repairs) for item in items]
            if certain := [item for item in found if not item.by_chance]:
                return certain
        if found:
            return found
    return []


def _unwrapped(
    known: Catalogue, reading: _Reading, passphrase: opening.Passphrase
) -> list[Item] | None:
    """The key in an expanded key or in a container, which name their scheme. Otherwise None."""
    if expanded_files.has_key_shape(known, reading.data):
        with suppress(ValueError):
            return [expanded_files.read(known, reading.data)]
        return []
    container = reading.container or containers.from_der(reading.data)
    if container is None:
        return None
    container = opening.unlocked(container, passphrase)
    if key := opening.key_in(known.formats, container):
        return [key]
    ours = ", ".join(name for family in known.formats for name in family.container_schemes)
    raise ValueError(
        f"it is {foreign.describe(container)}; PEM and DER are read for {ours}, "
        "and any other key must be given bare"
    )


def _choose(found: list[Item], expected: Expected) -> Item:
    found = [item for item in found if item.kind == expected.kind] or found
    found = [item for item in found if not item.repairs] or found
    if len(names := dict.fromkeys(map(str, found))) > 1:
        raise ValueError(f"it may be {' or '.join(names)}; say which with --scheme")
    if len({item.data for item in found}) > 1:
        raise ValueError(
            f"it is {found[0]} whose line endings were changed, and they can be undone in more "
            "than one way; copy it again as binary, or as hex"
        )
    return found[0]


def _in_bundle(known: Catalogue, source: str, expected: Expected) -> _Reading | None:
    found = bundles.find_key(source, Wanted(*expected, known.algorithms))
    if isinstance(found, Container):
        return _Reading(b"", container=found)
    return None if found is None else _Reading(found, ("taken out of a PEM block",))


def _as_text(known: Catalogue, data: bytes, expected: Expected) -> _Reading | None:
    source = text.as_text(data)
    if reading := _in_bundle(known, source, expected):
        return reading
    if (signature := json_keys.signature_in(source)) is not None:
        return _Reading(signature, ("taken out of a reply of AWS KMS",))
    foreign.refuse_mail(source)
    if spelled := text.decode(data):
        return _Reading(spelled[0], (f"decoded from {spelled[1]}",))
    return None


def _as_binary(data: bytes) -> Iterator[_Reading]:
    """The likeliest first."""
    yield _Reading(data)
    repairs: tuple[str, ...] = ()
    if data.startswith(codecs.BOM_UTF8):
        data, repairs = data.removeprefix(codecs.BOM_UTF8), ("dropped a byte-order mark",)
        yield _Reading(data, repairs)
    yield from _without_newline(data, repairs)
    if b"\r\n" in data:
        # A transfer in text mode. The last byte of a key or signature may itself be a line feed.
        data, repairs = data.replace(b"\r\n", b"\n"), (*repairs, "turned CRLF back into LF")
        yield _Reading(data, repairs)
        yield from _without_newline(data, repairs)


def _without_newline(data: bytes, repairs: tuple[str, ...]) -> Iterator[_Reading]:
    for newline in (b"\n", b"\r\n"):
        if data.endswith(newline):
            yield _Reading(data.removesuffix(newline), (*repairs, "dropped a trailing newline"))


def _fault(known: Catalogue, reading: _Reading, expected: Expected) -> str:
    data = reading.data
    if not data:
        return "it is empty"
    if cause := expanded_files.fault(known, data):
        return cause
    if data.startswith(codecs.BOM_UTF16_LE) or data.count("\ufffd".encode()) > _CHANCE_MARKS:
        return (
            "it looks like raw bytes that were saved as text, as by an editor or PowerShell's >, "
            "which damages them; write them with --out FILE, or as hex"
        )
    meant = [family for family in known.formats if expected.scheme in family.schemes]
    # A length is no reason to suggest a scheme with a caution: any file may be cut to 1,024 bytes.
    meant = meant or [each for each in known.formats if each.schemes[0] not in known.cautions]
    causes = filter(None, (near_misses.cause(family, data, expected) for family in meant))
    schemes = ", ".join(known.schemes)
    unknown = f"these {len(data):,} bytes are no key or signature of {schemes}"
    cause = containers.fault(data) or pairs.fault(known, data, expected)
    cause = cause or "; or else ".join(causes) or unknown
    return cause + "".join(f" ({repair})" for repair in reading.repairs)
