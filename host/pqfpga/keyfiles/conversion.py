"""Turning a key, a signature or a signed message into another form of itself, and into a file."""

from dataclasses import replace

from . import containers, exact, frames, json_keys, saved, text
from .catalogue import Catalogue
from .formats import KEY_KINDS, SEED, Item, with_article

KEY_ENCODINGS = (*containers.ENCODINGS, json_keys.ENCODING)
ENCODINGS = (*text.ENCODINGS, *KEY_ENCODINGS)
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
    if target is None or (target, item.kind) in (("public", "public key"), ("signature",) * 2):
        return item
    if item.format == frames.PLAIN:
        item, message = frames.split(known, item)
        if target in ("signature", "message"):
            return item if target == "signature" else message
    item = replace(item, expansion=None)
    if (target, item.kind) == ("secret", "secret key"):
        return item
    if (target, item.kind) == ("public", "secret key"):
        public_key = Item(item.scheme, "public key", family.public_key_of(item))
        return replace(public_key, identifier=item.identifier, restriction=item.restriction)
    result = None if target in ("public", "secret") else family.convert(item, target, message)
    if result is None:
        raise ValueError(f"{item} cannot be converted to {target!r}")
    return replace(result, restriction=item.restriction) if isinstance(result, Item) else result


def as_held_by(encoding: str, item: Item | bytes) -> Item | bytes:
    """Of a secret key, a JWK holds the seed alone."""
    if encoding == json_keys.ENCODING and isinstance(item, Item) and item.seed:
        return replace(item, data=item.seed, format=SEED)
    return item


def encode(
    known: Catalogue, item: Item | bytes, encoding: str, passphrase: bytes | None = None
) -> bytes:
    """The contents of a file in one of ENCODINGS."""
    if passphrase is not None:
        require_encryptable(known, item, encoding)
    require_restriction_kept(item, encoding)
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
    require_encoding(known, item.scheme, encoding)
    family = known.formats_of(item.scheme)
    if encoding in containers.ENCODINGS:
        return containers.encode(family.wrap(item), encoding, passphrase)
    if item.kind == "public key":
        return json_keys.encode(family.jwk_algorithms[item.scheme], item.data, None)
    if item.seed is None:
        raise ValueError(f"a JWK holds a secret key's seed, and {item} has none")
    public_key = family.public_key_of(item)
    return json_keys.encode(family.jwk_algorithms[item.scheme], public_key, item.seed)


def export_key(
    known: Catalogue, scheme: str, key: bytes, encoding: str, passphrase: bytes | None
) -> bytes:
    """A public or secret key of the scheme, in one of KEY_ENCODINGS."""
    if encoding not in KEY_ENCODINGS:
        raise ValueError(f"a key's encoding is one of {', '.join(KEY_ENCODINGS)}")
    require_encoding(known, scheme, encoding)
    item = saved.identify_exact(known, key, scheme)
    if item.scheme != scheme or item.kind not in KEY_KINDS:
        raise ValueError(f"expected {with_article(scheme, 'key')}, but this is {item}")
    return encode(known, item, encoding, passphrase)


def decrypt_key(known: Catalogue, scheme: str, key: bytes, passphrase: bytes) -> bytes:
    """In DER, which keeps the key's form and any restriction."""
    return encode(
        known, exact.decrypt_key(known.formats_of(scheme), scheme, key, passphrase), "der"
    )


def require_encoding(known: Catalogue, scheme: str, encoding: str) -> None:
    """Of KEY_ENCODINGS."""
    family = known.formats_of(scheme)
    if scheme not in family.container_schemes:
        raise ValueError(f"{scheme} keys have no standard PEM or DER form or JWK; keep them raw")
    if encoding == json_keys.ENCODING and scheme not in family.jwk_algorithms:
        raise ValueError(f"{scheme} keys have no standard JWK; use PEM or DER")


def require_restriction_kept(item: Item | bytes, encoding: str) -> None:
    if isinstance(item, Item) and item.restriction and encoding not in containers.ENCODINGS:
        raise ValueError(
            f"{item.restriction.rule}, and only PEM and DER can say so; "
            "`pqfpga convert --unrestricted` drops that"
        )


def require_encryptable(known: Catalogue, item: Item | bytes, encoding: str) -> None:
    if not isinstance(item, Item) or item.kind != "secret key":
        what = item if isinstance(item, Item) else "a message"
        raise ValueError(f"only a secret key is encrypted, and this is {what}")
    require_encryption(known, item.scheme, encoding)


def require_encryption(known: Catalogue, scheme: str, encoding: str) -> None:
    if scheme not in known.formats_of(scheme).container_schemes:
        raise ValueError(f"an encrypted key is PKCS#8, for which {scheme} has no identifier")
    if encoding not in containers.ENCODINGS:
        raise ValueError(f"an encrypted key is PKCS#8 in pem or der, and not {encoding}")
