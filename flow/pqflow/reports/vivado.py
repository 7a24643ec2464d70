"""Readers of Vivado's report_utilization, report_timing_summary and report_power."""

import re
from pathlib import Path

from pqflow.reports.figures import Power, Timing, Utilisation
from pqflow.reports.text import cell, field, find, read_report, require_whole, tables
from pqplatform.boards import Resources


def read_utilisation(path: Path) -> Utilisation:
    return read_report(path, "Vivado utilisation", _parse_utilisation)


def read_timing(path: Path) -> Timing:
    return read_report(path, "Vivado timing summary", _parse_timing)


def read_power(path: Path) -> Power:
    return read_report(path, "Vivado power", _parse_power)


def _tool(text: str) -> str:
    return "Vivado " + find(r"^\| Tool Version *: Vivado v\.(\S+)", text, "Vivado version")


def _require_all_sections(text: str) -> None:
    """The last entry in the table of contents must also stand as a heading, over a table."""
    contents = find(r"^Table of Contents\n-+\n((?:.+\n)+)\n", text, "table of contents")
    last = contents.splitlines()[-1]
    if not re.search(rf"^{re.escape(last)}\n-+\n+\+-", text, re.MULTILINE):
        raise ValueError(f"it has no section {last!r}, which its table of contents lists")
    require_whole(text)


def _parse_utilisation(text: str) -> Utilisation:
    _require_all_sections(text)
    # After synthesis the LUTs' row has a star, for a footnote.
    used = {
        cell(row, "Site Type").rstrip("*"): cell(row, "Used")
        for rows in tables(text)
        for row in rows
        if "Site Type" in row
    }

    def amount(*names: str) -> str:
        for name in names:
            if name in used:
                return used[name]
        raise ValueError(f"it has no row {names[0]!r}")

    area = Resources(
        lut=int(amount("CLB LUTs", "Slice LUTs")),
        ff=int(amount("CLB Registers", "Slice Registers")),
        dsp=int(amount("DSPs")),
        bram36=float(amount("Block RAM Tile")),
        uram=int(used.get("URAM", 0)),  # a part without any has no row
    )
    return Utilisation(_tool(text), field(text, "Device"), field(text, "Design State"), area)


def _parse_timing(text: str) -> Timing:
    require_whole(text, "| Timing Details")
    if not text.endswith("\n\n"):
        raise ValueError("it ends in the middle of a path")
    summary = find(r"^ +(WNS\(ns\).*\n.*\n.*)$", text, "Design Timing Summary")
    headings, _, values = (re.split(r" {2,}", line.strip()) for line in summary.splitlines())
    row = dict(zip(headings, values, strict=False))
    if cell(row, "WNS(ns)") in ("NA", "inf"):
        raise ValueError("it times no path, as in a design without a clock constraint")
    failing = sum(int(cell(row, f"{check} Failing Endpoints")) for check in ("TNS", "THS", "TPWS"))
    clocks = re.findall(r"^ *(\S+) +\{[\d. ]+\} +[\d.]+ +([\d.]+) *$", text, re.MULTILINE)
    return Timing(
        tool=_tool(text),
        # Setup slack alone does not decide: a design can fail on hold or on pulse width.
        met=not failing and "All user specified timing constraints are met" in text,
        setup_slack_ns=float(cell(row, "WNS(ns)")),
        hold_slack_ns=float(cell(row, "WHS(ns)")),
        failing_endpoints=failing,
        clocks_mhz={name: float(mhz) for name, mhz in clocks},
    )


def _parse_power(text: str) -> Power:
    _require_all_sections(text)

    def watts(name: str) -> float:
        # A figure may have "<" before it, or a warning about the junction's temperature after.
        return float(find(rf"^\| {re.escape(name)} *\| *<?([\d.]+)", text, f"row {name!r}"))

    return Power(
        tool=_tool(text),
        total_w=watts("Total On-Chip Power (W)"),
        dynamic_w=watts("Dynamic (W)"),
        static_w=watts("Device Static (W)"),
        processor_w=watts("PS8") if "\n| PS8 " in text else None,
        confidence=find(r"^\| Confidence Level *\|([^|]+)", text, "confidence level"),
    )
