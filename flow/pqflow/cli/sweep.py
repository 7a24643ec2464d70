"""--sweep: cycles against area over a kernel's knobs."""

import argparse

from pqflow import sweep
from pqflow.build import doubles, tools
from pqflow.build.kernel import Kernel
from pqflow.build.knobs import knob_names
from pqflow.cli.console import say
from pqflow.cli.request import Request, knobs_of, resolve
from pqflow.cli.values import knob
from pqflow.errors import FlowError

NEEDS_TOP = True
RUNS_BENCH = False


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sweep",
        nargs="*",
        type=_knob_values,
        metavar="NAME=N,N",
        help="plot the open flow's cycles against area over these values of knobs "
        "(1, 2 and 4 of the top's lanes, stages and interleaving)",
    )


def _knob_values(text: str) -> tuple[str, list[int]]:
    name, _, values = text.partition("=")
    try:
        return name, [knob(f"{name}={value}")[1] for value in values.split(",")]
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=N,N with whole numbers") from None


def wanted(options: argparse.Namespace) -> bool:
    return options.sweep is not None


def run(request: Request) -> None:
    tools.require_plots("--sweep")
    options = request.options
    if len(request.targets) > 1:
        raise FlowError(f"--sweep goes with one IP, and {options.top} has {len(request.targets)}")
    target = request.targets[0]
    result = sweep.sweep(
        [(setting, _variant(options, setting)) for setting in _settings(options, target.kernel)],
        target.required_bench,
        request.board,
        target.clock_mhz,
        max_cycles=options.max_cycles,
        say=say,
    )
    files = sweep.write_sweep(result, request.board)
    say(sweep.table(result).text())
    for path in files:
        say(f"wrote {path}")


def _settings(options: argparse.Namespace, kernel: Kernel) -> list[sweep.Setting]:
    values: dict[str, list[int]] = {}
    for name, numbers in options.sweep:
        values.setdefault(name, []).extend(numbers)
    if values:
        settings = sweep.grid(values)
    else:
        settings = sweep.one_at_a_time([] if options.src else knob_names(kernel.top))
    if not settings:
        raise FlowError(f"{kernel.top} has no knob to sweep by default; name one, as NAME=1,2,4")
    # A knob that is held fixed is part of each point too, so that the results name it.
    held = knobs_of(options if doubles.cycles_of(kernel) else _amended(options, double_cycles=None))
    return [{**held, **setting} for setting in settings]


def _variant(options: argparse.Namespace, setting: sweep.Setting) -> Kernel:
    """The kernel that --knob would give, after the same checks."""
    return resolve(_amended(options, knob=list(setting.items()))).targets[0].kernel


def _amended(options: argparse.Namespace, **changes: object) -> argparse.Namespace:
    return argparse.Namespace(**{**vars(options), **changes})
