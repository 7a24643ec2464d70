"""The family in pqfpga/NAME has a module NAME here, whose FAMILY has its rows and its targets."""

import importlib

from pqfpga.bench.families import family_of
from pqfpga.schemes import SCHEMES

from ..cases import Family

FAMILIES: dict[str, Family] = {
    name: importlib.import_module(f".{name}", __name__).FAMILY for name in map(family_of, SCHEMES)
}
