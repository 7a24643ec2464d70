"""The project's ML-DSA records: the rule's inputs and those in data/, with their answers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...kat import store
from ..params import PARAMETER_SETS, Params
from . import rule
from .record import Record

ANSWERS = "answers"
RARE_CASES = "rare-cases"


def load(scheme: str) -> list[Record]:
    """The ordinary records, the rare branches of keygen and sign, and the forged signatures."""
    ordinary = load_ordinary(scheme)
    document = store.load(scheme, RARE_CASES)
    params = PARAMETER_SETS[scheme]
    try:
        rare = [_signing_case(entry) for entry in document["signing"]]
        rare += [_forged_case(params, entry) for entry in document["forged"]]
    except (KeyError, TypeError, ValueError, ArithmeticError):
        raise store.damaged(scheme, RARE_CASES) from None
    return ordinary + [replace(case, number=at) for at, case in enumerate(rare, len(ordinary))]


def load_ordinary(scheme: str) -> list[Record]:
    document = store.load(scheme, ANSWERS)
    try:
        first, *others = (
            replace(inputs, digests=_digests(entry), valid=True)
            for inputs, entry in zip(rule.ordinary_inputs(), document["records"], strict=True)
        )
        return [replace(first, signature=bytes.fromhex(document["first_signature"])), *others]
    except (KeyError, TypeError, ValueError):
        raise store.damaged(scheme, ANSWERS) from None


def _digests(entry: Mapping[str, Any]) -> dict[str, str]:
    return {name: entry[name] for name in ("pk", "sk", "signature")}


def _signing_case(entry: Mapping[str, Any]) -> Record:
    t0_row = bytes.fromhex(entry["t0_row"])
    return Record(
        0,
        entry["why"],
        seed=bytes.fromhex(entry["seed"]),
        t0_row=t0_row,
        message=bytes.fromhex(entry["message"]),
        digests=_digests(entry),
        # A crafted t0 belongs to no public key.
        valid=None if t0_row else True,
    )


def _forged_case(params: Params, entry: Mapping[str, Any]) -> Record:
    commitment, hints = bytes.fromhex(entry["commitment"]), bytes.fromhex(entry["hints"])
    if not isinstance(entry["valid"], bool):
        raise TypeError
    return Record(
        0,
        entry["why"],
        public_key=bytes(params.public_key_bytes),
        message=rule.FORGED_MESSAGE,
        signature=rule.forged_signature(
            params, commitment, entry["z_index"], entry["z_value"], hints
        ),
        valid=entry["valid"],
    )
