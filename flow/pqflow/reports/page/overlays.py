"""Overlays: the sums of their IPs, and what Vivado made of them."""

from collections.abc import Sequence

from pqflow.reports.document import Chart, Section, Table, number
from pqflow.reports.page.overview import RESOURCE_HEADINGS, origin
from pqflow.reports.runs import Run
from pqflow.reports.store import RESOURCES, Report


def overlays_table(overlays: Sequence[Report]) -> Table:
    rows = [
        [
            overlay["name"],
            ", ".join(f"{count} × {name}" for name, count in overlay["ips"].items()),
            overlay["tool"],
            *_amounts_and_shares(overlay),
        ]
        for overlay in overlays
    ]
    caption = "The sum of each overlay's IPs, without the interconnect, and its share of the board."
    return Table(caption, ["Overlay", "IPs", "Tool", *RESOURCE_HEADINGS], rows)


def _amounts_and_shares(report: Report) -> list[str]:
    shares = report["shares"][report["board"]]
    return [f"{number(report[name])} ({shares[name]:.0%})" for name in RESOURCES]


def sections(content: Report, runs: Sequence[Run]) -> list[Section]:
    estimated, latest = content["estimated_overlays"], content["built_overlays"]
    built = [_built_section(run) for run in runs if run.is_overlay]
    if not (built or estimated):
        return []
    notes = [] if built else ["Vivado has built no overlay here, so there is no timing or power."]
    charts = [_share_chart(latest + estimated)] if latest + estimated else []
    tables = [overlays_table(estimated)] if estimated else []
    return [Section("Overlays", 2, notes, charts, tables), *built]


def _built_section(run: Run) -> Section:
    report = run.parts["synthesis"]
    timing, power = report["timing"], report["power"]
    verdict = "met" if timing["met"] else f"MISSED at {timing['failing_endpoints']} endpoints"
    clocks = [number(report[key]) for key in ("assumed_clock_mhz", "built_mhz")]
    slacks = [f"{timing[f'{check}_slack_ns']:.3f}" for check in ("setup", "hold")]
    watts = [number(power[f"{part}_w"]) for part in ("total", "dynamic", "static", "processor")]
    tables = [
        Table(
            f"Timing {origin(run, 'synthesis')}.",
            ["Timing", "MHz asked for", "MHz built", "Setup slack, ns", "Hold slack, ns"],
            [[verdict, *clocks, *slacks]],
        ),
        Table(
            f"Power of the chip in watts, as estimated by {power['tool']}.",
            ["Total", "Dynamic", "Static", "Processor's dynamic", "Confidence"],
            [[*watts, power["confidence"]]],
        ),
    ]
    notes = [
        f"{top} was built with {cycles} cycles a double addition or multiplication."
        for top, cycles in (report["built_double_cycles"] or {}).items()
    ]
    return Section(f"{run.title} ({run.setting})", 3, notes, tables=tables)


def _share_chart(reports: Sequence[Report]) -> Chart:
    from pqflow.reports.charts import Bar, bars  # here, because tables need no matplotlib

    groups = {}
    for report in reports:
        shares = report["shares"][report["board"]]
        groups[f"{report['name']} ({report['tool']}, {_circumstances(report)})"] = [
            Bar(name.upper(), shares[name], f"{shares[name]:.1%}") for name in RESOURCES
        ]
    title = "Overlays: share of their boards"
    source = "Only Vivado's figures are of a placed design, with its interconnect."
    return Chart("report-overlays.svg", title, bars(title, groups, source, full=1))


def _circumstances(report: Report) -> str:
    """What tells two reports of one name and tool apart."""
    if "kind" not in report:
        return "sum of its IPs"
    return f"{report['flow']} flow, {report['board']}, {report['built_mhz']:g} MHz"
