"""The registry of known answers. A new family of schemes joins FAMILIES."""

from collections.abc import Sequence
from typing import Any

from .falcon_family import FalconFamily
from .family import Family
from .mldsa.family import MlDsaFamily
from .mldsa.rsp_family import MlDsaRspFamily
from .nist import NistFamily
from .rsp import Record

_FALCON = FalconFamily()
FAMILIES: tuple[Family[Any, Any], ...] = (_FALCON, MlDsaFamily())
# Those that check .rsp files. A family whose own records are of another kind is in both lists.
RSP_FAMILIES: tuple[NistFamily, ...] = (_FALCON, MlDsaRspFamily())
ACVP_SCHEMES = [name for family in FAMILIES if family.has_acvp for name in family.schemes]


def family_of(scheme: str) -> Family[Any, Any]:
    for family in FAMILIES:
        if scheme in family.schemes:
            return family
    known = ", ".join(name for family in FAMILIES for name in family.schemes)
    raise ValueError(f"the scheme {scheme!r} has no known answers; choose from {known}")


def rsp_family_of(scheme: str) -> NistFamily:
    for family in RSP_FAMILIES:
        if scheme in family.schemes:
            return family
    raise ValueError(f"{scheme} is not checked against .rsp files")


def family_for(scheme: str, records: Sequence[object]) -> Family[Any, Any]:
    """The one that checks these records: the scheme's own, or whole ones from a file."""
    family = family_of(scheme)
    if all(isinstance(record, family.record_type) for record in records):
        return family
    if all(isinstance(record, Record) and record.pk for record in records):
        return rsp_family_of(scheme)
    raise TypeError(f"these are not records of {scheme}; known_records({scheme!r}) gives some")
