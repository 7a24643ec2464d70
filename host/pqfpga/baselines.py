"""Published figures of other implementations, which each family keeps in its published.py.

Each carries its standing wherever it is shown: a second-hand one was not read in the paper itself.
"""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from .families import FAMILIES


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


class Published(NamedTuple):
    designs: Sequence[Baseline] = ()
    software: Sequence[BoardSoftware] = ()


def designs(operation: str, scheme: str) -> list[Baseline]:
    """Each hardware design that has cycles or a time for this operation."""
    scheme = scheme.lower()
    return [
        design
        for figures in _of_each_family()
        for design in figures.designs
        if design.cycles_of(operation, scheme) or design.microseconds_of(operation, scheme)
    ]


def published(operation: str, scheme: str) -> list[tuple[Baseline, int]]:
    """Each hardware design that has cycles for this operation, with them."""
    return [
        (design, cycles)
        for design in designs(operation, scheme)
        if (cycles := design.cycles_of(operation, scheme.lower()))
    ]


def board_software(scheme: str) -> BoardSoftware | None:
    every = (software for figures in _of_each_family() for software in figures.software)
    return next((software for software in every if software.scheme == scheme.lower()), None)


def _of_each_family() -> list[Published]:
    return [family.part("published") for family in FAMILIES]
