"""HAETAE for the runner and the command: the official records, and then the rare cases."""

from collections.abc import Sequence
from dataclasses import replace

from ...kat.answers import Check, Example, KnownAnswers, Report, Selection
from ...kat.nist import NistCheck
from ...kat.rsp import Record
from . import rare
from .official import OfficialAnswers
from .rare import RareCase, RareCheck

_OFFICIAL = OfficialAnswers()


class HaetaeAnswers(KnownAnswers[Record | RareCase, Check]):
    record_type = (Record, RareCase)
    for_rsp_files = _OFFICIAL

    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[Record | RareCase]:
        official, cases = _OFFICIAL.built_in(scheme, operations), rare.load(scheme)
        chosen = [case for case in cases if case.operations_among(operations)]
        reason = official.reason
        if reason is None and len(chosen) < len(cases):
            reason = f"the others are for {'keygen' if 'sign' in operations else 'sign'}"
        source = f"{official.source} and pqfpga's rare cases"
        return Selection([*official.records, *chosen], official.total + len(cases), source, reason)

    def example(self, scheme: str) -> Example:
        return _OFFICIAL.example(scheme)

    def checks(
        self, scheme: str, records: Sequence[Record | RareCase], operations: Sequence[str]
    ) -> list[Check]:
        official = [record for record in records if isinstance(record, Record)]
        cases = (RareCheck(scheme, c, operations) for c in records if isinstance(c, RareCase))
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
