"""Readers of Vitis HLS's synthesis and co-simulation reports."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pqflow.reports.figures import Cosimulation, Loop, Module, Synthesis
from pqflow.reports.text import Row, cell, field, find, read_report, require_whole, table, tables
from pqplatform.boards import Resources

# How the XML, the summary, a module's report and co-simulation each spell "unknown".
_UNKNOWN = ("undef", "-", "?", "NA", "")


def read_synthesis(path: Path) -> Synthesis:
    """Read csynth.xml, csynth.rpt or a module's NAME_csynth.rpt, told apart by content."""
    return read_report(path, "Vitis HLS synthesis", _parse_synthesis)


def read_cosim(path: Path) -> Cosimulation:
    return read_report(path, "Vitis HLS co-simulation", _parse_cosim)


def _parse_synthesis(text: str) -> Synthesis:
    if text.lstrip().startswith("<"):
        return _parse_xml(text)
    return _parse_module(text) if "== Vitis HLS Report for" in text else _parse_summary(text)


def _count(text: str) -> int | None:
    """A number of cycles; of a range such as `4 ~ 126`, the upper end."""
    last = text.rpartition("~")[2].strip()
    return None if last in _UNKNOWN else int(last)


def _area(amount: Callable[[str], str], bram: str = "BRAM_18K") -> Resources:
    # The summary follows an amount with its share of the part, as in `40 (13%)`.
    lut, ff, dsp, halves, uram = (
        _count(amount(name).partition("(")[0]) or 0 for name in ("LUT", "FF", "DSP", bram, "URAM")
    )
    return Resources(lut, ff, dsp, halves / 2, uram)


def _loop(module: str, label: str, ii: str, depth: str, location: str | None = None) -> Loop:
    interval = _count(ii)
    if interval is None:
        return Loop(module, label, location, False, None, None)
    return Loop(module, label, location, True, interval, _count(depth))


def _violation(name: str, issue: str) -> list[str]:
    kind = issue.removesuffix("Violation").strip()
    return [] if kind in _UNKNOWN else [f"{name}: {kind} violation"]


def _parse_xml(text: str) -> Synthesis:
    if "<!DOCTYPE" in text:
        raise ValueError("it declares a document type, which Vitis never does")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise ValueError(f"its XML breaks off or is malformed ({error})") from error
    top = _value(root, "UserAssignments/TopModelName")
    instances = Counter(name.text for name in root.iterfind("RTLDesignHierarchy//ModuleName"))
    loops: list[Loop] = []
    modules, warnings = [], []
    # A module's own XML report has no list of modules: its root describes the module.
    for element in root.findall("ModuleInformation/Module") or [root]:
        name = element.findtext("Name", top)
        modules.append(Module(name, instances[name] or 1, None, _xml_area(element)))
        loops += _xml_loops(name, element)
        for violations in element.iterfind("PerformanceEstimates/SummaryOfViolations"):
            warnings += _violation(name, violations.findtext("IssueType", ""))
            for loop in violations.iterfind(".//*[IssueType]"):
                label = loop.findtext("Name", loop.tag)
                warnings += _violation(f"{name}/{label}", _value(loop, "IssueType"))
    return Synthesis(
        top=top,
        tool=f"Vitis HLS {_value(root, 'ReportVersion/Version')}",
        part=_value(root, "UserAssignments/Part"),
        area=_xml_area(root),
        estimated_period_ns=float(_value(root, "PerformanceEstimates/*/EstimatedClockPeriod")),
        latency=_count(_value(root, "PerformanceEstimates/*/Worst-caseLatency")),
        loops=loops,
        modules=modules,
        warnings=warnings,
    )


def _value(element: Element, path: str) -> str:
    text = element.findtext(path)
    if text is None:
        raise ValueError(f"it has no element {path}")
    return text.strip()


def _xml_area(module: Element) -> Resources:
    return _area(lambda name: _value(module, f"AreaEstimates/Resources/{name}"))


def _xml_loops(name: str, module: Element) -> Iterator[Loop]:
    # A loop's tag is its label. Releases from 2023.2 give its place in the source elsewhere.
    places = {
        loop.tag: loop.findtext("SourceLocation")
        for loop in module.iterfind("PerformanceEstimates/*/SummaryOfLoopViolations//*[Name]")
    }
    for loop in module.iterfind("PerformanceEstimates/SummaryOfLoopLatency//*[TripCount]"):
        ii, depth = loop.findtext("PipelineII", ""), loop.findtext("PipelineDepth", "")
        yield _loop(name, loop.findtext("Name", loop.tag), ii, depth, places.get(loop.tag))


def _parse_summary(text: str) -> Synthesis:
    top = find(r"^== Synthesis Summary Report of '(.+)'", text, "title")
    require_whole(text, "== Pragma Report")
    rows = table(text, "Modules & Loops")
    instances: Counter[str] = Counter()
    areas: dict[str, Resources] = {}
    loops, warnings = [], []
    enclosing: list[tuple[int, str]] = []  # the indentation and name of each module above a row
    for row in rows:
        mark, _, name = cell(row, "Modules & Loops").rstrip("*").partition(" ")
        indentation = row["Modules & Loops"].index(mark)
        enclosing = [entry for entry in enclosing if entry[0] < indentation]
        if mark == "+":
            enclosing.append((indentation, name))
            instances[name] += 1
            areas[name] = _row_area(row, "BRAM")
        elif not enclosing:
            raise ValueError(f"its loop {name} is in no module")
        module = enclosing[-1][1]
        if instances[module] > 1:
            continue  # the table repeats a module's rows for each instance
        if mark != "+":
            loops.append(_loop(module, name, cell(row, "Interval"), cell(row, "Iteration Latency")))
        subject = module if mark == "+" else f"{module}/{name}"
        warnings += _violation(subject, cell(row, "Issue Type"))
    return Synthesis(
        top=top,
        tool=_tool(text),
        part=field(text, "Target device"),
        area=_row_area(rows[0], "BRAM"),
        estimated_period_ns=None,
        latency=_count(cell(rows[0], "Latency (cycles)")),
        loops=loops,
        modules=[Module(name, count, None, areas[name]) for name, count in instances.items()],
        warnings=warnings,
    )


def _parse_module(text: str) -> Synthesis:
    top = find(r"^== Vitis HLS Report for '(.+)'", text, "title")
    require_whole(text, "== Interface")
    totals = [row for row in table(text, "Name", "BRAM_18K") if cell(row, "Name") == "Total"]
    if not totals:
        raise ValueError("its table of area has no total")
    area = _row_area(totals[0])
    loops = [
        _loop(
            top,
            cell(row, "Loop Name").lstrip("-+* "),
            cell(row, "Initiation Interval achieved"),
            cell(row, "Iteration Latency"),
        )
        for rows in tables(text)
        for row in rows
        if "Loop Name" in row
    ]
    period = cell(table(text, "Clock", "Estimated")[0], "Estimated")
    return Synthesis(
        top=top,
        tool=_tool(text),
        part=field(text, "Target device"),
        area=area,
        estimated_period_ns=float(period.removesuffix("ns")),
        latency=_count(cell(table(text, "Pipeline Type")[0], "Latency (cycles) max")),
        loops=loops,
        modules=[Module(top, 1, None, area)],
        warnings=[],
    )


def _row_area(row: Row, bram: str = "BRAM_18K") -> Resources:
    return _area(lambda name: cell(row, name), bram)


def _tool(text: str) -> str:
    return f"Vitis HLS {field(text, 'Version').partition(' ')[0]}"


def _parse_cosim(text: str) -> Cosimulation:
    require_whole(text)
    # There is a row for VHDL and one for Verilog. That of the language not simulated is all NA.
    ran = [row for row in table(text, "RTL", "Status") if cell(row, "Status") != "NA"]
    if not ran:
        raise ValueError("it shows no simulation in either language")
    least, mean, most = (
        _count(cell(ran[0], f"Latency(Clock Cycles) {name}")) for name in ("min", "avg", "max")
    )
    simulator = re.search(r"^Simulation tool *: *(\w+)", text, re.MULTILINE)
    tool = "Vitis HLS co-simulation" + (f" in {simulator[1]}" if simulator else "")
    return Cosimulation(tool, all(cell(row, "Status") == "Pass" for row in ran), least, mean, most)
