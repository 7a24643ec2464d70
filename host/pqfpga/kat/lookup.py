"""From a scheme's name to its family's known answers."""

from collections.abc import Sequence
from typing import Any

from .. import families
from .answers import KnownAnswers
from .nist import NistAnswers
from .rsp import Record


def answers_of(scheme: str) -> KnownAnswers[Any, Any]:
    answers: KnownAnswers[Any, Any] = families.family_of(scheme).part("known_answers")
    return answers


def rsp_answers_of(scheme: str) -> NistAnswers:
    answers = answers_of(scheme).for_rsp_files
    if not isinstance(answers, NistAnswers):
        raise ValueError(f"{scheme} is not checked against .rsp files")
    return answers


def answers_for(scheme: str, records: Sequence[object]) -> KnownAnswers[Any, Any]:
    """Those that check these records: the scheme's own, or whole ones from a file."""
    answers = answers_of(scheme)
    if all(isinstance(record, answers.record_type) for record in records):
        return answers
    if all(isinstance(record, Record) and record.pk for record in records):
        return rsp_answers_of(scheme)
    raise TypeError(f"these are not records of {scheme}; known_records({scheme!r}) gives some")


def acvp_schemes() -> list[str]:
    return [scheme for scheme in families.SCHEMES if answers_of(scheme).has_acvp]


def foreign_rsp_fields() -> dict[str, str]:
    """The fields that mark an .rsp file whose layout is not NIST's, each with that file's name."""
    every = (answers_of(scheme).for_rsp_files for scheme in families.SCHEMES)
    checkers = (answers for answers in every if isinstance(answers, NistAnswers))
    return {field: each.foreign_name for each in checkers for field in each.foreign_fields}
