"""The IPs' C models under the address and undefined-behaviour sanitizers, driven by libFuzzer.

PQFPGA_FUZZ_SCALE=100 makes the long runs 100 times longer. An input that fails is left in the
test's temporary folder, which the failure names.
"""

import os
import re

import pytest

from tests.contract.csim.fuzzer import fuzz
from tests.support.families import each_target, targets


@each_target(targets(tuned=True))
@pytest.mark.parametrize(
    "scale",
    [
        pytest.param(0, marks=pytest.mark.slow, id="corpus"),
        pytest.param(
            int(os.environ.get("PQFPGA_FUZZ_SCALE", "1")), marks=pytest.mark.full, id="long"
        ),
    ],
)
def test_no_input_trips_a_sanitizer(extra_tools, tmp_path, target, scale):
    result = fuzz(extra_tools, tmp_path, target, scale)
    assert result.returncode == 0, f"see {tmp_path}\n{result.stderr[-4000:]}"
    runs, edges = map(int, re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", result.stderr).groups())
    print(f"\n{target.name}: {runs:,} inputs reached {edges:,} edges")
    budget = target.profile.budgets[target.role]
    assert runs >= max(budget.fuzzer_corpus, scale * budget.fuzzer_runs)
