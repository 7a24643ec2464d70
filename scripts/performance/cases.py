"""The terms in which a family of schemes says what is measured."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from pqfpga.bench.workload import workload_of
from pqfpga.families import family_of
from pqplatform.overlay import OverlayIp

CLOCK_MHZ = 250
BATCH = 64


@dataclass(frozen=True)
class Case:
    """A row of a table of cycles."""

    section: str
    name: str
    operation: str  # of the accelerator; in the section "transforms", a top
    scheme: str
    limit: int | None  # of the mean
    batch: int = 1
    overlay: str | None = None
    double_cycles: int | None = None
    knobs: Mapping[str, int] = field(default_factory=dict, hash=False)
    expanded: bool | None = None  # the key that signs, where it is not the workload's
    verified: bool = False  # whether signing includes its verification, as it does by default
    strategy: str | None = None  # its row in the table of signing strategies
    in_ci: bool = True  # otherwise only `make test-full` repeats it

    @property
    def key(self) -> tuple[str, str]:
        return self.name, self.scheme

    @property
    def family(self) -> str:
        return family_of(self.scheme).name

    @property
    def ip(self) -> OverlayIp:
        return OverlayIp(f"{self.family}_{self.operation}", 1, self.knobs)

    @property
    def is_plain(self) -> bool:
        """One item a call, by the scheme's own workload and IP, as published figures are."""
        changes = (self.overlay, self.double_cycles, self.knobs, self.expanded is not None)
        return self.batch == 1 and not any(changes) and not self.verified

    def runs(self, count: int | None) -> int:
        """Calls enough for `count` items, by default as many as the scheme's benchmark makes."""
        return -(-(count or workload_of(self.scheme).default_count) // self.batch)


class Samples(NamedTuple):
    cycles: Sequence[float]  # an item, in each call
    attempts: Sequence[int] = ()  # of each signature, where they can be told


@dataclass(frozen=True)
class Family:
    title: str
    schemes: Sequence[str]
    cases: Sequence[Case]
    # Makes this many calls of a case.
    simulate: Callable[[Case, int], Samples]
    # The most of each resource that an IP may take.
    area_caps: Mapping[OverlayIp, Mapping[str, int]]
    # Tops that must fit on the ZCU104 together, as an overlay must.
    together: Sequence[str] = ()


def for_each(
    schemes: Sequence[str], section: str, name: str, operation: str, *limits: int, **options: Any
) -> list[Case]:
    """A row for each scheme, with a limit for each or for none."""
    return [
        Case(section, name, operation, scheme, limit, **options)
        for scheme, limit in zip(schemes, limits or [None] * len(schemes), strict=True)
    ]


def verified_signing(schemes: Sequence[str]) -> list[Case]:
    """What verifying after signing costs. Every other row that signs leaves it out."""
    rows = partial(for_each, schemes, "verified", operation="sign", verified=True)
    return [
        *rows(name="sign, verified"),
        # Its parts are repeated in their own rows.
        *rows(name=f"sign, verified, each of {BATCH}", batch=BATCH, in_ci=False),
    ]
