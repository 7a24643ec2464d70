"""The JSON reports in build/reports/FLOW/BOARD-MHZ/. docs/reports.md has their format."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pqflow import paths
from pqflow.area.estimate import Area
from pqflow.build import tools
from pqflow.build.kernel import Kernel
from pqflow.compiler import Design
from pqflow.reports import provenance
from pqflow.reports.figures import Loop, Power, Synthesis, Timing, Utilisation
from pqflow.reports.provenance import Made, unchanged
from pqflow.reports.text import ReportError, read_report
from pqplatform.boards import Board, Resources

# Goes up when a key is removed or changes its meaning.
FORMAT_VERSION = 1
FLOWS = ("open", "vitis")
RESOURCES = tuple(field.name for field in fields(Resources))

Report = dict[str, Any]

_REQUIRED = ("top", "flow", "tool", "board", "assumed_clock_mhz", *RESOURCES, "loops", "warnings")
# What a report holds for the steps that did not run, and for those that its flow does not have.
_ABSENT: Report = {
    "kind": "ip",
    "made": provenance.UNKNOWN,
    "defines": [],
    "ips": None,
    "loops": [],
    "modules": [],
    "warnings": [],
    "misses": [],
    "logic_depth_ns": None,
    "deepest_path": None,
    "fan_out_depth_ns": None,
    "fan_out_path": None,
    "estimated_period_ns": None,
    "latency": None,
    "cosim": None,
    "cosim_sources": None,
    "built_mhz": None,
    "built_double_cycles": None,
    "timing": None,
    "power": None,
}
# In the words of the open flow's compiler, and of our reader of Vitis's reports.
_MISSED_II = re.compile(r": (II=\d+ is missed|II violation)")


def reports_dir() -> Path:
    return paths.build_dir() / "reports"


def profiles_dir() -> Path:
    return paths.build_dir() / "profiles"


def page_files() -> list[Path]:
    return [reports_dir() / f"report.{suffix}" for suffix in ("html", "md", "json")]


def variant_name(top: str, defines: Sequence[str]) -> str:
    """TOP, or TOP-KNOB=VALUE: a file name under which variants do not replace one another."""
    knobs = sorted(define.removeprefix("PQFPGA_") for define in defines)
    return "-".join(quote(part, safe="=") for part in (top, *knobs))


def report_path(flow: str, board: Board, clock_mhz: float, name: str) -> Path:
    return reports_dir() / flow / f"{board.name}-{clock_mhz:g}" / f"{name}.json"


def path_of(flow: str, board: Board, clock_mhz: float, kernel: Kernel) -> Path:
    return report_path(flow, board, clock_mhz, variant_name(kernel.top, kernel.defines))


def missed_intervals(warnings: Sequence[str]) -> list[str]:
    """The warnings of a missed II, each once however many copies of its loop there are."""
    return list(dict.fromkeys(filter(_MISSED_II.search, warnings)))


def schedule_of(design: Design) -> Report:
    loops = [
        {field.name: getattr(loop, field.name) for field in fields(Loop)} for loop in design.loops
    ]
    return {"loops": loops, "warnings": design.warnings}


def write_open_report(
    kernel: Kernel,
    board: Board,
    clock_mhz: float,
    design: Design,
    area: Area,
    made: Made | None = None,
) -> Path:
    """Write the report, and the Verilog beside it. `made` is from before the compilation."""
    details: Report = {
        "made": provenance.by_open_flow(made or provenance.made_from([kernel]), design),
        "defines": sorted(kernel.defines),
        **schedule_of(design),
        "modules": [asdict(module) for module in area.modules],
    }
    if deepest := area.deepest:
        details["logic_depth_ns"] = round(deepest.ns, 3)
        details["deepest_path"] = {
            "start": deepest.start,
            "end": deepest.end,
            "cells": deepest.cells,
        }
    if loaded := area.deepest_with_fan_out:
        details["fan_out_path"] = asdict(loaded)
        details["fan_out_depth_ns"] = details["fan_out_path"].pop("ns")
    path = _write(kernel.top, "open", area.tool, board, clock_mhz, area.total, details)
    replace_file(path.with_suffix(".v"), design.verilog)
    return path


def write_vitis_report(
    kernel: Kernel,
    board: Board,
    clock_mhz: float,
    synthesis: Synthesis,
    made: Made | None = None,
) -> Path:
    """`made` is from before the synthesis."""
    details = {
        "made": provenance.by_vitis(made or provenance.made_from([kernel]), synthesis.tool),
        "defines": sorted(kernel.defines),
        "part": synthesis.part,
        "loops": [asdict(loop) for loop in synthesis.loops],
        "modules": [asdict(module) for module in synthesis.modules],
        "warnings": list(synthesis.warnings),
        "estimated_period_ns": synthesis.estimated_period_ns,
        "latency": synthesis.latency,
    }
    return _write(kernel.top, "vitis", synthesis.tool, board, clock_mhz, synthesis.area, details)


def write_overlay_report(
    name: str,
    flow: str,
    board: Board,
    clock_mhz: float,
    utilisation: Utilisation,
    timing: Timing,
    power: Power,
    *,
    built_mhz: float,
    built_double_cycles: Mapping[str, int] | None = None,
    ips: Mapping[str, int] | None = None,
    made: Made | None = None,
) -> Path:
    """Vivado's result for IPs from `flow`, at `built_mhz`: `clock_mhz`, or less after a retry.

    `built_double_cycles` has that knob of each top in which the user or a retry has set it.
    `ips` has the count of each variant, and `made` is from before they were packaged.
    """
    details = {
        "kind": "overlay",
        "made": {**(made or provenance.UNKNOWN), "at": provenance.now()},
        "ips": ips,
        "built_mhz": built_mhz,
        "built_double_cycles": built_double_cycles or None,
        "timing": asdict(timing),
        "power": asdict(power),
    }
    return _write(name, flow, utilisation.tool, board, clock_mhz, utilisation.area, details)


def simulator() -> str:
    """The name and release of the open flow's simulator."""
    return " ".join(tools.verilator().version.split()[:2])


def _write(
    top: str, flow: str, tool: str, board: Board, mhz: float, area: Resources, details: Report
) -> Path:
    report = {
        "format": FORMAT_VERSION,
        "top": top,
        "flow": flow,
        "tool": tool,
        "board": board.name,
        "part": board.part,
        "assumed_clock_mhz": mhz,
        **asdict(area),
        "available": asdict(board.resources),
        "fits": not area.exceeding(board.resources),
        **_ABSENT,
        **details,
    }
    report["misses"] = missed_intervals(details.get("warnings", ()))
    path = report_path(flow, board, mhz, variant_name(top, details.get("defines", ())))
    write_json(path, report)
    return path


def load_json(path: Path, required: Sequence[str]) -> Report:
    """One of our own files, of this version and with these keys."""

    def parse(text: str) -> Report:
        try:
            content = json.loads(text)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        if not isinstance(content, dict) or "format" not in content:
            raise ValueError("it has no key 'format'")
        if content["format"] != FORMAT_VERSION:
            raise ReportError(
                f"{path} has format {content['format']!r}, and this release reads {FORMAT_VERSION}"
            )
        if missing := [key for key in required if key not in content]:
            raise ValueError(f"it has no key {missing[0]!r}")
        return content

    return read_report(path, "pqfpga JSON", parse)


def completed(report: Report) -> Report:
    """With every key of today's reports."""
    return {**_ABSENT, "misses": missed_intervals(report["warnings"]), **report}


def load_as_written(path: Path) -> Report:
    return completed(load_json(path, _REQUIRED))


def load_report(path: Path) -> Report:
    """Without its co-simulation, if a file that was tested has changed since."""
    report = load_as_written(path)
    return report if unchanged(report["cosim_sources"] or {}) else without_verdict(report)


def describes(path: Path, made: Made) -> bool:
    """Whether a sound report is there, of the hardware that `made` stands for."""
    try:
        return provenance.same_hardware(load_as_written(path)["made"], made)
    except ReportError:
        return False


def without_verdict(report: Report) -> Report:
    return {**report, "cosim": None, "cosim_sources": None}


def load_reports() -> list[Report]:
    files = (file for flow in FLOWS for file in sorted(reports_dir().glob(f"{flow}/*/*.json")))
    return [load_report(file) for file in files]


def area_of(report: Mapping[str, Any]) -> Resources:
    return Resources(**{name: report[name] for name in RESOURCES})


def write_json(path: Path, content: Report) -> None:
    replace_file(path, json.dumps(content, indent=2) + "\n")


def replace_file(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        raise ReportError(
            f"cannot write {path}: {error.strerror}; PQFLOW_BUILD_DIR names another place"
        ) from error
