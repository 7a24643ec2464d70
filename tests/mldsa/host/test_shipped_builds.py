"""NIST's ACVP vectors and the rare cases, on the RTL of each build that an overlay has."""

import json

from pqfpga import Accelerator
from pqfpga.cli import main
from pqfpga.kat import runner
from pqfpga.mldsa.known_answers import stored
from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY
from tests.mldsa.profile import MLDSA
from tests.support.builds import each_shipped_build, on_the_rtl

# The files that test each operation, with their numbers of vectors.
VECTORS = {
    KEYGEN: {"keyGen": 75},
    SIGN: {"sigGen": 144, "sigGen-tr1-seed": 48},
    VERIFY: {"sigVer": 84},
}


@each_shipped_build(MLDSA)
def test_every_acvp_vector_passes(monkeypatch, capsys, shared, build, stall_seed):
    with on_the_rtl(monkeypatch, build, stall_seed):
        for operation in build.checked_operations:
            for name, count in VECTORS[operation].items():
                path = shared / f"data/mldsa/{name}.json"
                assert main(["kat", "--acvp", str(path), "--backend", "rtl", "--json"]) == 0
                results = json.loads(capsys.readouterr().out)["results"]
                assert sum(result["checked"] for result in results) == count


@each_shipped_build(MLDSA)
def test_every_rare_case_passes(monkeypatch, build, stall_seed):
    with on_the_rtl(monkeypatch, build, stall_seed):
        for scheme in MLDSA.family.scheme_names:
            records = [record for record in stored.load(scheme) if record.why]
            with Accelerator(scheme, backend="rtl") as acc:
                report = runner.run(acc, records, build.checked_operations)
            assert report.passed, report.mismatches
            assert report.checked > 10
