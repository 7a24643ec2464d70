"""What a benchmark found, as objects, as JSON and as text."""

import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from tabulate import tabulate

from .. import baselines
from . import host_cost, host_report
from .peers import Peer
from .workload import workload_of

_METHODS = {
    "rtl": "cycles in Verilator, start to done; times are those cycles at an assumed {mhz:g} MHz",
    "board": "wall time of each call at {mhz:g} MHz, with the driver and all transfers",
    "csim": "wall time of the C model on this computer, which says nothing of the hardware",
}


@dataclass(frozen=True)
class Spread:
    mean: float
    min: float
    max: float

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Spread | None":
        return cls(statistics.fmean(samples), min(samples), max(samples)) if samples else None


@dataclass(frozen=True)
class Row:
    """One operation at one batch size. Every figure is per item, not per call."""

    operation: str
    batch: int
    cycle_samples: Sequence[float]  # one a run; none on a back end that does not count cycles
    second_samples: Sequence[float]  # wall time; none in RTL simulation
    clock_mhz: float | None
    peer_seconds: Spread | None = None

    @property
    def name(self) -> str:
        return self.operation if self.batch == 1 else f"{self.operation}, each of {self.batch}"

    @property
    def runs(self) -> int:
        return len(self.cycle_samples or self.second_samples)

    @property
    def cycles(self) -> Spread | None:
        return Spread.of(self.cycle_samples)

    @property
    def seconds(self) -> Spread | None:
        return Spread.of(self.second_samples)

    @property
    def time_seconds(self) -> float:
        """The mean wall time, or in RTL simulation the mean cycles at the assumed clock."""
        if self.second_samples or self.clock_mhz is None:
            return statistics.fmean(self.second_samples)
        return statistics.fmean(self.cycle_samples) / (self.clock_mhz * 1e6)

    @property
    def speedup(self) -> float | None:
        """The peer's time over ours: above 1 where the accelerator is the faster."""
        return self.peer_seconds.mean / self.time_seconds if self.peer_seconds else None


@dataclass(frozen=True)
class Result:
    scheme: str
    backend: str
    overlay: str | None
    rows: Sequence[Row]
    peer: Peer | None

    @property
    def method(self) -> str:
        return _METHODS[self.backend].format(mhz=self.rows[0].clock_mhz)

    def as_json(self) -> dict[str, object]:
        def spread(figures: Spread | None) -> dict[str, float] | None:
            return asdict(figures) if figures else None

        peer = self.peer and {
            "implementation": self.peer.implementation,
            "description": self.peer.description,
        }
        rows = [
            {
                "operation": row.operation,
                "batch": row.batch,
                "runs": row.runs,
                "clock_mhz": row.clock_mhz,
                "cycles": spread(row.cycles),
                "seconds": spread(row.seconds),
                "per_second": 1 / row.time_seconds,
                "peer_seconds": spread(row.peer_seconds),
                "speedup": row.speedup,
            }
            for row in self.rows
        ]
        where = {"scheme": self.scheme, "backend": self.backend, "overlay": self.overlay}
        how = {"method": self.method, "workload": workload_of(self.scheme).description}
        recorded = host_report.as_json(host_cost.load(), self.scheme)
        return {**where, **how, "peer": peer, "rows": rows, **recorded}


def table(results: Sequence[Result], *, pqclean_setting: str = "--pqclean") -> str:
    """A table for each result, with how it was measured and against what, and the recorded ones.

    `pqclean_setting` is where the reader names PQClean's source, for the advice to do so.
    """
    return "\n\n".join(_describe(result, pqclean_setting) for result in results)


def _describe(result: Result, pqclean_setting: str) -> str:
    a53 = baselines.board_software(result.scheme) if result.backend == "board" else None
    rows = [_cells(row, result.peer, a53) for row in result.rows]
    overlay = f", overlay {result.overlay}" if result.overlay else ""
    alignment = ["left", *["right"] * (len(rows[0]) - 1)]
    workload = workload_of(result.scheme)
    advice = "none"
    if workload.peer_package:
        from_source = f"name PQClean's source with {pqclean_setting}, or " * workload.is_in_pqclean
        advice += f"; {from_source}pip install {workload.peer_package}"
    lines = [
        f"{result.scheme} on {result.backend}{overlay}: {result.method}",
        tabulate(rows, "keys", disable_numparse=True, colalign=alignment),
        f"workload: {workload.description}",
        f"peer: {result.peer.description if result.peer else advice}",
    ]
    if result.peer:
        ours = "simulated time" if result.backend == "rtl" else "wall time"
        lines.append(f"speed-up: the peer's CPU time over our {ours}, each for one item")
    if any(row.operation == "sign" for row in result.rows):
        lines.append("sign: with verify=False; by default a verification follows each signature")
    if a53:
        lines.append(f"A53: {a53.source}; not measured here")
    return "\n".join([*lines, *host_report.as_text(host_cost.load(), result.scheme)])


def _cells(row: Row, peer: Peer | None, a53: baselines.BoardSoftware | None) -> dict[str, str]:
    def micro(seconds: float | None) -> str:
        return "-" if seconds is None else f"{seconds * 1e6:,.1f}"

    cells = {"operation": row.name, "runs": str(row.runs)}
    if cycles := row.cycles:
        cells |= {"mean cycles": f"{cycles.mean:,.0f}"}
        cells |= {"min": f"{cycles.min:,.0f}", "max": f"{cycles.max:,.0f}"}
    cells["mean µs"] = micro(row.time_seconds)
    if seconds := row.seconds:
        cells |= {"min µs": micro(seconds.min), "max µs": micro(seconds.max)}
    cells["per second"] = f"{1 / row.time_seconds:,.0f}"
    if peer:
        cells["peer's CPU µs"] = micro(row.peer_seconds.mean if row.peer_seconds else None)
        cells["speed-up"] = "-" if row.speedup is None else f"{row.speedup:.2f}"
    if a53:
        cells["A53 µs"] = micro(a53.seconds.get(row.operation))
    return cells
