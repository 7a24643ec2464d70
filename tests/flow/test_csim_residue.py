"""csim leaves nothing of a kernel's locals and streams in the memory of its process."""

import threading

import numpy as np
import pytest

from pqflow.device import Kernel, open_kernel
from tests.contract.faults import STACK_KEPT, STACK_NOT_WIPED, STREAM_NOT_WIPED
from tests.support.process_memory import flow_with, memory_after

# Its secrets exist nowhere but in a local array, and then in a stream.
SOURCE = """
#include <hls_stream.h>
#include <stdint.h>
uint32_t churn(uint32_t count) {
  volatile uint64_t local[COUNT];
  hls::stream<uint64_t> words;
  for (uint32_t i = 0; i < count; i++) local[i] = (i + 1) * 0x9E3779B97F4A7C15ull;
  for (uint32_t i = 0; i < count; i++) words.write(~local[i]);
  uint32_t right = 0;
  for (uint32_t i = 0; i < count; i++) right += words.read() == ~local[i];
  return right;
}
"""
COUNT = 1000
ON_STACK = np.arange(1, COUNT + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
IN_STREAM = ~ON_STACK
CHURN = f"""
from pqflow.device import Kernel, open_kernel
device = open_kernel(Kernel(Path(sys.argv[3]), "churn", defines=["COUNT={COUNT}"]), "csim")
assert device.call({COUNT}) == {COUNT}
"""


@pytest.mark.parametrize(
    ("faults", "on_stack", "in_stream"),
    [
        ([], False, False),
        ([STACK_KEPT], False, False),
        ([STACK_KEPT, STACK_NOT_WIPED], True, False),
        ([STREAM_NOT_WIPED], False, True),
    ],
)
def test_a_call_leaves_nothing_on_its_stack_or_of_its_streams(
    tmp_path, faults, on_stack, in_stream
):
    source = tmp_path / "churn.cpp"
    source.write_text(SOURCE)
    memory = memory_after(CHURN, *flow_with(tmp_path, faults), source)
    left = [int(np.isin(secrets, memory).sum()) for secrets in (ON_STACK, IN_STREAM)]
    print(f"\n{left} words of {COUNT}")
    assert [bool(count) for count in left] == [on_stack, in_stream]


def test_a_kernel_may_need_more_stack_than_its_thread_has(tmp_path):
    source, count, results = tmp_path / "churn.cpp", 1_000_000, []
    source.write_text(SOURCE)
    with open_kernel(Kernel(source, "churn", defines=[f"COUNT={count}"]), "csim") as device:
        usual = threading.stack_size(256 << 10)
        try:
            thread = threading.Thread(target=lambda: results.append(device.call(count)))
            thread.start()
        finally:
            threading.stack_size(usual)
        thread.join()
    assert results == [count]
