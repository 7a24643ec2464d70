"""The formats of every family."""

from .. import families
from .formats import Formats

FORMATS: tuple[Formats, ...] = tuple(family.part("formats") for family in families.FAMILIES)


def formats_of(name: str) -> Formats:
    return next(family for family in FORMATS if name in family.schemes)
