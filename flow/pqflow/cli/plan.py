"""The order of run_test.py's work. What can fail quickly comes before what takes hours."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TextIO

from pqflow.build.kernel import Kernel
from pqflow.cli import (
    board_stages,
    compare,
    export_stage,
    flows,
    history,
    report,
    sweep,
    vitis_stages,
    wave,
)
from pqflow.cli.actions import ACTIONS, Action
from pqflow.cli.console import say
from pqflow.cli.flows import Flow
from pqflow.cli.options import has_stages
from pqflow.cli.request import Bitstream, Request, Target
from pqflow.compiler.timing import Clock
from pqflow.errors import MissingToolError
from pqflow.reports import store, verdicts
from pqflow.vendor import boards, export, launchers, workspace
from pqplatform import paths


@dataclass(frozen=True)
class Step:
    title: str
    run: Callable[[], None]
    preview: Callable[[], str | None] = lambda: None
    # The reports that must not say "passed" if it fails, each with its kernel.
    at_stake: Mapping[Path, Kernel] = field(default_factory=dict)
    stage: str = ""  # under which they record that failure


def carry_out(request: Request) -> None:
    options, output = request.options, sys.stdout
    wave.check(request)
    # A comparison is all that goes to standard output, which may be the file of a paper's table.
    is_aside = compare.wanted(options) and not options.dry_run
    with redirect_stdout(sys.stderr if is_aside else output):
        flow = flows.choose(options) if has_stages(options) else None
        stages = _checked_stages(flow, request) if flow else []
        actions = list(_actions(request, output))
        steps = stages + actions
        if options.dry_run:
            for number, step in enumerate(steps, start=1):
                say(f"[{number}/{len(steps)}] {step.title}")
                if preview := step.preview():
                    say(f"  {preview}")
            return
        files = [file for step in steps for file in step.at_stake]
        with verdicts.pages_at_stake(files, say), report.even_after_failure(request):
            recorded = history.recorded(flow.NAME, request) if flow else nullcontext()
            with wave.even_after_failure(request), recorded:
                _run(stages, 1, len(steps))
            _run(actions, len(stages) + 1, len(steps))


def _run(steps: Sequence[Step], first: int, count: int) -> None:
    for number, step in enumerate(steps, start=first):
        if count > 1:
            say(f"[{number}/{count}] {step.title}")
        with ExitStack() as stack:
            for file, kernel in step.at_stake.items():
                stack.enter_context(verdicts.at_stake(file, kernel, step.stage))
            step.run()


def _checked_stages(flow: Flow, request: Request) -> list[Step]:
    steps = list(_stages(flow, request))
    try:
        _check_beforehand(flow, request)
    except MissingToolError as error:
        if not request.options.dry_run:
            raise
        say(f"this would fail, because {error}")
        return [Step(step.title, step.run) for step in steps]
    return steps


def _actions(request: Request, output: TextIO) -> Iterator[Step]:
    def run(action: Action) -> None:
        with redirect_stdout(output) if action is compare else nullcontext():
            action.run(request)

    for action in ACTIONS:
        if action.wanted(request.options):
            title = action.__name__.rpartition(".")[2]
            tested = _reports("open", request, request.targets if action.RUNS_BENCH else ())
            step = Step(title, partial(run, action), at_stake=tested, stage=f"--{title}")
            yield (
                replace(step, preview=partial(sweep.preview, request)) if action is sweep else step
            )


def _check_beforehand(flow: Flow, request: Request) -> None:
    options = request.options
    for bitstream in request.bitstreams:
        boards.clocks_from(bitstream.overlay.board, bitstream.overlay.clock_mhz)
    if options.export:
        export.require_replaceable(export_stage.export_folder(request, request.targets[0]))
    if flow is vitis_stages:
        launchers.find_vitis()
        for target in request.targets:
            vitis_stages.check_sources(request, target)
    elif any((options.csynth, options.cosim, options.vivado, options.export)):
        for target in request.targets:
            Clock(target.clock_mhz)  # refuses one that the open flow does not model
    if request.bitstreams:
        launchers.find_vivado()
        workspace.root()


def _stages(flow: Flow, request: Request) -> Iterator[Step]:
    options = request.options

    def for_each(stage: str, run: Callable[[Request, Target], None]) -> Iterator[Step]:
        title = verdicts.stage_name(stage, has_stalls=options.stall_seed is not None)
        part = export_stage.export_part(request) if stage == "export" else request.board.part
        for target in request.targets if getattr(options, stage) else ():
            name = " ".join([target.kernel.top, *target.kernel.defines])
            preview = partial(flow.preview, request, target, stage, part)
            # A failure of the C++ itself bears on every flow, board and clock.
            everywhere = dict.fromkeys(verdicts.reports_of(target.kernel), target.kernel)
            tested = everywhere if stage == "csim" else _reports(flow.NAME, request, [target])
            yield Step(f"{title} of {name}", partial(run, request, target), preview, tested, title)

    def for_overlay(
        title: str, run: Callable[[Flow, Request, Bitstream], None], bitstream: Bitstream
    ) -> Step:
        # What Vivado makes of an IP refutes no simulation of it.
        return Step(title, partial(run, flow, request, bitstream))

    yield from for_each("csim", flow.simulate)
    yield from for_each("csynth", flow.synthesise)
    for bitstream in request.bitstreams:
        title = f"fit of {bitstream.overlay.name} to the {request.board.name}"
        yield for_overlay(title, board_stages.check_fit, bitstream)
    yield from for_each("cosim", flow.cosimulate)
    yield from for_each("export", partial(export_stage.export_ip, flow))
    if request.bitstreams and (options.jobs > 1 or options.scheduler):
        names = ", ".join(bitstream.overlay.name for bitstream in request.bitstreams)
        build = partial(board_stages.build_side_by_side, flow, request)
        yield Step(f"{names} by Vivado", build)
        return
    for bitstream in request.bitstreams:
        overlay = bitstream.overlay
        ips = ", ".join(f"{ip.count} {ip.top}" for ip in overlay.ips)
        file = paths.built_overlays() / f"{overlay.name}.bit"
        title = f"{file} by Vivado, at {overlay.clock_mhz:g} MHz, with {ips}"
        yield for_overlay(title, board_stages.build, bitstream)


def _reports(flow: str, request: Request, targets: Iterable[Target]) -> dict[Path, Kernel]:
    board = request.board
    return {
        store.path_of(flow, board, each.clock_mhz, each.kernel): each.kernel for each in targets
    }
