"""The registry of schemes. A new family joins SCHEMES and FORMATS, and touches nothing else."""

from . import falcon, mldsa
from .falcon.formats import FalconFormats
from .formats import Formats
from .mldsa.formats import MlDsaFormats
from .scheme import Scheme

SCHEMES: dict[str, Scheme] = {scheme.name: scheme for scheme in (*falcon.SCHEMES, *mldsa.SCHEMES)}
FORMATS: tuple[Formats, ...] = (FalconFormats(), MlDsaFormats())


def find(name: str) -> Scheme:
    if not isinstance(name, str):
        # Not shown: it may be a key, given in the wrong place.
        raise TypeError(f"a scheme is named by a str, not by {type(name).__name__}")
    if name not in SCHEMES:
        raise ValueError(f"the scheme {name!r} is not available; choose from {', '.join(SCHEMES)}")
    return SCHEMES[name]


def formats_of(name: str) -> Formats:
    return next(family for family in FORMATS if name in family.schemes)
