"""The command line of run_test.py."""

import argparse
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from pqflow import bench, hardware, paths
from pqflow.area import Area, estimate_area
from pqflow.compiler import Design
from pqflow.errors import FlowError
from pqflow.kernel import Kernel, project_bench, project_kernel, project_tops
from pqflow.report import write_report
from pqflow.resources import BOARDS, Board


def _whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) < 1 << 64):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        return int(text)

    return parse


def _megahertz(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of MHz")
    return value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="run_test.py", description="Simulate and synthesise an HLS kernel."
    )
    add = parser.add_argument
    tops = ", ".join(project_tops())
    add("-t", "--top", required=True, help=f"{tops}; falcon for all its IPs; or a top in --src")
    for short, name, default, meaning in (
        ("-c", "--csim", 1, "run the test bench on the C++"),
        ("-s", "--csynth", 0, "compile to Verilog, estimate area and write a report"),
        ("-o", "--cosim", 0, "run the test bench on the RTL, and count cycles"),
        ("-v", "--vivado", 0, "build a bitstream; not available yet"),
    ):
        add(short, name, type=int, choices=(0, 1), default=default, help=f"{meaning} ({default})")
    add("--board", choices=BOARDS, default="zcu104", help="the board to fit (zcu104)")
    add("--clock", type=_megahertz, default=250.0, metavar="MHZ", help="the clock to assume (250)")
    add("--flow", choices=("auto", "vitis", "open"), default="auto", help="only open is available")
    add("--src", type=Path, metavar="FILE", help="a kernel of your own")
    add("--tb", type=Path, metavar="FILE", help="a test bench of your own")
    add(
        "--stall-seed",
        type=_whole_number(0),
        metavar="N",
        help="in co-simulation, stall the buses and start the registers at random",
    )
    add(
        "--max-cycles",
        type=_whole_number(1),
        default=bench.DEFAULT_MAX_CYCLES,
        metavar="N",
        help=f"in co-simulation, the most that a call may take ({bench.DEFAULT_MAX_CYCLES})",
    )
    return parser


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_args(argv)
    if options.flow == "vitis":
        parser.error("the Vitis flow is not available yet; use --flow open")
    if options.vivado:
        parser.error("-v 1 is not available yet: the open flow makes no bitstream")
    if not (options.csim or options.csynth or options.cosim):
        parser.error("nothing to do: set -c, -s or -o to 1")
    if options.src and not options.tb and (options.csim or options.cosim):
        parser.error("simulating --src needs --tb; to synthesise only, give -c 0 -s 1")
    if options.tb and options.top == "falcon" and not options.src:
        parser.error("--tb goes with one top, not with all of falcon")
    return options


def _kernels(options: argparse.Namespace) -> list[Kernel]:
    if options.src:
        return [Kernel(options.src, options.top, [options.src.parent, paths.HLS])]
    family = [top for top in project_tops() if top.startswith(f"{options.top}_")]
    return [project_kernel(top) for top in family or [options.top]]


def _run_stages(kernel: Kernel, options: argparse.Namespace) -> None:
    top, test_bench = kernel.top, options.tb or project_bench(kernel.top)
    if options.csim:
        bench.run_csim(kernel, test_bench)
        _say(f"{top}: C simulation passed")
    if not (options.csynth or options.cosim):
        return
    # A missed II fails the project's kernels, and only warns in a user's.
    design = hardware.compile_kernel(kernel, clock_mhz=options.clock, strict=not options.src)
    for warning in design.warnings:
        _say(f"{top}: warning: {warning}")
    if options.cosim:
        cycles = bench.run_cosim(
            kernel, test_bench, design, stall_seed=options.stall_seed, max_cycles=options.max_cycles
        )
        _say(
            f"{top}: co-simulation passed (Verilator, {options.clock:g} MHz latencies): "
            f"{len(cycles)} calls, from {min(cycles):,} to {max(cycles):,} cycles"
        )
    if options.csynth:
        _synthesise(top, design, BOARDS[options.board], options.clock)


def _synthesise(top: str, design: Design, board: Board, clock_mhz: float) -> None:
    _say(f"{top}: pipelined loops at an assumed {clock_mhz:g} MHz")
    for loop in design.loops:
        if loop.pipelined:
            _say(f"  II {loop.ii:>2}  depth {loop.depth:>3}  {loop.function}/{loop.label}")
    area = estimate_area(top, design.verilog, hardware.library_files(design))
    _show_area(top, area, board)
    _say(f"{top}: wrote {write_report(top, board, clock_mhz, design, area)}")
    if lacking := area.total.exceeding(board.resources):
        raise FlowError(f"{top} does not fit the {board.name}: too many {', '.join(lacking)}")
    _say(f"{top}: fits the {board.name} by this estimate; timing is not checked")


def _show_area(top: str, area: Area, board: Board) -> None:
    _say(f"{top}: area by {area.tool}")
    available = asdict(board.resources)
    for name, used in asdict(area.total).items():
        share = used / available[name]
        _say(f"  {name:<7}{used:>9,.10g} of {available[name]:>7,}  {share:6.1%}")


def _say(line: str) -> None:
    print(line, flush=True)


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 if every stage passed and 1 if one failed. Wrong usage exits with 2."""
    options = _parse(argv)
    try:
        for kernel in _kernels(options):
            _run_stages(kernel, options)
    except (FlowError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 0
