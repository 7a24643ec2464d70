"""The synthesis report, build/reports/FLOW/BOARD-MHZ/TOP.json. docs/building.md has its format."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from pqflow import paths
from pqflow.area import Area
from pqflow.compiler import Design
from pqflow.resources import Board

# Goes up when a key is removed or changes its meaning.
FORMAT_VERSION = 1


def write_report(top: str, board: Board, clock_mhz: float, design: Design, area: Area) -> Path:
    """Write the open flow's report, and the Verilog beside it. Returns the report's path."""
    report = {
        "format": FORMAT_VERSION,
        "top": top,
        "flow": "open",
        "tool": area.tool,
        "board": board.name,
        "part": board.part,
        "assumed_clock_mhz": clock_mhz,
        **asdict(area.total),
        "available": asdict(board.resources),
        "fits": not area.total.exceeding(board.resources),
        "loops": [asdict(loop) for loop in design.loops],
        "modules": [asdict(module) for module in area.modules],
        "warnings": design.warnings,
    }
    folder = paths.build_dir() / "reports" / "open" / f"{board.name}-{clock_mhz:g}"
    folder.mkdir(parents=True, exist_ok=True)
    _replace(folder / f"{top}.v", design.verilog)
    _replace(folder / f"{top}.json", json.dumps(report, indent=2) + "\n")
    return folder / f"{top}.json"


def _replace(file: Path, text: str) -> None:
    partial = file.with_name(f".{file.name}.{os.getpid()}")
    partial.write_text(text)
    partial.replace(file)
