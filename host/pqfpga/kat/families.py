"""The registry of known answers. A new family of schemes joins FAMILIES."""

from typing import Any

from .falcon_family import FalconFamily
from .family import Family
from .mldsa.family import MlDsaFamily

FAMILIES: tuple[Family[Any, Any], ...] = (FalconFamily(), MlDsaFamily())
ACVP_SCHEMES = [name for family in FAMILIES if family.has_acvp for name in family.schemes]


def family_of(scheme: str) -> Family[Any, Any]:
    for family in FAMILIES:
        if scheme in family.schemes:
            return family
    known = ", ".join(name for family in FAMILIES for name in family.schemes)
    raise ValueError(f"the scheme {scheme!r} has no known answers; choose from {known}")
