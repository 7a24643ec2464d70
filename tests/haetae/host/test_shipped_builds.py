"""The official records and the rare cases, on the RTL of each build that an overlay has."""

import json

import pytest

from pqfpga import Accelerator
from pqfpga.cli import main
from pqfpga.haetae.known_answers import forged, rare
from pqfpga.kat import runner
from pqfpga.runtime.scheme import SIGN, VERIFY
from tests.haetae.profile import HAETAE
from tests.haetae.samples import official_file, rare_verifications, wrong_verdicts
from tests.support.builds import each_shipped_build, on_the_rtl

pytestmark = pytest.mark.parametrize("scheme", HAETAE.family.scheme_names)


@each_shipped_build(HAETAE)
def test_every_official_record_passes(monkeypatch, capsys, shared, scheme, build, stall_seed):
    command = ["kat", "--rsp", str(official_file(shared, scheme)), "--backend", "rtl", "--json"]
    with on_the_rtl(monkeypatch, build, stall_seed):
        assert main([*command, "--ops", ",".join(build.roles)]) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert (result["checked"], result["official"]) == (100, 100)


@each_shipped_build(HAETAE)
def test_every_rare_case_passes(monkeypatch, request, scheme, build, stall_seed):
    # The stored cases have no signature until the signer has made it.
    operations = [SIGN, VERIFY] if build.roles == [VERIFY] else build.roles
    with on_the_rtl(monkeypatch, build, stall_seed), Accelerator(scheme, backend="rtl") as acc:
        report = runner.run(acc, [*rare.load(scheme), *forged.load(scheme)], operations)
        assert report.passed, report.mismatches
        assert report.checked >= 9
        if VERIFY in build.roles:
            cases = rare_verifications(request.getfixturevalue("shared"), scheme)
            assert wrong_verdicts(acc, cases) == []
