"""The official records and the rare cases, on the RTL of each build that an overlay has."""

import pytest

from pqfpga import Accelerator
from pqfpga.kat import rsp, runner
from pqfpga.runtime.scheme import KEYGEN
from tests.hawk.profile import HAWK
from tests.hawk.samples import all_rare_cases, each_scheme, official_file
from tests.support.builds import each_shipped_build, on_the_rtl

# A key takes up to millions of cycles, so only so many records make theirs.
STEADY_KEYS, STALLED_KEYS = 20, 3

pytestmark = each_scheme


@pytest.fixture
def check(monkeypatch, scheme, build, stall_seed):
    def check(records):
        with on_the_rtl(monkeypatch, build, stall_seed), Accelerator(scheme, backend="rtl") as acc:
            report = runner.run(acc, records, build.roles)
        assert report.passed, report.mismatches
        assert report.checked == len(records)

    return check


@each_shipped_build(HAWK)
def test_the_official_records_pass(check, shared, scheme, build, stall_seed):
    records = rsp.read(official_file(shared, scheme))
    assert len(records) == 100
    if KEYGEN in build.roles:
        records = records[: STEADY_KEYS if stall_seed is None else STALLED_KEYS]
    check(records)


@each_shipped_build(HAWK)
def test_the_rare_cases_pass(check, shared, scheme, build, stall_seed):
    cases = [case for case in all_rare_cases(shared, scheme) if case.operations_among(build.roles)]
    assert len(cases) >= 15
    if KEYGEN in build.roles and stall_seed is not None:
        cases = cases[:: len(cases) // STALLED_KEYS]
    check(cases)
