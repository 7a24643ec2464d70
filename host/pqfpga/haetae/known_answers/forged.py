"""Signatures that no signer makes: each breaks one rule of verifying, or lies on its boundary."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...accelerator import Accelerator
from ...kat import store
from ...kat.answers import Check
from ...kat.drbg import NIST_RECORDS
from .rare import RARE_CASES


@dataclass(frozen=True, repr=False)
class Forgery:
    number: int  # on from those of the rare cases
    # It starts with "valid", or with the rule that is broken.
    why: str
    public_key: bytes
    message: bytes
    context: bytes
    signature: bytes
    is_valid: bool

    def operations_among(self, asked: Sequence[str]) -> list[str]:
        return [name for name in asked if name == "verify"]

    def __repr__(self) -> str:
        return f"<HAETAE record {self.number}>"


def load(scheme: str) -> list[Forgery]:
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
        yield Forgery(number, entry["why"], public_key, message, context, signature, entry["valid"])


def changed(signature: bytes, length: int, changes: Mapping[str, int]) -> bytes:
    """Cut or padded with zeros to that length, and with those bytes at their decimal offsets."""
    data = bytearray(signature[:length].ljust(length, b"\0"))
    for offset, value in changes.items():
        data[int(offset)] = value
    return bytes(data)


class ForgeryCheck(Check):
    def __init__(self, case: Forgery, asked: Sequence[str]) -> None:
        super().__init__(case.number, case.operations_among(asked))
        self._case = case

    def keygen(self, accelerator: Accelerator) -> None:
        raise NotImplementedError("a forgery has no seed")

    def sign(self, accelerator: Accelerator) -> None:
        raise NotImplementedError("a forgery has no secret key")

    def verify(self, accelerator: Accelerator) -> None:
        case = self._case
        (is_accepted,) = accelerator.verify_many(
            case.public_key, [case.message], [case.signature], context=case.context
        )
        if is_accepted != case.is_valid:
            verdict = "accepted" if is_accepted else "rejected"
            self.causes.append(f"verify: the signature was {verdict} ({case.why})")
