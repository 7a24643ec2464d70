"""HAWK 1.0, of degrees 256, 512 and 1024, on the HAWK IPs."""

from ..runtime.family import Family
from .params import PARAMETER_SETS
from .scheme import Hawk

FAMILY = Family(
    __name__,
    "HAWK",
    tuple(map(Hawk, PARAMETER_SETS.values())),
    caution="HAWK is reported broken, and withdrawn from NIST's process. "
    "It is here for research, and must protect nothing.",
)
