"""Keeping "passed" out of the reports when it no longer holds.

A verdict is taken out before the work that could refute it, and put back afterwards. So a run that
is killed, and can do nothing more, leaves none behind.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pqflow.build.kernel import Kernel
from pqflow.reports import store
from pqflow.reports.provenance import digest_sources, unchanged
from pqflow.reports.store import Report
from pqflow.reports.text import ReportError


def reports_of(kernel: Kernel) -> list[Path]:
    """For every flow, board and clock."""
    name = store.variant_name(kernel.top, kernel.defines)
    return sorted(store.reports_dir().glob(f"*/*/{name}.json"))


@contextmanager
def at_stake(file: Path, kernel: Kernel) -> Iterator[None]:
    """The report keeps its verdict only if the block succeeds, and on the source that it tested."""
    report = _withdraw(file)
    yield
    if report is None or _read(file) != store.without_verdict(report):
        return  # there was none, or the block has written a newer report
    tested = report.get("cosim_sources") or {}
    if unchanged(tested) and digest_sources(kernel).items() <= tested.items():
        store.write_json(file, report)


@contextmanager
def pages_at_stake(files: Sequence[Path], say: Callable[[str], None]) -> Iterator[None]:
    """The pages repeat the verdicts of these reports, and stay only if all still stand."""
    passed = [file for file in files if _has_passed(_read(file))]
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
        if all(_has_passed(_read(file)) for file in passed):
            for page, content in gone.items():
                store.replace_file(page, content)
        elif gone:
            say("the page of reports was out of date, and is gone; --report writes it again")


def _withdraw(file: Path) -> Report | None:
    """Returns the report as it was, if a verdict was taken out of it."""
    report = _read(file)
    if not _has_passed(report):
        return None
    try:
        store.write_json(file, store.without_verdict(report))
    except ReportError:
        return None  # a read-only build folder still serves for simulation
    return report


def _read(file: Path) -> Report:
    try:
        return store.load_json(file, ())
    except ReportError:
        return {}


def _has_passed(report: Report) -> bool:
    return isinstance(report.get("cosim"), dict) and bool(report["cosim"].get("passed"))
