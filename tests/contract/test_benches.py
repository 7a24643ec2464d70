"""Every bench in hls/*/tb, in C simulation and on the RTL."""

import subprocess

import pytest

from pqflow import paths
from pqflow.build import bench, hardware, native, tools
from pqflow.build.kernel import project_bench, project_tops
from tests.support.families import each_kernel

TOPS = project_tops()


def test_tops_and_benches_pair_up():
    assert TOPS
    assert set(paths.HLS.glob("*/tb/*.cpp")) == {project_bench(top).sources[0] for top in TOPS}


@each_kernel()
def test_c_simulation(kernel):
    bench.run_csim(kernel, project_bench(kernel.top))  # raises unless the bench passes


@pytest.mark.slow
@each_kernel()
def test_c_simulation_has_no_undefined_behaviour(kernel, tmp_path):
    """An index out of range or an overflow may be harmless here, and differ in hardware."""
    program = tmp_path / "bench"
    flags = ["-O1", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    sources = (kernel.source, *project_bench(kernel.top).sources)
    objects = [native.compile_object(kernel, source, flags, progress=False) for source in sources]
    tools.cxx().run(*flags, *objects, "-o", program)
    result = subprocess.run([program], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@each_kernel(ip_marks=[pytest.mark.slow])
def test_co_simulation_with_and_without_stalls(kernel):
    design = hardware.compile_kernel(kernel)
    plain = bench.run_cosim(kernel, project_bench(kernel.top), design)
    stalled = bench.run_cosim(kernel, project_bench(kernel.top), design, stall_seed=1)
    assert len(stalled) == len(plain) > 1
    assert sum(call.cycles for call in stalled) > sum(call.cycles for call in plain)
