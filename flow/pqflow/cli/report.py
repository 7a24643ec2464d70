"""--report: every run so far, on one page."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pqflow.build import tools
from pqflow.cli.console import say
from pqflow.cli.request import Request
from pqflow.errors import FlowError

NEEDS_TOP = False
RUNS_BENCH = False


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--report",
        action="store_true",
        help="write all runs as one HTML, Markdown and JSON page",
    )


def wanted(options: argparse.Namespace) -> bool:
    return bool(options.report)


def run(request: Request) -> None:
    _write()
    options = request.options
    if request.targets and options.csim and not (options.csynth or options.cosim or options.vivado):
        say("C simulation gives no figures; add -s 1 or -o 1 to bring this top into the page")


@contextmanager
def even_after_failure(request: Request) -> Iterator[None]:
    """Whoever asked for the page will look at it next, so it must show what has failed."""
    try:
        yield
    except FlowError:
        if wanted(request.options):
            with suppress(FlowError):  # the first error is the one to show
                _write()
        raise


def _write() -> None:
    tools.require_plots("--report")
    from pqflow.reports.page import write_pages

    for path in write_pages():
        say(f"wrote {path}")
