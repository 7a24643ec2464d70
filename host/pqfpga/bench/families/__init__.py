"""What differs between families of schemes: a benchmark's inputs, and the software beside it.

The family in pqfpga/NAME has a module NAME here, whose class Benchmark is its Workload.
"""

import importlib

from ... import schemes
from ..workload import Workload


def family_of(scheme: str) -> str:
    """The name of the package that implements the scheme."""
    return type(schemes.find(scheme)).__module__.split(".")[1]


def workload_of(scheme: str) -> Workload:
    module = importlib.import_module(f".{family_of(scheme)}", __name__)
    workload: Workload = module.Benchmark(scheme)
    return workload
