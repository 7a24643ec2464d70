"""FPGA resources: what a design takes, and what each board has."""

from dataclasses import astuple, dataclass, fields


@dataclass(frozen=True)
class Resources:
    lut: int = 0
    ff: int = 0
    dsp: int = 0
    bram36: float = 0  # an 18 Kb block RAM counts as a half
    uram: int = 0

    def __add__(self, other: "Resources") -> "Resources":
        return Resources(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def __mul__(self, count: int) -> "Resources":
        return Resources(*(amount * count for amount in astuple(self)))

    def exceeding(self, available: "Resources") -> list[str]:
        """The names of the resources of which there are not enough."""
        names = (field.name for field in fields(self))
        return [name for name in names if getattr(self, name) > getattr(available, name)]


@dataclass(frozen=True)
class Board:
    name: str
    part: str
    resources: Resources
    clock_mhz: float = 250  # what a build aims for unless it is told otherwise


BOARDS = {
    board.name: board
    for board in (
        Board("zcu104", "xczu7ev-ffvc1156-2-e", Resources(230_400, 460_800, 1728, 312, 96)),
        Board("kv260", "xck26-sfvc784-2LV-c", Resources(117_120, 234_240, 1248, 144, 64), 200),
    )
}
