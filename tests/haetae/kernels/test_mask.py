"""The trial, the gain and the scaling, at boundaries that no signature is long enough to show."""

from pathlib import Path

import numpy as np
import pytest

from pqflow.build.kernel import Kernel
from pqflow.device import open_kernel
from tests.haetae.samples import rare_cases
from tests.haetae.sign_faults import GAIN_ROUNDS_ITS_SQUARE, TRIAL_CUTS_ITS_ARGUMENT
from tests.support.planted import broken_hls
from tests.support.records import pack

HALF = 2**48


def open_blocks(backend, *changes):
    source = Path(__file__).with_name("mask_blocks.cpp")
    kernel = Kernel(source, "mask_blocks", [broken_hls(*changes)])
    return open_kernel(kernel, backend, strict=False, progress=False)


@pytest.fixture(scope="module", params=["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def blocks(request):
    with open_blocks(request.param) as device:
        yield device


def wrong_trials(shared, device):
    """Most come in pairs whose V lie on either side of P, so their verdicts check P as well."""
    cases = rare_cases(shared, "trials")
    out = np.zeros((len(cases), 5), np.uint64)
    device.call(pack([bytes.fromhex(case[0]) for case in cases]), out.reshape(-1), len(cases), 0)
    return [
        data
        for (data, x, size, square, _, accepted), given in zip(cases, out.tolist(), strict=True)
        if given != [x, int(size, 16), *divmod(int(square, 16), HALF), accepted]
    ]


def wrong_scalings(shared, device):
    asked, wanted = [], []
    for case in rare_cases(shared, "gains"):
        for magnitude, size in case["scaled"]:
            asked.append([case["mode"], *divmod(int(case["S_hex"], 16), HALF), int(magnitude, 16)])
            wanted.append([*divmod(int(case["G_hex"], 16), HALF), size])
    out = np.zeros((len(asked), 3), np.uint64)
    device.call(np.array(asked, np.uint64).reshape(-1), out.reshape(-1), 0, len(asked))
    return [case for case, a, b in zip(asked, out.tolist(), wanted, strict=True) if a != b]


def test_trials_at_their_boundaries(shared, blocks):
    assert wrong_trials(shared, blocks) == []


def test_gains_and_scaling_at_their_boundaries(shared, blocks):
    assert wrong_scalings(shared, blocks) == []


@pytest.mark.slow
def test_another_rounding_is_seen(shared):
    with open_blocks("csim", TRIAL_CUTS_ITS_ARGUMENT, GAIN_ROUNDS_ITS_SQUARE) as device:
        assert wrong_trials(shared, device)
        assert wrong_scalings(shared, device)
