"""The open flow's compiler, from Vitis-style C++ to Verilog; see docs/internals/open-flow.md.

The stages are the packages front, elaborate, schedule and verilog, in that order. The last three
share the form that graph.py describes.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pqflow.compiler import refusals
from pqflow.compiler.elaborate.top import elaborate
from pqflow.compiler.errors import CompileError, SourceError
from pqflow.compiler.front.clang import Translation, translate
from pqflow.compiler.front.parser import Program
from pqflow.compiler.front.types import Scalar
from pqflow.compiler.graph import FIRST_REGISTER, Argument, Kernel, Segment
from pqflow.compiler.schedule.advice import advice
from pqflow.compiler.schedule.modules import schedule
from pqflow.compiler.schedule.nests import unsafe_nests
from pqflow.compiler.timing import Clock
from pqflow.compiler.verilog.outline import Part, outline
from pqflow.compiler.verilog.top import write_design

__all__ = ["Argument", "CompileError", "Design", "LoopReport", "Part", "compile_top"]

_LIBRARY = Path(__file__).resolve().parent.parent / "rtl"


@dataclass(frozen=True)
class LoopReport:
    function: str
    label: str
    location: str
    pipelined: bool
    ii: int | None
    depth: int | None


@dataclass(frozen=True)
class Design:
    verilog: str
    outline: Part  # of the top function
    library: list[Path]  # the hand-written Verilog that it needs
    sources: list[Path]  # with their headers
    top_source: Path  # the source file that defines the top function
    warnings: list[str]
    misses: list[str]  # those warnings that are a missed II, or a nest that Vitis must not flatten
    arguments: list[Argument]
    return_offset: int | None
    loops: list[LoopReport]
    returns: Scalar | None = None


def compile_top(
    source: Path,
    top: str,
    *,
    clang: Path,
    more_sources: Sequence[Path] = (),
    include_dirs: Sequence[Path] = (),
    defines: Sequence[str] = (),
    clock_mhz: float = 250,
    double_cycles: int | None = None,
) -> Design:
    """`double_cycles` slows the double adders and multipliers to that latency."""
    clock = Clock(clock_mhz, double_cycles)
    try:
        sources = (source, *more_sources)
        return _compile([translate(clang, s, include_dirs, defines) for s in sources], top, clock)
    except SourceError:
        raise
    except CompileError as error:
        raise CompileError(refusals.explained(str(error))) from None


def _compile(translations: Sequence[Translation], top: str, clock: Clock) -> Design:
    program = Program(translations)
    candidates = program.functions_named(top)
    if len(candidates) != 1:
        files = ", ".join(str(each.source) for each in translations)
        found = f"{files}: {len(candidates) or 'no'} functions are called '{top}'"
        raise SourceError(f"{found}; the top is one function that is not static or inline")
    kernel, returns = elaborate(program, candidates[0]), candidates[0].returns
    misses = schedule(kernel, clock) + unsafe_nests(kernel)
    verilog, modules = write_design(kernel, top, clock)
    return Design(
        verilog=verilog,
        outline=outline(kernel.core),
        library=_library_files(modules),
        sources=list(dict.fromkeys(file for each in translations for file in each.sources)),
        top_source=program.source_of(candidates[0]),
        warnings=kernel.warnings + advice(kernel, clock) + misses,
        misses=misses,
        arguments=kernel.arguments,
        return_offset=FIRST_REGISTER if kernel.returned else None,
        loops=_loop_reports(kernel),
        returns=returns if isinstance(returns, Scalar) else None,
    )


def _library_files(modules: set[str]) -> list[Path]:
    """The files of these modules and of those that they instantiate."""
    files = {path.stem: path for path in _LIBRARY.glob("pq_*.v")}
    found: set[str] = set()
    while pending := modules - found:
        found |= pending
        for name in pending:
            used = re.findall(r"^\s*(pq_\w+)\s", files[name].read_text(encoding="utf-8"), re.M)
            modules = modules | set(used)
    return [files[name] for name in sorted(found)]


def _loop_reports(kernel: Kernel) -> list[LoopReport]:
    reports = []
    for module in kernel.core.family():
        for loop in (loop for loop in module.loops() if not loop.is_branch):
            body = loop.body[0]
            depth = body.length if loop.ii and isinstance(body, Segment) else None
            reports.append(
                LoopReport(module.name, loop.label, loop.where, loop.ii > 0, loop.ii or None, depth)
            )
    return reports
