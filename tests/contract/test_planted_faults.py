"""Every planted fault still applies, however seldom the test that uses it is run."""

import importlib
from pathlib import Path

import pytest

from pqflow import paths
from tests.support.families import each_profile
from tests.support.planted import Change

TESTS = Path(__file__).parents[1]
LISTS = sorted(TESTS.glob("*/faults.py"))


def changes_in(value):
    if isinstance(value, Change):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.items() if isinstance(value, dict) else value:
            yield from changes_in(part)


def stale(changes):
    found = []
    for change in changes:
        try:
            change.applied_to((paths.PROJECT / change.below / change.file).read_text())
        except (LookupError, FileNotFoundError) as error:
            found.append(str(error))
    return found


@pytest.mark.parametrize("folder", [file.parent.name for file in LISTS])
def test_every_planted_fault_applies_exactly_once(folder):
    changes = set(changes_in(vars(importlib.import_module(f"tests.{folder}.faults"))))
    assert changes
    assert stale(changes) == []


@each_profile
def test_those_of_a_profile_apply_too(profile):
    assert stale(changes_in(vars(profile))) == []


def test_a_text_that_is_gone_or_is_there_twice_is_stale():
    places = [("README.md", "no such text"), ("README.md", "the"), ("no such file", "the")]
    assert len(stale(Change(file, old, "", ".") for file, old in places)) == 3
