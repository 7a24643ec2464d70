"""The options of run_test.py, and the rules for combining them."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from pqflow.build import bench, doubles
from pqflow.build.kernel import project_tops
from pqflow.cli import values
from pqflow.cli.actions import ACTIONS, MISUSES
from pqflow.cli.request import DEFAULT_BOARD
from pqplatform.boards import BOARDS

_ONLY_ONE = {
    "sweep": "put every NAME=N,N after one --sweep",
}


class _StoreOnce(argparse.Action):
    """Refuses a second value, which argparse would let replace the first without a word."""

    _is_given = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        options: argparse.Namespace,
        value: object,
        option: str | None = None,
    ) -> None:
        if self._is_given and value != getattr(options, self.dest):
            advice = _ONLY_ONE.get(self.dest, "it takes one")
            raise argparse.ArgumentError(self, f"given twice with different values; {advice}")
        self._is_given = True
        setattr(options, self.dest, value)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="run_test.py",
        description="Simulate and synthesise an HLS kernel, or build an overlay.",
        allow_abbrev=False,
    )
    parser.register("action", None, _StoreOnce)  # for the actions' options too
    add = parser.add_argument
    tops = ", ".join(project_tops())
    add(
        "-t",
        "--top",
        help=f"{tops}; a family for all its IPs, or with -v its overlays for the board; "
        "an overlay, by name or as FILE.toml; or a top in --src",
    )
    for short, name, meaning in (
        ("-c", "--csim", "run the test bench on the C++ (1)"),
        ("-s", "--csynth", "compile to Verilog, estimate area and write a report (0)"),
        ("-o", "--cosim", "run the test bench on the RTL, and count cycles (0)"),
        ("-v", "--vivado", "build a bitstream with Vivado (0)"),
    ):
        add(short, name, type=int, choices=(0, 1), help=meaning)
    add("--board", choices=BOARDS, help=f"the board ({DEFAULT_BOARD})")
    clocks = ", ".join(f"{board.clock_mhz:g} on the {board.name}" for board in BOARDS.values())
    add(
        "--clock",
        dest="clocks",
        type=values.clocks,
        metavar="MHZ",
        help=f"the clock ({clocks}); with --sweep, also a list such as 100,250",
    )
    add(
        "--flow",
        choices=("auto", "vitis", "open"),
        default="auto",
        help="what compiles the C++; auto takes Vitis HLS if it is installed (auto)",
    )
    add("--dry-run", action="store_true", help="list the steps, and run none")
    add("--export", type=Path, metavar="DIR", help="deliver the IP in DIR/TOP, for your own design")
    add("--part", type=values.part, help="the part to export for (the board's)")
    for flag, name, metavar, meaning in (
        ("--src", "src", "FILE", "a C or C++ source of a kernel of your own"),
        ("--tb", "tb", "FILE", "a source of your own bench, or a file or folder that it reads"),
        ("-I", "include_dirs", "DIR", "a folder of headers, for the kernel and the bench"),
    ):
        repeated = f"{meaning}; may be repeated"
        add(flag, dest=name, type=Path, action="append", default=[], metavar=metavar, help=repeated)
    add(
        "--depth",
        type=values.whole_number(1),
        metavar="N",
        help="for Vitis's -o 1, the elements behind each pointer of a --src without pragmas",
    )
    add(
        "--knob",
        type=values.knob,
        action="append",
        default=[],
        metavar="NAME=N",
        help="set a build-time knob of the kernel; may be repeated",
    )
    add(
        "--double-cycles",
        type=values.whole_number(1),
        metavar="N",
        help="the latency of double addition and multiplication, in each IP that has them "
        f"({doubles.DEFAULT_CYCLES} above 100 MHz)",
    )
    add(
        "--stall-seed",
        type=values.whole_number(0),
        metavar="N",
        help="in the open flow's co-simulation, stall the buses and start the registers at random",
    )
    add(
        "--max-cycles",
        type=values.whole_number(1),
        default=bench.DEFAULT_MAX_CYCLES,
        metavar="N",
        help=f"there, the most that a call may take ({bench.DEFAULT_MAX_CYCLES})",
    )
    for action in ACTIONS:
        action.add_options(parser)
    return parser


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """Exits with 2 on wrong usage."""
    parser = _parser()
    options = parser.parse_args(argv)
    for name, value in options.knob:
        if (last := dict(options.knob)[name]) != value:
            parser.error(f"--knob {name} is given twice, as {value} and as {last}")
    options.clock = options.clocks and options.clocks[0]
    if len(options.clocks or ()) > 1 and (options.sweep is None or has_stages(options)):
        parser.error("several clocks go with --sweep alone")
    for misuse in MISUSES:
        if message := misuse(options):
            parser.error(message)
    actions = [action for action in ACTIONS if action.wanted(options)]
    if options.csim is None:
        options.csim = int(not (actions or options.export))
    if not (has_stages(options) or actions):
        parser.error("nothing to do: set -c, -s, -o or -v to 1")
    if options.top is None and (has_stages(options) or any(a.NEEDS_TOP for a in actions)):
        parser.error("say what to build with -t")
    if options.src and not options.tb and (options.csim or options.cosim):
        parser.error("simulating --src needs --tb; to synthesise only, give -c 0 -s 1")
    if options.part and not options.export:
        parser.error("--part goes with --export; the other stages take --board")
    if options.depth and not options.src:
        parser.error("--depth goes with --src; the project's kernels state their own")
    if options.stall_seed is not None and options.flow == "vitis":
        parser.error("--stall-seed needs the open flow")
    return options


def has_stages(options: argparse.Namespace) -> bool:
    return any((options.csim, options.csynth, options.cosim, options.vivado, options.export))
