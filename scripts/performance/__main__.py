"""Measure cycles, area and software, and rewrite docs/performance.json, its pages and its charts.

Each figure is saved as it arrives, and those of the sections that do not run are kept.
"""

import argparse
import itertools
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pqflow.cli.values import whole_number
from pqflow.errors import FlowError
from pqflow.reports import recorded, store
from pqflow.reports.store import Report
from pqflow.reports.summary import sum_of_ips, variant_of
from pqfpga import AcceleratorError, families
from pqfpga.bench.targets import CLOCK_MHZ
from pqfpga.bench.workload import workload_of
from pqfpga.families import SCHEMES

from . import measure, pages
from .software.candidates import candidates
from .targets import CASES, TARGETS, family_of, overlays, variants

SECTIONS = [*dict.fromkeys(case.section for case in CASES), "area", "software"]
DOCS = recorded.RECORD.parent
README = DOCS.parent / "README.md"


class Task(NamedTuple):
    part: str  # of the record
    label: str
    run: Callable[[], Report]


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m scripts.performance", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (all); `page` measures nothing")
    add("--family", choices=TARGETS, help="measure only this one")
    add("--count", type=whole_number(1), help="items of a row (as in `pqfpga bench`)")
    add("--jobs", type=whole_number(1), default=2, help="measurements at a time (2)")
    add("--pqclean", type=Path, metavar="DIR", help="PQClean's source (a pinned copy, fetched)")
    add("--out", type=Path, default=DOCS, metavar="DIR", help="where to write (docs/)")
    options = parser.parse_args(argv)
    if unknown := set(options.sections) - {*SECTIONS, "page"}:
        parser.error(f"there is no section {min(unknown)!r}; choose from {', '.join(SECTIONS)}")
    if options.pqclean and not options.pqclean.is_dir():
        parser.error(f"there is no folder {options.pqclean}")
    options.families = [options.family] if options.family else list(TARGETS)
    present = {case.section for case in CASES if case.family in options.families}
    if absent := set(options.sections) - {*present, "area", "software", "page"}:
        parser.error(f"{options.family} has no section {min(absent)!r}")
    options.sections = options.sections or SECTIONS
    return options


def hardware_tasks(options: argparse.Namespace) -> list[Task]:
    # Scheme by scheme, so that two workers build different IPs rather than wait for one.
    tasks = [
        Task("cycles", f"{case.name}, {case.scheme}", partial(measure.cycles, case, options.count))
        for case in sorted(CASES, key=lambda case: list(SCHEMES).index(case.scheme))
        if case.section in options.sections and case.family in options.families
    ]
    if "area" in options.sections:
        tasks += [
            Task("area", f"area of {name}", partial(measure.area, ip))
            for name, ip in variants().items()
            if family_of(ip) in options.families
        ]
    return tasks


def software_tasks(options: argparse.Namespace) -> list[Task]:
    tasks = []
    for scheme in SCHEMES:
        family = families.family_of(scheme).name
        if "software" not in options.sections or family not in options.families:
            continue
        runs = {
            candidate.name: partial(measure.software, scheme, candidate)
            for candidate in candidates(options.pqclean)
            if candidate.family == family
        }
        # If it is not installed, its task fails and says so.
        if workload_of(scheme).peer_package:
            runs[measure.PACKAGE] = partial(measure.packaged_software, scheme)
        tasks += [Task("software", f"{name}, {scheme}", run) for name, run in runs.items()]
    return tasks


def attempt(task: Task) -> tuple[Task, Report | str]:
    """The entry, or why there is none: one failure should not cost the other measurements."""
    try:
        return task, task.run()
    except (FlowError, AcceleratorError, ValueError, OSError) as error:
        return task, str(error)


def tidy(record: Report) -> None:
    """Keep the latest entry for each row that still exists, and add up the overlays."""

    def latest(part: str, keys: Sequence[str], order: Iterable[tuple[str, ...]]) -> None:
        entries = {tuple(entry.get(key) for key in keys): entry for entry in record[part]}
        record[part] = [entries[key] for key in order if key in entries]

    latest("cycles", ("name", "scheme"), (case.key for case in CASES))
    for case in CASES:
        for row in (row for row in record["cycles"] if (row["name"], row["scheme"]) == case.key):
            row |= measure.published(case)
    quoted = [entry for scheme in SCHEMES for entry in measure.quoted_software(scheme)]
    record["software"] += quoted
    timed = [*(candidate.name for candidate in candidates()), measure.PACKAGE]
    names = dict.fromkeys([*timed, *(entry["name"] for entry in quoted)])
    latest("software", ("scheme", "name"), itertools.product(SCHEMES, names))
    latest("area", ("name",), ((name,) for name in variants()))
    areas = {entry["name"]: entry for entry in record["area"]}
    record["overlays"] = [
        sum_of_ips(overlay, [areas[variant_of(ip)] for ip in overlay.ips])
        for overlay in overlays()
        if all(variant_of(ip) in areas for ip in overlay.ips)
    ]


def save(record: Report, folder: Path) -> None:
    tidy(record)
    store.write_json(folder / recorded.RECORD.name, record)
    for name in pages.BLOCKS:
        page = pages.fill(name, (DOCS / name).read_text("utf-8"), record)
        store.replace_file(folder / name, page)
    if folder.resolve() == DOCS:
        store.replace_file(README, pages.fill_readme(README.read_text("utf-8"), record))


def save_charts(record: Report, folder: Path) -> None:
    for name, svg in pages.charts(record).items():
        store.replace_file(folder / name, svg)


def regenerate(options: argparse.Namespace) -> int:
    """Returns the number of measurements that failed."""
    record: Report = {"format": store.FORMAT_VERSION, "assumed_clock_mhz": CLOCK_MHZ}
    record |= {part: [] for part in recorded.PARTS}
    if (path := options.out / recorded.RECORD.name).exists():
        record = recorded.load_record(path)
    save(record, options.out)  # so that a fault of the page shows before the long wait
    parallel, serial = hardware_tasks(options), software_tasks(options)
    start, done, failed = time.monotonic(), 0, 0

    def keep(task: Task, entry: Report | str) -> None:
        nonlocal done, failed
        done += 1
        progress = f"[{done}/{len(parallel + serial)}, {time.monotonic() - start:.0f} s]"
        if isinstance(entry, str):
            failed += 1
            print(f"{progress} {task.label} FAILED: {entry}", flush=True)
            return
        record[task.part].append(entry)
        save(record, options.out)
        figure = f": {entry['mean']:,} cycles" if "mean" in entry else ""
        print(f"{progress} {task.label}{figure}", flush=True)

    if parallel:
        # Processes, since the compiler is Python and each measurement seeds its own randomness.
        with multiprocessing.get_context("fork").Pool(options.jobs) as pool:
            for outcome in pool.imap_unordered(attempt, parallel):
                keep(*outcome)
    # Last and alone, because these are times.
    for task in serial:
        keep(*attempt(task))
    save_charts(record, options.out)
    return failed


def main(argv: Sequence[str] | None = None) -> int:
    options = parse(argv)
    try:
        failed = regenerate(options)
    except (FlowError, ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    if failed:
        print(f"error: {failed} failed, and any older figures of theirs remain", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
