"""The recorded figures, docs/performance.json, as tables and charts.

To the flow they are data: families, operations, schemes and published designs are whatever
the file names.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pqflow import paths
from pqflow.reports import store
from pqflow.reports.document import Table, number
from pqflow.reports.store import Report

RECORD = paths.PROJECT / "docs" / "performance.json"
PARTS = ("cycles", "software", "area", "overlays")
# No clock has been closed, so times are also given at one that is likelier to be.
CAUTIOUS_CLOCK_MHZ = 200


def load_record(path: Path = RECORD) -> Report:
    return store.load_json(path, ("assumed_clock_mhz", *PARTS))


def tools_of(entries: Iterable[Report]) -> str:
    return " and ".join(sorted({entry["tool"] for entry in entries}))


def families(record: Report) -> list[str]:
    return list(dict.fromkeys(row["family"] for row in record["cycles"]))


def clocks(record: Report) -> list[float]:
    """Those at which times and rates are given, in MHz."""
    return [record["assumed_clock_mhz"], CAUTIOUS_CLOCK_MHZ]


def cycles_table(record: Report, family: str) -> Table:
    entries = [row for row in record["cycles"] if row["family"] == family]
    headings = ["Operation", "Scheme", "Runs", "Mean", "Min", "Max", "Target", ""]
    headings += [f"µs at {mhz} MHz" for mhz in clocks(record)]
    rows = [
        [
            row["name"],
            row["scheme"],
            str(len(row["samples"])),
            *(number(row[key]) for key in ("mean", "min", "max", "limit")),
            "" if row["limit"] is None else "met" if row["mean"] <= row["limit"] else "MISSED",
            *(f"{row['mean'] / mhz:,.1f}" for mhz in clocks(record)),
        ]
        for row in entries
    ]
    if any(row["attempts"] for row in entries):
        headings.append("Attempts")
        for cells, row in zip(rows, entries, strict=True):
            cells.append(f"{row['attempts']:.2f}" if row["attempts"] else "-")
    caption = f"Cycles by {tools_of(entries)}. Times are of the mean, and both clocks are assumed."
    return Table(caption, headings, rows)


def strategies_table(record: Report, family: str) -> Table:
    """The ways to sign side by side, each with the memory of the IP that signs."""
    entries = [row for row in record["cycles"] if row["family"] == family and row["strategy"]]
    schemes = sorted({row["scheme"] for row in entries})
    means = {(row["strategy"]["name"], row["scheme"]): row["mean"] for row in entries}
    ips = {row["strategy"]["name"]: row["strategy"]["ip"] for row in entries}
    areas = {entry["name"]: entry for entry in record["area"] if entry["name"] in ips.values()}
    rows = [
        [
            strategy,
            ip,
            *(number(means.get((strategy, scheme))) for scheme in schemes),
            *(number(areas.get(ip, {}).get(name)) for name in ("bram36", "uram")),
        ]
        for strategy, ip in ips.items()
    ]
    memory = f"by {tools_of(areas.values())}" if areas else "not recorded"
    caption = f"Mean cycles a signature by {tools_of(entries)}. The IP's memory is {memory}."
    return Table(caption, ["Strategy", "IP", *schemes, "BRAM36", "URAM"], rows)


def lut_of(record: Report, row: Report) -> int | None:
    """Of the IP that a row of cycles ran on, if the record names it and has its area."""
    areas = (entry for entry in record["area"] if entry["name"] == row.get("ip"))
    return next((entry["lut"] for entry in areas), None)


def comparable_rows(record: Report, plain: Report) -> list[Report]:
    """A row that has published figures, and those of our other IPs that do the same."""
    return [
        row
        for row in record["cycles"]
        if (row["operation"], row["scheme"]) == (plain["operation"], plain["scheme"])
        and (row is plain or row.get("is_comparable"))
    ]


def published_table(record: Report) -> Table:
    rows = [
        [
            *(row["name"], row["scheme"], number(row["mean"]), number(lut_of(record, row))),
            *(design["name"], design["standing"]),
            *(number(design.get(key)) for key in ("cycles", "lut", "mhz", "microseconds")),
            design.get("device") or "-",
            f"{design['cycles'] / row['mean']:,.2f}" if design["cycles"] else "-",
        ]
        for plain in record["cycles"]
        for row in comparable_rows(record, plain)
        for design in _best(plain["published"])
    ]
    area = f"by {tools_of(record['area'])}" if record["area"] else "not recorded"
    caption = (
        f"Our mean cycles are by {tools_of(record['cycles'])}, and our IP's LUTs are {area}. "
        "Beside them is the design with the fewest published cycles, and any that is known only "
        "by its time. The ratio is its cycles over ours."
    )
    headings = ["Operation", "Scheme", "Our cycles", "Our LUTs", "Design", "Standing", "Cycles"]
    return Table(caption, [*headings, "LUTs", "MHz", "µs", "Device", "Ratio"], rows)


def _best(designs: Sequence[Report]) -> list[Report]:
    counted = sorted((each for each in designs if each["cycles"]), key=lambda each: each["cycles"])
    return [*counted[:1], *(each for each in designs if not each["cycles"])]


def published_sources(record: Report) -> list[str]:
    designs = (design for row in record["cycles"] for design in row["published"])
    return list(dict.fromkeys(f"{d['name']} ({d['standing']}): {d['source']}." for d in designs))


def cycles_svg(record: Report, schemes: Sequence[str]) -> str | None:
    """Our cycles beside the published ones, if there are any."""
    from pqflow.reports.charts import Bar, bars  # here, because tables need no matplotlib

    rows = [row for row in record["cycles"] if row["published"] and row["scheme"] in schemes]
    groups = {
        f"{row['scheme']} {row['name']}": [
            Bar("pqfpga (simulated)", row["mean"], number(row["mean"])),
            *(
                Bar(f"{d['name']} ({d['standing']})", d["cycles"], number(d["cycles"]), ours=False)
                for d in row["published"]
                if d["cycles"]
            ),
        ]
        for row in rows
    }
    source = (
        f"pqfpga: mean cycles in {tools_of(rows)}, at the latencies assumed for "
        f"{record['assumed_clock_mhz']} MHz; not run on a board. Second-hand figures "
        "were not read in the papers. Each operation has its own scale."
    )
    return bars("Cycles, fewer is better", groups, source) if groups else None
