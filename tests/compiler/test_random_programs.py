"""Generated programs give the same words from g++ and from their Verilog."""

import numpy as np
import pytest

from pqflow.build.kernel import Kernel
from pqflow.device import open_kernel
from tests.compiler.random_programs import CASES, WORDS, generate

SEEDS = [
    *range(2),
    *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 16)),
    *(pytest.param(seed, marks=pytest.mark.full) for seed in range(16, 100)),
]


@pytest.mark.parametrize("seed", SEEDS)
def test_c_and_rtl_agree(seed, tmp_path):
    source = tmp_path / "program.cpp"
    source.write_text(generate(seed))
    kernel, numbers = Kernel(source, "program"), np.random.default_rng(seed)
    clock = 100 if seed % 4 == 3 else 250
    with (
        open_kernel(kernel, "csim") as c,
        open_kernel(kernel, "rtl", clock_mhz=clock, strict=False, stall_seed=seed) as rtl,
    ):
        for call in range(40):
            words = numbers.integers(0, 2**64, WORDS, dtype=np.uint64)
            if call % 4 == 3:  # small and negative values, so that equalities hold
                words = numbers.integers(-2, 3, WORDS).astype(np.uint64)
            expected, got = np.zeros((2, CASES * WORDS), np.uint64)
            c.call(words, expected, call)
            rtl.call(words, got, call)
            np.testing.assert_array_equal(got, expected, f"call {call}")
