"""The toy's benchmark. No software has the scheme, so there is no peer."""

from ..bench.workload import SeededWorkload
from .keys import pair_of_seed


class Benchmark(SeededWorkload):
    description = "a seeded key for each run"
    default_count = 10
    max_count = 1000
    signs_expanded = False

    def pair_of_seed(self, seed: bytes) -> tuple[bytes, bytes]:
        return pair_of_seed(seed)


BENCH = Benchmark
