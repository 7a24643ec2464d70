"""Every bench in hls/tb, in C simulation and on the RTL."""

import subprocess

import pytest

from pqflow import bench, hardware, native, paths, tools
from pqflow.kernel import project_bench, project_kernel, project_tops

TOPS = project_tops()
IPS_ARE_SLOW = [
    pytest.param(top, marks=[pytest.mark.slow] if top.startswith("falcon_") else []) for top in TOPS
]


def test_tops_and_benches_pair_up():
    assert TOPS
    assert set((paths.HLS / "tb").glob("*.cpp")) == {project_bench(top) for top in TOPS}


@pytest.mark.parametrize("top", TOPS)
def test_c_simulation(top):
    bench.run_csim(project_kernel(top), project_bench(top))  # raises unless the bench passes


@pytest.mark.slow
@pytest.mark.parametrize("top", TOPS)
def test_c_simulation_has_no_undefined_behaviour(top, tmp_path):
    """An index out of range or an overflow may be harmless here, and differ in hardware."""
    kernel, program = project_kernel(top), tmp_path / "bench"
    flags = ["-O1", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    sources = (kernel.source, project_bench(top))
    objects = [native.compile_object(kernel, source, flags, progress=False) for source in sources]
    tools.cxx().run(*flags, *objects, "-o", program)
    result = subprocess.run([program], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("top", IPS_ARE_SLOW)
def test_co_simulation_with_and_without_stalls(top):
    kernel = project_kernel(top)
    design = hardware.compile_kernel(kernel)
    plain = bench.run_cosim(kernel, project_bench(top), design)
    stalled = bench.run_cosim(kernel, project_bench(top), design, stall_seed=1)
    assert len(stalled) == len(plain) > 1
    assert sum(stalled) > sum(plain)
