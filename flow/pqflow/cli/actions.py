"""The work that run_test.py does besides its four stages. Each action is a module here."""

import argparse
from typing import Protocol

from pqflow.cli import compare, leakage, profile, report, sweep, wave
from pqflow.cli.request import Request


class Action(Protocol):
    __name__: str
    NEEDS_TOP: bool
    RUNS_BENCH: bool  # of the top as it stands, so that a failure bears on its report

    def add_options(self, parser: argparse.ArgumentParser) -> None: ...

    def wanted(self, options: argparse.Namespace) -> bool:
        """Whether the command line asks for it."""

    def run(self, request: Request) -> None:
        """Called once, after the stages. Raises FlowError to fail the command."""


# In the order in which they run.
ACTIONS: tuple[Action, ...] = (profile, wave, leakage, sweep, compare, report)
# Each says which of its options would have no effect, if any.
MISUSES = (wave.misuse, sweep.misuse, compare.misuse)
