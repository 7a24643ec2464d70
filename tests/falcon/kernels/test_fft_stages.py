"""The number of physical FFT stages changes the speed of a batch, and no bit of a result."""

import dataclasses

import pytest

from pqflow.build import bench, hardware
from pqflow.build.kernel import project_bench, project_kernel

# Calls of the transform benches, in their order.
ONE_1024 = 0
FOUR_1024 = 6


def with_stages(top, stages):
    return dataclasses.replace(project_kernel(top), defines=[f"PQFPGA_FFT_STAGES={stages}"])


# With nine stages the last has no layer to apply at degree 512.
@pytest.mark.parametrize(("top", "stages"), [("fft", 2), ("ifft", 9)])
def test_bench_passes_in_c(top, stages):
    bench.run_csim(with_stages(top, stages), project_bench(top), progress=False)


@pytest.mark.slow
@pytest.mark.parametrize("top", ["fft", "ifft"])
def test_more_stages_speed_up_a_batch_in_rtl(top):
    def cycles_per_further_polynomial(stages):
        kernel = with_stages(top, stages)
        design = hardware.compile_kernel(kernel)
        calls = bench.run_cosim(kernel, project_bench(top), design, progress=False)
        return (calls[FOUR_1024].cycles - calls[ONE_1024].cycles) / 3

    assert cycles_per_further_polynomial(2) < 0.9 * cycles_per_further_polynomial(1)
