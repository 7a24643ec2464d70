"""What is made from the records: the tables of the README and of two pages, and the charts."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from pqflow.compiler.timing import Clock
from pqflow.reports import recorded
from pqflow.reports.charts import drawn_by
from pqflow.reports.document import Table, escape, number
from pqflow.reports.page import RESOURCE_HEADINGS, overlays_table
from pqflow.reports.store import RESOURCES, Report
from pqfpga.bench import host_cost, overview
from pqfpga.families import FAMILIES
from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY

from . import comparison, summaries
from .host_cost import pages as host_pages
from .targets import TARGETS

# This package runs as scripts.performance, and mypy knows it as performance.
if TYPE_CHECKING:
    import generated_blocks
else:
    from .. import generated_blocks

# Under docs/.
SUMMARY, MEASUREMENTS = "performance.md", "internals/measurements.md"
CHART, OVERVIEW_CHART = "cycles.svg", "families.svg"

# Gives its text, or none while the record lacks the figures.
Block = Callable[[Report], str]


def fill(name: str, page: str, record: Report) -> str:
    """The page with each marked block rewritten. The prose around them is written by hand."""
    return _fill(name, page, BLOCKS[name], record)


def fill_readme(page: str, record: Report) -> str:
    return _fill(
        "README.md", page, {"rates": _of_host(host_pages.headline), "cycles": _plain_cycles}, record
    )


def charts(record: Report) -> dict[str, str]:
    """By the name of its file, each chart that the record has the figures for."""
    drawn = {CHART: recorded.cycles_svg(record, [family.scheme_names[0] for family in FAMILIES])}
    if overview.entries(record):
        drawn[OVERVIEW_CHART] = drawn_by(partial(overview.draw, record))
    return {name: svg for name, svg in drawn.items() if svg}


def _fill(name: str, page: str, blocks: Mapping[str, Block], record: Report) -> str:
    texts = {block: write(record) or "Not recorded yet." for block, write in blocks.items()}
    return generated_blocks.fill(name, page, texts)


def _plain_cycles(record: Report) -> str:
    """Of the operations that every scheme has."""
    rows = [[entry.scheme, *map(number, entry.cycles)] for entry in overview.entries(record)]
    return _markdown(Table("", ["Mean RTL cycles", KEYGEN, SIGN, VERIFY], rows)).strip()


def _overview(record: Report) -> str:
    rows = [entry.cells for entry in overview.entries(record)]
    return _markdown(Table(overview.method(record), overview.HEADINGS, rows))


def _of_host(table: Callable[[host_cost.Record], Table]) -> Block:
    return lambda _: _markdown(table(host_cost.load())).strip()


def _markdown(table: Table) -> str:
    return table.markdown() if table.rows else ""


def _cycles(title: str, record: Report) -> str:
    return _markdown(recorded.cycles_table(record, title))


def _strategies(title: str, record: Report) -> str:
    return _markdown(recorded.strategies_table(record, title))


def _sources(record: Report) -> str:
    return "\n".join(f"- {escape(source)}" for source in recorded.published_sources(record))


def _software(record: Report) -> str:
    clocks, rows = recorded.clocks(record), []
    for row in record["cycles"]:
        times = [
            (time, entry["name"])
            for entry in record["software"]
            if entry["scheme"] == row["scheme"]
            and (time := entry["microseconds"].get(row["operation"]))
        ]
        is_shown = row["double_cycles"] is None and row["section"] not in ("verified", "large")
        if times and is_shown:
            ours, (theirs, fastest) = [row["mean"] / mhz for mhz in clocks], min(times)
            rates = (f"{1e6 / time:,.0f}" for time in (*ours, theirs))
            ratios = (f"{theirs / time:.2f}" for time in ours)
            rows.append([row["name"], row["scheme"], *rates, fastest, *ratios])
    caption = (
        "Operations a second. Ours are the cycles above at two assumed clocks, without the "
        "host's time. Software is ahead where the ratio is under 1."
    )
    headings = [
        *("Operation", "Scheme"),
        *(f"pqfpga at {mhz} MHz" for mhz in clocks),
        *("Fastest software", "Which"),
        *(f"Ratio at {mhz} MHz" for mhz in clocks),
    ]
    tools = dict.fromkeys(
        f"- {family.title}, {entry['name']}: {escape(entry['tool'])}."
        for family in FAMILIES
        for entry in record["software"]
        if entry["scheme"] in family.scheme_names
    )
    table = _markdown(Table(caption, headings, rows))
    return table and "\n".join([table, "", *tools])


def _area(record: Report) -> str:
    rows = [
        [
            entry["name"],
            *(number(entry[name]) for name in RESOURCES),
            *(number((entry["caps"] or {}).get(name)) for name in ("lut", "dsp")),
            number(entry["logic_depth_ns"]),
            number(entry.get("fan_out_depth_ns")),
            number((entry.get("fan_out_path") or {}).get("loads")),
        ]
        for entry in record["area"]
    ]
    caption = (
        f"Area by {recorded.tools_of(record['area'])}. Depth is that of the deepest logic between "
        "registers in its netlist, by the open flow's delay model, which allows "
        f"{Clock(record['assumed_clock_mhz']).budget:.2f} ns. With fan-out no driver is "
        f"replicated, and a period is {1000 / record['assumed_clock_mhz']:g} ns; the loads are "
        "those of that path's most loaded net. Neither is timing closure."
    )
    headings = ["IP", *RESOURCE_HEADINGS, "LUT cap", "DSP cap"]
    headings += ["Depth, ns", "With fan-out, ns", "Loads"]
    return _markdown(Table(caption, headings, rows))


_SUMMARY: dict[str, Block] = {
    "overview": _overview,
    "rates": _of_host(summaries.rates),
    "fit": lambda record: _markdown(summaries.fit(record)),
    "software": lambda record: _markdown(summaries.software(record)),
}
_MEASUREMENTS: dict[str, Block] = {
    "board_rates": lambda record: _markdown(host_pages.rates(host_cost.load(), record)),
    "board_shares": _of_host(host_pages.shares),
    "assumptions": _of_host(host_pages.assumptions),
    "board_instructions": _of_host(host_pages.board_instructions),
    "host_instructions": _of_host(host_pages.instructions),
    **{f"{family.name}_cycles": partial(_cycles, family.title) for family in FAMILIES},
    **{
        f"{family.name}_strategies": partial(_strategies, family.title)
        for family in FAMILIES
        if any(case.strategy for case in TARGETS[family.name].cases)
    },
    "published": lambda record: _markdown(recorded.published_table(record)),
    "whole_schemes": lambda record: _markdown(comparison.whole_schemes_table(record)),
    "behind": lambda record: _markdown(comparison.behind_table(record)),
    "sources": _sources,
    "software": _software,
    "area": _area,
    "overlays": lambda record: _markdown(overlays_table(record["overlays"])),
}
BLOCKS = {SUMMARY: _SUMMARY, MEASUREMENTS: _MEASUREMENTS}
