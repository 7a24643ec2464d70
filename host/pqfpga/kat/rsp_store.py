"""What a family stores of its official .rsp files: their digests, and record 0."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from . import rsp
from .drbg import nist_inputs
from .rsp import Record
from .store import damaged, load, render, sha256

DIGESTS = "digests"
FIRST_RECORD = "record-0"


class RecordDigests(NamedTuple):
    """SHA-256 of each field's bytes, in hexadecimal."""

    pk: str
    sk: str
    sm: str

    @classmethod
    def of(cls, record: Record) -> "RecordDigests":
        return cls(sha256(record.pk), sha256(record.sk), sha256(record.sm))


@dataclass(frozen=True)
class Digests:
    """Of one official file. `title` is its opening comment."""

    title: str
    file_sha256: str
    records: list[RecordDigests]


def digests_of_file(path: Path, title: str, *, detached: bool = False) -> Digests:
    """Of an official file, which must be one that its records give again byte for byte."""
    records = rsp.read(path)
    if [(record.seed, record.msg) for record in records] != list(nist_inputs()):
        raise ValueError(f"{path} does not have NIST's seeds and messages")
    if rsp.render(title, records, detached=detached) != path.read_bytes():
        raise ValueError(f"{path} is not laid out as NIST's generator writes {title}")
    return Digests(title, sha256(path.read_bytes()), list(map(RecordDigests.of, records)))


def load_digests(scheme: str) -> Digests:
    document = load(scheme, DIGESTS)
    try:
        records = [RecordDigests(**entry) for entry in document["records"]]
        return Digests(document["title"], document["file_sha256"], records)
    except (KeyError, TypeError):
        raise damaged(scheme, DIGESTS) from None


def load_first_record(scheme: str) -> Record:
    """NIST's record 0. Its seed and message are regenerated, and the rest is stored."""
    document = load(scheme, FIRST_RECORD)
    seed, message = next(nist_inputs())
    try:
        pk, sk, sm = (bytes.fromhex(document[name]) for name in ("pk", "sk", "sm"))
    except (KeyError, TypeError, ValueError):
        raise damaged(scheme, FIRST_RECORD) from None
    return Record(0, seed, message, pk, sk, sm)


def render_digests(scheme: str, digests: Digests) -> bytes:
    records = [record._asdict() for record in digests.records]
    fields = {"title": digests.title, "file_sha256": digests.file_sha256, "records": records}
    return render(scheme, DIGESTS, fields)


def render_first_record(scheme: str, record: Record) -> bytes:
    fields = {"pk": record.pk.hex(), "sk": record.sk.hex(), "sm": record.sm.hex()}
    return render(scheme, FIRST_RECORD, fields)
