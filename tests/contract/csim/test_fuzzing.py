"""The IPs' C models under the address and undefined-behaviour sanitizers, driven by libFuzzer.

PQFPGA_FUZZ_SCALE=100 makes the long runs 100 times longer. An input that fails is left in the
test's temporary folder, which the failure names.
"""

import os
import random
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from pqflow.build.tools import Tool
from pqfpga.runtime.records import pack
from tests.contract.csim.hostile_calls import hostile_call
from tests.falcon.profile import FALCON
from tests.mldsa.profile import MLDSA
from tests.support.families import (
    TOPS,
    call_top_flags,
    each_shipped_kernel,
    family_of,
    preprocessor_flags,
)
from tests.support.planted import Change, broken_kernel

SANITIZED = [
    *("-std=c++14", "-O1", "-gline-tables-only", "-ffp-contract=off"),
    *("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"),
    # Tracing comparisons makes the arithmetic several times slower, and the corpus has the values.
    "-fno-sanitize-coverage=trace-cmp",
]
CORPUS_AND_RUNS = {
    FALCON.keygen: (8, 100),
    FALCON.expand: (60, 4000),
    FALCON.sign: (60, 2000),
    FALCON.verify: (200, 30_000),
    MLDSA.keygen: (20, 1000),
    MLDSA.expand: (30, 1000),
    MLDSA.sign: (30, 500),
    MLDSA.verify: (60, 2000),
}
# Many damaged keys never give a signature, and would take up all of the time.
FEW_ATTEMPTS = Change("mldsa/interface.hpp", "MAX_ATTEMPTS = 1024;", "MAX_ATTEMPTS = 4;")

FAULTS = {
    "buffer-overflow": Change(
        "common/jobs.hpp", "if (result_words < words_of", "if (result_words + 1 < words_of"
    ),
    "read while empty": Change("common/jobs.hpp", "claimed > left;", "claimed > left + 1;"),
}
UNBOUNDED_HINTS = (
    Change("mldsa/hints.hpp", "position = bytes[used % HINT_BYTES]", "position = bytes[used]"),
    Change("mldsa/hints.hpp", " && claimed <= omega(level)", ""),
)


@pytest.fixture
def fuzz(extra_tools, tmp_path):
    """Runs the seeded corpus and then mutations of it, up to `scale` times the IP's runs in all."""

    def run(kernel, scale):
        top, family = kernel.top, family_of(kernel.top)
        corpus, runs = CORPUS_AND_RUNS[top]
        if top == MLDSA.sign:
            kernel = replace(broken_kernel(top, FEW_ATTEMPTS), defines=kernel.defines)
        sources = [kernel.source, Path(__file__).with_name("fuzz_ip.cpp")]
        clang = Tool(extra_tools("sanitizers") / "clang++")
        clang.run(
            *SANITIZED,
            *preprocessor_flags(kernel),
            *call_top_flags(kernel),
            *sources,
            "-o",
            tmp_path / "fuzzer",
        )

        for parameter_set in family.schemes:
            for key in filter(None, family.sound_keys(top, parameter_set)):
                pack([key]).tofile(tmp_path / f"key-{parameter_set}-{len(key)}")
        (tmp_path / "corpus").mkdir()
        draw = random.Random(f"{top} corpus")
        for number in range(corpus):
            (tmp_path / "corpus" / str(number)).write_bytes(hostile_call(top, draw).for_fuzzer())
        # The kernels have no heap, and the leak checker needs ptrace, which containers may forbid.
        return subprocess.run(
            [tmp_path / "fuzzer", "-seed=1", f"-runs={scale * runs}", "-reload=0", "corpus"],
            cwd=tmp_path,
            env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    return run


@each_shipped_kernel(TOPS)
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
    result = fuzz(kernel, scale)
    assert result.returncode == 0, f"see {tmp_path}\n{result.stderr[-4000:]}"
    runs, edges = map(int, re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", result.stderr).groups())
    print(f"\n{top}: {runs:,} inputs reached {edges:,} edges")
    corpus, planned = CORPUS_AND_RUNS[top]
    assert runs >= max(corpus, scale * planned)


@pytest.mark.full
@pytest.mark.parametrize("report", FAULTS)
def test_a_wrong_bound_trips_one(fuzz, report):
    result = fuzz(broken_kernel(FALCON.verify, FAULTS[report]), 1)
    assert result.returncode != 0 and report in result.stderr


@pytest.mark.full
def test_an_unchecked_count_of_hints_trips_one(fuzz):
    result = fuzz(broken_kernel(MLDSA.verify, *UNBOUNDED_HINTS), 1)
    assert result.returncode != 0 and "out of bounds" in result.stderr
