"""Our area against published designs', and where any of them is ahead, from the record alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from pqflow.reports import recorded
from pqflow.reports.document import Table, number
from pqflow.reports.store import Report
from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY

WHOLE_SCHEME = (KEYGEN, SIGN, VERIFY)
_OURS = "pqfpga: "


class Circuit(NamedTuple):
    name: str
    standing: str
    lut: int | None
    mhz: float | None
    device: str | None


class Figure(NamedTuple):
    """What a circuit takes for one operation, or for one of each."""

    circuit: Circuit
    cycles: int | None
    microseconds: float | None


# Each circuit's cycles, by scheme and then in the order of WHOLE_SCHEME.
WholeSchemes = dict[Circuit, dict[str, list[int]]]
# Less is better, and None is unknown.
Cost = Callable[[Figure], float | None]

_COSTS: Mapping[str, Cost] = {
    "Cycles": lambda figure: figure.cycles,
    "LUTs": lambda figure: figure.circuit.lut,
    "Cycles times LUTs": lambda figure: (figure.cycles or 0) * (figure.circuit.lut or 0) or None,
    "Clock": lambda figure: figure.circuit.mhz and 1 / figure.circuit.mhz,
    "Time": lambda figure: figure.microseconds,
}


def whole_schemes_table(record: Report) -> Table:
    theirs = _their_whole_schemes(record)
    rows = []
    for family in recorded.families(record):
        of_family = dict.fromkeys(r["scheme"] for r in record["cycles"] if r["family"] == family)
        schemes = [name for name in of_family if any(name in each for each in theirs.values())]
        circuits = {**_our_whole_schemes(record), **theirs}
        for circuit in sorted(circuits, key=lambda circuit: circuit.lut or 0):
            cycles = [circuits[circuit].get(scheme) for scheme in schemes]
            if any(cycles):
                cells = (
                    " / ".join(number(each[index] if each else None) for each in cycles)
                    for index in range(len(WHOLE_SCHEME))
                )
                built = number(circuit.lut), number(circuit.mhz), circuit.device or "-"
                rows.append([family, circuit.name, circuit.standing, *built, *cells])
    caption = (
        "What makes keys, signs and verifies, smallest first, with its cycles for each parameter "
        f"set. Our LUTs are by {recorded.tools_of(record['area'])}, and our clock is assumed."
    )
    headings = ["Family", "Design", "Standing", "LUTs", "MHz", "Device", *WHOLE_SCHEME]
    return Table(caption, headings, rows)


def behind_table(record: Report) -> Table:
    rows = []
    for plain in (row for row in record["cycles"] if row["published"]):
        ours = [
            _timed(_our_circuit(record, [row]), row["mean"])
            for row in recorded.comparable_rows(record, plain)
        ]
        theirs = [
            Figure(_their_circuit(design), design["cycles"], design["microseconds"])
            for design in plain["published"]
        ]
        rows.append([plain["operation"], plain["scheme"], *_leads(ours, theirs)])
    for scheme in dict.fromkeys(row["scheme"] for row in record["cycles"]):
        ours, theirs = (
            [_timed(circuit, sum(each[scheme])) for circuit, each in side.items() if scheme in each]
            for side in (_our_whole_schemes(record), _their_whole_schemes(record))
        )
        for whole in ours if theirs else ():
            name = f"one of each, on {whole.circuit.name.removeprefix(_OURS)}"
            rows.append([name, scheme, *_leads([whole], theirs)])
    caption = (
        "The best published design in each respect, with the factor by which it beats the best of "
        "our IPs in that respect. A dash is where none does, and a question mark where one whose "
        f"figure is lacking might. Our clock and time assume {record['assumed_clock_mhz']} MHz. "
        "The last column is the clock that we would have to close to equal the shortest published "
        "time."
    )
    return Table(caption, ["Operation", "Scheme", *_COSTS, "Level at MHz"], rows)


def _leads(ours: Sequence[Figure], theirs: Sequence[Figure]) -> list[str]:
    cells = [_lead(ours, theirs, cost) for cost in _COSTS.values()]
    cycles, time = _least(ours, _COSTS["Cycles"]), _least(theirs, _COSTS["Time"])
    return [*cells, f"{cycles[0] / time[0]:,.0f}" if cycles and time else "?"]


def _lead(ours: Sequence[Figure], theirs: Sequence[Figure], cost: Cost) -> str:
    our_best, their_best = _least(ours, cost), _least(theirs, cost)
    if not our_best or not their_best:
        return "?"
    factor = our_best[0] / their_best[0]
    # Rounded, a slight lead would read as none.
    shown = f"{factor:.2f}" if factor >= 1.005 else "under 1.01"
    if factor > 1:
        return f"{their_best[1]}, {shown}"
    return "-" if all(map(cost, theirs)) else "?"


def _least(figures: Iterable[Figure], cost: Cost) -> tuple[float, str] | None:
    """The least known cost, and the name of the circuit that has it."""
    known = ((value, figure.circuit.name) for figure in figures if (value := cost(figure)))
    return min(known, default=None)


def _timed(circuit: Circuit, cycles: int) -> Figure:
    return Figure(circuit, cycles, circuit.mhz and cycles / circuit.mhz)


def _their_circuit(design: Report) -> Circuit:
    return Circuit(*(design[field] for field in Circuit._fields))


def _our_circuit(record: Report, rows: Sequence[Report]) -> Circuit:
    """The IPs that these rows ran on, together."""
    luts = {row.get("ip") or row["name"]: recorded.lut_of(record, row) for row in rows}
    total = sum(filter(None, luts.values())) if all(luts.values()) else None
    name = _OURS + " + ".join(luts)
    return Circuit(name, "simulated", total, record["assumed_clock_mhz"], "Zynq UltraScale+")


def _their_whole_schemes(record: Report) -> WholeSchemes:
    found: dict[tuple[Circuit, str], dict[str, int]] = {}
    for row in record["cycles"]:
        for design in (design for design in row["published"] if design["cycles"]):
            cycles = found.setdefault((_their_circuit(design), row["scheme"]), {})
            cycles[row["operation"]] = design["cycles"]
    whole: WholeSchemes = {}
    for (circuit, scheme), cycles in found.items():
        if set(WHOLE_SCHEME) <= set(cycles):
            whole.setdefault(circuit, {})[scheme] = [cycles[name] for name in WHOLE_SCHEME]
    return whole


def _our_whole_schemes(record: Report) -> WholeSchemes:
    """The plain rows' IPs together, and each IP that does everything alone."""
    found: dict[tuple[str | None, str], dict[str, Report]] = {}
    for plain in (row for row in record["cycles"] if row["published"]):
        for row in recorded.comparable_rows(record, plain):
            way = None if row is plain else row.get("ip", row["name"])
            found.setdefault((way, row["scheme"]), {})[row["operation"]] = row
    whole: WholeSchemes = {}
    for (_, scheme), by_operation in found.items():
        if set(WHOLE_SCHEME) <= set(by_operation):
            rows = [by_operation[name] for name in WHOLE_SCHEME]
            whole.setdefault(_our_circuit(record, rows), {})[scheme] = [r["mean"] for r in rows]
    return whole
