"""Official .rsp records together with rare cases, which take branches that those do not reach."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..accelerator import Accelerator
from . import store
from .answers import OPERATIONS, Check, Example, KnownAnswers, Report, Selection
from .nist import NistAnswers, NistCheck
from .rsp import Record

RARE_CASES = "rare-cases"


@dataclass(frozen=True, repr=False)
class Case(ABC):
    number: int  # on from those of the official records
    why: str

    @abstractmethod
    def operations_among(self, asked: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def check(self, scheme: str, asked: Sequence[str]) -> Check: ...

    def __repr__(self) -> str:
        return f"<record {self.number}>"


class CaseCheck(Check):
    """A subclass has the operations that its case has."""

    def __init__(self, case: Case, asked: Sequence[str]) -> None:
        super().__init__(case.number, case.operations_among(asked))
        self._why = case.why

    def keygen(self, accelerator: Accelerator) -> None:
        raise NotImplementedError("the case has no seed")

    def sign(self, accelerator: Accelerator) -> None:
        raise NotImplementedError("the case has no secret key")

    def verify(self, accelerator: Accelerator) -> None:
        raise NotImplementedError("the case has no signature")

    def compare(self, value: bytes, digest: str | None, what: str) -> None:
        if digest is not None and store.sha256(value) != digest:
            self.fail(f"{what} differs from the known answer")

    def fail(self, cause: str) -> None:
        self.causes.append(f"{cause} ({self._why})")


@dataclass(frozen=True, repr=False)
class Forgery(Case):
    """A signature that breaks one rule of verifying, or lies on its boundary."""

    public_key: bytes
    message: bytes
    signature: bytes
    is_valid: bool
    # None for a scheme that has none.
    context: bytes | None = None
    # Whether the key may be malformed, so that to refuse it is to reject the signature.
    has_suspect_key: bool = False

    def operations_among(self, asked: Sequence[str]) -> list[str]:
        return [name for name in asked if name == "verify"]

    def check(self, scheme: str, asked: Sequence[str]) -> Check:
        return _ForgeryCheck(self, asked)


class _ForgeryCheck(CaseCheck):
    def __init__(self, case: Forgery, asked: Sequence[str]) -> None:
        super().__init__(case, asked)
        self._case = case

    def verify(self, accelerator: Accelerator) -> None:
        case = self._case
        options = {} if case.context is None else {"context": case.context}
        try:
            (is_accepted,) = accelerator.verify_many(
                case.public_key, [case.message], [case.signature], **options
            )
        except ValueError as error:
            if case.is_valid or not case.has_suspect_key:
                self.fail(f"verify: {error}")
            return
        if is_accepted != case.is_valid:
            self.fail(f"verify: the signature was {'accepted' if is_accepted else 'rejected'}")


class AnswersWithCases(KnownAnswers[Record | Case, Check]):
    record_type = (Record, Case)

    def __init__(self, official: NistAnswers) -> None:
        self._official = official

    @abstractmethod
    def cases(self, scheme: str) -> Sequence[Case]: ...

    @property
    def for_rsp_files(self) -> NistAnswers:
        return self._official

    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[Record | Case]:
        official, cases = self._official.built_in(scheme, operations), self.cases(scheme)
        chosen: list[Record | Case] = [*official.records]
        chosen += (case for case in cases if case.operations_among(operations))
        total, reason = official.total + len(cases), None
        if len(chosen) < total:
            lacking = (name for name in OPERATIONS if name not in operations)
            reason = f"the others need {' or '.join(lacking)}"
        source = f"{official.source} and pqfpga's rare cases"
        return Selection(chosen, total, source, reason)

    def example(self, scheme: str) -> Example:
        return self._official.example(scheme)

    def checks(
        self, scheme: str, records: Sequence[Record | Case], operations: Sequence[str]
    ) -> list[Check]:
        official = [record for record in records if isinstance(record, Record)]
        cases = (case.check(scheme, operations) for case in records if isinstance(case, Case))
        return [
            *self._official.checks(scheme, official, operations),
            *(check for check in cases if check.operations),
        ]

    def report(self, scheme: str, checks: Sequence[Check], operations: Sequence[str]) -> Report:
        official = [check for check in checks if isinstance(check, NistCheck)]
        of_official = self._official.report(scheme, official, operations)
        return replace(
            super().report(scheme, checks, operations),
            official=of_official.official,
            whole_file=of_official.whole_file,
            notes=of_official.notes,
        )
