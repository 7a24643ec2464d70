"""What the stages print."""

from collections.abc import Iterable
from dataclasses import asdict

from pqflow import reports
from pqflow.build.kernel import Kernel
from pqflow.compiler import LoopReport
from pqflow.reports.figures import Loop
from pqplatform.boards import Board, Resources


def say(line: str) -> None:
    print(line, flush=True)


def show_loops(title: str, loops: Iterable[LoopReport | Loop]) -> None:
    say(title)
    for loop in loops:
        if loop.pipelined:
            say(f"  II {loop.ii:>2}  depth {loop.depth or '?':>3}  {loop.function}/{loop.label}")


def show_comparison(kernel: Kernel, board: Board, clock_mhz: float) -> None:
    if table := reports.side_by_side(kernel, board, clock_mhz):
        say(table)


def show_area(title: str, used: Resources, board: Board) -> None:
    say(title)
    available = asdict(board.resources)
    for name, amount in asdict(used).items():
        share = amount / available[name]
        say(f"  {name:<7}{amount:>9,.10g} of {available[name]:>7,}  {share:6.1%}")
