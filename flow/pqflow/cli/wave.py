"""--wave: one call of the bench as an FST waveform."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pqflow.cli import values
from pqflow.cli.console import say
from pqflow.cli.open_stages import compile_target
from pqflow.cli.request import Request, Target
from pqflow.errors import BenchError, FlowError
from pqflow.wave.record import record_call

NEEDS_TOP = True
RUNS_BENCH = True


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--wave",
        type=_fst_file,
        metavar="FILE.fst",
        help="write a waveform of one call of the bench, on the open flow's RTL",
    )
    parser.add_argument(
        "--call",
        type=values.whole_number(1),
        metavar="N",
        help="the call that --wave records (1)",
    )


def _fst_file(text: str) -> Path:
    """A link is followed, so what it leads to must be a waveform's name too."""
    file = Path(text)
    try:
        real = file.resolve()
        if not text.endswith(".fst") or real.suffix != ".fst":
            raise argparse.ArgumentTypeError(f"{real} is not a name that ends in .fst")
        if real.exists() and not real.is_file():
            raise argparse.ArgumentTypeError(f"cannot write {file}: it is not a plain file")
        if real.exists():
            real.open("ab").close()
        tempfile.TemporaryFile(dir=real.parent).close()
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot write {file}: {error.strerror}") from error
    except RuntimeError as error:  # a loop of links
        raise argparse.ArgumentTypeError(f"cannot write {file}: {error}") from error
    return file


def wanted(options: argparse.Namespace) -> bool:
    return options.wave is not None


def misuse(options: argparse.Namespace) -> str | None:
    if options.call is not None and not wanted(options):
        return "--call goes with --wave"
    if wanted(options) and options.flow == "vitis":
        return "--wave records the open flow's RTL, so it does not go with --flow vitis"
    return None


def check(request: Request) -> None:
    """Refuses what cannot work, before any stage takes its time."""
    if wanted(request.options):
        _target(request)


@contextmanager
def even_after_failure(request: Request) -> Iterator[None]:
    """For the stages: a bench that fails there is the one whose waveform is needed most."""
    try:
        yield
    except BenchError:
        if wanted(request.options):
            try:
                run(request)
            except FlowError as error:  # it says what became of the file
                say(f"--wave: {error}")
        raise


def _target(request: Request) -> Target:
    options, targets = request.options, request.targets
    if len(targets) > 1:
        tops = ", ".join(target.kernel.top for target in targets)
        raise FlowError(f"--wave goes with one IP, and {options.top} has {len(targets)}: {tops}")
    if targets[0].bench is None:
        raise FlowError("--wave needs --tb, the bench whose call it records")
    return targets[0]


def run(request: Request) -> None:
    options, target = request.options, _target(request)
    call = options.call or 1
    calls, signals = record_call(
        target.kernel,
        target.required_bench,
        compile_target(target, warn=not (options.csynth or options.cosim)),
        options.wave,
        clock_mhz=target.clock_mhz,
        call=call,
        stall_seed=options.stall_seed,
        max_cycles=options.max_cycles,
    )
    say(
        f"{target.kernel.top}: wrote {options.wave}: call {call} of {len(calls)}, "
        f"{calls[call - 1].cycles:,} cycles, {signals:,} signals "
        f"(Verilator, the open flow's RTL at an assumed {target.clock_mhz:g} MHz)"
    )
