"""A dataflow region is done when the processes at its ends are, as in Vitis."""

import numpy as np
import pytest

from pqflow.device import open_kernel
from tests.compiler.snippets import write_kernel

# After its last word, `middle` works on for n trips. What it sums comes out in the next call.
STAGES = """
static void first(const uint64_t *in, hls::stream<uint64_t> &out) { out.write(in[0]); }
static void middle(uint32_t n, hls::stream<uint64_t> &in, hls::stream<uint64_t> &out) {
  static uint32_t kept = 5;
  out.write(in.read() + kept);
  for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline
    kept += n ^ i;
  }
  if (TOKEN) out.write(0);
}
static void last(hls::stream<uint64_t> &in, uint64_t *out) {
  out[0] = in.read();
  if (TOKEN) in.read();
}
static void region(const uint64_t *in, uint64_t *out, uint32_t n) {
#pragma HLS dataflow
  hls::stream<uint64_t> a, b;
  first(in, a);
  middle(n, a, b);
  last(b, out);
}"""
TRIPS = 5000


def kernel_of(folder, *, token):
    return write_kernel(folder, "region(in, out, n); return 0;", f"#define TOKEN {token:d}{STAGES}")


def call(device, n):
    out = np.zeros(1, np.uint64)
    device.call(np.array([100], np.uint64), out, n)
    return int(out[0])


@pytest.mark.parametrize("token", [False, True])
def test_done_waits_for_a_process_in_the_middle_only_behind_a_token(tmp_path, token):
    with open_kernel(kernel_of(tmp_path, token=token), "rtl") as rtl:
        call(rtl, TRIPS)
        assert (rtl.cycles > TRIPS) == token


def test_done_waits_for_a_process_that_is_given_a_variable_from_outside(tmp_path):
    stages = (
        STAGES.replace("  static uint32_t kept = 5;\n", "")
        .replace("middle(uint32_t n,", "middle(uint32_t &kept, uint32_t n,")
        .replace("middle(n,", "middle(kept, n,")
        .replace("region(const", "region(uint32_t &kept, const")
    )
    body = "static uint32_t kept; region(kept, in, out, n); return 0;"
    with open_kernel(write_kernel(tmp_path, body, f"#define TOKEN 0{stages}"), "rtl") as rtl:
        call(rtl, TRIPS)
        assert rtl.cycles > TRIPS


@pytest.mark.parametrize("stall_seed", [None, 1])
def test_a_process_that_outlasts_a_call_keeps_its_arguments_and_its_statics(tmp_path, stall_seed):
    kernel = kernel_of(tmp_path, token=False)
    with open_kernel(kernel, "csim") as c, open_kernel(kernel, "rtl", stall_seed=stall_seed) as rtl:
        for n in (TRIPS, 3, 0, 700, 900, 1):
            assert call(rtl, n) == call(c, n), n
