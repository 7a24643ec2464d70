"""The registry: the only place outside a family's own folders that names it."""

import functools
import importlib

from .keyfiles.catalogue import Catalogue
from .runtime.family import Family
from .runtime.scheme import Scheme

_PACKAGES = [
    "falcon",
    "mldsa",
    "haetae",
    "hawk",
]

FAMILIES: tuple[Family, ...] = tuple(
    importlib.import_module(f".{package}", __package__).FAMILY for package in _PACKAGES
)
SCHEMES: dict[str, Scheme] = {each.name: each for family in FAMILIES for each in family.schemes}


def find(name: str) -> Scheme:
    """By its name, in any letter case."""
    if not isinstance(name, str):
        # Not shown: it may be a key, given in the wrong place.
        raise TypeError(f"a scheme is named by a str, not by {type(name).__name__}")
    if name.lower() not in SCHEMES:
        raise ValueError(f"the scheme {name!r} is not available; choose from {', '.join(SCHEMES)}")
    return SCHEMES[name.lower()]


def family_of(scheme: str) -> Family:
    found = find(scheme)
    return next(family for family in FAMILIES if found in family.schemes)


@functools.cache
def catalogue() -> Catalogue:
    """Every family's files. The first call imports their formats."""
    return Catalogue(FAMILIES)
