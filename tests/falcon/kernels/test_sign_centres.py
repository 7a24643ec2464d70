"""Every centre that the signer gives its sampler equals the reference's, bit for bit.

Equal signatures do not show that: a wrong order of operations changes a signature only about once
in ten thousand. sign_centres.cpp is the signer's own attempt with an observer.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pqflow import paths
from pqflow.build.kernel import Kernel
from pqflow.device import open_kernel
from tests.falcon.kernels.signer_support import WIDE, expanded_key

OBSERVED = Kernel(Path(__file__).with_name("sign_centres.cpp"), "sign_centres", [paths.HLS])
LOGN = {512: 9, 1024: 10}
MAX_CYCLES = 1_000_000


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(("csim", ()), id="csim"),
        pytest.param(("csim", WIDE.defines), id="csim-wide"),
        pytest.param(("rtl", ()), id="rtl", marks=pytest.mark.slow),
        pytest.param(("rtl", WIDE.defines), id="rtl-wide", marks=pytest.mark.full),
    ],
)
def device(request, shared):
    backend, defines = request.param
    with open_kernel(replace(OBSERVED, defines=defines), backend, progress=False) as opened:
        yield opened


@pytest.mark.parametrize("count", [0, 1])
@pytest.mark.parametrize("n", LOGN)
def test_centres_equal_the_trace(device, shared, n, count):
    trace = json.loads((shared / f"data/falcon/traces/falcon{n}-count{count}.json").read_bytes())
    inputs = np.concatenate(
        [
            expanded_key(n, bytes.fromhex(trace["keygen"]["sk"]))[1:-1],  # the body alone
            np.frombuffer(bytes.fromhex(trace["prng"]["seed"]), np.uint64),
            np.array(trace["hash_to_point"], np.uint64),
        ]
    )
    output = np.zeros(3 * n, np.uint64)

    device.call(inputs, output, LOGN[n], max_cycles=MAX_CYCLES)

    centres = [f"{word:016x}" for word in output[: 2 * n].tolist()]
    assert centres == [call[0] for call in trace["sign_tree"]["samplerz"]]
    assert output[2 * n :].view(np.int64).tolist() == trace["s2"]
