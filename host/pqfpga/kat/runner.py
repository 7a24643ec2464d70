"""Checks KAT records of any scheme on an accelerator."""

from collections.abc import Callable, Iterable, Sequence

from .. import families
from ..accelerator import Accelerator
from .answers import OPERATIONS, Report
from .lookup import answers_for, answers_of
from .rsp import nist_records

__all__ = [
    "OPERATIONS",
    "Report",
    "known_records",
    "nist_records",
    "parse_operations",
    "run",
    "run_together",
]


def parse_operations(text: str) -> tuple[str, ...]:
    """The operations in a comma-separated list, in the order they run."""
    names = [name.strip().lower() for name in text.split(",")]
    for name in names:
        if name not in OPERATIONS:
            raise ValueError(f"unknown operation {name!r}; choose from {', '.join(OPERATIONS)}")
    return tuple(name for name in OPERATIONS if name in names)


def known_records(scheme: str) -> Sequence[object]:
    """The scheme's records that need no outside file."""
    return answers_of(scheme).built_in(families.find(scheme).name, OPERATIONS).records


def run(
    accelerator: Accelerator,
    records: Iterable[object],
    operations: Sequence[str] = OPERATIONS,
    *,
    progress: Callable[[], object] = lambda: None,
) -> Report:
    """Check every record. One that differs or is malformed is reported, and the rest still run.

    `progress` is called after each operation on each record.
    """
    return run_together([(accelerator, records)], operations, progress=progress)[0]


def run_together(
    work: Sequence[tuple[Accelerator, Iterable[object]]],
    operations: Sequence[str],
    *,
    progress: Callable[[], object] = lambda: None,
) -> list[Report]:
    """`run` for several schemes, finishing each operation for all of them before the next.

    A small board holds the key generator and the signer in different overlays, and would
    otherwise be reprogrammed twice for every record.
    """
    if not operations or not set(operations) <= set(OPERATIONS):
        raise ValueError(f"the operations must be among {', '.join(OPERATIONS)}")
    checkers, groups = [], []
    for accelerator, given in work:
        records = list(given)
        checkers.append(answers_for(accelerator.scheme, records))
        groups.append((accelerator, checkers[-1].checks(accelerator.scheme, records, operations)))
    for operation in (name for name in OPERATIONS if name in operations):
        due = [(a, c) for a, checks in groups for c in checks if operation in c.operations]
        if operation == "sign":
            for accelerator, check in due:
                check.prepare_to_sign(accelerator)
        for accelerator, check in due:
            getattr(check, operation)(accelerator)
            progress()
        for _ in range(sum(len(checks) for _, checks in groups) - len(due)):
            progress()
    return [
        checker.report(accelerator.scheme, checks, operations)
        for checker, (accelerator, checks) in zip(checkers, groups, strict=True)
    ]
