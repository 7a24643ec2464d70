"""--sweep: figures over a kernel's knobs and clocks. Also the options that spread such work out."""

import argparse
import re

from pqflow import sweep
from pqflow.build import doubles, tools
from pqflow.build.kernel import Kernel
from pqflow.build.knobs import knob_names
from pqflow.cli import values
from pqflow.cli.console import say
from pqflow.cli.request import Request, knobs_of, resolve
from pqflow.errors import FlowError
from pqflow.jobs import Runner
from pqflow.reports import sweeps
from pqflow.sweep.point import MEASURES, Method, Point
from pqflow.sweep.settings import Setting, grid, one_at_a_time

NEEDS_TOP = True
RUNS_BENCH = False

_DEFAULT_MEASURES = ("cycles", "area")
# More rows would scroll the points out of sight. The Markdown has them all.
_MAX_SHOWN_KINDS = 32
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9A-Fa-f:]+\]):(?P<port>[0-9]{1,5})")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sweep",
        nargs="*",
        type=_knob_values,
        metavar="NAME=N,N",
        help="measure the top at these values of knobs, at each --clock; in the open flow unless "
        "--flow is vitis (with one clock, 1, 2 and 4 of its lanes, stages and interleaving)",
    )
    parser.add_argument(
        "--measure",
        type=_measures,
        metavar="WHAT,WHAT",
        help="what --sweep measures: cycles; area, as the flow estimates it; or vivado, for the "
        f"area and timing of a build of each point ({','.join(_DEFAULT_MEASURES)})",
    )
    parser.add_argument(
        "--jobs",
        type=values.whole_number(1),
        default=1,
        metavar="N",
        help="run up to N points of --sweep, or overlays of -v 1, side by side (1)",
    )
    parser.add_argument(
        "--scheduler",
        type=_address,
        metavar="ADDRESS",
        help="run them on the Dask cluster at tcp://HOST:PORT",
    )


def _knob_values(text: str) -> tuple[str, list[int]]:
    name, _, numbers = text.partition("=")
    try:
        return name, [values.knob(f"{name}={number}")[1] for number in numbers.split(",")]
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=N,N with whole numbers") from None


def _measures(text: str) -> tuple[str, ...]:
    names = set(text.split(","))
    if not names <= set(MEASURES):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of {', '.join(MEASURES)}")
    if {"area", "vivado"} <= names:
        raise argparse.ArgumentTypeError("area and vivado both give the area; name one of them")
    return tuple(name for name in MEASURES if name in names)


def _address(text: str) -> str:
    if not ((match := _ADDRESS.fullmatch(text)) and 0 < int(match["port"]) < 1 << 16):
        raise argparse.ArgumentTypeError(f"{text!r} is not an address, such as tcp://host:8786")
    return text


def wanted(options: argparse.Namespace) -> bool:
    return options.sweep is not None


def misuse(options: argparse.Namespace) -> str | None:
    if options.measure and not wanted(options):
        return "--measure goes with --sweep"
    for is_given, flag in ((options.jobs > 1, "--jobs"), (options.scheduler, "--scheduler")):
        if is_given and not (wanted(options) or options.vivado):
            return f"{flag} goes with --sweep or -v 1"
    if options.jobs > 1 and options.scheduler:
        return "--jobs does not go with --scheduler, whose workers set that number"
    return None


def preview(request: Request) -> str:
    names = [sweeps.label(point.knobs, point.overlay.clock_mhz) for point in _points(request)]
    return f"{len(names)} points: {'; '.join(names)}"


def run(request: Request) -> None:
    tools.require_plots("--sweep")
    options, points = request.options, _points(request)
    # Not by what is installed: a sweep in Vitis takes hours, and so must be asked for.
    flow = "vitis" if options.flow == "vitis" else "open"
    method = Method(flow, options.measure or _DEFAULT_MEASURES, options.max_cycles, options.depth)
    result = sweep.sweep(points, method, Runner(say, options.jobs, options.scheduler))
    files = sweeps.write_sweep(result)
    by_point, *by_kind = sweeps.tables(result)
    shown = [by_point, *(table for table in by_kind if len(table.rows) <= _MAX_SHOWN_KINDS)]
    say("\n\n".join(table.text() for table in shown))
    for path in files:
        say(f"wrote {path}")


def _points(request: Request) -> list[Point]:
    options = request.options
    if len(request.targets) > 1:
        raise FlowError(f"--sweep goes with one IP, and {options.top} has {len(request.targets)}")
    target, measured = request.targets[0], options.measure or _DEFAULT_MEASURES
    if target.kernel.top.startswith(f"{options.top}_"):
        # With Vivado a family stands for its overlays, even if it has but one IP.
        options = _amended(options, top=target.kernel.top)
    clocks = options.clocks or [target.clock_mhz]
    return [
        _point(options, setting, clock_mhz, needs_bench="cycles" in measured)
        for setting in _settings(options, target.kernel, len(clocks))
        for clock_mhz in clocks
    ]


def _settings(options: argparse.Namespace, kernel: Kernel, clocks: int) -> list[Setting]:
    named: dict[str, list[int]] = {}
    for name, numbers in options.sweep:
        named.setdefault(name, []).extend(numbers)
    if named or clocks > 1:
        settings = grid(named, clocks)
    else:
        settings = one_at_a_time([] if options.src else knob_names(kernel.top))
    if not settings:
        raise FlowError(
            f"{kernel.top} has no knob to sweep by default; name one, as NAME=1,2,4, "
            "or give several clocks"
        )
    # A knob that is held fixed is part of each point too, so that the results name it.
    held = knobs_of(options if doubles.cycles_of(kernel) else _amended(options, double_cycles=None))
    return [{**held, **setting} for setting in settings]


def _point(
    options: argparse.Namespace, setting: Setting, clock_mhz: float, *, needs_bench: bool
) -> Point:
    """What --knob and -v 1 would build, after the same checks."""
    amended = _amended(options, knob=list(setting.items()), clock=float(clock_mhz), vivado=1)
    (bitstream,) = resolve(amended).bitstreams
    (target,) = bitstream.targets
    bench = target.required_bench if needs_bench else target.bench
    return Point(setting, target.kernel, bench, bitstream.overlay)


def _amended(options: argparse.Namespace, **changes: object) -> argparse.Namespace:
    return argparse.Namespace(**{**vars(options), **changes})
