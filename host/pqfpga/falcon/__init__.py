"""Falcon-512 and Falcon-1024 (round 3) on the Falcon IPs."""

from ..runtime.family import Family
from .params import PARAMETER_SETS
from .scheme import Falcon

FAMILY = Family(__name__, "Falcon", tuple(map(Falcon, PARAMETER_SETS.values())))
