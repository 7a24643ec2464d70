"""The stages of one kernel in Vitis HLS."""

from collections import Counter

from pqflow import reports
from pqflow.build import doubles
from pqflow.build.knobs import declared_knobs
from pqflow.cli.console import say, show_area, show_comparison, show_loops, show_warnings
from pqflow.cli.request import Request, Target
from pqflow.compiler.timing import MAX_CLOCK_MHZ
from pqflow.errors import BuildError, FlowError
from pqflow.reports import provenance, simulations, store
from pqflow.vendor import findings_file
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
    kernel = target.kernel
    is_unpinned = target.clock_mhz > MAX_CLOCK_MHZ and doubles.cycles_of(kernel) is None
    if is_unpinned and doubles.KNOB in declared_knobs(kernel):
        say(
            f"{kernel.top}: warning: above {MAX_CLOCK_MHZ} MHz Vitis chooses the latency of "
            f"doubles, and a loop may miss its II if that is over {doubles.DEFAULT_CYCLES} cycles; "
            "--double-cycles sets it"
        )


def simulate(request: Request, target: Target) -> None:
    _project(request, target).simulate()
    say(f"{target.kernel.top}: C simulation passed")


def synthesise(request: Request, target: Target) -> None:
    kernel, top, board = target.kernel, target.kernel.top, request.board
    made, project = provenance.made_from([kernel]), _project(request, target)
    result = _synthesise_and_examine(request, target, project)
    show_loops(f"{top}: pipelined loops at {target.clock_mhz:g} MHz", result.loops)
    # Not an error: a user is better served by a slower IP than by none.
    show_warnings(top, result.warnings)
    show_area(f"{top}: area estimated by {result.tool}", result.area, board)
    path = reports.write_vitis_report(kernel, board, target.clock_mhz, result, made=made)
    say(f"{top}: wrote {path}")
    show_comparison(kernel, board, target.clock_mhz)
    require_fit(top, result.area, board, result.tool)


def cosimulate(request: Request, target: Target) -> None:
    kernel = target.kernel
    made, project = provenance.made_from([kernel], target.bench), _project(request, target)
    result = project.cosimulate()
    say(
        f"{kernel.top}: co-simulation passed ({result.tool}): "
        f"from {result.min} to {result.max} cycles a call; Vitis gives none by kind of call"
    )
    synthesis = project.synthesis()  # which co-simulation has run, if it had to
    simulated = provenance.by_vitis(made, synthesis.tool)
    path = store.path_of(NAME, request.board, target.clock_mhz, kernel)
    if not store.describes(path, simulated):
        reports.write_vitis_report(
            kernel, request.board, target.clock_mhz, synthesis, made={**made, "bench": {}}
        )
    simulations.add(path, simulations.of_totals(result, simulated))


def area(request: Request, target: Target) -> tuple[Resources, str]:
    project = _project(request, target)
    if project.is_synthesised:
        result = project.synthesis()
    else:
        result = _synthesise_and_examine(request, target, project)
    return result.area, result.tool


def package(request: Request, target: Target, part: str) -> Files:
    return _project(request, target, part).package()


def preview(request: Request, target: Target, stage: str, part: str) -> str | None:
    return _project(request, target, part).preview(stage)


def _synthesise_and_examine(
    request: Request, target: Target, project: HlsProject
) -> reports.Synthesis:
    build, top = (target.kernel, request.board, target.clock_mhz), target.kernel.top
    try:
        result = project.synthesise()
    except BuildError as error:
        _record(request, target, str(error))
        raise
    try:
        expected = findings_file.expected_area(*build)
        found = project.examine(expected)
    except (reports.ReportError, OSError) as error:
        # Advice that cannot be given must not cost a sound IP.
        text = summary = f"not examined, because {error}"
    else:
        text = findings_file.describe(result, found, has_baseline=expected is not None)
        kinds = Counter(finding.kind for finding in found)
        summary = ", ".join(f"{kind} ({count})" for kind, count in kinds.items()) or "none"
    say(f"{top}: findings: {summary}; {_record(request, target, text)}")
    return result


def _record(request: Request, target: Target, text: str) -> str:
    """Says where the text went. A failure here must hide neither an IP nor Vitis's own error."""
    try:
        return f"see {findings_file.record(target.kernel, request.board, target.clock_mhz, text)}"
    except (FlowError, OSError, UnicodeError) as error:
        return f"not written down, because {error}"


def _project(request: Request, target: Target, part: str | None = None) -> HlsProject:
    part = part or request.board.part
    return HlsProject(target.kernel, target.bench, part, target.clock_mhz, request.options.depth)
