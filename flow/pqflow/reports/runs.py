"""A run: all that is known of one design, in one flow, for one board and clock."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path

from pqflow.reports import provenance, simulations, store
from pqflow.reports.provenance import Made
from pqflow.reports.store import Report

PARTS = ("synthesis", "simulation")


@dataclass(frozen=True)
class Run:
    top: str
    defines: list[str]
    flow: str
    board: str
    assumed_clock_mhz: float
    synthesis: Report | None  # the report, of an IP or of an overlay
    simulation: Report | None  # the last that passed
    failures: Mapping[str, Report]  # by stage, since that simulation
    stale: Mapping[str, str] = field(default_factory=dict)  # by part, why it no longer holds
    label: str | None = None

    @property
    def name(self) -> str:
        return store.variant_name(self.top, self.defines)

    @property
    def design(self) -> str:
        """The name, for a reader."""
        return " ".join([self.top, *(each.removeprefix("PQFPGA_") for each in self.defines)])

    @property
    def key(self) -> tuple[str, str, str, float]:
        return self.name, self.flow, self.board, self.assumed_clock_mhz

    @property
    def setting(self) -> str:
        """What its title leaves unsaid."""
        design = f"{self.design}, " if self.label else ""
        return f"{design}{self.flow} flow, {self.board}, assumed {self.assumed_clock_mhz:g} MHz"

    @property
    def title(self) -> str:
        return self.label or self.design

    @property
    def parts(self) -> dict[str, Report]:
        return {name: part for name in PARTS if (part := getattr(self, name))}

    @property
    def at(self) -> str:
        """Of the last thing that happened to it; empty if that is not known."""
        events = [*(part["made"] for part in self.parts.values()), *self.failures.values()]
        return max((event["at"] or "" for event in events), default="")

    @property
    def is_overlay(self) -> bool:
        return bool(self.synthesis and self.synthesis["kind"] == "overlay")

    @property
    def scheduled_in(self) -> str | None:
        """The part that has the newest loops. The open flow's simulation compiles them too."""
        is_outdated = not self.synthesis or "synthesis" in mismatch(self)
        if is_outdated and self.simulation and self.simulation["schedule"]:
            return "simulation"
        return "synthesis" if self.synthesis else None

    @property
    def schedule(self) -> Report:
        """`loops` and `warnings`."""
        if self.scheduled_in is None:
            return {"loops": [], "warnings": []}
        part = self.parts[self.scheduled_in]
        return part.get("schedule") or part

    @property
    def misses(self) -> list[str]:
        return store.missed_intervals(self.schedule["warnings"])

    @property
    def source_digest(self) -> str | None:
        newest = max(self.parts.values(), key=_date, default=None)
        return provenance.short_digest(newest["made"]["sources"]) if newest else None

    def amount(self, resource: str) -> float | None:
        return self.synthesis[resource] if self.synthesis else None

    def without(self, parts: Iterable[str]) -> "Run":
        gone = set(parts)
        return replace(
            self,
            synthesis=None if "synthesis" in gone else self.synthesis,
            simulation=None if "simulation" in gone else self.simulation,
            stale={name: why for name, why in self.stale.items() if name not in gone},
        )

    def as_json(self) -> Report:
        return {"format": store.FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, content: Report) -> "Run":
        return cls(**{key: content[key] for key in KEYS})


KEYS = [each.name for each in fields(Run)]


def load_latest(pattern: str = "*") -> list[Run]:
    """What the last stages have left of each design whose name matches."""
    return [run for file in simulations.report_paths(pattern) if (run := load(file))]


def load(report: Path) -> Run | None:
    """None if nothing has been made at this report's path, and nothing has failed."""
    record = simulations.load(report)
    if record is None:
        return None
    synthesis = store.without_verdict(store.load_as_written(report)) if report.is_file() else None
    identity = (record[key] for key in ("top", "defines", "flow", "board", "assumed_clock_mhz"))
    top, defines, flow, board, clock_mhz = identity
    run = Run(
        top, defines, flow, board, clock_mhz, synthesis, record["simulation"], record["failures"]
    )
    stale = mismatch(run)
    for name, part in run.parts.items():
        if why := why_stale(part["made"]):
            stale[name] = why
    if run.simulation and run.failures:
        stale.setdefault("simulation", "from before the failure")
    return replace(run, stale=stale) if run.parts or run.failures else None


def mismatch(run: Run) -> dict[str, str]:
    """The older part, if the two are not of the same hardware."""
    if len(run.parts) < len(PARTS):
        return {}
    (older, first), (newer, second) = sorted(run.parts.items(), key=lambda each: _date(each[1]))
    if provenance.same_hardware(first["made"], second["made"]):
        return {}
    if not first["made"]["sources"]:
        return {older: "its source was not recorded"}
    return {older: f"the later {newer} was of other hardware"}


def why_stale(made: Made) -> str | None:
    files = provenance.files_of(made).items()
    edited = [Path(file).name for file, was in files if not provenance.unchanged({file: was})]
    return f"{some(edited)} changed since" if edited else None


def some(names: list[str], most: int = 4) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _date(part: Report) -> str:
    return part["made"]["at"] or ""
