"""--leakage: which stages' switching activity depends on a secret."""

import argparse
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from pqflow import paths
from pqflow.build import tools
from pqflow.build.progress import announce
from pqflow.cli import values
from pqflow.cli.console import say
from pqflow.cli.request import Request, Target
from pqflow.errors import FlowError

if TYPE_CHECKING:
    from pqflow.device import Device
    from pqflow.leakage.experiment import Stimulus

NEEDS_TOP = True
RUNS_BENCH = False

# By top: given a device, a context with its leakage.experiment.Stimulus. It is a function, so that
# nothing is imported until --leakage asks.
Stimuli = Callable[[], Mapping[str, Callable[["Device"], AbstractContextManager["Stimulus"]]]]

_DEFAULT_TRACES = 100


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--leakage",
        nargs="?",
        const=_DEFAULT_TRACES,
        type=values.whole_number(1),
        metavar="TRACES",
        help="a fixed-against-random t-test on simulated switching activity, with this many "
        f"traces in each set ({_DEFAULT_TRACES})",
    )


def wanted(options: argparse.Namespace) -> bool:
    return options.leakage is not None


def run(request: Request) -> None:
    tools.require_plots("--leakage")
    from pqflow.leakage.experiment import check_traces

    check_traces(request.options.leakage)
    stimuli = request.options.stimuli()
    targets = [target for target in request.targets if target.kernel.top in stimuli]
    if not targets:
        known = ", ".join(stimuli) or "none"
        raise FlowError(f"--leakage needs a top with a secret input; those are: {known}")
    for target in targets:
        _measure(request, target)


def _measure(request: Request, target: Target) -> None:
    from pqflow.device.instrumented import open_instrumented
    from pqflow.leakage import output
    from pqflow.leakage.experiment import measure_leakage

    top, traces = target.kernel.top, request.options.leakage
    with (
        open_instrumented(target.kernel, clock_mhz=target.clock_mhz) as ip,
        request.options.stimuli()[top](ip) as stimulus,
        announce(f"{top}: recording {3 * traces} traces"),
    ):
        leakage = measure_leakage(ip, stimulus, traces)
    title = f"{top}: Welch's t on register toggles (Verilator; no board was measured)"
    say(f"{title}\n{output.as_text(leakage)}")
    file = paths.build_dir() / "leakage" / f"{top}.png"
    file.parent.mkdir(parents=True, exist_ok=True)
    output.plot(leakage, title, file)
    say(f"{top}: wrote {file}")
