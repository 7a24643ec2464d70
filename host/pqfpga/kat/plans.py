"""Which records to check for which schemes, from the project's own answers or from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .. import families
from ..keyfiles import saved
from . import acvp, rsp
from .answers import Selection
from .lookup import acvp_schemes, answers_of, foreign_rsp_fields, rsp_answers_of


@dataclass(frozen=True)
class Plan:
    selections: dict[str, Selection[Any]]
    operations: Sequence[str]
    # Schemes that have records and are not checked, each with the reason.
    left_out: dict[str, str] = field(default_factory=dict)

    def limited(self, count: int | None) -> "Plan":
        """With at most `count` records of each scheme."""
        selections = {
            scheme: replace(
                chosen,
                records=chosen.records[:count],
                reason="; ".join(filter(None, [f"--count {count}", chosen.reason])),
            )
            for scheme, chosen in self.selections.items()
            if count is not None and count < len(chosen.records)
        }
        return replace(self, selections=self.selections | selections)


def built_in(scheme: str | None, operations: Sequence[str]) -> Plan:
    names = list(families.SCHEMES) if scheme is None else [scheme]
    return Plan({name: answers_of(name).built_in(name, operations) for name in names}, operations)


def from_rsp(data: bytes, path: str, scheme: str | None, operations: Sequence[str]) -> Plan:
    records = rsp.load(data, path, foreign_rsp_fields())
    try:
        key = saved.recognise(families.catalogue(), records[0].pk)
        if scheme is None:
            saved.refuse_to_infer(families.catalogue(), key)
        found = key.scheme
    except ValueError as error:
        # With --scheme, a bad key is a mismatch of its record like any other.
        if scheme is None:
            raise ValueError(f"{path}: the first record's pk: {error}") from None
        found = scheme
    if other := rsp_answers_of(found).lookalike(found, records[0]):
        raise ValueError(f"{path} holds records of {other}")
    if scheme not in (None, found):
        raise ValueError(f"{path} holds {found} records, not {scheme}")
    for record in records:
        if fault := rsp_answers_of(found).detached_fault(found, record):
            raise ValueError(f"{path}: record {record.count}: {fault}")
    return Plan({found: Selection(records, len(records), path)}, operations)


def from_acvp(
    data: bytes,
    path: str,
    scheme: str | None,
    operations: Sequence[str],
    expected: bytes | None = None,
) -> Plan:
    """A test that cannot be run is an error, unless `scheme` or `operations` leaves it out."""
    try:
        return _select(acvp.parse(data, expected), path, scheme, operations)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _select(
    tests: Sequence[acvp.Test], path: str, scheme: str | None, operations: Sequence[str]
) -> Plan:
    by_scheme: dict[str, list[acvp.Test]] = {}
    for test in tests:
        by_scheme.setdefault(test.scheme, []).append(test)
    ops_option = f"--ops {','.join(operations)}"
    selections, left_out = {}, {}
    for name, its_tests in by_scheme.items():
        chosen = [test for test in its_tests if test.operation in operations]
        if scheme not in (None, name):
            left_out[_shown(name)] = f"--scheme {scheme}"
        elif not chosen:
            left_out[_shown(name)] = ops_option
        else:
            answers = answers_of(chosen[0].choice("parameterSet", acvp_schemes()))
            records = [answers.from_acvp(name, test) for test in chosen]
            reason = ops_option if len(chosen) < len(its_tests) else None
            selections[name] = Selection(records, len(its_tests), path, reason)
    if not selections:
        held = ", ".join(sorted({test.operation for test in tests}))
        raise ValueError(
            f"nothing to check with {' and '.join(dict.fromkeys(left_out.values()))}: "
            f"it has {held} tests of {', '.join(left_out)}"
        )
    return Plan(selections, operations, left_out)


def _shown(parameter_set: str) -> str:
    """A name from the file, for a line of output."""
    if parameter_set in families.SCHEMES:
        return parameter_set
    return f"the parameter set {acvp.quoted(parameter_set)}"
