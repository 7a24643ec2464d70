"""The short tables of docs/performance.md. Each is empty while its record lacks the figures."""

from pqflow.reports import recorded
from pqflow.reports.document import Table
from pqflow.reports.page import RESOURCE_HEADINGS
from pqflow.reports.store import RESOURCES, Report
from pqfpga.bench import host_cost
from pqfpga.bench.host_cost import Estimate, Record, call_name, rounded
from pqfpga.bench.targets import LARGE_BATCH
from pqfpga.families import FAMILIES
from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY

from .host_cost.pages import at_cautious_clock

_SMALLEST = [family.scheme_names[0] for family in FAMILIES]
_CALLS = [
    call_name("verify"),
    call_name("verify", LARGE_BATCH),
    call_name("sign"),
    call_name("sign", LARGE_BATCH),
    call_name("sign_first"),
    call_name("keygen"),
]
_AGAINST_SOFTWARE = (KEYGEN, SIGN, VERIFY, "verify, each of 64")


def rates(record: Record) -> Table:
    rows = []
    for scheme in _SMALLEST:
        by_caller: dict[str, dict[str, float]] = {}
        for each in host_cost.estimates(record, scheme):
            # A family's batch may sign from an expanded key, and goes under the same heading.
            call = call_name(each.operation, each.batch) if each.batch > 1 else each.name
            for caller, rate in _callers(record, each).items() if not each.overlay else ():
                by_caller.setdefault(caller, {})[call] = rate
        rows += [
            [scheme, caller, *(rounded(by_call.get(call)) for call in _CALLS)]
            for caller, by_call in by_caller.items()
        ]
    caption = "Items a second, estimated, for each family's smallest parameter set."
    return Table(caption, ["Scheme", "From", *_CALLS], rows)


def _callers(record: Record, each: Estimate) -> dict[str, float]:
    found = {
        "Python": each.python.assumed,
        f"Python at {recorded.CAUTIOUS_CLOCK_MHZ} MHz": at_cautious_clock(record, each)[1],
        "C, UIO": each.c.assumed,
    }
    return found | ({"A53 core": each.software.per_second.assumed} if each.software else {})


def fit(record: Report) -> Table:
    rows = [
        [each["name"], *(f"{each['shares'][each['board']][name]:.0%}" for name in RESOURCES)]
        for each in record["overlays"]
    ]
    caption = (
        "Each overlay's share of its board, without the interconnect, by "
        f"{recorded.tools_of(record['overlays'])}."
    )
    return Table(caption, ["Overlay", *RESOURCE_HEADINGS], rows)


def software(record: Report) -> Table:
    mhz, rows = record["assumed_clock_mhz"], []
    for scheme in _SMALLEST:
        peers = [entry for entry in record["software"] if entry["scheme"] == scheme]
        ratios = {}
        for row in (row for row in record["cycles"] if row["scheme"] == scheme):
            if times := [
                time for peer in peers if (time := peer["microseconds"].get(row["operation"]))
            ]:
                ratios[row["name"]] = min(times) * mhz / row["mean"]
        if ratios:
            is_quoted = any(peer.get("origin") == "quoted" for peer in peers)
            cells = (rounded(ratios.get(name), 2) for name in _AGAINST_SOFTWARE)
            rows.append([scheme, *cells, "quoted" if is_quoted else "measured"])
    caption = (
        f"The fabric's rate at an assumed {mhz} MHz, without the host's time, over that of the "
        "fastest software on one core of an AMD EPYC with AVX2. Under 1, software is ahead."
    )
    return Table(caption, ["Scheme", *_AGAINST_SOFTWARE, "Software's time"], rows)
