"""Published figures of other implementations, which each family keeps in its published.py.

Each carries its standing wherever it is shown: a second-hand one was not read in the paper itself.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .families import FAMILIES


class Baseline(NamedTuple):
    name: str
    source: str
    standing: str
    # By operation, then by scheme. Signing is a mean, from the key that the benchmark signs with.
    cycles: Mapping[str, Mapping[str, int]]


class BoardSoftware(NamedTuple):
    """Software on the boards' own Cortex-A53."""

    scheme: str
    source: str
    seconds: Mapping[str, float]  # by operation


class Published(NamedTuple):
    designs: Sequence[Baseline] = ()
    software: Sequence[BoardSoftware] = ()


def published(operation: str, scheme: str) -> list[tuple[Baseline, int]]:
    """Each hardware design that has this operation, with its cycles."""
    return [
        (design, design.cycles[operation][scheme])
        for figures in _of_each_family()
        for design in figures.designs
        if scheme in design.cycles.get(operation, ())
    ]


def board_software(scheme: str) -> BoardSoftware | None:
    every = (software for figures in _of_each_family() for software in figures.software)
    return next((software for software in every if software.scheme == scheme), None)


def _of_each_family() -> list[Published]:
    return [family.part("published") for family in FAMILIES]
