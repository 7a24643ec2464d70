"""Six kernels as people write them for Vitis. Each runs, or its refusal says what to do."""

import pytest

from pqflow import cli

MAIN = "int main() { return 0; }"
FIR = """#include <stdint.h>
#include "ap_fixed.h" // HERE
typedef ap_fixed<16, 2> sample;
sample top(sample x) {
  static sample last;
  const sample mean = (x + last) * sample(0.5);
  last = x;
  return mean;
}
"""
BARRETT = """#include <ap_int.h> // HERE
ap_uint<12> top(ap_uint<24> x) {
  const ap_uint<13> rest = x - ((ap_uint<37>(x) * 5039) >> 24) * 3329;
  return rest >= 3329 ? ap_uint<12>(rest - 3329) : ap_uint<12>(rest);
}
"""
SAXPY = """// y = a x + y
void top(float a, const float *x, float *y, int n) { // HERE
#pragma HLS INTERFACE m_axi port=x depth=2
#pragma HLS INTERFACE m_axi port=y depth=2
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
"""
SAXPY_BENCH = """void top(float a, const float *x, float *y, int n);
int main() { float x[2] = {1, 2}, y[2] = {3, 4}; top(0.5f, x, y, 2); return y[1] != 5; }
"""
FILTER = """#include <hls_stream.h>
void top(hls::stream<int> &in, hls::stream<int> &out, int n) {
#pragma HLS INTERFACE axis port=in // HERE
#pragma HLS INTERFACE axis port=out
  for (int i = 0; i < n; i++) {
    const int x = in.read();
    if (x > 0) out.write(x);
  }
}
"""
FILTER_BENCH = """#include <hls_stream.h>
void top(hls::stream<int> &in, hls::stream<int> &out, int n);
int main() {
  hls::stream<int> in, out;
  for (int x : {4, -1, 5, 6}) if (in.full() || !in.write_nb(x)) return 1;
  top(in, out, 4);
  int sum = 0;
  if (out.size() != 3 || !out.read_nb(sum)) return 2;
  while (!out.empty()) sum += out.read();
  return out.read_nb(sum) || sum != 15;
}
"""
PRODUCT = """void top(const int a[8][8], const int b[8][8], int c[8][8]) {
  int row[8];
#pragma HLS ARRAY_RESHAPE variable=row complete dim=1 // HERE
  for (int i = 0; i < 8; i++) {
    for (int k = 0; k < 8; k++) row[k] = a[i][k];
    for (int j = 0; j < 8; j++) {
      int sum = 0;
      for (int k = 0; k < 8; k++) sum += row[k] * b[k][j];
      c[i][j] = sum;
    }
  }
}
"""
PRODUCT_BENCH = """void top(const int a[8][8], const int b[8][8], int c[8][8]);
int main() {
  int a[8][8], b[8][8] = {}, c[8][8];
  for (int i = 0; i < 64; i++) a[i / 8][i % 8] = i;
  for (int i = 0; i < 8; i++) b[i][7 - i] = 2;
  top(a, b, c);
  for (int i = 0; i < 64; i++) if (c[i / 8][7 - i % 8] != 2 * i) return 1;
}
"""
ADDITION = """extern "C" void top(const int *a, const int *b, int *c, int n) {
#pragma HLS INTERFACE m_axi port=a offset=slave bundle=gmem0 depth=16
#pragma HLS INTERFACE m_axi port=b offset=slave bundle=gmem1 depth=16
#pragma HLS INTERFACE m_axi port=c offset=slave depth=16
#pragma HLS INTERFACE s_axilite port=n bundle=CTRL
#pragma HLS INTERFACE s_axilite port=return bundle=CTRL
  for (int i = 0; i < n; i++) {
#pragma HLS PIPELINE II=1
    c[i] = a[i] + b[i];
  }
}
"""
ADDITION_BENCH = """extern "C" void top(const int *a, const int *b, int *c, int n);
int main() {
  int a[16], b[16], c[16];
  for (int i = 0; i < 16; i++) a[i] = i, b[i] = 100 * i;
  top(a, b, c, 16);
  for (int i = 0; i < 16; i++) if (c[i] != 101 * i) return 1;
}
"""
SYNTHESIS = ("-c", "0", "-s", "1")


@pytest.fixture
def run(tmp_path, capsys):
    def run(kernel, bench, *arguments):
        (tmp_path / "k.cpp").write_text(kernel)
        (tmp_path / "tb.cpp").write_text(bench)
        files = ["--src", tmp_path / "k.cpp", "--tb", tmp_path / "tb.cpp"]
        status = cli.main(["-t", "top", "--flow", "open", *map(str, [*files, *arguments])])
        return status, "".join(capsys.readouterr())

    return run


def without_axis(kernel):
    lines = (line for line in kernel.splitlines() if "axis" not in line)
    return "\n".join(lines).replace("in.read();", "in.read(); // HERE")


REFUSED = {
    "ap_fixed in C": (FIR, (), "ap_fixed and ap_ufixed", "shift each product"),
    "ap_fixed": (FIR, SYNTHESIS, "ap_fixed and ap_ufixed", "shift each product"),
    "ap_uint in C": (BARRETT, (), "ap_int and ap_uint", "mask it"),
    "ap_uint": (BARRETT, SYNTHESIS, "ap_int and ap_uint", "mask it"),
    "float": (SAXPY, SYNTHESIS, "'float'", "use double"),
    "axis": (FILTER, SYNTHESIS, "'axis'", "take a pointer"),
    "mode=axis": (FILTER.replace("axis", "mode=AXIS"), SYNTHESIS, "AXIS'", "take a pointer"),
    "stream argument": (without_axis(FILTER), SYNTHESIS, "stream as an argument", "take a pointer"),
    "array_reshape": (PRODUCT, SYNTHESIS, "'array_reshape'", "array_partition"),
}


@pytest.mark.parametrize(("kernel", "stage", "construct", "cure"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_has_the_line_the_construct_a_rewrite_and_the_other_flow(
    run, kernel, stage, construct, cure
):
    status, output = run(kernel, MAIN, *stage)
    cause, rewrite, way_out = output.partition("error: ")[2].splitlines()
    line = kernel.partition("HERE")[0].count("\n") + 1
    assert status == 1
    assert f"k.cpp:{line}: " in cause and construct in cause
    assert rewrite.startswith("Rewrite: ") and cure in rewrite
    assert way_out.endswith("--flow vitis.")


def test_a_users_own_copy_of_ap_int_serves_c_simulation_alone(run, tmp_path):
    (tmp_path / "ap_int.h").write_text("#include <ostream>\ntemplate <int> using ap_uint = long;")
    assert run(BARRETT, "long top(long);\nint main() { return top(3330) != 1; }")[0] == 0
    assert "k.cpp:1: ap_int.h: ap_int and ap_uint are" in run(BARRETT, MAIN, *SYNTHESIS)[1]


@pytest.mark.parametrize(("kernel", "bench"), [(SAXPY, SAXPY_BENCH), (FILTER, FILTER_BENCH)])
def test_float_and_streams_pass_c_simulation(run, kernel, bench):
    status, output = run(kernel, bench)
    assert status == 0, output


@pytest.mark.slow
def test_the_product_runs_once_it_is_rewritten_as_advised(run):
    status, output = run(PRODUCT.replace("RESHAPE", "PARTITION"), PRODUCT_BENCH, "-o", "1")
    assert status == 0, output


@pytest.mark.slow
def test_the_addition_runs_and_its_user_is_told_of_the_one_bus(run):
    status, output = run(ADDITION, ADDITION_BENCH, "-o", "1")
    assert status == 0, output
    assert "k.cpp:2: the bundles gmem0, gmem1, gmem share the one port m_axi_gmem" in output
    assert "II=1 is missed, with II=2" in output
