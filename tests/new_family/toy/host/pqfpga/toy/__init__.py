"""A toy, which is INSECURE: its public key gives the secret key away. Never sign with it."""

from ..runtime.family import Family
from .scheme import Toy

FAMILY = Family(__name__, "Toy", (Toy(72), Toy(104)))
