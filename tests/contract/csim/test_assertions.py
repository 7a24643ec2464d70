"""The kernels' assertions fire in the C simulation that benches and the driver run."""

import signal
import subprocess
import sys

import pytest

from pqflow.build import bench
from pqflow.build.kernel import project_bench
from pqflow.errors import BenchError
from tests.contract.faults import COUNTER_TOO_NARROW
from tests.support.planted import broken_hls, broken_kernel

CALL_THROUGH_THE_DRIVER = """
import sys
from pathlib import Path
import numpy as np
from pqflow.build.kernel import Kernel
from pqflow.device import open_kernel

hls = Path(sys.argv[1])
kernel = Kernel(hls / "common/top/keccak.cpp", "keccak", [hls])
with open_kernel(kernel, "csim", progress=False) as device:
    print(device.call(np.zeros(1, np.uint64), np.zeros(1, np.uint64), 8, 1, max_cycles=1))
"""


def call_through_the_driver(hls):
    command = [sys.executable, "-c", CALL_THROUGH_THE_DRIVER, hls]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_value_that_does_not_fit_ends_a_bench(capfd):
    with pytest.raises(BenchError, match="Aborted"):
        bench.run_csim(broken_kernel("keccak", COUNTER_TOO_NARROW), project_bench("keccak"))
    assert "BITS = 5" in "".join(capfd.readouterr())


def test_a_value_that_does_not_fit_ends_a_call():
    assert call_through_the_driver(broken_hls()).stdout == "1\n"
    result = call_through_the_driver(broken_hls(COUNTER_TOO_NARROW))
    assert result.returncode == -signal.SIGABRT
    assert "BITS = 5" in result.stderr
