"""What the stages print."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict

from pqflow import reports
from pqflow.build.kernel import Kernel
from pqflow.compiler import LoopReport
from pqflow.errors import BenchError
from pqflow.reports import store
from pqflow.reports.figures import Loop
from pqplatform.boards import Board, Resources


def say(line: str) -> None:
    print(line, flush=True)


def show_warnings(top: str, warnings: Sequence[str]) -> None:
    """Each once, though a template's instances repeat them, and all missed IIs as one."""
    misses = store.missed_intervals(warnings)
    for warning in dict.fromkeys(warnings):
        if warning not in misses:
            say(f"{top}: warning: {warning}")
    if misses:
        say(f"{top}: warning: it misses its II, so these figures are of a slower schedule")
        for miss in misses:
            say(f"  {miss}")


class _LastWords(io.TextIOBase):
    """Passes a bench's output on, and remembers the line that best explains a failure."""

    def __init__(self) -> None:
        self._output, self.line = sys.stdout, ""

    def write(self, text: str) -> int:
        for line in text.splitlines():
            is_routine = line.startswith("cosim: call") and " took " in line
            if line.strip() and not is_routine and not self.line.startswith("cosim: "):
                self.line = line.strip()
        return self._output.write(text)

    def flush(self) -> None:
        self._output.flush()


@contextmanager
def explaining_failure() -> Iterator[None]:
    """A bench's exit status names no cause, and the report is read without the terminal."""
    words = _LastWords()
    try:
        with redirect_stdout(words):
            yield
    except BenchError as error:
        if not words.line:
            raise
        raise BenchError(f"{error}: {words.line.removeprefix('cosim: ')[:300]}") from error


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
