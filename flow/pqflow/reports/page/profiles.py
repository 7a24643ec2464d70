"""The cycle profiles that --profile has written, as trees of functions, loops and waits."""

from collections.abc import Iterator, Sequence

from pqflow.reports.document import Cell, Section, Table, number
from pqflow.reports.page.details import MOST_OPEN_ROWS, by_run
from pqflow.reports.provenance import local_time
from pqflow.reports.runs import why_stale
from pqflow.reports.store import Report


def section(profiles: Sequence[Report]) -> Section | None:
    newest_first = sorted(profiles, key=lambda each: each["made"]["at"] or "", reverse=True)
    note = (
        "The largest parts; build/profiles has them all. The processes of a dataflow region run at "
        "once, so their shares add up to more than the whole."
    )
    return by_run("Cycle profile", list(map(_table, newest_first)), note)


def _table(profile: Report) -> Table:
    calls, made = len(profile["call_cycles"]), profile["made"]
    call = 1 if calls == 1 else profile["call"]
    which = f"call {call} of {calls}" if call else f"the sum of {calls} calls"
    stalls = "" if profile["stall_seed"] is None else ", with random stalls"
    stale = f"; STALE: {why}" if (why := why_stale(made)) else ""
    design = " ".join([profile["top"], *profile["defines"]])
    caption = (
        f"{which}{stalls}, at an assumed {profile['assumed_clock_mhz']:g} MHz, "
        f"by {profile['tool']}, {local_time(made['at'])}{stale}."
    )
    parts, whole = list(_walk(profile["rtl"], 0)), profile["rtl"]["cycles"] or 1
    # No part has more cycles than the one that holds it, so the largest still make a tree.
    largest = sorted(range(len(parts)), key=lambda i: -parts[i][0]["cycles"])[:MOST_OPEN_ROWS]
    rows = [_row(*parts[index], whole) for index in sorted(largest)]
    headings = ["Function, loop or wait", "Share", "Cycles", "Stalls", "II"]
    return Table(caption, headings, rows, subject=design)


def _walk(usage: Report, depth: int) -> Iterator[tuple[Report, int]]:
    yield usage, depth
    for part in usage["parts"]:
        yield from _walk(part, depth + 1)


def _row(usage: Report, depth: int, whole: int) -> list[str]:
    share = usage["cycles"] / whole
    return [
        Cell(
            "·\N{NO-BREAK SPACE}" * depth + usage["name"], f"{usage['kind']}, {usage['location']}"
        ),
        Cell(f"{share:.1%}", share=share),
        *(number(usage[key]) for key in ("cycles", "stalls", "ii")),
    ]
