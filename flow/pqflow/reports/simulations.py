"""The last co-simulation that passed, and what has failed since, in a file beside each report.

It is a file of its own because either may be made without the other, and must outlive it.
"""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from pqflow.build.bench import Call
from pqflow.reports import provenance, store
from pqflow.reports.figures import Cosimulation
from pqflow.reports.provenance import Made
from pqflow.reports.store import Report
from pqflow.reports.text import ReportError

FOLDER = "bench"
STAGE = "co-simulation"
# Keeps a record under some MiB, even if each call of a long bench has arguments of its own.
MAX_KINDS = 10_000

_IDENTITY = ("top", "defines", "flow", "board", "assumed_clock_mhz")


def record_path(report: Path) -> Path:
    return report.parent / FOLDER / report.name


def report_paths(pattern: str) -> list[Path]:
    """Of the designs that have a report or a record. `pattern` is a name, or a glob of names."""
    found = set()
    for flow in store.FLOWS:
        found |= {*store.reports_dir().glob(f"{flow}/*/{pattern}.json")}
        records = store.reports_dir().glob(f"{flow}/*/{FOLDER}/{pattern}.json")
        found |= {record.parents[1] / record.name for record in records}
    return sorted(found)


def of_calls(calls: Sequence[Call], made: Mapping[str, object], schedule: Report) -> Report:
    """The open flow's. Past MAX_KINDS, the quickest kinds count only in the totals."""
    by_kind = defaultdict(list)
    for call in calls:
        by_kind[call.kind].append(call.cycles)
    slowest = set(sorted(by_kind, key=lambda kind: -max(by_kind[kind]))[:MAX_KINDS])
    return {
        "tool": store.simulator(),
        "made": made,
        **_spread([call.cycles for call in calls]),
        "kinds": [{"kind": kind, **_spread(by_kind[kind])} for kind in by_kind if kind in slowest],
        "kinds_left_out": len(by_kind) - len(slowest),
        "schedule": schedule,
    }


def of_totals(cosim: Cosimulation, made: Made) -> Report:
    """Vitis gives no cycles of single calls, and nor does an older report."""
    return {
        "tool": cosim.tool,
        "made": made,
        "calls": None,
        "min": cosim.min,
        "mean": cosim.mean,
        "max": cosim.max,
        "kinds": None,
        "kinds_left_out": 0,
        "schedule": None,
    }


def _spread(cycles: Sequence[int]) -> Report:
    mean = round(statistics.fmean(cycles))
    return {"calls": len(cycles), "min": min(cycles), "mean": mean, "max": max(cycles)}


def load(report: Path) -> Report | None:
    """The record of the design whose report has this path. It need not have been synthesised."""
    if record_path(report).is_file():
        return store.load_json(record_path(report), (*_IDENTITY, "simulation", "failures"))
    if not report.is_file():
        return None
    written = store.load_as_written(report)
    record = empty(**{key: written[key] for key in _IDENTITY})
    if cosim := written["cosim"]:
        made = written["made"]
        tested = written["cosim_sources"] or {}
        bench = {file: tested[file] for file in tested if made["sources"].get(file) != tested[file]}
        if cosim["passed"]:
            record["simulation"] = of_totals(Cosimulation(**cosim), made | {"bench": bench})
        else:
            record["failures"] = {STAGE: {"at": made["at"], "cause": f"{cosim['tool']} says so"}}
    return record


def empty(
    top: str, defines: Sequence[str], flow: str, board: str, assumed_clock_mhz: float
) -> Report:
    identity = (top, sorted(defines), flow, board, assumed_clock_mhz)
    return {
        "format": store.FORMAT_VERSION,
        **dict(zip(_IDENTITY, identity, strict=True)),
        "simulation": None,
        "failures": {},  # by stage: `at` and `cause`
    }


def save(report: Path, record: Report) -> None:
    store.write_json(record_path(report), record)


def add(report: Path, simulation: Report) -> None:
    """Within verdicts.at_stake, which has made the record, and clears its failures afterwards."""
    record = load(report)
    if record is None:
        raise ReportError(f"cannot write {record_path(report)}")
    save(report, record | {"simulation": simulation})


def verdict_of(simulation: Report) -> Report:
    """The keys under which a report repeats a simulation of the hardware that it describes."""
    cycles = {key: simulation[key] for key in ("min", "mean", "max")}
    return {
        "cosim": {"tool": simulation["tool"], "passed": True, **cycles},
        "cosim_sources": provenance.files_of(simulation["made"]),
    }
