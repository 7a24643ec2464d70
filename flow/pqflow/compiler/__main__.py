"""Run the compiler alone: write a top's Verilog and print its loops."""

import argparse
import sys
from pathlib import Path

from pqflow.build import doubles, tools
from pqflow.build.kernel import Kernel
from pqflow.compiler import compile_top
from pqflow.errors import FlowError


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m pqflow.compiler", description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--top", required=True, help="the top function")
    parser.add_argument("-I", dest="include_dirs", type=Path, action="append", default=[])
    parser.add_argument("-D", dest="defines", action="append", default=[])
    parser.add_argument("-o", dest="folder", type=Path, required=True, help="where TOP.v goes")
    parser.add_argument("--clock", type=float, default=250, help="in MHz (default: 250)")
    args = parser.parse_args()
    source, *more_sources = args.sources
    try:
        design = compile_top(
            source,
            args.top,
            clang=tools.clang().path,
            more_sources=more_sources,
            include_dirs=args.include_dirs,
            defines=args.defines,
            clock_mhz=args.clock,
            double_cycles=doubles.cycles_of(Kernel(source, args.top, defines=args.defines)),
        )
        args.folder.mkdir(parents=True, exist_ok=True)
        (args.folder / f"{args.top}.v").write_text(design.verilog, encoding="utf-8")
    except (FlowError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    for loop in design.loops:
        pace = f"II={loop.ii} depth={loop.depth}" if loop.pipelined else "not pipelined"
        print(f"{loop.location}: {loop.function}, {loop.label or 'unlabelled'}: {pace}")
    for warning in design.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
