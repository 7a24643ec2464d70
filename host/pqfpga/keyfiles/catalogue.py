"""The formats of several families. The registry makes this, and callers pass it down."""

from collections.abc import Iterable

from ..runtime.family import Family
from ..runtime.scheme import Scheme
from .formats import Formats, Row


class Catalogue:
    def __init__(self, families: Iterable[Family]) -> None:
        families = tuple(families)
        self.formats: tuple[Formats, ...] = tuple(family.part("formats") for family in families)
        self.rows: tuple[Row, ...] = tuple(row for each in self.formats for row in each.table)
        self.schemes: dict[str, Scheme] = {
            scheme.name: scheme for family in families for scheme in family.schemes
        }
        self.algorithms: dict[str, str] = {
            name: scheme for each in self.formats for name, scheme in each.algorithms.items()
        }
        self.cautions: dict[str, str] = {
            name: family.caution
            for family in families
            for name in family.scheme_names
            if family.caution
        }

    def formats_of(self, scheme: str) -> Formats:
        return next(each for each in self.formats if scheme in each.schemes)
