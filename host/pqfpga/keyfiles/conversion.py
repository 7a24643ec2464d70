"""Turning a key, a signature or a signed message into another form of itself, and into a file."""

from dataclasses import replace

from . import containers, saved, text
from .catalogue import Catalogue
from .formats import KEY_KINDS, Item, with_article

ENCODINGS = (*text.ENCODINGS, *containers.ENCODINGS)
BINARY_ENCODINGS = ("raw", "der")


def convert(
    known: Catalogue, item: Item, target: str | None, message: bytes | None = None
) -> Item | bytes:
    """The item as "public", "secret" or a form of its family, such as the bytes that it signs.

    None leaves it as it is. Only a detached signature that becomes an sm takes a `message`.
    """
    family = known.formats_of(item.scheme)
    if (message is not None) != (target == "sm" and item.kind == "signature"):
        raise ValueError("--message goes with --to sm of a detached signature, which needs it")
    if target is None or (target, item.kind) == ("public", "public key"):
        return item
    item = replace(item, expansion=None)
    if (target, item.kind) == ("secret", "secret key"):
        return item
    if (target, item.kind) == ("public", "secret key"):
        return Item(item.scheme, "public key", family.public_key_of(item))
    result = None if target in ("public", "secret") else family.convert(item, target, message)
    if result is None:
        raise ValueError(f"{item} cannot be converted to {target!r}")
    return result


def encode(known: Catalogue, item: Item | bytes, encoding: str) -> bytes:
    """The contents of a file in one of ENCODINGS."""
    if isinstance(item, Item) and item.expansion:
        raise ValueError(
            f"{encoding.upper()} cannot hold {item}; `pqfpga convert --to secret` takes the key out"
        )
    if encoding in text.ENCODINGS:
        data = known.formats_of(item.scheme).raw(item) if isinstance(item, Item) else item
        return text.encode(data, encoding)
    if not isinstance(item, Item) or item.kind not in KEY_KINDS:
        what = item if isinstance(item, Item) else "a message"
        raise ValueError(f"{encoding.upper()} is for keys, and this is {what}")
    require_containers(known, item.scheme)
    return containers.encode(known.formats_of(item.scheme).wrap(item), encoding)


def export_key(known: Catalogue, scheme: str, key: bytes, encoding: str) -> bytes:
    """A public or secret key of the scheme, in one of `containers.ENCODINGS`."""
    if encoding not in containers.ENCODINGS:
        raise ValueError(f"a key's encoding is one of {', '.join(containers.ENCODINGS)}")
    require_containers(known, scheme)
    item = saved.identify_exact(known, key, scheme)
    if item.scheme != scheme or item.kind not in KEY_KINDS:
        raise ValueError(f"expected {with_article(scheme, 'key')}, but this is {item}")
    return encode(known, item, encoding)


def require_containers(known: Catalogue, scheme: str) -> None:
    if scheme not in known.formats_of(scheme).container_schemes:
        raise ValueError(f"{scheme} keys have no standard PEM or DER form; keep them raw")
