"""The cycle profiles that --profile has written, as trees of functions, loops and waits."""

from collections.abc import Iterator, Sequence

from pqflow.reports.document import Cell, Section, Table, number
from pqflow.reports.page.details import by_run
from pqflow.reports.provenance import local_time
from pqflow.reports.runs import why_stale
from pqflow.reports.store import Report

# Of the whole. The profile's own files have the rest.
_SMALLEST_SHARE = 0.02


def section(profiles: Sequence[Report]) -> Section | None:
    newest_first = sorted(profiles, key=lambda each: each["made"]["at"] or "", reverse=True)
    note = (
        f"What takes {_SMALLEST_SHARE:.0%} of the cycles or more. The processes of a dataflow "
        "region run at once, so their shares add up to more than the whole."
    )
    return by_run("Cycle profile", list(map(_table, newest_first)), note)


def _table(profile: Report) -> Table:
    calls, made = len(profile["call_cycles"]), profile["made"]
    which = f"call {profile['call']} of {calls}" if profile["call"] else f"the sum of {calls} calls"
    stalls = "" if profile["stall_seed"] is None else ", with random stalls"
    stale = f"; STALE: {why}" if (why := why_stale(made)) else ""
    design = " ".join([profile["top"], *profile["defines"]])
    caption = (
        f"{design} (assumed {profile['assumed_clock_mhz']:g} MHz): {which}{stalls}, "
        f"by {profile['tool']}, {local_time(made['at'])}{stale}."
    )
    rows = list(_rows(profile["rtl"], profile["rtl"]["cycles"], 0))
    return Table(caption, ["Function, loop or wait", "Share", "Cycles", "Stalls", "II"], rows)


def _rows(usage: Report, whole: int, depth: int) -> Iterator[list[str]]:
    share = usage["cycles"] / whole if whole else 0
    yield [
        Cell("· " * depth + usage["name"], f"{usage['kind']}, {usage['location']}"),
        Cell(f"{share:.1%}", share=share),
        *(number(usage[key]) for key in ("cycles", "stalls", "ii")),
    ]
    for part in usage["parts"]:
        if part["cycles"] >= whole * _SMALLEST_SHARE:
            yield from _rows(part, whole, depth + 1)
