"""Everything in build/reports as one object: what report.json holds, and the page shows."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from pqflow.build.knobs import kernel_of
from pqflow.reports import labels, provenance, recorded, runs, store, sweeps
from pqflow.reports.both_flows import compare_loops
from pqflow.reports.runs import Run
from pqflow.reports.store import Report
from pqflow.reports.text import ReportError
from pqplatform.boards import BOARDS, Board, Resources
from pqplatform.overlay import Overlay, OverlayIp, shipped_overlays


def collect() -> Report:
    reports = store.load_reports()
    listed, profiled, swept = listed_runs(), load_profiles(), sweeps.load_sweeps()
    if not (listed or profiled or swept):
        raise ReportError(
            f"{store.reports_dir()} has no report yet; synthesise first, with -s 1, "
            "or count cycles with -o 1"
        )
    for report in reports:
        report["name"] = store.variant_name(report["top"], report["defines"])
        report["shares"] = {name: shares(store.area_of(report), b) for name, b in BOARDS.items()}
    ips = [report for report in reports if report["kind"] == "ip"]
    # A sum has no date or mark of its own, so it takes no figure of a source that has changed.
    current = [ip for ip in ips if not runs.why_stale(ip["made"])]
    sums = (
        _overlay_estimate(overlay, [ip for ip in current if ip["flow"] == flow])
        for overlay in shipped_overlays()
        for flow in store.FLOWS
    )
    return {
        "format": store.FORMAT_VERSION,
        "runs": [run.as_json() for run in listed],
        "profiles": profiled,
        "sweeps": swept,
        "ips": ips,
        "built_overlays": [report for report in reports if report["kind"] == "overlay"],
        "estimated_overlays": [estimate for estimate in sums if estimate],
        "comparisons": [
            {
                **{key: ours[key] for key in ("name", "board", "assumed_clock_mhz")},
                "tool": theirs["tool"],
                "stale": [each["flow"] for each in (ours, theirs) if each not in current],
                "loops": [asdict(pair) for pair in compare_loops(ours, theirs)],
            }
            for ours in ips
            for theirs in ips
            if (ours["flow"], theirs["flow"]) == store.FLOWS and build_of(ours) == build_of(theirs)
        ],
        "recorded": recorded.load_record() if recorded.RECORD.is_file() else None,
    }


def listed_runs() -> list[Run]:
    """Newest first. A design's latest run is left out while a kept one says all the same."""
    kept = labels.load_kept()
    unnamed = [replace(run, label=None) for run in kept]
    latest = [run for run in runs.load_latest() if run not in unnamed]
    return sorted([*latest, *kept], key=lambda run: run.at, reverse=True)


def load_profiles() -> list[Report]:
    """Without the C model's call trees, which the page does not show."""
    required = ("top", "defines", "assumed_clock_mhz", "call_cycles", "call", "rtl")
    older = {"tool": "Verilator", "made": provenance.UNKNOWN, "stall_seed": None}
    return [
        older | store.load_json(file, required) | {"c_model": None}
        for file in sorted(store.profiles_dir().glob("*.json"))
    ]


def build_of(report: Report) -> tuple[str, str, float]:
    """What the two flows' reports of one design have in common."""
    return report["name"], report["board"], report["assumed_clock_mhz"]


def shares(used: Resources, board: Board) -> dict[str, float]:
    available = asdict(board.resources)
    return {name: round(amount / available[name], 4) for name, amount in asdict(used).items()}


def variant_of(ip: OverlayIp) -> str:
    return store.variant_name(ip.top, kernel_of(ip).defines)


def sum_of_ips(overlay: Overlay, reports: Sequence[Report]) -> Report:
    """An overlay's area without its interconnect, from a report for each of its IPs, in order."""
    used = Resources()
    for ip, report in zip(overlay.ips, reports, strict=True):
        used += store.area_of(report) * ip.count
    return {
        "name": overlay.name,
        "board": overlay.board.name,
        "ips": {variant_of(ip): ip.count for ip in overlay.ips},
        "tool": recorded.tools_of(reports),
        **asdict(used),
        "shares": {overlay.board.name: shares(used, overlay.board)},
    }


def _overlay_estimate(overlay: Overlay, reports: Sequence[Report]) -> Report | None:
    """From the reports nearest in clock; None unless each IP has one."""
    chosen = []
    for ip in overlay.ips:
        candidates = [report for report in reports if report["name"] == variant_of(ip)]
        if not candidates:
            return None
        chosen.append(
            min(candidates, key=lambda r: abs(r["assumed_clock_mhz"] - overlay.clock_mhz))
        )
    return sum_of_ips(overlay, chosen)
