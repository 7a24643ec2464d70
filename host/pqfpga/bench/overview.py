"""All families side by side: the cycles and area of docs/performance.json, and their sizes.

The docs and the benchmark notebook show the same table and chart.
"""

import json
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tabulate import tabulate

from pqplatform import paths

from ..families import FAMILIES, find
from ..runtime.scheme import KEYGEN, SIGN, VERIFY
from .host_cost import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

RECORD = paths.PROJECT / "docs" / "performance.json"

_OPERATIONS = (KEYGEN, SIGN, VERIFY)
_SIZES = {"public_key": "public key", "secret_key": "secret key", "signature": "signature"}
HEADINGS = (
    "Scheme",
    *(f"{operation}, {unit}" for unit in ("cycles", "LUTs") for operation in _OPERATIONS),
    *(f"{name}, bytes" for name in _SIZES.values()),
)


class Entry(NamedTuple):
    """One scheme. Each triple is in the order of HEADINGS."""

    family: str
    scheme: str
    cycles: Sequence[int]
    luts: Sequence[int]
    sizes: Sequence[int]

    @property
    def cells(self) -> list[str]:
        return [self.scheme, *(f"{each:,}" for each in (*self.cycles, *self.luts, *self.sizes))]


class Recorded(NamedTuple):
    """The cycles of one item, with the label that they must carry wherever they are shown."""

    mean: int
    samples: Sequence[float]
    label: str


def load() -> Record:
    record: Record = json.loads(RECORD.read_text("utf-8"))
    return record


def cycles_of(record: Record, scheme: str) -> dict[str, Recorded]:
    """By the name of the row in the record, such as "sign" or "sign, each of 64"."""
    name, mhz = find(scheme).name, record["assumed_clock_mhz"]
    return {
        row["name"]: Recorded(
            row["mean"], row["samples"], f"recorded in {row['tool']}, at an assumed {mhz} MHz"
        )
        for row in record["cycles"]
        if row["scheme"] == name
    }


def entries(record: Record) -> list[Entry]:
    """Of each scheme whose three operations are recorded, with the area of their IPs."""
    luts = {entry["name"]: entry["lut"] for entry in record["area"]}
    rows = {(row["name"], row["scheme"]): row for row in record["cycles"] if row["ip"] in luts}
    return [
        Entry(
            family.title,
            scheme.name,
            [rows[operation, scheme.name]["mean"] for operation in _OPERATIONS],
            [luts[rows[operation, scheme.name]["ip"]] for operation in _OPERATIONS],
            [scheme.sizes[name] for name in _SIZES],
        )
        for family in FAMILIES
        for scheme in family.schemes
        if all((operation, scheme.name) in rows for operation in _OPERATIONS)
    ]


def method(record: Record) -> str:
    simulator, synthesiser = (
        " and ".join(sorted({entry["tool"] for entry in record[part]}))
        for part in ("cycles", "area")
    )
    cautions = (family.caution for family in FAMILIES if family.caution)
    return " ".join(
        [
            f"Mean cycles of one operation by {simulator}, and the LUTs of its IP by "
            f"{synthesiser}; no board was used. One IP serves all the sizes of a family.",
            *cautions,
        ]
    )


def table(record: Record) -> str:
    text = tabulate(
        [entry.cells for entry in entries(record)],
        [heading.replace(", ", "\n") for heading in HEADINGS],
        disable_numparse=True,
        colalign=["left", *["right"] * (len(HEADINGS) - 1)],
    )
    return f"{text}\n\n{textwrap.fill(method(record), 100)}"


def draw(record: Record, figure: "Figure") -> None:
    """The table as nine panels. The caller makes the figure, and shows or saves it."""
    schemes = entries(record)
    firsts = {entry.family: entry for entry in reversed(schemes)}
    titles = [family.title for family in FAMILIES if family.title in firsts]
    colours = {title: f"C{index}" for index, title in enumerate(titles)}
    by_scheme = {entry.scheme: entry for entry in schemes}
    by_family = {title: firsts[title] for title in titles}
    kinds = [(by_scheme, "cycles"), (by_family, "luts"), (by_scheme, "sizes")]

    figure.set_size_inches(9, 8)
    heights = [len(labelled) + 1 for labelled, _ in kinds]
    grid = figure.subplots(3, 3, sharey="row", gridspec_kw={"height_ratios": heights})
    for index, axes in enumerate(grid.flat):
        labelled, kind = kinds[index // 3]
        values = {label: getattr(entry, kind)[index % 3] for label, entry in labelled.items()}
        _panel(axes, values, [colours[entry.family] for entry in labelled.values()])
        axes.set_title(HEADINGS[1 + index])
    figure.supxlabel(textwrap.fill(f"Each panel has its own scale. {method(record)}", 130), size=8)


def _panel(axes: "Axes", values: Mapping[str, int], colours: Sequence[str]) -> None:
    bars = axes.barh(list(values), list(values.values()), color=colours)
    axes.bar_label(bars, [f"{value:,}" for value in values.values()], padding=2, size=8)
    axes.set_ylim(len(values) - 0.5, -0.5)
    axes.set(xlim=(0, 1.35 * max(values.values())), xticks=[])
    axes.tick_params(labelsize=8)
