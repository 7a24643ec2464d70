"""A scheme's recorded host cost, as `pqfpga bench` adds it to what it has measured."""

from tabulate import tabulate

from . import host_cost
from .host_cost import Estimate, Record


def as_json(record: Record, scheme: str) -> dict[str, object]:
    """Both values are None for a scheme that the record lacks."""
    counts, estimates = _counts(record, scheme), host_cost.estimates(record, scheme)
    return {
        "host_instructions": {"method": _counting(record), "rows": counts} if counts else None,
        "board_estimate": (
            {"method": _estimating(record), "rows": list(map(_json_row, estimates))}
            if estimates
            else None
        ),
    }


def as_text(record: Record, scheme: str) -> list[str]:
    lines = []
    if counts := _counts(record, scheme):
        rows: dict[str, dict[str, str]] = {}
        for entry in counts:
            name = host_cost.call_name(entry["call"])
            cells = rows.setdefault(name, {"call": name})
            cells[f"from {entry['language']}"] = f"{entry['first']:,} + {entry['further']:,}"
        lines += ["", f"{scheme}, a call + each further item: {_counting(record)}"]
        lines.append(_table(list(rows.values())))
    if estimates := host_cost.estimates(record, scheme):
        lines += ["", f"{scheme} on a board, a second: {_estimating(record)}"]
        lines.append(_table(list(map(_cells, estimates))))
    return lines


def _counts(record: Record, scheme: str) -> list[Record]:
    """Those on a board. The record has csim's too."""
    return [
        {key: entry[key] for key in ("call", "language", "first", "further")}
        for entry in host_cost.entries(record, "counts", scheme)
        if entry["place"] != "csim"
    ]


def _counting(record: Record) -> str:
    return f"the host's instructions, as recorded by {record['counts']['tool']} on x86-64"


def _estimating(record: Record) -> str:
    return (
        "an estimate from recorded counts and cycles, not a measurement; signing is verified\n"
        "for a ZCU104 with its default IPs, or the overlay that a row names, whatever ran above\n"
        f"assumed: {host_cost.assumption(record)}, which has one of its four cores"
    )


def _json_row(estimate: Estimate) -> dict[str, object]:
    software, speedup = estimate.software, estimate.speedup
    return {
        "call": estimate.call,
        "batch": estimate.batch,
        "overlay": estimate.overlay,
        "fabric_per_second": estimate.fabric_per_second,
        "python_per_second": estimate.python._asdict(),
        "c_per_second": estimate.c._asdict(),
        "software": software and software._asdict() | {"per_second": software.per_second._asdict()},
        "speedup": speedup and speedup._asdict(),
    }


def _cells(estimate: Estimate) -> dict[str, str]:
    software, speedup = estimate.software, estimate.speedup
    return {
        "call": estimate.name,
        "fabric alone": host_cost.rounded(estimate.fabric_per_second),
        "from Python": host_cost.rounded(estimate.python.assumed),
        "from C (UIO)": host_cost.rounded(estimate.c.assumed),
        "A53 software": host_cost.rounded(software and software.per_second.assumed),
        "Python's speed-up": host_cost.rounded(speedup and speedup.assumed),
    }


def _table(rows: list[dict[str, str]]) -> str:
    alignment = ["left", *["right"] * (len(rows[0]) - 1)]
    return tabulate(rows, "keys", disable_numparse=True, colalign=alignment)
