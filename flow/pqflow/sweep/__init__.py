"""Cycles, area and timing over a kernel's build-time knobs and clocks. See docs/sweeps.md."""

import uuid
from collections.abc import Sequence
from functools import partial

from pqflow.build.cache_entry import digest
from pqflow.errors import FlowError
from pqflow.jobs import Runner, toolchain
from pqflow.jobs.job import Failure, Job
from pqflow.jobs.parcel import CannotPackError, Parcel
from pqflow.reports import provenance, store, sweeps
from pqflow.reports.store import Report
from pqflow.sweep import saved
from pqflow.sweep.point import Measurement, Method, Point, check, measure


def sweep(points: Sequence[Point], method: Method, runner: Runner) -> Report:
    """Measure each point that is not saved already. One that fails is recorded as such."""
    top, say = points[0].kernel.top, runner.say
    for point in points:
        check(point, method)
    releases = toolchain.describe(
        toolchain.tools_for(
            method.flow,
            simulation="cycles" in method.measured,
            area="area" in method.measured,
            vivado="vivado" in method.measured,
        )
    )
    tested = points[0].bench if "cycles" in method.measured else None
    made = provenance.made_from([points[0].kernel], tested)
    parcel = _pack(points[0], runner)
    source = parcel.digest if parcel else uuid.uuid4().hex
    keys = [digest([source, releases, repr(method), repr(point)]) for point in points]
    done = {key: found for key in keys if (found := saved.load(key))}
    if done:
        say(f"{top}: {len(done)} of {len(points)} points are saved from earlier runs")
    clocks = list(dict.fromkeys(point.overlay.clock_mhz for point in points))
    pending: dict[Job[Measurement], str] = {}
    for key, point in zip(keys, points, strict=True):
        if key not in done:
            name = sweeps.label(point.knobs, point.overlay.clock_mhz if clocks[1:] else None)
            pending[Job(name, partial(_announce_and_measure, name, point, method, parcel))] = key

    def on_done(job: Job[Measurement], outcome: Measurement | Failure) -> None:
        key = pending[job]
        if isinstance(outcome, Failure):
            say(f"{top}: {job.name} was not measured: {outcome.message}")
        elif error := outcome.figures.get("error"):
            # Not saved: the cause may be a licence or a full disk, which no key can show.
            done[key] = outcome
            say(f"{top}: point {len(done)} of {len(points)}, {job.name}, failed: {error}")
        else:
            done[key] = saved.save(key, outcome)
            say(f"{top}: point {len(done)} of {len(points)}, {job.name}, is done")

    runner.run(list(pending), releases, on_done)
    if lost := [job.name for job, key in pending.items() if key not in done]:
        raise FlowError(
            f"the sweep of {top} lacks {'; '.join(lost)}. "
            "The other points are saved, and the same command resumes it"
        )
    return _result(points, [done[key] for key in keys], method, clocks) | {"made": made}


def _pack(point: Point, runner: Runner) -> Parcel | None:
    """Points are built from a copy, so that an edit during a long sweep cannot mix two sources."""
    try:
        return Parcel.of(point.kernel, point.bench)
    except CannotPackError as error:
        if runner.scheduler:
            raise
        runner.say(f"{point.kernel.top}: warning: this sweep cannot be resumed, because {error}")
        return None


def _announce_and_measure(
    name: str, point: Point, method: Method, parcel: Parcel | None
) -> Measurement:
    print(f"{point.kernel.top}: starting {name}", flush=True)
    return measure(point, method, parcel)


def _result(
    points: Sequence[Point], results: Sequence[Measurement], method: Method, clocks: Sequence[float]
) -> Report:
    top = points[0].kernel.top
    tools = next((result.tools for result in results if result.tools), None)
    if tools is None:
        raise FlowError(f"no point of the sweep of {top} could be built and pass its bench")
    return {
        "format": store.FORMAT_VERSION,
        "top": top,
        "flow": method.flow,
        "board": points[0].overlay.board.name,
        "assumed_clock_mhz": None if clocks[1:] else clocks[0],
        "clocks_mhz": list(clocks),
        "measured": list(method.measured),
        "cycles_tool": tools.get("cycles_tool"),
        "area_tool": tools.get("area_tool"),
        "points": [
            {
                "knobs": dict(point.knobs),
                "clock_mhz": point.overlay.clock_mhz,
                **sweeps.ABSENT,
                **result.figures,
            }
            for point, result in zip(points, results, strict=True)
        ],
    }
