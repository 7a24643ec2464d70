"""The family in pqfpga/NAME has a module NAME here, whose FAMILY has its rows and its targets."""

import importlib

from pqfpga import families

from ..cases import Family

FAMILIES: dict[str, Family] = {
    f.name: importlib.import_module(f".{f.name}", __name__).FAMILY for f in families.FAMILIES
}
