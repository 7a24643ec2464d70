"""The IPs' C models under the address and undefined-behaviour sanitizers, driven by libFuzzer.

PQFPGA_FUZZ_SCALE=100 makes the long runs 100 times longer. An input that fails is left in the
test's temporary folder, which the failure names.
"""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from broken_builds import Change, broken_kernel
from hostile_calls import hostile_call
from ip_calls import (
    EXPAND,
    KEYGEN,
    SIGN,
    TOPS,
    VERIFY,
    preprocessor_flags,
    shipped_kernels,
    sound_key,
)

from pqflow.tools import Tool
from pqfpga.records import pack

SANITIZED = [
    *("-std=c++14", "-O1", "-gline-tables-only", "-ffp-contract=off"),
    *("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"),
    # Tracing comparisons makes the arithmetic several times slower, and the corpus has the values.
    "-fno-sanitize-coverage=trace-cmp",
]
CORPUS = {KEYGEN: 8, EXPAND: 60, SIGN: 60, VERIFY: 200}
RUNS = {KEYGEN: 100, EXPAND: 4000, SIGN: 2000, VERIFY: 30_000}

FAULTS = {
    "buffer-overflow": Change(
        "falcon/jobs.hpp", "if (result_words < (count", "if (result_words + 1 < (count"
    ),
    "read while empty": Change("falcon/jobs.hpp", "claimed > left;", "claimed > left + 1;"),
}


@pytest.fixture
def fuzz(extra_tools, tmp_path):
    """Runs the seeded corpus and then mutations of it, up to so many runs in all."""

    def run(kernel, runs):
        top = kernel.top
        sources = [kernel.source, Path(__file__).with_name("fuzz_ip.cpp")]
        clang = Tool(extra_tools("sanitizers") / "clang++")
        clang.run(
            *SANITIZED,
            *preprocessor_flags(kernel),
            f"-DPQ_TOP={top}",
            *sources,
            "-o",
            tmp_path / "fuzzer",
        )

        for logn in (9, 10):
            pack([sound_key(top, logn) or b""]).tofile(tmp_path / f"key-{logn}")
        (tmp_path / "corpus").mkdir()
        draw = random.Random(f"{top} corpus")
        for number in range(CORPUS[top]):
            (tmp_path / "corpus" / str(number)).write_bytes(hostile_call(top, draw).for_fuzzer())
        # The kernels have no heap, and the leak checker needs ptrace, which containers may forbid.
        return subprocess.run(
            [tmp_path / "fuzzer", "-seed=1", f"-runs={runs}", "-reload=0", "corpus"],
            cwd=tmp_path,
            env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    return run


@pytest.mark.parametrize("kernel", shipped_kernels(*TOPS))
@pytest.mark.parametrize(
    "scale",
    [
        pytest.param(0, marks=pytest.mark.slow, id="corpus"),
        pytest.param(
            int(os.environ.get("PQFPGA_FUZZ_SCALE", "1")), marks=pytest.mark.full, id="long"
        ),
    ],
)
def test_no_input_trips_a_sanitizer(fuzz, tmp_path, kernel, scale):
    top = kernel.top
    result = fuzz(kernel, scale * RUNS[top])
    assert result.returncode == 0, f"see {tmp_path}\n{result.stderr[-4000:]}"
    runs, edges = map(int, re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", result.stderr).groups())
    print(f"\n{top}: {runs:,} inputs reached {edges:,} edges")
    assert runs >= max(CORPUS[top], scale * RUNS[top])


@pytest.mark.full
@pytest.mark.parametrize("report", FAULTS)
def test_a_wrong_bound_trips_one(fuzz, report):
    result = fuzz(broken_kernel(VERIFY, FAULTS[report]), RUNS[VERIFY])
    assert result.returncode != 0 and report in result.stderr
