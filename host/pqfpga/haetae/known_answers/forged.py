"""Signatures that no signer makes: each breaks one rule of verifying, or lies on its boundary."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...kat import store
from ...kat.drbg import NIST_RECORDS
from ...kat.rare import RARE_CASES, Forgery


def load(scheme: str) -> list[Forgery]:
    """Each `why` starts with "valid", or with the rule that is broken."""
    document = store.load(scheme, RARE_CASES)
    try:
        return list(_forgeries(document))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise store.damaged(scheme, RARE_CASES) from None


def _forgeries(document: Mapping[str, Any]) -> Iterator[Forgery]:
    """An entry has a signature, or else changes to the last one that was given whole."""
    public_key, whole = bytes.fromhex(document["forged_public_key"]), b""
    for number, entry in enumerate(document["forged"], NIST_RECORDS + len(document["cases"])):
        if "signature" in entry:
            signature = whole = bytes.fromhex(entry["signature"])
        else:
            signature = changed(whole, entry["length"], entry["changes"])
        if not isinstance(entry["valid"], bool):
            raise TypeError
        message, context = bytes.fromhex(entry["message"]), bytes.fromhex(entry["context"])
        yield Forgery(number, entry["why"], public_key, message, signature, entry["valid"], context)


def changed(signature: bytes, length: int, changes: Mapping[str, int]) -> bytes:
    """Cut or padded with zeros to that length, and with those bytes at their decimal offsets."""
    data = bytearray(signature[:length].ljust(length, b"\0"))
    for offset, value in changes.items():
        data[int(offset)] = value
    return bytes(data)
