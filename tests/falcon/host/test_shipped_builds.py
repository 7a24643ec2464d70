"""NIST's 200 records and the rare cases, on the RTL of each build that an overlay has."""

import pytest

from pqfpga import Accelerator
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.kat import rsp, runner
from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY
from tests.falcon import edge_cases
from tests.falcon.profile import FALCON
from tests.support.builds import each_shipped_build, on_the_rtl


@each_shipped_build(FALCON)
@pytest.mark.parametrize("params", PARAMETER_SETS.values(), ids=list(PARAMETER_SETS))
def test_every_record_and_rare_case_passes(monkeypatch, shared, params, build, stall_seed):
    operations = build.checked_operations
    official = rsp.read(shared / f"data/falcon/kat/falcon{params.n}-KAT.rsp")
    with on_the_rtl(monkeypatch, build, stall_seed), Accelerator(params.name, backend="rtl") as acc:
        report = runner.run(acc, [*official, *edge_cases.extra_records(shared, params)], operations)
        assert (report.mismatches, report.checked) == ([], 110)
        if KEYGEN in operations:
            edge_cases.check_key_generation(params, acc)
        if SIGN in operations:
            edge_cases.check_signing(shared, params, acc)
        if VERIFY in operations:
            edge_cases.check_verifying(shared, params, acc)
