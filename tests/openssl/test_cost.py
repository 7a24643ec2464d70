"""What the provider and libcrypto together add to a call of libpqfpga, by Callgrind."""

import re

import pytest

from performance.host_cost.callgrind import Callgrind
from pqflow import paths
from tests.openssl.builds import LIBRARY_NAME, build_program
from tests.openssl.conftest import PINNED
from tests.openssl.shell import Shell, work

BUDGET = 20_000
PERFORMANCE = paths.PROJECT / "scripts/performance"


def profiles_of(build, shell, release):
    callgrind = Callgrind()
    folders = callgrind.headers, PERFORMANCE / "host_cost/guest", PERFORMANCE / "emulator"
    flags = "-DUNDER_CALLGRIND", *(f"-I{folder}" for folder in folders)
    program = build_program(build, "cost", release, shell.folder, *flags)
    library = ["pqfpga_sign_many", "pqfpga_verify_many"]
    profiles = callgrind.profile(program, leave_out=library, environment=shell.variables, given=b"")
    assert shell.jobs() == work(signatures=4, verifications=6)
    return profiles


@pytest.mark.slow
def test_the_budget_and_the_page(build, module, simulators, extra_tools, tmp_path):
    totals = []
    for name in PINNED:
        release = extra_tools(name).parent
        profiles = profiles_of(build, Shell(release, module, simulators, tmp_path), release)
        own = [sum(n for f, n in each.items() if f.file == module.name) for each in profiles]
        assert all(own) and not any(f.file == LIBRARY_NAME for each in profiles for f in each)
        totals.append([each.total() for each in profiles])
        print(f"{name}: {totals[-1]}, of which in the module's own code {own}")
    largest = list(map(max, *totals))
    assert max(largest) <= BUDGET
    page = (paths.PROJECT / "docs/openssl.md").read_text()
    stated = [int(n.replace(",", "")) for n in re.findall(r"^\| `EVP_.* ([\d,]+) \|$", page, re.M)]
    assert stated == pytest.approx(largest, rel=0.1)
