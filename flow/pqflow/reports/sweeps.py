"""Stored sweeps, and their tables and chart. docs/sweeps.md has their format."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pqflow.reports import kinds, provenance, store
from pqflow.reports.document import Table, number
from pqflow.reports.runs import why_stale
from pqflow.reports.store import RESOURCES, Report
from pqflow.reports.text import ReportError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_REQUIRED = ("top", "board", "assumed_clock_mhz", "cycles_tool", "area_tool", "points")
# What a point holds for the figures that were not measured.
ABSENT: Report = {
    **dict.fromkeys(("error", "cycles", "mean_cycles", "calls", *RESOURCES, "fits")),
    **dict.fromkeys(("timing", "files")),
    "kinds": [],
    "warnings": [],
}
# With more, the names cover one another. The table has them all.
_MAX_NAMED_POINTS = 24


def load_sweeps() -> list[Report]:
    """Every stored sweep, with every key."""
    patterns = (f"{flow}/*/sweeps/*.json" for flow in store.FLOWS)
    return [_load(file) for each in patterns for file in sorted(store.reports_dir().glob(each))]


def _load(path: Path) -> Report:
    stored = store.load_json(path, _REQUIRED)
    points, clock_mhz = stored["points"], stored["assumed_clock_mhz"]
    if not isinstance(points, list) or not all(
        isinstance(point, dict) and isinstance(point.get("knobs"), dict) for point in points
    ):
        raise ReportError(f"{path} is not a sweep: each of its points must have 'knobs'")
    # The first release had one kind of sweep, and so no keys to tell them apart.
    implied = {"flow": "open", "clocks_mhz": [clock_mhz], "measured": ["cycles", "area"]}
    whole = [{**ABSENT, "clock_mhz": clock_mhz, **point} for point in points]
    return {**implied, "made": provenance.UNKNOWN, **stored, "points": whole}


def path_of(result: Report) -> Path:
    """Sweeps that measure different things do not replace one another."""
    clocks, measured = result["clocks_mhz"], result["measured"]
    folder = f"{result['board']}-{'clocks' if len(clocks) > 1 else format(clocks[0], 'g')}"
    name = "-".join([result["top"], *(() if measured == ["cycles", "area"] else measured)])
    return Path(store.reports_dir(), result["flow"], folder, "sweeps", f"{name}.json")


def write_sweep(result: Report) -> list[Path]:
    path = path_of(result)
    texts = {
        path.with_suffix(".svg"): chart(result),
        path.with_suffix(".md"): "\n\n".join(each.markdown() for each in tables(result)) + "\n",
    }
    store.write_json(path, result)
    for file, text in texts.items():
        store.replace_file(file, text)
    return [*texts, path]


def label(knobs: Mapping[str, int], clock_mhz: float | None = None) -> str:
    words = " ".join(f"{name}={value}" for name, value in knobs.items())
    if clock_mhz is None:
        return words or "defaults"
    return f"{words}{' at ' if words else ''}{clock_mhz:g} MHz"


def tables(result: Report) -> list[Table]:
    """`table`, and the cycles by kind of call if the bench makes more than one call."""
    rows = [
        [_name(result, point), *kinds.row(kind)]
        for point in result["points"]
        if len(point["calls"] or ()) > 1
        for kind in point["kinds"]
    ]
    caption = f"Cycles of a call, by its kind, by {result['cycles_tool']}."
    by_kind = Table(caption, ["Point", *kinds.HEADINGS], rows)
    return [table(result), *([by_kind] if rows else [])]


def table(result: Report) -> Table:
    """A row for each point."""
    columns: dict[str, Callable[[Report], str]] = {"Knobs": lambda point: label(point["knobs"])}
    if _spans_clocks(result):
        columns["MHz"] = lambda point: number(point["clock_mhz"])
    if result["cycles_tool"]:
        columns["Cycles"] = lambda point: number(_cycles(result, point))
        if _spans_clocks(result):
            columns["Time (µs)"] = lambda point: _decimal(_microseconds(result, point))
    if result["area_tool"]:
        columns |= {name.upper(): _figure(name) for name in RESOURCES}
    if "vivado" in result["measured"]:
        columns["Timing"] = _verdict
        columns["Slack (ns)"] = lambda point: number((point["timing"] or {}).get("setup_slack_ns"))
    columns["Note"] = lambda point: _note(result, point)
    rows = [[cell(point) for cell in columns.values()] for point in result["points"]]
    caption, made = _method(result), result["made"]
    if source := provenance.short_digest(made["sources"]):
        caption += f" Source {source}, {provenance.local_time(made['at'])}."
    return Table(caption, list(columns), rows)


def chart(result: Report) -> str:
    """As SVG: speed against area, or bars where only one of them was measured."""
    from pqflow.reports import charts  # here, because matplotlib is an optional extra

    points = [point for point in result["points"] if not point["error"]]
    speed = "time (µs)" if _spans_clocks(result) else "cycles"
    speed_of = _microseconds if _spans_clocks(result) else _cycles
    if result["cycles_tool"] and result["area_tool"]:
        speeds = [speed_of(result, point) or 0 for point in points]
        return charts.drawn_by(lambda figure: _draw(figure, result, points, speed, speeds))

    def bars(amounts: Sequence[float]) -> list[charts.Bar]:
        return [
            charts.Bar(_name(result, point), amount, number(round(amount, 2)), not _missed(point))
            for point, amount in zip(points, amounts, strict=True)
        ]

    if result["cycles_tool"]:
        groups = {speed: bars([speed_of(result, point) or 0 for point in points])}
    else:
        groups = {key.upper(): bars([point[key] for point in points]) for key in ("lut", "dsp")}
    missed = " A grey bar missed timing." if any(map(_missed, points)) else ""
    title = f"{result['top']}: {speed if result['cycles_tool'] else 'area'}"
    return charts.bars(title, groups, _method(result) + missed)


def _draw(
    figure: "Figure", result: Report, points: Sequence[Report], speed: str, speeds: Sequence[float]
) -> None:
    figure.set_size_inches(5, 6)
    panels = figure.subplots(2)
    for axes, resource in zip(panels, ("lut", "dsp"), strict=True):
        for point, height in zip(points, speeds, strict=True):
            place = (point[resource], height)
            colour = f"C{result['clocks_mhz'].index(point['clock_mhz'])}"
            axes.plot(*place, "x" if _missed(point) else "o", color=colour)
            if len(points) <= _MAX_NAMED_POINTS:
                name = _name(result, point)
                axes.annotate(name, place, (0, 6), textcoords="offset points", ha="center", size=7)
        axes.set_xlim(0, 1.3 * max(point[resource] for point in points) or 1)
        axes.set_ylim(0, 1.15 * max(speeds) or 1)
        axes.set(xlabel=resource.upper(), ylabel=speed)
        axes.locator_params("x", nbins=5, integer=True)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_formatter("{x:,.10g}")
        axes.grid(alpha=0.3)
    if _spans_clocks(result):
        for index, clock_mhz in enumerate(result["clocks_mhz"]):
            panels[0].plot([], [], "o", color=f"C{index}", label=f"{clock_mhz:g} MHz")
        panels[0].legend(fontsize=7, loc="lower left")
    missed = " A cross missed timing." if any(map(_missed, points)) else ""
    figure.suptitle(f"{result['top']}: {speed} against area", weight="bold")
    figure.supxlabel(textwrap.fill(_method(result) + missed, 84), size=7.5)


def _spans_clocks(result: Report) -> bool:
    return len(result["clocks_mhz"]) > 1


def _name(result: Report, point: Report) -> str:
    return label(point["knobs"], point["clock_mhz"] if _spans_clocks(result) else None)


def _cycles(result: Report, point: Report) -> int | None:
    """Vitis does not report each call, so there is no sum of them."""
    cycles: int | None = point["cycles" if result["flow"] == "open" else "mean_cycles"]
    return cycles


def _microseconds(result: Report, point: Report) -> float | None:
    cycles = _cycles(result, point)
    return None if cycles is None else cycles / point["clock_mhz"]


def _decimal(value: float | None) -> str:
    return "-" if value is None else f"{value:,.3f}"


def _figure(key: str) -> Callable[[Report], str]:
    return lambda point: number(point[key])


def _missed(point: Report) -> bool:
    return bool(point["timing"]) and not point["timing"]["met"]


def _verdict(point: Report) -> str:
    return "-" if not point["timing"] else "missed" if _missed(point) else "met"


def _note(result: Report, point: Report) -> str:
    if point["error"]:
        return str(point["error"])
    notes = [f"too large for the {result['board']}"] if point["fits"] is False else []
    if warnings := point["warnings"]:
        more = f" (and {len(warnings) - 1} more)" if len(warnings) > 1 else ""
        first = re.sub(r"^[^:]*/", "", warnings[0])  # without its file's folders
        notes.append(textwrap.shorten(first, 120, placeholder=" ...") + more)
    return "; ".join(notes)


def _method(result: Report) -> str:
    clock = "each clock" if _spans_clocks(result) else f"{result['clocks_mhz'][0]:g} MHz"
    sentences = []
    if tool := result["cycles_tool"]:
        calls = "Cycles of all the bench's calls"
        calls = calls if result["flow"] == "open" else "Mean cycles of a call"
        sentences.append(f"{calls} by {tool}, at the latencies assumed for {clock}.")
        if _spans_clocks(result):
            sentences.append("Time is those cycles at the assumed clock.")
    if "vivado" in result["measured"]:
        origin = "the open flow" if result["flow"] == "open" else "Vitis HLS"
        sentences.append(
            f"Area and timing at {clock} by {result['area_tool']}, "
            f"of the whole overlay round the IP from {origin}."
        )
    elif result["area_tool"]:
        at_clock = "" if result["cycles_tool"] else f", for {clock}"
        sentences.append(f"Area by {result['area_tool']}{at_clock}.")
    if why := why_stale(result["made"]):
        sentences.append(f"STALE: {why}.")
    return " ".join(sentences)
