"""Cycles by kind of call. A kind is a call's scalar arguments and its result."""

from collections.abc import Sequence

from pqflow.reports.document import Table, number
from pqflow.reports.runs import Run
from pqflow.reports.store import Report

HEADINGS = ("Kind of call", "Calls", "Min", "Mean", "Max")
_MOST_ROWS = 16


def name_of(kind: Report) -> str:
    return kind["kind"] or "any call"


def kinds_of(run: Run) -> list[Report]:
    return (run.simulation and run.simulation["kinds"]) or []


def choose(runs: Sequence[Run], wanted: str | None = None) -> list[Report | None]:
    """For each run, the calls whose cycles stand for it, or None if it has none such.

    That is the slowest kind that has each part of `wanted`. The runs of one top get the same kind,
    if they share any. A run that has only totals gives those, with None as their `kind`.
    """
    matching = [
        {kind["kind"]: kind for kind in kinds_of(run) if _parts(wanted) <= _parts(kind["kind"])}
        for run in runs
    ]
    chosen: list[Report | None] = []
    for run, own in zip(runs, matching, strict=True):
        peers = [
            its for each, its in zip(runs, matching, strict=True) if its and each.top == run.top
        ]
        if shared := [name for name in own if all(name in its for its in peers)]:
            chosen.append(own[max(shared, key=lambda name: (peers[0][name]["max"], name))])
        elif own:
            chosen.append(max(own.values(), key=lambda kind: kind["max"]))
        elif run.simulation and not kinds_of(run) and not wanted:
            chosen.append(run.simulation | {"kind": None})
        else:
            chosen.append(None)
    return chosen


def _parts(kind: str | None) -> set[str]:
    parts = (kind or "").replace("returns=", "returns").split(",")
    return {"".join(part.split()) for part in parts} - {""}


def slowest(simulation: Report, most: int = _MOST_ROWS) -> list[Report]:
    return sorted(simulation["kinds"], key=lambda kind: -kind["max"])[:most]


def table(caption: str, simulation: Report) -> Table:
    """The slowest kinds first."""
    shown: list[Report]
    if simulation["kinds"] is None:
        shown, notes = [simulation | {"kind": "all calls together"}], [only_totals(simulation)]
    else:
        shown = slowest(simulation)
        hidden = len(simulation["kinds"]) + simulation["kinds_left_out"] - len(shown)
        rest = f"{hidden:,} quicker kinds are not shown. All {simulation['calls']:,} calls took"
        notes = [f"{rest} from {simulation['min']:,} to {simulation['max']:,}."] if hidden else []
    return Table(caption, HEADINGS, list(map(row, shown)), notes=notes)


def row(kind: Report) -> list[str]:
    """Under HEADINGS."""
    return [name_of(kind), *(number(kind[key]) for key in ("calls", "min", "mean", "max"))]


def only_totals(simulation: Report) -> str:
    who = "Vitis gives" if simulation["tool"].startswith("Vitis") else "This older report has"
    return f"{who} only the min, mean and max of all calls, refused ones included."
