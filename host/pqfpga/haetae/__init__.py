"""HAETAE 1.2.0, in modes 2, 3 and 5, on the HAETAE IPs."""

from ..runtime.family import Family
from .params import PARAMETER_SETS
from .scheme import Haetae

FAMILY = Family(__name__, "HAETAE", tuple(map(Haetae, PARAMETER_SETS.values())))
