"""The stages that take IPs into a bitstream."""

from collections.abc import Iterable
from functools import partial

from pqflow import reports
from pqflow.build import doubles
from pqflow.cli import closure, overlay_job
from pqflow.cli.console import say, show_area
from pqflow.cli.flows import Flow
from pqflow.cli.request import Bitstream, Request
from pqflow.errors import BuildError, FlowError
from pqflow.jobs import Runner, toolchain
from pqflow.jobs.job import Failure, Job
from pqflow.reports import provenance, store
from pqflow.vendor import platforms, vivado
from pqflow.vendor.boards import PRESETS
from pqflow.vendor.fit import require_fit
from pqflow.vendor.handoff import publish
from pqplatform.boards import Resources


def check_fit(flow: Flow, request: Request, bitstream: Bitstream) -> None:
    overlay, total, tool = bitstream.overlay, Resources(), ""
    for ip, target in zip(overlay.ips, bitstream.targets, strict=True):
        area, tool = flow.area(request, target)
        total += area * ip.count
    show_area(f"{overlay.name}: area of its IPs, estimated by {tool}", total, overlay.board)
    require_fit(overlay.name, total, overlay.board, tool)


def build(flow: Flow, request: Request, bitstream: Bitstream) -> None:
    made = _made(bitstream)
    attempts = closure.attempts(flow, request, bitstream, partial(check_fit, flow, request))
    _report_and_deliver(flow, bitstream, made, attempts)


def build_side_by_side(flow: Flow, request: Request) -> None:
    """Each overlay is delivered as soon as it is built. One that fails stops no other."""
    options, failures = request.options, []
    asked = {
        overlay_job.job(flow, request, each, check_fit): (each, _made(each))
        for each in request.bitstreams
    }

    def on_done(job: Job[overlay_job.Built], outcome: overlay_job.Built | Failure) -> None:
        try:
            if isinstance(outcome, Failure):
                raise BuildError(outcome.message)
            bitstream, made = asked[job]
            _report_and_deliver(flow, bitstream, made, overlay_job.attempts(bitstream, outcome))
        except FlowError as error:
            say(f"{job.name}: failed")
            failures.append(f"{job.name}: {error}")

    # A retry with slower doubles repeats the stages, and the check of fit.
    simulation = options.csim or options.cosim
    tools = toolchain.tools_for(flow.NAME, simulation=simulation, area=True, vivado=True)
    Runner(say, options.jobs, options.scheduler).run(
        list(asked), toolchain.describe(tools), on_done
    )
    if failures:
        count = f"{len(failures)} of {len(asked)} overlays failed"
        raise BuildError("\n".join([count, *failures]))


def _made(bitstream: Bitstream) -> provenance.Made:
    return provenance.made_from(target.kernel for target in bitstream.targets)


def _report_and_deliver(
    flow: Flow,
    bitstream: Bitstream,
    made: provenance.Made,
    attempts: Iterable[tuple[Bitstream, vivado.Attempt]],
) -> None:
    overlay, name, board = bitstream.overlay, bitstream.overlay.name, bitstream.overlay.board
    tried: list[vivado.Attempt] = []
    for built, attempt in attempts:
        tried.append(attempt)
        timing = attempt.timing
        say(
            f"{name}: timing {'met' if timing.met else 'missed'} at {attempt.clock_mhz:.4g} MHz"
            f"{_slowed(built, bitstream)}: "
            f"setup slack {timing.setup_slack_ns} ns, hold slack {timing.hold_slack_ns} ns"
        )
        report = reports.write_overlay_report(
            name,
            flow.NAME,
            board,
            overlay.clock_mhz,
            attempt.utilisation,
            timing,
            attempt.power,
            built_mhz=round(attempt.clock_mhz, 3),
            built_double_cycles=_double_cycles(built),
            ips=_counts(built),
            made=made,
        )
    last = tried[-1]
    show_area(f"{name}: area by {last.utilisation.tool}", last.utilisation.area, board)
    say(f"{name}: wrote {report}; Vivado's own reports are in {last.folder}")
    if not last.timing.met:
        clocks = ", ".join(dict.fromkeys(f"{attempt.clock_mhz:.4g}" for attempt in tried))
        raise BuildError(
            f"{name} missed timing at {clocks} MHz, so no bitstream is delivered; "
            f"{last.folder / 'timing.rpt'} has the paths"
        )
    if last.power.total_w > (budget := PRESETS[board.name].power_budget_w):
        say(
            f"{name}: warning: {last.power.tool} estimates {last.power.total_w:g} W, above our own "
            f"budget of {budget:g} W for the {board.name}. If the board hangs or restarts under "
            "load, lower the clock or use fewer instances"
        )
    delivered = publish(name, last.bitstream, last.handoff)
    is_lower = last.clock_mhz < tried[0].clock_mhz
    slower = f", not the {overlay.clock_mhz:g} asked for" if is_lower else ""
    slower += _slowed(built, bitstream)
    say(f"{name}: wrote {delivered} and {name}.hwh, for {last.clock_mhz:.4g} MHz{slower}")
    say(f"{name}: wrote {platforms.deliver(overlay, last)}, for plain Linux and bare metal")


def _counts(bitstream: Bitstream) -> dict[str, int]:
    return {
        store.variant_name(target.kernel.top, target.kernel.defines): ip.count
        for ip, target in zip(bitstream.overlay.ips, bitstream.targets, strict=True)
    }


def _double_cycles(bitstream: Bitstream) -> dict[str, int]:
    kernels = (target.kernel for target in bitstream.targets)
    return {kernel.top: cycles for kernel in kernels if (cycles := doubles.cycles_of(kernel))}


def _slowed(built: Bitstream, asked: Bitstream) -> str:
    tops = [target.kernel.top for target in built.targets if target not in asked.targets]
    return f", with {doubles.SLOW_CYCLES} cycles a double in {', '.join(tops)}" if tops else ""
