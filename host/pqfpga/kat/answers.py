"""What a family of schemes gives the runner and the command."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from ..accelerator import Accelerator
from . import acvp

OPERATIONS = ("keygen", "sign", "verify")


class Mismatch(NamedTuple):
    record: int
    cause: str


@dataclass
class Report:
    checked: int = 0
    # How many of them have NIST's own inputs, and so were also held against the stored digests.
    official: int = 0
    # Whether NIST's whole file was regenerated and had its digest; None if it was not.
    whole_file: bool | None = None
    mismatches: list[Mismatch] = field(default_factory=list)
    # Those that ran: a file may hold tests of only some that were asked for.
    operations: list[str] = field(default_factory=list, compare=False)
    # Lines for a reader, on what the records were held against and what was not checked.
    notes: list[str] = field(default_factory=list, compare=False)

    @property
    def passed(self) -> bool:
        return self.checked > 0 and not self.mismatches and self.whole_file is not False


class Check(ABC):
    """One record on its way through its `operations`, each of which adds any fault to `causes`."""

    def __init__(self, number: int, operations: Sequence[str]) -> None:
        self.number = number
        self.operations = operations
        self.causes: list[str] = []

    @abstractmethod
    def keygen(self, accelerator: Accelerator) -> None: ...

    def prepare_to_sign(self, accelerator: Accelerator) -> None:  # noqa: B027 (optional)
        """Work on an IP that may be in another overlay than the signer: all records do it first."""

    @abstractmethod
    def sign(self, accelerator: Accelerator) -> None: ...

    @abstractmethod
    def verify(self, accelerator: Accelerator) -> None: ...


RecordT = TypeVar("RecordT")
CheckT = TypeVar("CheckT", bound=Check)


@dataclass(frozen=True)
class Selection(Generic[RecordT]):
    """The records to check, how many their source has, and why any are left out."""

    records: list[RecordT]
    total: int
    source: str
    reason: str | None = None


@dataclass(frozen=True, repr=False)
class Example:
    """The inputs and the answers of one record, for a caller that takes the steps itself."""

    # Who gave the answers.
    source: str
    seed: bytes
    # SHA-256 of the public and of the secret key.
    key_digests: tuple[str, str]
    message: bytes
    # Of sign_known_answer.
    options: Mapping[str, Any]
    is_signature: Callable[[bytes], bool]
    # Those of the options that verify needs too, such as a context.
    verify_options: Mapping[str, Any] = field(default_factory=dict)


class KnownAnswers(ABC, Generic[RecordT, CheckT]):
    record_type: type[RecordT] | tuple[type[RecordT], ...]
    has_acvp = False

    @property
    def for_rsp_files(self) -> "KnownAnswers[Any, Any]":
        """A family whose own records are not NIST's names its NistAnswers here."""
        return self

    @abstractmethod
    def built_in(self, scheme: str, operations: Sequence[str]) -> Selection[RecordT]:
        """The records that these operations can check with no outside file."""

    @abstractmethod
    def example(self, scheme: str) -> Example:
        """The first of those."""

    def from_acvp(self, scheme: str, test: acvp.Test) -> RecordT:
        raise ValueError(f"{scheme} is not checked against ACVP files")

    @abstractmethod
    def checks(
        self, scheme: str, records: Sequence[RecordT], operations: Sequence[str]
    ) -> list[CheckT]:
        """One for each record that these operations can check."""

    def report(self, scheme: str, checks: Sequence[CheckT], operations: Sequence[str]) -> Report:
        faults = [Mismatch(check.number, cause) for check in checks for cause in check.causes]
        ran = [name for name in operations if any(name in check.operations for check in checks)]
        return Report(len(checks), mismatches=faults, operations=ran)
