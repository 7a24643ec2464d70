"""What C simulation cannot show and the RTL must: hazards, deadlocks and the cost of things."""

import numpy as np
import pytest

from pqflow.device import DeviceError, open_kernel
from tests.compiler.snippets import compile_snippet, marked_line, write_kernel

RUNNING_PRODUCT = """
  static uint32_t a[64];
  a[0] = 1;
  for (uint32_t i = 0; i < 32; i++) {
#pragma HLS pipeline
PRAGMA
    a[(i + n) & 63] = a[i] * 12345 + 1;
  }
  return a[32];"""

# `late` is written in full before `early` is, but read after it, so it must hold all 8 items.
CROSSED_STREAMS = """
static void produce(hls::stream<int> &late, hls::stream<int> &early, uint32_t n) {
  for (uint32_t i = 0; i < n; i++) late.write(i); // HERE
  early.write(100);
}
static void consume(hls::stream<int> &late, hls::stream<int> &early, uint64_t *out, uint32_t n) {
  const int first = early.read();
  for (uint32_t i = 0; i < n; i++) out[i] = first + late.read();
}"""

# One kernel for the remaining tests; the low byte of n chooses what it does.
MIXED_HELPERS = """
static void squares(uint32_t a[16], uint32_t &total, uint32_t n) {
  total = 0;
  for (uint32_t i = 0; i < 16; i++) { a[i] = i * i + n; total += a[i]; }
}
static void reverse(const uint32_t a[16], uint32_t total, uint64_t *out) {
  for (uint32_t i = 0; i < 16; i++) out[i] = a[15 - i] + total;
}
static void through_array(uint64_t *out, uint32_t n) {
#pragma HLS dataflow
  uint32_t a[16], total;
  squares(a, total, n);
  reverse(a, total, out);
}"""
MIXED = """
  static uint32_t calls = 7;
  const uint32_t count = n >> 8;
  uint64_t sum = 0;
  switch (n & 255) {
  case 0:
    counted: for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline
      sum += i;
    }
    break;
  case 1:
    for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline
      out[i] = out[i] + in[i + 3];
    }
    break;
  case 2:
    for (uint32_t i = 3; i < count; i++) {
#pragma HLS pipeline
      out[i] = in[i - 3];
    }
    break;
  case 3:
    for (uint32_t i = 1; i < count; i++) {
#pragma HLS pipeline
      out[i] = out[i - 1] + 1;
    }
    break;
  case 4:
    through_array(out, count);
    break;
  case 5:
    if (count) sum = int64_t(1e9 / double(count));
    break;
  case 6:
    return calls++;
  case 8: {
    double zero = 0, one = 1;
    return (zero < one) + 2 * (one / zero > 1e300);
  }
  case 7:
    for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline
      out[i] = in[i << 28 >> 28];
    }
    break;
  }
  return sum;"""


def call(device, n):
    words, out = np.arange(600, dtype=np.uint64) * 3, np.arange(600, dtype=np.uint64) + 1000
    return device.call(words, out, n), out.tolist()


@pytest.mark.parametrize("pragma", ["", "#pragma HLS dependence variable=a inter false"])
def test_wrong_dependence_pragma_gives_a_wrong_result(tmp_path, pragma):
    kernel = write_kernel(tmp_path, RUNNING_PRODUCT.replace("PRAGMA", pragma))
    with open_kernel(kernel, "csim") as c, open_kernel(kernel, "rtl", strict=False) as rtl:
        assert (call(rtl, 1) == call(c, 1)) == (not pragma)


def test_deadlock_is_reported_with_its_line(tmp_path, capfd):
    body = """#pragma HLS dataflow
      hls::stream<int> late, early;
    #pragma HLS stream variable=late depth=8
      produce(late, early, n);
      consume(late, early, out, n);
      return 0;"""
    kernel = write_kernel(tmp_path, body, CROSSED_STREAMS)
    with open_kernel(kernel, "csim") as c, open_kernel(kernel, "rtl") as rtl:
        assert call(c, 9)[1][:9] == list(range(100, 109))
        with pytest.raises(DeviceError, match="deadlock") as error:
            call(rtl, 9)
        said = str(error.value) + capfd.readouterr().err
        assert f"{marked_line(tmp_path)}: produce waits to write to the full stream 'late'" in said
        assert call(rtl, 8) == call(c, 8)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return write_kernel(tmp_path_factory.mktemp("mixed"), MIXED, MIXED_HELPERS)


def cycles(kernel, *calls):
    with open_kernel(kernel, "rtl", strict=False) as rtl:
        return [(call(rtl, count << 8 | case), rtl.cycles)[1] for case, count in calls]


@pytest.mark.parametrize("stall_seed", [None, 1])
def test_bursts_channels_and_statics_agree_with_c(mixed, stall_seed):
    with (
        open_kernel(mixed, "csim") as c,
        open_kernel(mixed, "rtl", strict=False, stall_seed=stall_seed) as rtl,
    ):
        for n in (count << 8 | case for count in (0, 1, 3, 4, 37, 550) for case in range(9)):
            assert call(rtl, n) == call(c, n), n


def test_a_loop_costs_what_it_does_in_vitis(mixed, tmp_path):
    loops = compile_snippet(tmp_path, MIXED, MIXED_HELPERS, strict=False).loops
    (depth,) = (report.depth for report in loops if report.label == "counted")
    skipped, hundred = cycles(mixed, (9, 0), (0, 100))
    # The cycle of plain code that stands before every loop is spent in both calls.
    assert hundred - skipped + 1 >= 99 + depth + 3
    assert hundred - skipped < 110


def test_a_burst_moves_a_word_a_cycle_after_the_memory_latency(mixed):
    skipped, one, many = cycles(mixed, (9, 0), (2, 4), (2, 516))
    assert one - skipped >= 80
    assert 512 <= many - one < 560


def test_a_branch_not_taken_skips_its_double_operations(mixed):
    not_taken, taken = cycles(mixed, (5, 0), (5, 3))
    assert taken - not_taken >= 6 + 31 + 4
