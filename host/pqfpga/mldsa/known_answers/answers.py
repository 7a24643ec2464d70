"""ML-DSA for the runner and the command."""

from collections.abc import Sequence

from ...kat.acvp import Test
from ...kat.answers import Example, KnownAnswers, Report, Selection
from ...kat.store import sha256
from ..params import PARAMETER_SETS
from . import stored, vectors
from .check import MlDsaCheck, operations_of
from .record import Record
from .rsp_answers import MlDsaRspAnswers

SOURCE = "pqfpga's own set, with answers from dilithium-py"
ONLY_FOR_VERIFY = "the others are for verify"
NOT_STORED = "the others have no stored signature; put sign in --ops, or give --acvp FILE"


class MlDsaAnswers(KnownAnswers[Record, MlDsaCheck]):
    record_type = Record
    has_acvp = True
    for_rsp_files = MlDsaRspAnswers()

    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[Record]:
        records = stored.load(scheme)
        chosen = [record for record in records if operations_of(record, operations)]
        reason = None
        if len(chosen) < len(records):
            reason = NOT_STORED if "verify" in operations else ONLY_FOR_VERIFY
        return Selection(chosen, len(records), SOURCE, reason)

    def example(self, scheme: str) -> Example:
        record = stored.load_ordinary(scheme)[0]
        digests = record.digests
        return Example(
            "dilithium-py",
            record.seed or b"",
            (digests["pk"], digests["sk"]),
            record.message,
            {"seed": record.rnd},
            lambda signature: sha256(signature) == digests["signature"],
        )

    def from_acvp(self, scheme: str, test: Test) -> Record:
        return vectors.record_of(PARAMETER_SETS[scheme], test)

    def checks(
        self, scheme: str, records: Sequence[Record], operations: Sequence[str]
    ) -> list[MlDsaCheck]:
        checks = (MlDsaCheck(PARAMETER_SETS[scheme], record, operations) for record in records)
        return [check for check in checks if check.operations]

    def report(
        self, scheme: str, checks: Sequence[MlDsaCheck], operations: Sequence[str]
    ) -> Report:
        report = super().report(scheme, checks, operations)
        ran = report.operations
        counts = [f"{name} {sum(name in check.operations for check in checks)}" for name in ran]
        if len(counts) > 1:
            report.notes.append(f"records in each operation: {', '.join(counts)}")
        if "sign" in ran:
            lacking = next(filter(None, (check.not_expanded for check in checks)), None)
            report.notes.append(
                f"signed from plain keys only: {lacking}"
                if lacking
                else "each signature was made from a plain and from an expanded key"
            )
        return report
