"""Published figures of other implementations, which each family keeps in its published.py.

Each carries its standing wherever it is shown: a second-hand one was not read in the paper itself.
"""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from . import families


class Baseline(NamedTuple):
    """One circuit. A paper that builds one for each operation or scheme gives several of a name."""

    name: str
    source: str
    standing: str
    # By operation, then by scheme. Signing is a mean, from the key that the benchmark signs with,
    # unless `source` says otherwise.
    cycles: Mapping[str, Mapping[str, int]]
    # Each is None where the source does not give it.
    lut: int | None = None
    mhz: float | None = None  # what its authors reached with the vendor's tools
    device: str | None = None
    # Like `cycles`, for a source that gives only times.
    microseconds: Mapping[str, Mapping[str, float]] = MappingProxyType({})

    def cycles_of(self, operation: str, scheme: str) -> int | None:
        return self.cycles.get(operation, {}).get(scheme)

    def microseconds_of(self, operation: str, scheme: str) -> float | None:
        if (cycles := self.cycles_of(operation, scheme)) and self.mhz:
            return cycles / self.mhz
        return self.microseconds.get(operation, {}).get(scheme)


class BoardSoftware(NamedTuple):
    """Software on the boards' own Cortex-A53."""

    scheme: str
    source: str
    seconds: Mapping[str, float]  # by operation


class QuotedSoftware(NamedTuple):
    """Software on a server's core, for a family that has none which we can install and time."""

    name: str
    source: str
    microseconds: Mapping[str, Mapping[str, float]]  # by scheme, then by operation


class Published(NamedTuple):
    designs: Sequence[Baseline] = ()
    software: Sequence[BoardSoftware] = ()
    quoted: Sequence[QuotedSoftware] = ()


def designs(operation: str, scheme: str) -> list[Baseline]:
    """Each hardware design that has cycles or a time for this operation."""
    name, figures = _figures_of(scheme)
    return [
        design
        for design in figures.designs
        if design.cycles_of(operation, name) or design.microseconds_of(operation, name)
    ]


def published(operation: str, scheme: str) -> list[tuple[Baseline, int]]:
    """Each hardware design that has cycles for this operation, with them."""
    name, figures = _figures_of(scheme)
    return [
        (design, cycles)
        for design in figures.designs
        if (cycles := design.cycles_of(operation, name))
    ]


def board_software(scheme: str) -> BoardSoftware | None:
    name, figures = _figures_of(scheme)
    return next((software for software in figures.software if software.scheme == name), None)


def quoted_software(scheme: str) -> list[QuotedSoftware]:
    name, figures = _figures_of(scheme)
    return [software for software in figures.quoted if name in software.microseconds]


def _figures_of(scheme: str) -> tuple[str, Published]:
    """Its name as the figures have it, and those of its family."""
    return families.find(scheme).name, families.family_of(scheme).part("published")
