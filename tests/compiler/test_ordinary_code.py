"""Code that was not written for hardware gives the same results in RTL."""

from pathlib import Path

import numpy as np
import pytest

from pqflow.build import bench, hardware, tools
from pqflow.build.kernel import Bench, Kernel
from pqflow.compiler import CompileError, compile_top
from pqflow.device import open_kernel
from tests.compiler.snippets import write_kernel

HERE = Path(__file__).parent


@pytest.mark.slow
@pytest.mark.parametrize("stall_seed", [None, 1])
def test_ordinary_c_passes_its_c_bench(stall_seed):
    kernel = Kernel(HERE / "ordinary.c", "ordinary")
    bench.run_csim(kernel, Bench.of(HERE / "ordinary_tb.c"))
    design = hardware.compile_kernel(kernel, strict=False)
    assert (
        len(
            bench.run_cosim(kernel, Bench.of(HERE / "ordinary_tb.c"), design, stall_seed=stall_seed)
        )
        == 6
    )


@pytest.mark.slow
def test_stepped_pointers_in_pipelines_and_nests(tmp_path):
    body = """
    uint64_t grid[24], *cell = grid;
    for (uint32_t i = 0; i < 24; i++) {
    #pragma HLS pipeline
      *cell++ = *in++;
    }
    for (uint32_t row = 0; row < n; row++) {
      const uint64_t *p = --cell;
      for (uint32_t i = 0; i < row; i++, p -= i) *out++ = *p + row;
      out += row % 2;
    }
    return *cell + *in;"""
    kernel, words, outcomes = write_kernel(tmp_path, body), np.arange(25, dtype=np.uint64) ** 3, []
    for backend in ("csim", "rtl"):
        out = np.zeros(20, np.uint64)
        with open_kernel(kernel, backend, stall_seed=2) as device:
            outcomes.append((device.call(words, out, 5), out.tolist()))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0] == 19**3 + 24**3


def test_pragmas_in_c_take_constants_and_reach_through_pointers(tmp_path):
    source = tmp_path / "kernel.c"
    source.write_text("""
    #define BANKS 2
    static int sum(int *a, unsigned n) {
      const int ii = 3;
      int total = 0;
    #pragma HLS array_partition variable=a cyclic factor=BANKS*2
      for (unsigned i = 0; i < n; i++) {
    #pragma HLS pipeline II=ii
        for (int k = 0; k < 20; k++) total ^= a[4 * i + k];
      }
      return total;
    }
    long long top(unsigned n, double x) { int a[64]; a[n] = (int)x; return sum(a, n); }
    """)
    design = compile_top(source, "top", clang=tools.clang().path)
    assert [loop.ii for loop in design.loops] == [3]
    assert [argument.offset for argument in design.arguments] == [0x1C, 0x24]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "#include <math.h>\ndouble f(double x) { return floor(x); }",
            r"kernel.c:2: 'floor' is not",
        ),
        ("static int f(int x) { return x; }", "not static"),
    ],
)
def test_a_refusal_of_c_names_its_cause(tmp_path, text, cause):
    source = tmp_path / "kernel.c"
    source.write_text(text)
    with pytest.raises(CompileError, match=cause):
        compile_top(source, "f", clang=tools.clang().path)
