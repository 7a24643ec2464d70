"""ML-DSA-44, ML-DSA-65 and ML-DSA-87 (FIPS 204) on the ML-DSA IPs."""

from .params import PARAMETER_SETS
from .scheme import MlDsa

SCHEMES = tuple(MlDsa(params) for params in PARAMETER_SETS.values())
