"""Checks KAT records on an accelerator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..accelerator import Accelerator
from . import falcon, rsp, store
from .drbg import NIST_RECORDS, nist_inputs
from .rsp import Record

OPERATIONS = ("keygen", "sign", "verify")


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
    for name in names:
        if name not in OPERATIONS:
            raise ValueError(f"unknown operation {name!r}; choose from {', '.join(OPERATIONS)}")
    return tuple(name for name in OPERATIONS if name in names)


def nist_records() -> list[Record]:
    """NIST's records with their seeds and messages alone. `run` makes the fields left empty."""
    return [
        Record(count, seed, message, b"", b"", b"")
        for count, (seed, message) in enumerate(nist_inputs())
    ]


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
        made, causes = _check(accelerator, record, operations, official)
        if official and "sign" in operations:
            regenerated[record.count] = made
        report.checked += 1
        report.official += official is not None
        report.mismatches += [Mismatch(record.count, cause) for cause in causes]
    if sorted(regenerated) == list(range(NIST_RECORDS)):
        text = rsp.render(digests.title, (regenerated[count] for count in sorted(regenerated)))
        report.whole_file = store.sha256(text) == digests.file_sha256
    return report


def _check(
    accelerator: Accelerator,
    record: Record,
    operations: Sequence[str],
    official: store.RecordDigests | None,
) -> tuple[Record, list[str]]:
    """The record with what the operations make in place of its own fields, and its faults.

    An operation starts from the record's own fields where it has them, so that one fault does not
    show as several.
    """
    causes = _digest_faults(record, official) if official else []
    made = record

    def compare(name: str, value: bytes, what: str) -> None:
        if given := getattr(record, name):
            if value != given:
                causes.append(f"{what} differs from the record's")
        elif not official or store.sha256(value) != getattr(official, name):
            causes.append(f"{what} does not have NIST's digest")

    if "keygen" in operations:
        pk, sk = accelerator.keygen(seed=falcon.randomness(record.seed).keygen_seed)
        compare("pk", pk, "keygen: the public key")
        compare("sk", sk, "keygen: the secret key")
        made = replace(made, pk=pk, sk=sk)
    if "sign" in operations:
        try:
            signed = reproduce(accelerator, replace(record, sk=record.sk or made.sk))
        except ValueError as error:
            signed = b""
            causes.append(f"sign: {error}")
        else:
            compare("sm", signed, "sign: the signature")
        made = replace(made, sm=signed)
    if "verify" in operations:
        inputs = replace(record, pk=record.pk or made.pk, sm=record.sm or made.sm)
        causes += _verify_faults(accelerator, inputs)
    return made, causes


def _digest_faults(record: Record, official: store.RecordDigests) -> list[str]:
    found = store.RecordDigests.of(record)
    return [
        f"the record has NIST's seed and message, but its {name} is not NIST's"
        for name, one, other in zip(official._fields, found, official, strict=True)
        if getattr(record, name) and one != other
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
