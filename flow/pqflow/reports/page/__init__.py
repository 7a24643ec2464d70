"""`run_test.py --report`: all runs on one page, as HTML, Markdown and JSON."""

from pathlib import Path

from pqflow.reports import store, summary, sweeps
from pqflow.reports.document import Chart, Section, Table, number, render
from pqflow.reports.page import details, overlays, overview, profiles
from pqflow.reports.page.overlays import overlays_table
from pqflow.reports.page.overview import RESOURCE_HEADINGS
from pqflow.reports.recorded import tools_of
from pqflow.reports.runs import Run
from pqflow.reports.store import RESOURCES, Report

__all__ = ["RESOURCE_HEADINGS", "overlays_table", "write_pages"]

_TITLE = "pqfpga: resources and latency"
_INTRODUCTION = (
    "Area by Yosys or Vitis HLS is an estimate, and a clock is assumed unless Vivado met timing at "
    "it. Nothing here was measured on a board."
)


def write_pages() -> list[Path]:
    """Write report.html, report.md with its charts, and report.json into build/reports."""
    content, folder = summary.collect(), store.reports_dir()
    runs = [Run.from_json(run) for run in content["runs"]]
    parts = [
        overview.section(runs),
        details.area(runs),
        details.loops(runs),
        details.latency(runs),
        profiles.section(content["profiles"]),
        *_sweep_sections(content["sweeps"]),
        details.both_flows(content["comparisons"]),
        *overlays.sections(content, runs),
        details.fit(runs),
        _recorded_section(content["recorded"]),
    ]
    sections = [section for section in parts if section]
    files = store.page_files()
    for file in files[:2]:
        store.replace_file(file, render(f"page{file.suffix}", _TITLE, _INTRODUCTION, sections))
    store.write_json(files[2], content)
    for chart in (chart for section in sections for chart in section.charts):
        store.replace_file(folder / chart.file_name, chart.svg)
    return files


def _sweep_sections(results: list[Report]) -> list[Section]:
    sections = []
    for index, result in enumerate(results):
        title = f"{result['top']} ({result['flow']} flow, {result['board']})"
        has_points = any(not point["error"] for point in result["points"])
        name = f"report-sweep-{index}.svg"
        charts = [Chart(name, f"Sweep of {title}", sweeps.chart(result))] if has_points else []
        sections.append(Section(title, 3, charts=charts, tables=[sweeps.table(result)]))
    return [Section("Sweeps"), *sections] if sections else []


def _recorded_section(record: Report | None) -> Section | None:
    if not record or not record["area"]:
        return None
    note = "These are not of this build. docs/performance.md has the project's cycles."
    rows = [[ip["name"], *(number(ip[name]) for name in RESOURCES)] for ip in record["area"]]
    caption = (
        f"Area of the project's IPs by {tools_of(record['area'])}, "
        f"for an assumed {record['assumed_clock_mhz']:g} MHz."
    )
    table = Table(caption, ["IP", *RESOURCE_HEADINGS], rows, folded=True)
    return Section("The project's recorded figures", notes=[note], tables=[table])
