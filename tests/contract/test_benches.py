"""Every bench in hls/*/tb, in C simulation and on the RTL."""

import hashlib
import subprocess
from dataclasses import replace

import pytest
from dilithium_py import ml_dsa

from pqflow import paths
from pqflow.build import bench, hardware, native, tools
from pqflow.build.kernel import project_bench, project_kernel, project_tops

TOPS = project_tops()
KERNELS = {top: project_kernel(top) for top in TOPS} | {
    "mldsa_sign-low-memory": replace(project_kernel("mldsa_sign"), defines=("PQFPGA_LOW_MEMORY=1",))
}
# A scheme's IPs, named SCHEME_OPERATION, take long to build.
IPS_ARE_SLOW = [pytest.param(name, marks=[pytest.mark.slow] * ("_" in name)) for name in KERNELS]


def test_tops_and_benches_pair_up():
    assert TOPS
    assert set(paths.HLS.glob("*/tb/*.cpp")) == {project_bench(top) for top in TOPS}


@pytest.mark.parametrize("name", KERNELS)
def test_c_simulation(name):
    kernel = KERNELS[name]
    bench.run_csim(kernel, project_bench(kernel.top))  # raises unless the bench passes


@pytest.mark.parametrize("level", [44, 65, 87])
def test_the_anchor_of_the_plain_mldsa_model_is_another_librarys_answer(level):
    noise = hashlib.shake_256(level.to_bytes(2, "little"))
    peer = getattr(ml_dsa, f"ML_DSA_{level}")
    public_key, secret_key = peer.key_derive(noise.digest(32))
    signature = peer.sign(secret_key, noise.digest(33), deterministic=True)
    digest = hashlib.shake_256(public_key + secret_key + signature).hexdigest(16)
    assert f'"{digest}"' in (paths.HLS / "mldsa/tb/mldsa_samples.hpp").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("name", KERNELS)
def test_c_simulation_has_no_undefined_behaviour(name, tmp_path):
    """An index out of range or an overflow may be harmless here, and differ in hardware."""
    kernel, program = KERNELS[name], tmp_path / "bench"
    flags = ["-O1", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    sources = (kernel.source, project_bench(kernel.top))
    objects = [native.compile_object(kernel, source, flags, progress=False) for source in sources]
    tools.cxx().run(*flags, *objects, "-o", program)
    result = subprocess.run([program], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("name", IPS_ARE_SLOW)
def test_co_simulation_with_and_without_stalls(name):
    kernel = KERNELS[name]
    design = hardware.compile_kernel(kernel)
    plain = bench.run_cosim(kernel, project_bench(kernel.top), design)
    stalled = bench.run_cosim(kernel, project_bench(kernel.top), design, stall_seed=1)
    assert len(stalled) == len(plain) > 1
    assert sum(stalled) > sum(plain)


@pytest.mark.full
@pytest.mark.parametrize("name", [name for name in KERNELS if name.startswith("mldsa_")])
def test_no_pattern_of_stalls_deadlocks_the_long_pipelines(name):
    kernel = KERNELS[name]
    design = hardware.compile_kernel(kernel)
    runs = [
        tuple(bench.run_cosim(kernel, project_bench(kernel.top), design, stall_seed=seed))
        for seed in range(2, 22)
    ]
    assert len(set(runs)) == len(runs)
