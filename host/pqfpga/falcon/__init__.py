"""Falcon-512 and Falcon-1024 (round 3) on the Falcon IPs."""

from .params import PARAMETER_SETS
from .scheme import Falcon

SCHEMES = tuple(Falcon(params) for params in PARAMETER_SETS.values())
