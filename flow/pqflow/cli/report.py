"""--report: every report so far, on one page."""

import argparse

from pqflow.build import tools
from pqflow.cli.console import say
from pqflow.cli.request import Request

NEEDS_TOP = False
RUNS_BENCH = False


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--report",
        action="store_true",
        help="write all reports as one HTML, Markdown and JSON page",
    )


def wanted(options: argparse.Namespace) -> bool:
    return bool(options.report)


def run(request: Request) -> None:
    tools.require_plots("--report")
    from pqflow.reports.page import write_pages

    for path in write_pages():
        say(f"wrote {path}")
    if request.targets and not request.options.csynth:
        say("the page holds what has been synthesised; add -s 1 to bring this top into it")
