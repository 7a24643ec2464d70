"""The page's first table: a row for each run."""

from collections.abc import Sequence

from pqflow.reports import kinds
from pqflow.reports.document import Cell, Section, Table, number
from pqflow.reports.provenance import local_time
from pqflow.reports.runs import Run
from pqflow.reports.store import RESOURCES, Report

RESOURCE_HEADINGS = [name.upper() for name in RESOURCES]


def section(runs: Sequence[Run]) -> Section | None:
    if not runs:
        return None
    has_uram = any(run.amount("uram") for run in runs)
    resources = [name for name in RESOURCES if has_uram or name != "uram"]
    rows = [
        [
            _name(run),
            _cycles(run, call),
            *(_amount(run, name) for name in resources),
            _bench(run),
            _synthesis(run),
        ]
        for run, call in zip(runs, kinds.choose(runs), strict=True)
    ]
    caption = "Newest first. Cycles are those of the longest call, of the kind named below them."
    headings = ["Run", "Cycles", *map(str.upper, resources), "Test bench", "Synthesis"]
    return Section("Your runs", tables=[Table(caption, headings, rows)])


def origin(run: Run, part: str, tool: str | None = None) -> str:
    """Who made that part and when, and whether it still holds."""
    made = run.parts[part]
    stale = f"; STALE: {run.stale[part]}" if part in run.stale else ""
    return f"by {tool or made['tool']}, {local_time(made['made']['at'])}{stale}"


def _name(run: Run) -> Cell:
    source = f", source {digest}" if (digest := run.source_digest) else ""
    return Cell(run.title, f"{'kept: ' if run.label else ''}{run.setting}{source}")


def _cycles(run: Run, call: Report | None) -> Cell:
    if call is None:
        return Cell("-")
    kind = "of all calls" if call["kind"] is None else call["kind"]
    if "simulation" in run.stale:
        return Cell(number(call["max"]), f"stale; {kind}".removesuffix("; "), "stale")
    return Cell(number(call["max"]), kind)


def _amount(run: Run, resource: str) -> Cell:
    amount = number(run.amount(resource))
    return Cell(amount, "stale", "stale") if "synthesis" in run.stale else Cell(amount)


def _bench(run: Run) -> Cell:
    if run.failures:
        causes = (
            f"in {stage}, {local_time(failure['at'])}: {failure['cause']}"
            for stage, failure in run.failures.items()
        )
        return Cell("FAILED", "; ".join(causes), "bad")
    if not run.simulation:
        return Cell("not run")
    if why := run.stale.get("simulation"):
        return Cell("stale", f"{_tool_and_date(run.simulation)}: {why}", "stale")
    return Cell("passed", _tool_and_date(run.simulation), "good")


def _synthesis(run: Run) -> Cell:
    report = run.synthesis
    faults = ["misses its II"] if run.misses else []
    if report is None:
        return Cell(", ".join(["not run", *faults]), tone="bad" if faults else "")
    if why := run.stale.get("synthesis"):
        return Cell(", ".join(["stale", *faults]), f"{_tool_and_date(report)}: {why}", "stale")
    faults += [] if report["fits"] else ["does not fit"]
    fine = "fits"
    if timing := report["timing"]:
        fine = f"timing met at {report['built_mhz']:g} MHz"
        faults += [] if timing["met"] else [f"timing MISSED at {report['built_mhz']:g} MHz"]
    return Cell(", ".join(faults) or fine, _tool_and_date(report), "bad" if faults else "")


def _tool_and_date(part: Report) -> str:
    return f"{part['tool']}, {local_time(part['made']['at'])}"
