"""The stages of one kernel in the open flow."""

from pqflow import reports
from pqflow.area.estimate import Area, estimate_area
from pqflow.build import bench, hardware
from pqflow.cli.console import (
    explaining_failure,
    say,
    show_area,
    show_comparison,
    show_loops,
    show_warnings,
)
from pqflow.cli.request import Request, Target
from pqflow.compiler import Design
from pqflow.compiler.timing import Clock
from pqflow.reports import kinds, provenance, simulations, store
from pqflow.vendor import open_ip
from pqflow.vendor.fit import require_fit
from pqflow.vendor.workspace import Files
from pqplatform.boards import Resources

NAME = "open"


def simulate(request: Request, target: Target) -> None:
    with explaining_failure():
        bench.run_csim(target.kernel, target.required_bench)
    say(f"{target.kernel.top}: C simulation passed")


def synthesise(request: Request, target: Target) -> None:
    kernel, top, board = target.kernel, target.kernel.top, request.board
    made = provenance.made_from([kernel])
    design = compile_target(target, warn=True)
    show_loops(f"{top}: pipelined loops at an assumed {target.clock_mhz:g} MHz", design.loops)
    area = _estimate(target, design)
    show_area(f"{top}: area by {area.tool}", area.total, board)
    if path := area.deepest:
        say(
            f"{top}: deepest logic {path.ns:.2f} ns by the flow's delay model, of "
            f"{Clock(target.clock_mhz).budget:.2f} allowed, from {path.start} to {path.end}"
        )
    if path := area.deepest_with_fan_out:
        period = 1000 / target.clock_mhz
        say(
            f"{top}: with fan-out {path.ns:.2f} ns, in a period of {period:.2f}, from "
            f"{path.start} to {path.end}; its most loaded net drives {path.loads:,} inputs"
        )
        if path.ns > period:
            say(f"{top}: so this clock needs Vivado to replicate that net's driver, or fewer loads")
    written = reports.write_open_report(kernel, board, target.clock_mhz, design, area, made)
    say(f"{top}: wrote {written}")
    show_comparison(kernel, board, target.clock_mhz)
    require_fit(top, area.total, board, area.tool)
    say(f"{top}: fits the {board.name} by this estimate; timing is not checked")


def cosimulate(request: Request, target: Target) -> None:
    options, kernel = request.options, target.kernel
    made = provenance.made_from([kernel], target.required_bench)
    design = compile_target(target, warn=not options.csynth)
    made = provenance.by_open_flow(made, design)
    with explaining_failure():
        calls = bench.run_cosim(
            kernel,
            target.required_bench,
            design,
            stall_seed=options.stall_seed,
            max_cycles=options.max_cycles,
        )
    cycles = [call.cycles for call in calls]
    spread = f"{len(cycles)} calls, from {min(cycles):,} to" if len(cycles) > 1 else "1 call of"
    say(
        f"{kernel.top}: co-simulation passed (Verilator, {target.clock_mhz:g} MHz latencies): "
        f"{spread} {max(cycles):,} cycles"
    )
    if options.stall_seed is None:
        simulation = simulations.of_calls(calls, made, store.schedule_of(design))
        if 1 < len(simulation["kinds"]) < len(calls):
            say(kinds.table(f"{kernel.top}: cycles by kind of call", simulation).text())
        report = store.path_of(NAME, request.board, target.clock_mhz, kernel)
        try:
            simulations.add(report, simulation)
        except reports.ReportError as error:
            if options.label:
                raise
            say(f"{kernel.top}: warning: the cycles are not recorded: {error}")


def area(request: Request, target: Target) -> tuple[Resources, str]:
    estimate = _estimate(target, compile_target(target))
    return estimate.total, estimate.tool


def package(request: Request, target: Target, part: str) -> Files:
    return open_ip.package(target.kernel.top, compile_target(target), part)


def preview(request: Request, target: Target, stage: str, part: str) -> str | None:
    return None  # the cache cannot tell what it holds without compiling


def compile_target(target: Target, *, warn: bool = False) -> Design:
    kernel = target.kernel
    design = hardware.compile_kernel(kernel, clock_mhz=target.clock_mhz, strict=False)
    if warn:
        show_warnings(kernel.top, design.warnings)
    return design


def _estimate(target: Target, design: Design) -> Area:
    return estimate_area(target.kernel.top, design.verilog, hardware.library_files(design))
