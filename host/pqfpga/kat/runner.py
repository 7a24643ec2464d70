"""Checks KAT records on an accelerator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..accelerator import Accelerator
from . import falcon, rsp, store
from .drbg import NIST_RECORDS, nist_inputs
from .rsp import Record

OPERATIONS = ("sign", "verify")


class Mismatch(NamedTuple):
    record: int
    cause: str


@dataclass
class Report:
    checked: int = 0
    # How many of them have NIST's own inputs, and so were also held against the stored digests.
    official: int = 0
    # Whether NIST's whole file was regenerated and had its digest; None if it was not.
    whole_file: bool | None = None
    mismatches: list[Mismatch] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.checked > 0 and not self.mismatches and self.whole_file is not False


def parse_operations(text: str) -> tuple[str, ...]:
    """The operations in a comma-separated list, in the order they run."""
    names = [name.strip().lower() for name in text.split(",")]
    if "keygen" in names:
        raise NotImplementedError("key generation is not available yet; choose sign or verify")
    for name in names:
        if name not in OPERATIONS:
            raise ValueError(f"unknown operation {name!r}; choose from {', '.join(OPERATIONS)}")
    return tuple(name for name in OPERATIONS if name in names)


def reproduce(accelerator: Accelerator, record: Record) -> bytes:
    """The signed message that the accelerator makes from a record's key, seed and message."""
    drawn = falcon.randomness(record.seed)
    signature = accelerator.sign_known_answer(
        record.sk, record.msg, nonce=drawn.nonce, seed=drawn.sign_seed, format="compressed"
    )
    return falcon.attach(record.msg, signature)


def run(
    accelerator: Accelerator, records: Iterable[Record], operations: Sequence[str] = OPERATIONS
) -> Report:
    """Check every record. One that differs or is malformed is reported, and the rest still run."""
    if not operations or not set(operations) <= set(OPERATIONS):
        raise ValueError(f"the operations must be among {', '.join(OPERATIONS)}")
    digests = store.load_digests(accelerator.scheme)
    expected = dict(zip(nist_inputs(), digests.records, strict=True))
    report = Report()
    regenerated: dict[int, Record] = {}
    for record in records:
        official = expected.get((record.seed, record.msg))
        causes = _digest_faults(record, official) if official else []
        if "sign" in operations:
            try:
                signed = reproduce(accelerator, record)
            except ValueError as error:
                causes.append(f"sign: {error}")
            else:
                if signed != record.sm:
                    causes.append("sign: the signature differs from the record's")
                if official:
                    regenerated[record.count] = replace(record, sm=signed)
        if "verify" in operations:
            causes += _verify_faults(accelerator, record)
        report.checked += 1
        report.official += official is not None
        report.mismatches += [Mismatch(record.count, cause) for cause in causes]
    if sorted(regenerated) == list(range(NIST_RECORDS)):
        text = rsp.render(digests.title, (regenerated[count] for count in sorted(regenerated)))
        report.whole_file = store.sha256(text) == digests.file_sha256
    return report


def _digest_faults(record: Record, official: store.RecordDigests) -> list[str]:
    found = store.RecordDigests.of(record)
    return [
        f"the record has NIST's seed and message, but its {name} is not NIST's"
        for name, one, other in zip(official._fields, found, official, strict=True)
        if one != other
    ]


def _verify_faults(accelerator: Accelerator, record: Record) -> list[str]:
    try:
        message, signature = falcon.detach(record.sm)
        # The altered message keeps a verifier that accepts everything from passing.
        genuine, altered = accelerator.verify_many(
            record.pk, [message, message + b"\0"], [signature, signature], format="compressed"
        )
    except ValueError as error:
        return [f"verify: {error}"]
    faults = {
        "verify: sm holds a message other than msg": message != record.msg,
        "verify: the record's signature was rejected": not genuine,
        "verify: the signature was accepted for an altered message": altered,
    }
    return [cause for cause, found in faults.items() if found]
