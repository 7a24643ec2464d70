"""The project's kat/ directory: the heading of its files, and those made from NIST's .rsp files."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pqflow import paths

from .drbg import nist_inputs
from .rsp import Record

DIRECTORY = paths.KAT

VERSION = 1
DIGESTS = "digests"
FIRST_RECORD = "record-0"
KEYGEN_CASES = "keygen-cases"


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


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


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


def load_keygen_cases(scheme: str) -> list[dict[str, str]]:
    """Seeds that take rare branches, each with `seed`, `pk_sha256`, `sk_sha256` and `why`."""
    cases = load(scheme, KEYGEN_CASES).get("cases")
    if not isinstance(cases, list):
        raise damaged(scheme, KEYGEN_CASES)
    return cases


def render_keygen_cases(scheme: str, cases: list[dict[str, str]]) -> bytes:
    return render(scheme, KEYGEN_CASES, {"cases": cases})


def render_digests(scheme: str, digests: Digests) -> bytes:
    records = [record._asdict() for record in digests.records]
    fields = {"title": digests.title, "file_sha256": digests.file_sha256, "records": records}
    return render(scheme, DIGESTS, fields)


def render_first_record(scheme: str, record: Record) -> bytes:
    fields = {"pk": record.pk.hex(), "sk": record.sk.hex(), "sm": record.sm.hex()}
    return render(scheme, FIRST_RECORD, fields)


def path_of(scheme: str, kind: str) -> Path:
    return DIRECTORY / f"{scheme}.{kind}.json"


def _heading(scheme: str, kind: str) -> dict[str, object]:
    return {"format": f"pqfpga-kat-{kind}", "version": VERSION, "scheme": scheme}


def render(scheme: str, kind: str, fields: dict[str, Any]) -> bytes:
    return (json.dumps(_heading(scheme, kind) | fields, indent=1) + "\n").encode("ascii")


def load(scheme: str, kind: str) -> dict[str, Any]:
    path = path_of(scheme, kind)
    try:
        document = json.loads(path.read_bytes())
    except ValueError:
        raise damaged(scheme, kind) from None
    if not isinstance(document, dict):
        raise damaged(scheme, kind)
    for name, expected in _heading(scheme, kind).items():
        if document.get(name) != expected:
            raise ValueError(f"{path}: its {name} is {document.get(name)!r}, not {expected!r}")
    return document


def damaged(scheme: str, kind: str) -> ValueError:
    return ValueError(f"{path_of(scheme, kind)} is damaged; restore it from version control")
