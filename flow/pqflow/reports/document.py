"""The parts of a page, and their HTML and Markdown. All text stays text in both."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tabulate import tabulate

Tone = Literal["", "good", "bad", "stale"]


class Cell(str):
    """A cell with more than its text: a smaller line below, or a bar of that share behind it."""

    detail: str
    tone: Tone
    share: float | None

    def __new__(
        cls, text: str, detail: str = "", tone: Tone = "", share: float | None = None
    ) -> "Cell":
        cell = super().__new__(cls, text)
        cell.detail, cell.tone, cell.share = detail, tone, share
        return cell


def _in_one_line(cell: str) -> str:
    return f"{cell} ({cell.detail})" if isinstance(cell, Cell) and cell.detail else str(cell)


@dataclass(frozen=True)
class Table:
    caption: str  # says which tool the figures are from
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    folded: bool = False  # long, so HTML shows only its caption at first
    notes: Sequence[str] = ()  # they stand below
    subject: str = ""  # tells it from its neighbours, before the caption

    @property
    def _heading(self) -> str:
        return f"{self.subject}: {self.caption}" if self.subject else self.caption

    def is_numeric(self, column: int) -> bool:
        return all(re.match(r"-?\d|-?$", row[column]) for row in self.rows)

    def text(self) -> str:
        """For a terminal."""
        sides = ["right" if self.is_numeric(i) else "left" for i in range(len(self.headings))]
        rows = [list(map(_in_one_line, row)) for row in self.rows]
        body = tabulate(rows, self.headings, colalign=sides, disable_numparse=True)
        return "\n\n".join([self._heading, body, *self.notes])

    def markdown(self) -> str:
        columns = range(len(self.headings))
        rule = ["---:" if self.is_numeric(column) else "---" for column in columns]
        headings, *rows = (
            [escape(_in_one_line(cell)) for cell in row] for row in (self.headings, *self.rows)
        )
        lines = (f"| {' | '.join(cells)} |" for cells in (headings, rule, *rows))
        return "\n\n".join([escape(self._heading), "\n".join(lines), *map(escape, self.notes)])


@dataclass(frozen=True)
class Chart:
    file_name: str  # Markdown links to the chart, while HTML embeds it
    description: str
    svg: str

    @property
    def data_uri(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()


@dataclass(frozen=True)
class Section:
    title: str
    level: int = 2
    notes: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()


def escape(text: str) -> str:
    """One line of Markdown that shows exactly this text."""
    line = " ".join(text.split())
    # An underscore inside a word starts no emphasis, and names are easier to read without escapes.
    line = re.sub(r"[\\`*\[\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])", r"\\\g<0>", line)
    return re.sub(r"^(?:#|[-+](?= ))", r"\\\g<0>", line)


def number(value: float | None) -> str:
    return "-" if value is None else f"{value:,.12g}"


def render(template: str, title: str, introduction: str, sections: Sequence[Section]) -> str:
    import jinja2  # here, because tables alone need no optional package

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pqflow.reports"),
        autoescape=template.endswith(".html"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["markdown"] = escape
    environment.filters["cell"] = lambda cell: cell if isinstance(cell, Cell) else Cell(cell)
    environment.filters["around_dates"] = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d)").split
    page = environment.get_template(template)
    return page.render(title=title, introduction=introduction, sections=sections)
