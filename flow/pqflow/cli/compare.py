"""--compare: kept runs in one table. --label, which keeps them, is carried out by history.py."""

import argparse

from pqflow.cli.console import say
from pqflow.cli.request import Request
from pqflow.reports import comparison, labels

NEEDS_TOP = False
RUNS_BENCH = False


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--label", type=_label, metavar="NAME", help="keep this run's figures under that name")
    add(
        "--compare",
        action="extend",
        nargs="+",
        type=_label,
        metavar="NAME",
        help="print a table of the runs with these labels, or of the latest runs of these tops",
    )
    add("--format", choices=comparison.FORMATS, help="of that table (md)")
    add(
        "--kind",
        metavar="ARG=N,...",
        help="there, the kind of call whose cycles are compared (the slowest that the runs share)",
    )


def _label(text: str) -> str:
    try:
        return labels.tidy(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def misuse(options: argparse.Namespace) -> str | None:
    for name in ("format", "kind"):
        if getattr(options, name) is not None and not wanted(options):
            return f"--{name} goes with --compare"
    if options.label and not (options.csynth or options.cosim or options.vivado):
        return "--label keeps the figures of -s 1, -o 1 or -v 1; give one of them"
    if options.label and options.stall_seed is not None:
        return "--label does not go with --stall-seed, whose cycles are never recorded"
    return None


def wanted(options: argparse.Namespace) -> bool:
    return options.compare is not None


def run(request: Request) -> None:
    options = request.options
    say(comparison.compare(options.compare, options.format or "md", options.kind))
