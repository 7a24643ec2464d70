"""What the provider and libcrypto together add to a call of libpqfpga, by Callgrind."""

import re
import statistics

import pytest

from performance.host_cost.callgrind import Callgrind
from pqflow import paths
from tests.openssl.builds import LIBRARY_NAME, build_program
from tests.openssl.conftest import PINNED
from tests.openssl.shell import Shell, work

BUDGET = 20_000
RUNS = 5
PERFORMANCE = paths.PROJECT / "scripts/performance"


def totals_of(build, shell, release):
    callgrind = Callgrind()
    folders = callgrind.headers, PERFORMANCE / "host_cost/guest", PERFORMANCE / "emulator"
    flags = "-DUNDER_CALLGRIND", *(f"-I{folder}" for folder in folders)
    program = build_program(build, "cost", release, shell.folder, *flags)
    library = ["pqfpga_sign_many", "pqfpga_verify_many"]
    profiles = callgrind.profile(program, leave_out=library, environment=shell.variables, given=b"")
    assert shell.jobs() == work(signatures=4, verifications=6)
    for profile in profiles:
        files = {function.file for function in profile}
        assert shell.module.name in files and LIBRARY_NAME not in files
    return [profile.total() for profile in profiles]


@pytest.mark.slow
def test_the_budget_and_the_page(build, module, simulators, extra_tools, tmp_path):
    medians = []
    for name in PINNED:
        release = extra_tools(name).parent
        shell = Shell(release, module, simulators, tmp_path)
        # What libcrypto and malloc take differs from process to process.
        runs = [totals_of(build, shell, release) for _ in range(RUNS)]
        print(name, runs)
        medians.append([statistics.median(call) for call in zip(*runs, strict=True)])
    largest = list(map(max, *medians))
    assert max(largest) <= BUDGET
    page = (paths.PROJECT / "docs/internals/host.md").read_text()
    stated = [int(n.replace(",", "")) for n in re.findall(r"^\| `EVP_.* ([\d,]+) \|$", page, re.M)]
    assert stated == pytest.approx(largest, rel=0.1)
