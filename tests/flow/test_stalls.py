"""The long pipelines of ML-DSA, HAETAE and HAWK, under many patterns of stalls."""

import pytest

from pqflow.build import bench, hardware
from pqflow.build.kernel import project_bench
from tests.support.families import each_target, targets

PATTERNS = {"mldsa": 20, "haetae": 4, "hawk": 4}


@pytest.mark.full
@each_target(t for t in targets(tuned=True) if t.profile.name in PATTERNS and not t.stand_in)
def test_no_pattern_of_stalls_deadlocks_it(target):
    kernel = target.kernel()
    design = hardware.compile_kernel(kernel)
    runs = [
        tuple(bench.run_cosim(kernel, project_bench(kernel.top), design, stall_seed=seed))
        for seed in range(2, 2 + PATTERNS[target.profile.name])
    ]
    assert len(set(runs)) == len(runs)
