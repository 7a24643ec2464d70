"""Cycles against area over a kernel's build-time knobs."""

import contextlib
import io
import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from pqflow.area.estimate import estimate_area
from pqflow.build import bench, hardware
from pqflow.build.kernel import Bench, Kernel
from pqflow.errors import BenchError, BuildError, FlowError
from pqflow.reports import store
from pqflow.reports.document import Table, number
from pqflow.reports.store import RESOURCES, Report
from pqplatform.boards import Board

Setting = Mapping[str, int]

# Each point is a Verilator build and a Yosys run: minutes, for an IP.
MAX_POINTS = 32
# Other knobs, such as a bound on attempts, do not trade area for cycles.
_PARALLELISM = re.compile("LANES|STAGES|INTERLEAVE")
_DEFAULT_VALUES = (1, 2, 4)


def grid(values: Mapping[str, Sequence[int]]) -> list[Setting]:
    """Every combination of these values."""
    distinct = [list(dict.fromkeys(choices)) for choices in values.values()]
    if (count := math.prod(map(len, distinct))) > MAX_POINTS:
        raise FlowError(f"that sweep has {count:,} points, and the limit is {MAX_POINTS}")
    return [dict(zip(values, point, strict=True)) for point in itertools.product(*distinct)]


def one_at_a_time(knobs: Sequence[str]) -> list[Setting]:
    """A few values of each knob that sets parallelism, with the others at their defaults."""
    return [{name: n} for name in knobs if _PARALLELISM.search(name) for n in _DEFAULT_VALUES]


def label(setting: Setting) -> str:
    return " ".join(f"{name}={value}" for name, value in setting.items())


def sweep(
    variants: Sequence[tuple[Setting, Kernel]],
    test_bench: Bench,
    board: Board,
    clock_mhz: float,
    *,
    max_cycles: int,
    say: Callable[[str], None],
) -> Report:
    """Build, check and measure each variant. One that fails is recorded, and stops no other."""
    top, points, yosys = variants[0][1].top, [], None
    for index, (setting, kernel) in enumerate(variants, start=1):
        say(f"{top}: point {index} of {len(variants)}, {label(setting)}")
        point: Report = {"knobs": dict(setting), "error": None}
        output = io.StringIO()
        try:
            design = hardware.compile_kernel(kernel, clock_mhz=clock_mhz, strict=False)
            with contextlib.redirect_stdout(output):
                made = bench.run_cosim(kernel, test_bench, design, max_cycles=max_cycles)
            calls = [call.cycles for call in made]
            area = estimate_area(top, design.verilog, hardware.library_files(design))
        except (BuildError, BenchError) as error:
            say(f"{output.getvalue()}{error}")
            point["error"] = _cause(str(error))
        else:
            yosys, fits = area.tool, not area.total.exceeding(board.resources)
            point |= {"cycles": sum(calls), "calls": calls, **asdict(area.total), "fits": fits}
        points.append(point)
    if yosys is None:
        raise FlowError(f"no point of the sweep of {top} could be built and pass its bench")
    return {
        "format": store.FORMAT_VERSION,
        "top": top,
        "board": board.name,
        "assumed_clock_mhz": clock_mhz,
        "cycles_tool": store.simulator(),
        "area_tool": yosys,
        "points": points,
    }


def _cause(message: str) -> str:
    lines = message.splitlines()
    return next((line.partition("error: ")[2] for line in lines if "error: " in line), lines[0])


def table(result: Report) -> Table:
    def row(point: Report) -> list[str]:
        figures = (number(point.get(key)) for key in ("cycles", *RESOURCES))
        note = point["error"] or ("" if point["fits"] else f"too large for the {result['board']}")
        return [label(point["knobs"]), *figures, note]

    headings = ["Knobs", "Cycles", *(name.upper() for name in RESOURCES), "Note"]
    return Table(_method(result), headings, [row(point) for point in result["points"]])


def write_sweep(result: Report, board: Board) -> list[Path]:
    """The plot, the table and the JSON, in a folder `sweeps` beside the open flow's reports."""
    from pqflow.reports import charts  # here, because matplotlib is an optional extra

    report = store.report_path("open", board, result["assumed_clock_mhz"], result["top"])
    path = report.parent / "sweeps" / report.name
    points = [
        charts.Point(label(p["knobs"]), p["cycles"], {"LUT": p["lut"], "DSP": p["dsp"]})
        for p in result["points"]
        if not p["error"]
    ]
    plot = charts.trade_off(f"{result['top']}: cycles against area", points, _method(result))
    store.write_json(path, result)
    store.replace_file(path.with_suffix(".md"), table(result).markdown() + "\n")
    store.replace_file(path.with_suffix(".svg"), plot)
    return [path.with_suffix(suffix) for suffix in (".svg", ".md", ".json")]


def _method(result: Report) -> str:
    return (
        "Cycles of all the bench's calls by {cycles_tool}, at the latencies assumed for "
        "{assumed_clock_mhz:g} MHz. Area by {area_tool}."
    ).format(**result)
