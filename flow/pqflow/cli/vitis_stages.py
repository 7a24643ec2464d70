"""The stages of one kernel in Vitis HLS."""

from pqflow import reports
from pqflow.cli.console import say, show_area, show_comparison, show_loops
from pqflow.cli.request import Request, Target
from pqflow.reports.provenance import digest_sources
from pqflow.vendor.fit import require_fit
from pqflow.vendor.vitis import HlsProject
from pqflow.vendor.workspace import Files
from pqplatform.boards import Resources

NAME = "vitis"


def check_sources(request: Request, target: Target) -> None:
    """Refuse now what a later stage would."""
    project = _project(request, target)
    if request.options.cosim:
        project.require_depths()


def simulate(request: Request, target: Target) -> None:
    _project(request, target).simulate()
    say(f"{target.kernel.top}: C simulation passed")


def synthesise(request: Request, target: Target) -> None:
    kernel, top, board = target.kernel, target.kernel.top, request.board
    sources, project = digest_sources(kernel, target.bench), _project(request, target)
    result = project.synthesise()
    show_loops(f"{top}: pipelined loops at {target.clock_mhz:g} MHz", result.loops)
    # Not an error: a user is better served by a slower IP than by none.
    for warning in result.warnings:
        say(f"{top}: warning: {warning}")
    show_area(f"{top}: area estimated by {result.tool}", result.area, board)
    cosim = project.cosimulation()
    path = reports.write_vitis_report(kernel, board, target.clock_mhz, result, cosim, sources)
    say(f"{top}: wrote {path}")
    show_comparison(kernel, board, target.clock_mhz)
    require_fit(top, result.area, board, result.tool)


def cosimulate(request: Request, target: Target) -> None:
    kernel = target.kernel
    sources, project = digest_sources(kernel, target.bench), _project(request, target)
    result = project.cosimulate()
    say(
        f"{kernel.top}: co-simulation passed ({result.tool}): "
        f"from {result.min} to {result.max} cycles a call"
    )
    reports.write_vitis_report(
        kernel, request.board, target.clock_mhz, project.synthesis(), result, sources
    )


def area(request: Request, target: Target) -> tuple[Resources, str]:
    project = _project(request, target)
    result = project.synthesis() if project.is_synthesised else project.synthesise()
    return result.area, result.tool


def package(request: Request, target: Target, part: str) -> Files:
    return _project(request, target, part).package()


def preview(request: Request, target: Target, stage: str, part: str) -> str | None:
    return _project(request, target, part).preview(stage)


def _project(request: Request, target: Target, part: str | None = None) -> HlsProject:
    part = part or request.board.part
    return HlsProject(target.kernel, target.bench, part, target.clock_mhz, request.options.depth)
