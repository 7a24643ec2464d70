"""ML-DSA-44, ML-DSA-65 and ML-DSA-87 (FIPS 204) on the ML-DSA IPs."""

from ..runtime.family import Family
from .params import PARAMETER_SETS
from .scheme import MlDsa

FAMILY = Family(__name__, "ML-DSA", tuple(map(MlDsa, PARAMETER_SETS.values())))
