"""Keeping "passed" out of the reports when it no longer holds, and putting the cause in its place.

A stage is written down as failed before it starts, and that is taken back when it has passed. So a
run that is killed, and can do nothing more, leaves no verdict behind. The figures stay throughout.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pqflow.build.kernel import Kernel
from pqflow.errors import MissingToolError, NoSuchCallError
from pqflow.reports import provenance, simulations, store
from pqflow.reports.store import Report
from pqflow.reports.text import ReportError

_STAGES = {"csim": "C simulation", "csynth": "synthesis", "cosim": simulations.STAGE}
_UNFINISHED = "it was killed, or is still running"
_MAX_CAUSE = 600
# These say nothing of the design.
_HARMLESS = (MissingToolError, NoSuchCallError)


def reports_of(kernel: Kernel) -> list[Path]:
    """For every flow, board and clock."""
    return simulations.report_paths(store.variant_name(kernel.top, kernel.defines))


def stage_name(option: str, *, has_stalls: bool) -> str:
    """Under which the failure of -c, -s, -o or --export is recorded, by the option's long name."""
    if option == "cosim" and has_stalls:  # it gives no cycles, so must not pass for one that does
        return f"{simulations.STAGE} with stalls"
    return _STAGES.get(option, option)


@contextmanager
def at_stake(file: Path, kernel: Kernel, stage: str) -> Iterator[None]:
    """The report keeps its verdict only if the block succeeds, and on the source that it tested."""
    record = _load(file)
    if record is None and stage == simulations.STAGE:
        board, clock = re.split(r"-(?=\d)", file.parent.name, maxsplit=1)
        flow = file.parents[1].name
        record = simulations.empty(kernel.top, kernel.defines, flow, board, float(clock))
    earlier = record and record["failures"].get(stage)
    _fail(file, record, stage, _UNFINISHED)
    try:
        yield
    except _HARMLESS:
        if record := _load(file):
            restored = record["failures"] | {stage: earlier}
            failures = {name: failure for name, failure in restored.items() if failure}
            _settle(file, record | {"failures": failures}, kernel)
        raise
    except BaseException as error:
        cause = "it was interrupted" if isinstance(error, KeyboardInterrupt) else str(error)
        _fail(file, _load(file), stage, cause[:_MAX_CAUSE] or type(error).__name__)
        raise
    if record := _load(file):
        # Only a co-simulation makes up for the failure of another stage.
        failures = {} if stage == simulations.STAGE else record["failures"]
        failures.pop(stage, None)
        _settle(file, record | {"failures": failures}, kernel)


def _fail(file: Path, record: Report | None, stage: str, cause: str) -> None:
    with suppress(ReportError):  # a read-only build folder still serves for simulation
        if record:
            record["failures"][stage] = {"at": provenance.now(), "cause": cause}
            simulations.save(file, record)
        if (report := _read(file)).get("cosim"):
            store.write_json(file, store.without_verdict(report))


def _settle(file: Path, record: Report, kernel: Kernel) -> None:
    """Save the record, and let the report repeat its simulation if that still holds."""
    with suppress(ReportError):
        simulations.save(file, record)
        if report := _read(file):
            simulation = None if record["failures"] else record["simulation"]
            made = simulation["made"] if simulation else provenance.UNKNOWN
            if simulation and provenance.is_of(made, kernel) and store.describes(file, made):
                store.write_json(file, report | simulations.verdict_of(simulation))
            elif report.get("cosim"):
                store.write_json(file, store.without_verdict(report))


@contextmanager
def pages_at_stake(files: Sequence[Path], say: Callable[[str], None]) -> Iterator[None]:
    """The pages repeat the verdicts of these reports, and stay only if all still stand."""
    passed = [file for file in files if _passed(file)]
    pages = {}
    for page in store.page_files() if passed else ():
        with suppress(OSError):
            content = page.read_bytes()
            page.unlink()
            pages[page] = content
    try:
        yield
    finally:
        # --report may have written newer ones.
        gone = {page: content for page, content in pages.items() if not page.exists()}
        if all(map(_still_holds, passed)):
            for page, content in gone.items():
                store.replace_file(page, content)
        elif gone:
            say("the page of reports was out of date, and is gone; --report writes it again")


def _passed(file: Path) -> Report | None:
    """The design's last simulation, if nothing has failed since."""
    record = _load(file)
    return record["simulation"] if record and not record["failures"] else None


def _still_holds(file: Path) -> bool:
    simulation = _passed(file)
    return simulation is not None and provenance.unchanged(provenance.files_of(simulation["made"]))


def _load(file: Path) -> Report | None:
    """A damaged file must not stop the stage that would replace it."""
    try:
        return simulations.load(file)
    except ReportError:
        return None


def _read(file: Path) -> Report:
    try:
        return store.load_json(file, ())
    except ReportError:
        return {}
