"""What a bitstream build tries, and in which order, until a design meets timing."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from pqflow.build import doubles
from pqflow.build.knobs import declared_knobs
from pqflow.cli.console import say
from pqflow.cli.flows import Flow
from pqflow.cli.request import Bitstream, Request, Target
from pqflow.compiler.timing import MAX_CLOCK_MHZ
from pqflow.errors import FlowError
from pqflow.reports import store, verdicts
from pqflow.vendor import vivado
from pqflow.vendor.boards import clocks_from
from pqflow.vendor.workspace import Files

# Each takes hours, and a design that needs more has a fault that a slower clock only hides.
_MAX_CLOCKS = 4


def attempts(
    flow: Flow, request: Request, asked: Bitstream, check_fit: Callable[[Bitstream], None]
) -> Iterator[tuple[Bitstream, vivado.Attempt]]:
    """As asked; then with slower doubles; then at each next clock down. Each with what it built."""
    overlay, name = asked.overlay, asked.overlay.name
    clock_mhz, *lower_clocks = clocks_from(overlay.board, overlay.clock_mhz)[:_MAX_CLOCKS]
    chosen, ips = asked, _package(flow, request, asked)
    first = vivado.build(overlay, ips, clock_mhz)
    yield asked, first
    if not _misses_setup(first):
        return

    slower = replace(asked, targets=tuple(map(_with_slow_doubles, asked.targets)))
    if slower != asked:
        say(f"{name}: trying {doubles.SLOW_CYCLES} cycles a double before a slower clock")
        try:
            _repeat_stages(flow, request, asked, slower)
            check_fit(slower)
            slower_ips = _package(flow, request, slower)
            second = vivado.build(overlay, slower_ips, clock_mhz)
        except FlowError as error:
            say(f"{name}: warning: going on without the slower doubles, because {error}")
        else:
            yield slower, second
            if second.timing.met:
                return
            # They cost about as much time as one step of the clock, so they must gain more.
            step_ns = 1000 / lower_clocks[0] - 1000 / clock_mhz
            if second.timing.setup_slack_ns - first.timing.setup_slack_ns > step_ns:
                chosen, ips = slower, slower_ips

    for lower_mhz in lower_clocks:
        attempt = vivado.build(overlay, ips, lower_mhz)
        yield chosen, attempt
        if not _misses_setup(attempt):
            return


def _misses_setup(attempt: vivado.Attempt) -> bool:
    """Nothing that is tried here does anything for hold time."""
    return not attempt.timing.met and attempt.timing.setup_slack_ns < 0


def _package(flow: Flow, request: Request, bitstream: Bitstream) -> dict[str, Files]:
    part = bitstream.overlay.board.part
    return {target.kernel.top: flow.package(request, target, part) for target in bitstream.targets}


def _with_slow_doubles(target: Target) -> Target:
    kernel, cycles = target.kernel, doubles.cycles_of(target.kernel)
    if doubles.KNOB not in declared_knobs(kernel):
        return target
    if cycles is None and target.clock_mhz > MAX_CLOCK_MHZ:
        return target  # Vitis chose, and may have taken more already
    # A clock that is slow enough for fewer cycles has fine steps, which cost less than this would.
    least = doubles.fewest_cycles(target.clock_mhz)
    if least < doubles.DEFAULT_CYCLES or (cycles or least) >= doubles.SLOW_CYCLES:
        return target
    return replace(target, kernel=doubles.with_cycles(kernel, doubles.SLOW_CYCLES))


def _repeat_stages(flow: Flow, request: Request, asked: Bitstream, slower: Bitstream) -> None:
    """An IP that may be delivered passes all that was asked of the one that it replaces."""
    options = request.options
    changed = [target for target in slower.targets if target not in asked.targets]
    stages = {"csim": flow.simulate, "csynth": flow.synthesise, "cosim": flow.cosimulate}
    for target in changed:
        report = store.path_of(flow.NAME, request.board, target.clock_mhz, target.kernel)
        with verdicts.pages_at_stake([report], say):
            for option, run in stages.items():
                if getattr(options, option):
                    stage = verdicts.stage_name(option, has_stalls=options.stall_seed is not None)
                    with verdicts.at_stake(report, target.kernel, stage):
                        run(request, target)
