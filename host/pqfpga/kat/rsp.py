"""NIST's .rsp files of signature records."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pqplatform import decoding, pasted

from ..keyfiles.files import read_limited
from ..keyfiles.text import from_hex
from .drbg import SEED_BYTES, nist_inputs

# NIST's largest Falcon file has under 2 MB.
MAX_FILE_BYTES = 64 << 20

_BEFORE_SIGNATURE = ("count", "seed", "mlen", "msg", "pk", "sk")
_FIELDS = (*_BEFORE_SIGNATURE, "smlen", "sm")
# Some files have the signature alone, in place of the signed message.
_DETACHED_FIELDS = (*_BEFORE_SIGNATURE, "siglen", "sig")
_MAX_DIGITS = 18
# A long value that an editor or a mail program has wrapped.
_MORE_HEX = re.compile(r"[0-9A-Fa-fxX ,:]+")


@dataclass(frozen=True)
class Record:
    """`sm` is NIST's signed message: the signature with the message inside it.

    Of a file with detached signatures, it is the signature and then the message.
    """

    count: int
    seed: bytes = field(repr=False)
    msg: bytes = field(repr=False)
    pk: bytes = field(repr=False)
    sk: bytes = field(repr=False)
    sm: bytes = field(repr=False)
    # The length of `sig`, if the file has that. Only a layout can tell whether it is right.
    detached_bytes: int | None = field(default=None, repr=False, compare=False)


def nist_records() -> list[Record]:
    """NIST's records with their seeds and messages alone. The runner makes the other fields."""
    return [
        Record(count, seed, message, b"", b"", b"")
        for count, (seed, message) in enumerate(nist_inputs())
    ]


def read(path: Path) -> list[Record]:
    """The records of a file, or a ValueError that names the file, the line and the cause."""
    return load(read_limited(path, MAX_FILE_BYTES, "an .rsp file"), str(path))


def load(data: bytes, name: str, foreign: Mapping[str, str] | None = None) -> list[Record]:
    try:
        return parse(pasted.tidy(decoding.decode(data)), foreign)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def parse(text: str, foreign: Mapping[str, str] | None = None) -> list[Record]:
    """`foreign` has fields that NIST's layout lacks, each with the kind of file that has it."""
    records = []
    for number, fields in _groups(text, foreign or {}):
        try:
            records.append(
                _record({name: "\n".join(v).strip("\n\"'") for name, v in fields.items()})
            )
        except ValueError as error:
            raise ValueError(f"record at line {number}: {error}") from None
    if not records:
        raise ValueError("the file has no records")
    return records


def render(title: str, records: Iterable[Record], *, detached: bool = False) -> bytes:
    """The file byte for byte as NIST's generator writes it."""
    lines = [f"# {title}", ""]
    for record in records:
        signed = record.sm.removesuffix(record.msg) if detached else record.sm
        values = (
            record.count,
            record.seed,
            len(record.msg),
            record.msg or b"\0",
            record.pk,
            record.sk,
            len(signed),
            signed,
        )
        for name, value in zip(_DETACHED_FIELDS if detached else _FIELDS, values, strict=True):
            lines.append(f"{name} = {value.hex().upper() if isinstance(value, bytes) else value}")
        lines.append("")
    return "".join(f"{line}\n" for line in lines).encode("ascii")


def _groups(text: str, foreign: Mapping[str, str]) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Each record's first line number, and the lines of each of its values."""
    start = 0
    fields: dict[str, list[str]] = {}
    value_lines = None
    for number, raw_line in enumerate(io.StringIO(text), start=1):
        line = raw_line.partition("#")[0].partition(";")[0].strip()
        if not line or line.startswith("["):
            continue
        if value_lines is not None and _MORE_HEX.fullmatch(line):
            value_lines.append(line)
            continue
        name, equals, value = line.partition("=")
        name = name.strip().lower()
        if not fields and line.startswith("{"):
            raise ValueError("this looks like JSON; --acvp reads NIST's ACVP files")
        if equals and name in foreign:
            raise ValueError(
                f"line {number} has {name}, so this is {foreign[name]} of another layout than "
                f"NIST's, and cannot be checked; NIST's has only {', '.join(_FIELDS)}"
            )
        if not equals or name not in (*_FIELDS, *_DETACHED_FIELDS):
            raise ValueError(
                f"line {number}: expected NAME = VALUE with one of {', '.join(_FIELDS)}, "
                "or siglen and sig for the last two"
            )
        if name == "count":
            if fields:
                yield start, fields
            start, fields = number, {}
        elif not fields or name in fields:
            raise ValueError(f"line {number}: {name} has no count line of its own before it")
        value_lines = fields[name] = [value.strip()]
    if fields:
        yield start, fields


def _record(fields: dict[str, str]) -> Record:
    is_detached = "sig" in fields or "siglen" in fields
    if is_detached and ("sm" in fields or "smlen" in fields):
        raise ValueError("it has fields of both a signed message, sm, and a detached one, sig")
    names = _DETACHED_FIELDS if is_detached else _FIELDS
    signed_length, signed = names[-2:]
    missing = [name for name in names if not fields.get(name) and name != "msg"]
    if missing:
        raise ValueError(f"no value for {', '.join(missing)}")
    seed, msg, pk, sk, sm = (_hex(fields, name) for name in ("seed", "msg", "pk", "sk", signed))
    count, mlen, smlen = (_number(fields, name) for name in ("count", "mlen", signed_length))
    if mlen == 0 and msg == b"\0":
        # NIST's generator writes an empty string as 00.
        msg = b""
    lengths = (("seed", seed, SEED_BYTES), ("msg", msg, mlen), (signed, sm, smlen))
    for name, value, length in lengths:
        if len(value) != length:
            raise ValueError(f"{name} has {len(value)} bytes where {length} are due")
    if is_detached:
        return Record(count, seed, msg, pk, sk, sm + msg, len(sm))
    return Record(count, seed, msg, pk, sk, sm)


def _hex(fields: dict[str, str], name: str) -> bytes:
    try:
        return from_hex(fields.get(name, ""))
    except ValueError:
        raise ValueError(f"{name} is not a whole number of hexadecimal bytes") from None


def _number(fields: dict[str, str], name: str) -> int:
    text = fields[name]
    if not (text.isascii() and text.isdigit() and len(text) <= _MAX_DIGITS):
        raise ValueError(f"{name} is not a decimal number of at most {_MAX_DIGITS} digits")
    return int(text)
