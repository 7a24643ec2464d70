"""What ML-DSA's benches rest on, and its long pipelines under many patterns of stalls."""

import hashlib
import re

import pytest
from dilithium_py import ml_dsa

from pqflow import paths
from pqflow.build import bench, hardware
from pqflow.build.kernel import project_bench
from tests.mldsa.profile import MLDSA
from tests.support.families import Target, each_target


def test_the_anchors_of_the_plain_model_are_another_librarys_answers():
    header = (paths.HLS / "mldsa/tb/mldsa_samples.hpp").read_text()
    chosen = re.search(r"known_digest\(const .*\s+return by_level\(p\.level,([^)]*)\)", header)
    digests = []
    for level in (44, 65, 87):
        noise = hashlib.shake_256(level.to_bytes(2, "little"))
        peer = getattr(ml_dsa, f"ML_DSA_{level}")
        public_key, secret_key = peer.key_derive(noise.digest(32))
        signature = peer.sign(secret_key, noise.digest(33), deterministic=True)
        digests.append(hashlib.shake_256(public_key + secret_key + signature).hexdigest(16))
    assert re.findall(r'"(\w+)"', chosen[1]) == digests


@pytest.mark.full
@each_target(
    Target(MLDSA, r, knobs) for r in MLDSA.roles for knobs in [(), *MLDSA.knobs(MLDSA.top(r))]
)
def test_no_pattern_of_stalls_deadlocks_the_long_pipelines(target):
    kernel = target.kernel()
    design = hardware.compile_kernel(kernel)
    runs = [
        tuple(bench.run_cosim(kernel, project_bench(kernel.top), design, stall_seed=seed))
        for seed in range(2, 22)
    ]
    assert len(set(runs)) == len(runs)
