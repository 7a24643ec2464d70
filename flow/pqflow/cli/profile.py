"""--profile: where the bench's calls spend their cycles, and the C model's call tree."""

import argparse

from pqflow.build import hardware
from pqflow.cli import values
from pqflow.cli.console import say
from pqflow.cli.request import Request, Target
from pqflow.errors import MissingToolError
from pqflow.profile import output
from pqflow.profile.callgrind import profile_calls
from pqflow.profile.cycles import profile_cycles
from pqflow.reports import provenance, store

NEEDS_TOP = True
RUNS_BENCH = True

_ALL_CALLS = 0


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        nargs="?",
        const=_ALL_CALLS,
        type=values.whole_number(1),
        metavar="CALL",
        help="RTL cycles by function and loop, and the C model's call tree, for all the bench's "
        "calls or for the one with this number",
    )


def wanted(options: argparse.Namespace) -> bool:
    return options.profile is not None


def run(request: Request) -> None:
    for target in request.targets:
        _profile(request, target)


def _profile(request: Request, target: Target) -> None:
    options, kernel, clock_mhz = request.options, target.kernel, target.clock_mhz
    call = None if options.profile == _ALL_CALLS else options.profile
    made = provenance.made_from([kernel], target.required_bench)
    design = hardware.compile_kernel(kernel, clock_mhz=clock_mhz, strict=False)
    made = provenance.by_open_flow(made, design)
    rtl = profile_cycles(
        kernel,
        target.required_bench,
        design,
        call=call,
        stall_seed=options.stall_seed,
        max_cycles=options.max_cycles,
    )
    rtl_text = output.cycles_text(rtl, clock_mhz)
    say(f"\n{rtl_text}\n")
    try:
        c_model = profile_calls(kernel, target.required_bench, call=call)
        c_text = output.calls_text(c_model)
    except MissingToolError as error:
        c_model, c_text = None, f"No call tree of the C model: {error}"
    say(f"{c_text}\n")

    folder = store.profiles_dir()
    about = {"tool": store.simulator(), "made": made, "stall_seed": options.stall_seed}
    store.replace_file(folder / f"{kernel.top}.txt", f"{rtl_text}\n\n{c_text}\n")
    store.replace_file(
        folder / f"{kernel.top}.json", output.as_json(kernel, clock_mhz, rtl, c_model, **about)
    )
    say(f"{kernel.top}: wrote {folder / kernel.top}.txt and .json")
