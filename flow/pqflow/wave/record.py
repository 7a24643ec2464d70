"""Recording one call of a bench as an FST file."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pqflow.build import bench
from pqflow.build.kernel import Bench, Kernel
from pqflow.compiler import Design
from pqflow.errors import BenchError, FlowError, NoSuchCallError
from pqflow.wave import monitor, programs
from pqflow.wave.signals import View
from pqplatform.forking import no_fork


class Recording(NamedTuple):
    calls: list[bench.Call]  # all that the bench made
    signals: int


def record_call(
    kernel: Kernel,
    test_bench: Bench,
    design: Design,
    file: Path,
    *,
    clock_mhz: float,
    call: int = 1,
    stall_seed: int | None = None,
    max_cycles: int = bench.DEFAULT_MAX_CYCLES,
) -> Recording:
    """`file` is replaced if the call began, even if BenchError follows, and is else left alone."""
    view = View(design)
    writer = programs.fst_writer()
    simulator = programs.simulator(kernel.top, design, view)
    calls: list[bench.Call] = []
    failure = None
    with tempfile.TemporaryDirectory() as scratch, _beside(file) as draft:
        layout, pipe = Path(scratch, "layout"), Path(scratch, "pipe")
        layout.write_text(monitor.layout(kernel.top, view))
        with _fed_from(pipe, [writer, layout, repr(clock_mhz), draft]) as process:
            try:
                calls = bench.run_cosim(
                    kernel,
                    test_bench,
                    design,
                    stall_seed=stall_seed,
                    max_cycles=max_cycles,
                    simulator=simulator,
                    environment={"PQ_WAVE_PIPE": str(pipe), "PQ_WAVE_CALL": str(call)},
                )
            except BenchError as error:
                failure = error
            cycles, complaint = process.communicate()
        if process.returncode:
            causes = complaint.decode().splitlines() or [f"writer's status {process.returncode}"]
            raise FlowError(f"cannot write {file}: {causes[-1]}")
        if int(cycles) == 0 and failure:
            raise BenchError(f"{failure}. Call {call} never began, so {file} was not written")
        if int(cycles) == 0:
            raise NoSuchCallError.of(call, len(calls))
        draft.replace(file.resolve())
    if failure:
        raise BenchError(f"{failure}. {file} has call {call}, as far as it ran")
    return Recording(calls, sum(1 for _ in view.root.walk()))


@contextmanager
def _beside(file: Path) -> Iterator[Path]:
    """A name from which one rename replaces the file."""
    with tempfile.TemporaryDirectory(prefix=".wave-", dir=file.resolve().parent) as folder:
        yield Path(folder, "draft.fst")


@contextmanager
def _fed_from(pipe: Path, command: list[str | Path]) -> Iterator[subprocess.Popen[bytes]]:
    """A process that reads a new named pipe. Its input lasts until `communicate` is called.

    Our own end sees to that: without one, the input would end before the simulator opens the pipe.
    """
    os.mkfifo(pipe)
    # Each end waits for the other, unless it is opened like this.
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as source:
        own_end = pipe.open("wb")
        os.set_blocking(source.fileno(), True)
        with no_fork:  # as in tools.py
            process = subprocess.Popen(
                command, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
    process.stdin = own_end
    with process:
        try:
            yield process
        finally:
            process.kill()
