"""SamplerZ and its generator, through the samplerz top, in C simulation and in RTL.

Its bench, hls/falcon/tb/samplerz_tb.cpp, compares it with a plain sampler on rare and bad inputs.
"""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from pqflow.build import native, tools
from pqflow.build.kernel import project_kernel
from pqflow.device import open_device

STATUS_OK = 1
MAX_LEAVES = 1024
GIVEN_BYTES = 2048
BUFFER_BYTES = 512
MAX_CYCLES = 200_000
LOGN = {512: 9, 1024: 10}


@pytest.fixture(scope="module", params=["csim", "rtl"])
def device(request):
    with open_device("samplerz", request.param, progress=False) as opened:
        yield opened


def sample(device, logn, leaves, seed=bytes(56), given=b""):
    """The samples for rows of (centre, centre, 1/sigma), and the bytes consumed or dropped."""
    random = np.frombuffer(seed + (given and given.ljust(GIVEN_BYTES, b"\0")), np.uint64)
    inputs = np.array(leaves, np.float64).ravel().view(np.uint64)
    output = np.zeros(2 * len(leaves) + 1, np.uint64)
    status = device.call(
        random, inputs, output, logn, len(leaves), int(bool(given)), max_cycles=MAX_CYCLES
    )
    assert status == STATUS_OK
    return output[:-1].view(np.float64).tolist(), int(output[-1])


def real(bits):
    return float(np.uint64(int(bits, 16)).view(np.float64))


def leaves_of(calls):
    """Consecutive (centre, 1/sigma) patterns, paired as ffSampling pairs them."""
    pairs = list(zip(calls[::2], calls[1::2], strict=True))
    assert all(first[1] == second[1] for first, second in pairs)
    return [(real(first[0]), real(second[0]), real(first[1])) for first, second in pairs]


@pytest.mark.parametrize("n", LOGN)
def test_published_vectors(device, shared, n):
    file = shared / "data" / "falcon" / "samplerz" / f"samplerz-kat{n}.json"
    vectors = json.loads(file.read_text())["vectors"]
    assert len(vectors) == 2 * n
    # The vectors know no buffers, so a call takes as many as end before the first tail is dropped.
    runs = [[]]
    for pair in zip(vectors[::2], vectors[1::2], strict=True):
        if sum(len(vector["stream"]) // 2 for vector in (*runs[-1], *pair)) > 503:
            runs.append([])
        runs[-1] += pair
    for run in runs:
        leaves = leaves_of([(vector["mu_bits"], vector["isigma_bits"]) for vector in run])
        given = bytes.fromhex("".join(vector["stream"] for vector in run))
        expected = [vector["z"] for vector in run], len(given)
        assert sample(device, LOGN[n], leaves, given=given) == expected


@pytest.mark.parametrize("count", [0, 1])
@pytest.mark.parametrize("n", LOGN)
def test_traces_replay_from_their_seed(device, shared, n, count):
    file = shared / "data" / "falcon" / "traces" / f"falcon{n}-count{count}.json"
    trace = json.loads(file.read_text())
    rows = trace["sign_tree"]["samplerz"]
    samples, position = sample(
        device, LOGN[n], leaves_of(rows), bytes.fromhex(trace["prng"]["seed"])
    )
    assert samples == [row[2] for row in rows]
    # The trace does not count dropped bytes, of which a buffer has at most nine.
    assert 0 <= position - sum(row[4] for row in rows) <= 9 * (position // BUFFER_BYTES)


def test_samples_are_gaussian(device):
    centre, sigma, calls = -7.3, 1.5, 8
    leaves = [(centre, centre, 1 / sigma)] * MAX_LEAVES
    rng = np.random.default_rng(3)
    drawn = np.array([sample(device, 9, leaves, rng.bytes(56))[0] for _ in range(calls)]).ravel()
    values = np.arange(-12, -2)
    density = np.exp(-((values - centre) ** 2) / (2 * sigma**2)) / (sigma * math.sqrt(2 * math.pi))
    counts = (drawn[:, None] == values).sum(axis=0)
    observed = np.append(counts, len(drawn) - counts.sum())
    expected = len(drawn) * np.append(density, 1 - density.sum())
    # Chi-square with 10 degrees of freedom exceeds 29.6 once in a thousand.
    assert ((observed - expected) ** 2 / expected).sum() < 29.6


def test_a_pair_takes_under_50_cycles():
    """On average, with refills, exact trials and the top's own copying."""
    rng = np.random.default_rng(4)
    leaves = rng.uniform([-900, -900, 1 / 1.8], [900, 900, 1 / 1.3], (MAX_LEAVES, 3))
    with open_device("samplerz", "rtl", progress=False) as device:
        sample(device, 9, leaves, rng.bytes(56))
        assert device.cycles < 50 * MAX_LEAVES


@pytest.mark.parametrize("check", ["thresholds", "integers", "wipe", "fault"])
def test_parts(check):
    source = Path(__file__).with_name("sampler_parts.cpp")
    unit = native.compile_object(project_kernel("samplerz"), source, progress=False)
    assert tools.Tool(native.link([unit])).run(check) == "passed\n"
