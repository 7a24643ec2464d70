"""What AMD's text reports have in common: fields, ruled tables, and ways of being cut short."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from pqflow.errors import FlowError
from pqplatform import decoding, pasted

# The report of a design that fills a KV260 has about 1 MiB.
MAX_REPORT_BYTES = 64 << 20

Row = dict[str, str]
_Parsed = TypeVar("_Parsed")

_RULE = re.compile(r"\+[-+]+\+")


class ReportError(FlowError):
    """A report is missing, cut short, too large or of another kind."""


def read_text(path: Path) -> str:
    """The file with plain line ends, however an editor or a shell's redirection saved it."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_REPORT_BYTES + 1)
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_REPORT_BYTES:
        raise ReportError(f"{path} is larger than {MAX_REPORT_BYTES >> 20} MiB, a report's limit")
    try:
        return pasted.tidy(decoding.decode(data))
    except ValueError as error:
        raise ReportError(f"cannot read {path}: {error}") from None


def read_report(path: Path, kind: str, parse: Callable[[str], _Parsed]) -> _Parsed:
    """Run a parser, whose ValueError says what is amiss, and name the file in any failure."""
    text = read_text(path)
    try:
        if not text.strip():
            raise ValueError("it is empty")
        return parse(text)
    except ValueError as error:
        raise ReportError(f"{path} is truncated, or is not a {kind} report: {error}") from error


def require_whole(text: str, last_heading: str = "") -> None:
    """No text report has an end mark, but each has a known last section and whole lines."""
    if last_heading not in text:
        raise ValueError(f"it has no section {last_heading.strip('=| ')!r}")
    if not text.endswith("\n"):
        raise ValueError("it ends in the middle of a line")
    if text.rstrip().rpartition("\n")[2].lstrip().startswith("|"):
        raise ValueError("it ends in the middle of a table")


def find(pattern: str, text: str, what: str) -> str:
    """The first group of a pattern that the report must hold."""
    match = re.search(pattern, text, re.MULTILINE)
    if not match:
        raise ValueError(f"it has no {what}")
    return match[1].strip()


def field(text: str, name: str) -> str:
    """The value of a line such as `* Version: 2024.1` or `| Device : xck26`."""
    return find(rf"^[ *|]*{re.escape(name)} *:(.+)$", text, f"line {name!r}")


def cell(row: Row, heading: str) -> str:
    if heading not in row:
        raise ValueError(f"a table has no column {heading!r}")
    return row[heading].strip()


def table(text: str, *headings: str) -> list[Row]:
    """The first table that has all these columns."""
    for rows in tables(text):
        if all(heading in rows[0] for heading in headings):
            return rows
    raise ValueError(f"it has no table with {' and '.join(map(repr, headings))}")


def tables(text: str) -> Iterator[list[Row]]:
    """Each table that has headings and rows. Cells keep their indentation, which shows nesting."""
    lines = (line.strip() for line in text.splitlines())
    for is_table, group in groupby(lines, lambda line: line.startswith(("|", "+-", "+  "))):
        block = list(group)
        rules = [index for index, line in enumerate(block) if _RULE.fullmatch(line)]
        if not is_table or len(rules) < 3:
            continue
        body = [line for line in block[rules[1] : rules[-1]] if line.startswith("|")]
        if body:
            headings = _headings(block[rules[0] + 1 : rules[1]], body[0])
            yield [dict(zip(headings, line.split("|")[1:-1], strict=False)) for line in body]


def _headings(header: list[str], first_row: str) -> list[str]:
    """All the words above each column: a heading may take several lines, or span columns."""
    headings = []
    for column in re.finditer(r"[^|]+", first_row):
        middle = sum(column.span()) // 2
        above = (
            part[0].strip("-")
            for line in header
            for part in re.finditer(r"[^|+]+", line)
            if part.start() <= middle < part.end()
        )
        headings.append(" ".join(" ".join(above).split()))
    return headings
