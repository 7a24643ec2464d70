"""The toy's rows of cycles, with no limit on those or on its area."""

from ..bench.targets import Targets, for_each
from . import FAMILY

CASES = [
    case
    for operation in FAMILY.schemes[0].operations
    for case in for_each(FAMILY.scheme_names, operation, operation, operation)
]

TARGETS = Targets(CASES, area_caps={})
