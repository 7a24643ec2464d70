"""`run_test.py --compare`: runs in one table, for a paper or for a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence

from pqflow.reports import kinds, labels, latex, runs, store
from pqflow.reports.document import Cell, Table, number
from pqflow.reports.runs import Run, some
from pqflow.reports.store import Report
from pqflow.reports.text import ReportError

FORMATS = ("md", "csv", "latex")

_AREA = {"BRAM": "bram36", "URAM": "uram", "DSP": "dsp", "FF": "ff", "LUT": "lut"}
# Each of these gets a column only if it tells rows apart.
_SETTINGS: dict[str, Callable[[Run], str]] = {
    "Flow": lambda run: run.flow,
    "Board": lambda run: run.board,
    "MHz": lambda run: f"{run.assumed_clock_mhz:g}",
}


def compare(names: Sequence[str], form: str, kind: str | None = None) -> str:
    chosen = [run for name in dict.fromkeys(names) for run in find(name)]
    # Cycles from before a failure have no place in a table that may be shown without its notes.
    chosen = [run.without(["simulation"]) if run.failures else run for run in chosen]
    calls = kinds.choose(chosen, kind)
    if kind and not any(calls):
        known = dict.fromkeys(f"'{k['kind']}'" for run in chosen for k in kinds.kinds_of(run))
        have = f"they have {some(list(known), 8)}" if known else "none has cycles by kind of call"
        raise ReportError(f"no run has a call of the kind {kind!r}; {have}")
    if form == "csv":
        return _as_csv(chosen, calls)
    content = table(chosen, calls)
    return latex.table(content) if form == "latex" else content.markdown()


def find(name: str) -> list[Run]:
    """The runs of that label, or else the latest of the design or the top of that name."""
    if kept := labels.load_kept(name):
        return kept
    latest = runs.load_latest()
    if found := [run for run in latest if name in (run.name, run.top)]:
        return found
    known = sorted({repr(run.label) for run in labels.load_kept()})
    have = f"the labels are {some(known, 20)}" if known else "--label NAME keeps one"
    designs = some(sorted({run.name for run in latest}), 20)
    also = f", and the designs are {designs}" if designs else ""
    raise ReportError(f"no run is called {name!r}; {have}{also}")


def table(chosen: Sequence[Run], calls: Sequence[Report | None]) -> Table:
    """What holds for every row stands in the caption, and the rest in numbered notes."""
    remarks = [list(_remarks(*pair)) for pair in zip(chosen, calls, strict=True)]
    every = list(dict.fromkeys(remark for own in remarks for remark in own))
    common = [remark for remark in every if all(remark in own for own in remarks)]
    marks = {remark: i for i, remark in enumerate((r for r in every if r not in common), start=1)}

    columns = {h: of for h, of in _SETTINGS.items() if len(set(map(of, chosen))) > 1}
    tops = {run.top for run in chosen}
    variants = {run.label for run in chosen if run.label}
    designs = {(run.label, run.name) for run in chosen if run.label}
    if variants and (len(tops) > 1 or len(designs) > len(variants)):
        columns = {"Design": lambda run: run.design, **columns}
    has_uram = any(run.amount("uram") for run in chosen)
    area = {heading: key for heading, key in _AREA.items() if has_uram or key != "uram"}

    rows = [
        [
            Cell(run.title, ",".join(str(marks[r]) for r in own if r in marks)),
            *(of(run) for of in columns.values()),
            *(number(run.amount(key)) for key in area.values()),
            "FAILED" if run.failures else number(call["max"] if call else None),
        ]
        for run, call, own in zip(chosen, calls, remarks, strict=True)
    ]
    clocks = " or ".join(dict.fromkeys(map(_SETTINGS["MHz"], chosen)))
    subject = f"{', '.join(sorted(tops))} at an assumed {clocks} MHz."
    caption = " ".join([subject, *common, "BRAM is in blocks of 36 Kb."])
    notes = [f"({mark}) {remark}" for remark, mark in marks.items()]
    return Table(caption, ["Variant", *columns, *area, "Clock cycles"], rows, notes=notes)


def _remarks(run: Run, call: Report | None) -> Iterator[str]:
    if (report := run.synthesis) and run.is_overlay:
        verdict = "met" if report["timing"]["met"] else "MISSED"
        yield f"Area by {report['tool']}, with timing {verdict} at {report['built_mhz']:g} MHz."
    elif report:
        yield f"Area estimated by {report['tool']}."
    if simulation := run.simulation:
        yield f"Cycles simulated by {simulation['tool']}."
        if simulation["kinds"] is None:
            yield kinds.only_totals(simulation) + (" This is the max." if call else "")
        elif call:
            with_kind = f" with {call['kind']}" if call["kind"] else ""
            yield f"Cycles are of the longest call{with_kind}."
        else:
            yield "The bench made no such call."
    if run.misses:
        yield f"Misses its II: {_first(run.misses)}."
    for stage, failure in run.failures.items():
        yield f"FAILED in {stage}: {failure['cause'].rstrip('.')}."
    for part, why in run.stale.items():
        yield f"The {part} is stale: {why}."


def _first(misses: Sequence[str]) -> str:
    """Without the cause and the folders, which are for the terminal and the page."""
    short = (re.sub(r"^.*/(?=[^/]+:\d+: II=)|(?<=with II=)(\d+): .*", r"\1", m) for m in misses)
    return some(list(dict.fromkeys(short)), 1)


def _as_csv(chosen: Sequence[Run], calls: Sequence[Report | None]) -> str:
    rows = [_fields(run, call) for run, call in zip(chosen, calls, strict=True)]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([list(rows[0]), *(map(_inert, row.values()) for row in rows)])
    return text.getvalue().removesuffix("\n")


def _fields(run: Run, call: Report | None) -> Report:
    report, simulation, cycles = run.synthesis or {}, run.simulation or {}, call or {}
    return {
        "label": run.label,
        "top": run.top,
        "knobs": run.design.partition(" ")[2],
        "flow": run.flow,
        "board": run.board,
        "assumed_clock_mhz": run.assumed_clock_mhz,
        **{name: report.get(name) for name in store.RESOURCES},
        "cycles": cycles.get("max"),
        "kind": call and ("all calls" if call["kind"] is None else call["kind"]),
        "min_cycles": cycles.get("min"),
        "mean_cycles": cycles.get("mean"),
        "area_tool": report.get("tool"),
        "area_at": report.get("made", {}).get("at"),
        "cycles_tool": simulation.get("tool"),
        "cycles_at": simulation.get("made", {}).get("at"),
        "source_digest": run.source_digest,
        "built_mhz": report.get("built_mhz"),
        "timing_met": (report.get("timing") or {}).get("met"),
        "missed_ii": "; ".join(run.misses),
        "failure": "; ".join(f"{stage}: {each['cause']}" for stage, each in run.failures.items()),
        "stale": "; ".join(f"{part}: {why}" for part, why in run.stale.items()),
    }


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, float):
        return f"{value:.12g}"
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
