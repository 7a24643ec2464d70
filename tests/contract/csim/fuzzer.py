"""Builds an IP's C model with the sanitizers, and runs libFuzzer on it."""

import os
import random
import subprocess
from pathlib import Path

from pqflow.build.tools import Tool
from pqfpga.runtime.scheme import SIGN
from tests.contract.csim.hostile_calls import hostile_call
from tests.support.calls import call_top_flags, preprocessor_flags
from tests.support.records import pack

SANITIZED = [
    *("-std=c++14", "-O1", "-gline-tables-only", "-ffp-contract=off"),
    *("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"),
    # Tracing comparisons makes the arithmetic several times slower, and the corpus has the values.
    "-fno-sanitize-coverage=trace-cmp",
]


def fuzz(extra_tools, folder, target, scale, *changes):
    """Runs the seeded corpus and then mutations of it, up to `scale` times the budget in all."""
    profile, budget = target.profile, target.profile.budgets[target.role]
    roles = profile.roles_of(target.top)  # a mutation may select any of them
    if SIGN in roles and profile.fewer_attempts:
        changes = (*changes, profile.fewer_attempts)
    kernel = target.kernel(*changes)
    flags = [*SANITIZED, *preprocessor_flags(kernel), *call_top_flags(target)]
    sources = [kernel.source, Path(__file__).with_name("fuzz_ip.cpp")]
    Tool(extra_tools("sanitizers") / "clang++").run(*flags, *sources, "-o", folder / "fuzzer")

    for role in roles:
        for parameter_set in profile.schemes:
            selector = target._replace(role=role).operation(parameter_set).parameter_set
            for key in filter(None, profile.sound_keys(role, parameter_set)):
                pack([key]).tofile(folder / f"key-{selector}-{len(key)}")
    (folder / "corpus").mkdir()
    draw = random.Random(f"{target.top} corpus")
    for number in range(budget.fuzzer_corpus):
        (folder / "corpus" / str(number)).write_bytes(hostile_call(target, draw).for_fuzzer())
    # The kernels have no heap, and the leak checker needs ptrace, which containers may forbid.
    return subprocess.run(
        ["./fuzzer", "-seed=1", f"-runs={scale * budget.fuzzer_runs}", "-reload=0", "corpus"],
        cwd=folder,
        env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
