"""HAETAE for the runner and the command: the official records, the rare cases, the forgeries."""

from collections.abc import Sequence
from dataclasses import replace

from ...kat.answers import OPERATIONS, Check, Example, KnownAnswers, Report, Selection
from ...kat.nist import NistCheck
from ...kat.rsp import Record
from . import forged, rare
from .forged import Forgery, ForgeryCheck
from .official import OfficialAnswers
from .rare import RareCase, RareCheck

_OFFICIAL = OfficialAnswers()


AnyRecord = Record | RareCase | Forgery


class HaetaeAnswers(KnownAnswers[AnyRecord, Check]):
    record_type = (Record, RareCase, Forgery)
    for_rsp_files = _OFFICIAL

    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[AnyRecord]:
        official = _OFFICIAL.built_in(scheme, operations)
        cases: list[RareCase | Forgery] = [*rare.load(scheme), *forged.load(scheme)]
        chosen: list[AnyRecord] = [*official.records]
        chosen += (case for case in cases if case.operations_among(operations))
        total, reason = official.total + len(cases), None
        if len(chosen) < total:
            lacking = (name for name in OPERATIONS if name not in operations)
            reason = f"the others need {' or '.join(lacking)}"
        source = f"{official.source} and pqfpga's rare cases"
        return Selection(chosen, total, source, reason)

    def example(self, scheme: str) -> Example:
        return _OFFICIAL.example(scheme)

    def checks(
        self, scheme: str, records: Sequence[AnyRecord], operations: Sequence[str]
    ) -> list[Check]:
        official = [record for record in records if isinstance(record, Record)]
        cases = [
            *(RareCheck(scheme, c, operations) for c in records if isinstance(c, RareCase)),
            *(ForgeryCheck(c, operations) for c in records if isinstance(c, Forgery)),
        ]
        return [
            *_OFFICIAL.checks(scheme, official, operations),
            *(check for check in cases if check.operations),
        ]

    def report(self, scheme: str, checks: Sequence[Check], operations: Sequence[str]) -> Report:
        official = [check for check in checks if isinstance(check, NistCheck)]
        of_official = _OFFICIAL.report(scheme, official, operations)
        return replace(
            super().report(scheme, checks, operations),
            official=of_official.official,
            whole_file=of_official.whole_file,
            notes=of_official.notes,
        )
