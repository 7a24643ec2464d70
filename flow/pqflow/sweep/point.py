"""Building and measuring one point of a sweep. It writes no report and delivers no overlay."""

import contextlib
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace

from pqflow.area.estimate import estimate_area
from pqflow.build import bench, hardware
from pqflow.build.kernel import Bench, Kernel
from pqflow.compiler.timing import Clock
from pqflow.errors import BenchError, FlowError, MissingToolError
from pqflow.jobs.parcel import Parcel
from pqflow.reports import provenance, simulations
from pqflow.reports.store import Report
from pqflow.sweep.settings import Setting
from pqflow.vendor import open_ip, vivado
from pqflow.vendor.boards import clocks_from
from pqflow.vendor.vitis import HlsProject
from pqflow.vendor.workspace import Files
from pqplatform.boards import Resources
from pqplatform.overlay import Overlay

MEASURES = ("cycles", "area", "vivado")


@dataclass(frozen=True)
class Method:
    """What the points of a sweep share."""

    flow: str
    measured: Sequence[str]  # in the order of MEASURES
    max_cycles: int
    depth: int | None


@dataclass(frozen=True)
class Point:
    knobs: Setting
    kernel: Kernel  # with the knobs among its defines
    bench: Bench | None
    overlay: Overlay  # has the board and the clock, and is what Vivado builds


@dataclass
class Measurement:
    figures: Report = field(default_factory=dict)  # keys of a point in the sweep's JSON
    tools: dict[str, str] = field(default_factory=dict)  # keys of the sweep
    files: Files = field(default_factory=dict)


def check(point: Point, method: Method) -> None:
    """Refuse now what `measure` would, hours later."""
    if method.flow == "open":
        Clock(point.overlay.clock_mhz)
    elif "cycles" in method.measured:
        _project(point, method).require_depths()
    if "vivado" in method.measured:
        clocks_from(point.overlay.board, point.overlay.clock_mhz)


def measure(point: Point, method: Method, parcel: Parcel | None) -> Measurement:
    """From the files in `parcel`, if there is one. A point that fails has only an "error"."""
    as_original: Callable[[str], str] = str
    if parcel:
        copy = parcel.unpack()
        point = replace(point, kernel=copy.kernel(point.kernel), bench=copy.bench(point.bench))
        as_original = copy.as_original
    result, output = Measurement(), io.StringIO()
    try:
        if method.flow == "open":
            package = _open_flow(point, method, result, output)
        else:
            package = _vitis(point, method, result)
        if "vivado" in method.measured:
            _implement(point, package(), result)
    except MissingToolError:
        raise
    except FlowError as error:
        print(as_original(f"{output.getvalue() if isinstance(error, BenchError) else ''}{error}"))
        return Measurement({"error": _cause(as_original(str(error)))})
    result.figures["warnings"] = list(map(as_original, result.figures["warnings"]))
    return result


def _cause(message: str) -> str:
    """The line of a point's error that goes in the table."""
    found = re.search(r"(?:error|ERROR): (.*)", message)
    return found[1] if found else message.partition("\n")[0]


def _open_flow(
    point: Point, method: Method, result: Measurement, output: io.StringIO
) -> Callable[[], Files]:
    """Returns what packages the IP. The bench's `output` is of interest only if it fails."""
    kernel, overlay = point.kernel, point.overlay
    design = hardware.compile_kernel(kernel, clock_mhz=overlay.clock_mhz, strict=False)
    result.figures["warnings"] = list(dict.fromkeys(design.misses))
    if "cycles" in method.measured:
        assert point.bench
        with contextlib.redirect_stdout(output):
            calls = bench.run_cosim(kernel, point.bench, design, max_cycles=method.max_cycles)
        cycles = [call.cycles for call in calls]
        summary = simulations.of_calls(calls, provenance.UNKNOWN, schedule={})
        result.tools["cycles_tool"] = summary["tool"]
        result.figures |= {
            "cycles": sum(cycles),
            "mean_cycles": summary["mean"],
            "calls": cycles,
            "kinds": summary["kinds"],
        }
    if "area" in method.measured:
        area = estimate_area(kernel.top, design.verilog, hardware.library_files(design))
        _record_area(point, area.total, area.tool, result)
    return lambda: open_ip.package(kernel.top, design, overlay.board.part)


def _vitis(point: Point, method: Method, result: Measurement) -> Callable[[], Files]:
    """Returns what packages the IP."""
    project = _project(point, method)
    synthesis = project.synthesise()
    result.figures["warnings"] = synthesis.warnings
    if "cycles" in method.measured:
        cosim = project.cosimulate()
        result.tools["cycles_tool"] = cosim.tool
        result.figures["mean_cycles"] = cosim.mean
    if "area" in method.measured:
        _record_area(point, synthesis.area, synthesis.tool, result)
    return project.package


def _project(point: Point, method: Method) -> HlsProject:
    part, clock_mhz = point.overlay.board.part, point.overlay.clock_mhz
    return HlsProject(point.kernel, point.bench, part, clock_mhz, method.depth)


def _implement(point: Point, ip: Files, result: Measurement) -> None:
    """At the point's own clock only: that it misses timing is a result."""
    overlay = point.overlay
    exact_mhz = clocks_from(overlay.board, overlay.clock_mhz)[0]
    attempt = vivado.build(overlay, {point.kernel.top: ip}, exact_mhz)
    _record_area(point, attempt.utilisation.area, attempt.utilisation.tool, result)
    result.figures["timing"] = asdict(attempt.timing)
    files = attempt.report_files()
    if attempt.timing.met:
        files[f"{overlay.name}.bit"] = attempt.bitstream.read_bytes()
        files[f"{overlay.name}.hwh"] = attempt.handoff.read_bytes()
    result.files = files


def _record_area(point: Point, area: Resources, tool: str, result: Measurement) -> None:
    result.tools["area_tool"] = tool
    result.figures |= {**asdict(area), "fits": not area.exceeding(point.overlay.board.resources)}
