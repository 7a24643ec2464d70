"""The tables that are made from docs/host-cost.json. Each is empty while that lacks its figures."""

from collections.abc import Iterator

from pqflow.reports.document import Table, number
from pqflow.reports.recorded import CAUTIOUS_CLOCK_MHZ
from pqflow.reports.store import Report
from pqfpga.bench import host_cost
from pqfpga.bench.host_cost import PYTHON, C, Estimate, Record, call_name, rounded
from pqfpga.bench.targets import LARGE_BATCH
from pqfpga.families import SCHEMES

from . import counts, estimate

_CALLER_NAMES = {PYTHON: "Python", ("C", "cached"): "C, cached", C: "C, UIO"}
_COST_NAMES = {
    "system_call": "a system call",
    "clock_read": "reading the clock",
    "sleep": "a sleep, beyond what was asked for",
    "register_access": "reading or writing a register",
    "cache_line": "cleaning or invalidating a cache line",
    "uncached_write": "writing 16 bytes of uncached memory",
    "uncached_read": "reading 16 bytes of it",
}


def headline(record: Record) -> Table:
    rows: dict[str, dict[str, str]] = {}
    calls = ("verify", "sign", "keygen")
    # A call on an overlay of several signers comes later, and replaces that on one.
    for each in sorted(
        _estimates(record), key=lambda one: (calls.index(one.operation), bool(one.overlay))
    ):
        if name := _headline_name(each):
            ratio = f" ({rounded(each.speedup.assumed, 2)}×)" if each.speedup else ""
            rows.setdefault(name, {})[each.scheme] = rounded(each.python.assumed, 2) + ratio
    schemes = [scheme for scheme in SCHEMES if any(scheme in row for row in rows.values())]
    cells = [[scheme, *(row.get(scheme, "-") for row in rows.values())] for scheme in schemes]
    return Table("", ["Estimated, a second", *rows], cells)


def _headline_name(each: Estimate) -> str | None:
    if each.operation != "sign":
        return each.name
    if each.batch > 1:
        return f"sign, each of {each.batch}, on the fastest overlay"
    return "sign" if each.call == "sign" else None


def assumptions(record: Record) -> Table:
    if "estimates" not in record:
        return Table("", [], [])
    assumed = record["estimates"]["assumptions"]
    ranges = {
        "Instructions a cycle, for the host": assumed["host_ipc"],
        "Instructions a cycle, for the software": assumed["software_ipc"],
    }
    rows = [
        ["The fabric's clock, MHz", number(assumed["fabric_mhz"]), ""],
        ["The Cortex-A53's clock, MHz", number(assumed["processor_mhz"]), ""],
        *(
            [name, number(ipc["assumed"]), f"{ipc['least']:g} to {ipc['most']:g}"]
            for name, ipc in ranges.items()
        ),
        *(
            [f"Nanoseconds for {_COST_NAMES[name]}", number(cost), ""]
            for name, cost in assumed["nanoseconds"].items()
        ),
    ]
    return Table("None of these was measured on a board.", ["Assumed", "Value", "Range"], rows)


def rates(record: Record, cycles: Report) -> Table:
    """`cycles` is the other record, which has the times of the AVX2 core."""
    rows = []
    for each in _estimates(record):
        software, speedup = each.software, each.speedup
        peers = [entry for entry in cycles["software"] if entry["scheme"] == each.scheme]
        times = [time for peer in peers if (time := peer["microseconds"].get(each.operation))]
        figures = [
            *(each.fabric_per_second, each.python.assumed, each.c.assumed),
            software and software.per_second.assumed,
            1e6 / min(times) if times and each.call != "sign_first" else None,
        ]
        ratio = rounded(speedup and speedup.assumed, 2)
        span = f"{rounded(speedup.least, 2)} to {rounded(speedup.most, 2)}" if speedup else "-"
        rows.append([each.name, each.scheme, *map(rounded, figures), ratio, span])
        rows[-1] += map(rounded, at_cautious_clock(record, each))
    caption = (
        "Items a second, estimated. The ratio is of Python's call to one A53 core, and its range "
        "takes the worst and the best of both ranges of instructions a cycle. The last two "
        f"columns are scaled to {CAUTIOUS_CLOCK_MHZ} MHz: the fabric's time grows, and what the "
        "host adds to it stays."
    )
    headings = ["Call", "Scheme", "Fabric alone", "Python", "C, UIO", "A53 core", "AVX2 core"]
    scaled = (f"{who} at {CAUTIOUS_CLOCK_MHZ} MHz" for who in ("Fabric", "Python"))
    return Table(caption, [*headings, "Ratio", "Range", *scaled], rows)


def at_cautious_clock(record: Record, each: Estimate) -> tuple[float, float]:
    """The rates of the fabric alone and of Python's call."""
    mhz = record["estimates"]["assumptions"]["fabric_mhz"]
    fabric = each.fabric_per_second * CAUTIOUS_CLOCK_MHZ / mhz
    host_seconds = 1 / each.python.assumed - 1 / each.fabric_per_second
    return fabric, 1 / (1 / fabric + host_seconds)


def shares(record: Record) -> Table:
    rows = []
    for scheme in counts.LIMITED_SCHEMES:
        of_callers = (host_cost.timings(record, scheme, caller) for caller in _CALLER_NAMES)
        for entry in (entry for call in zip(*of_callers, strict=True) for entry in call):
            if entry["batch"] != LARGE_BATCH:
                continue
            share = {end: estimate.share(entry, end) for end in entry["microseconds"]}
            rows.append(
                [
                    call_name(entry["call"], overlay=entry["overlay"]),
                    scheme,
                    _CALLER_NAMES[entry["language"], entry["place"]],
                    f"{share['assumed']:.1%}",
                    "met" if share["assumed"] >= estimate.MIN_SHARE else "MISSED",
                    f"{min(share.values()):.0%} to {max(share.values()):.0%}",
                    *(
                        f"{idle['nanoseconds'] / 1e3:,.0f} ({idle['instructions']:,})"
                        for idle in entry["idle"].values()
                    ),
                ]
            )
    caption = (
        f"The estimated share of the fabric's rate in a call of {LARGE_BATCH}, whose target is "
        f"{estimate.MIN_SHARE:.0%}. The last columns have the microseconds, and the host's "
        "instructions, while no IP runs."
    )
    headings = ["Call", "Scheme", "From", "Share", "", "Range"]
    return Table(
        caption, [*headings, "Before the first start", "Between", "After the last done"], rows
    )


def board_instructions(record: Record) -> Table:
    rows = []
    for scheme in SCHEMES:
        timings = (host_cost.timings(record, scheme, caller) for caller in (PYTHON, C))
        for each, python, c in zip(host_cost.estimates(record, scheme), *timings, strict=True):
            events = python["events"]
            rows.append(
                [
                    each.name,
                    scheme,
                    *(
                        number(round(one["events"]["instruction"] / each.batch))
                        for one in (python, c)
                    ),
                    *(
                        number(events[name])
                        for name in ("system_call", "register_access", "cache_line")
                    ),
                    number(each.software and each.software.instructions),
                    each.software.name if each.software else "-",
                ]
            )
    caption = (
        f"Instructions an item, by {record.get('estimates', {}).get('tool')}. The three columns "
        "after them are for the whole of Python's call."
    )
    headings = ["Call", "Scheme", "Python", "C, UIO", "System calls", "Registers", "Cache lines"]
    return Table(caption, [*headings, "Software", "Which"], rows)


def instructions(record: Record) -> Table:
    rows: dict[tuple[str, str, str], dict[bool, Record]] = {}
    for scheme in SCHEMES:
        for entry in host_cost.entries(record, "counts", scheme):
            key = call_name(entry["call"]), scheme, entry["language"]
            rows.setdefault(key, {})[entry["place"] == "csim"] = entry
    cells = []
    for key, places in rows.items():
        pairs = [
            (places[is_csim]["first"], places[is_csim]["further"]) for is_csim in (True, False)
        ]
        limits = counts.limits_of(places[True])
        is_met = all(map(counts.is_within_limits, places.values()))
        cells.append(
            [
                *key,
                *(f"{pair[0]:,} + {pair[1]:,}" if pair else "-" for pair in (*pairs, limits)),
                "" if limits is None else "met" if is_met else "MISSED",
            ]
        )
    tool = record.get("counts", {}).get("tool")
    caption = f"Instructions of a call + those of each further item, by {tool}."
    return Table(caption, ["Call", "Scheme", "From", "csim", "Board", "Limit", ""], cells)


def _estimates(record: Record) -> Iterator[Estimate]:
    for scheme in SCHEMES:
        yield from host_cost.estimates(record, scheme)
