"""No family escapes the contract, and the contract favours none."""

import re
from pathlib import Path

import pytest

from pqfpga.families import FAMILIES
from pqfpga.runtime.scheme import SIGN
from tests.support.families import each_profile, load_profile
from tests.support.profile import Timing

TESTS = Path(__file__).parents[1]


@each_profile
def test_a_profile_speaks_of_every_operation(profile):
    assert list(profile.budgets) == profile.roles
    assert list(profile.secrecy) == profile.secret_roles
    assert all(min(budget) > 0 for budget in profile.budgets.values())
    assert profile.secrecy[SIGN].timing is not Timing.SHOWS_REJECTIONS


@each_profile
def test_a_profile_has_ways_to_fail_and_secrets_that_differ(profile):
    for role in profile.secret_roles:
        first, second = (profile.cases(role, profile.smallest, secret) for secret in (0, 1))
        assert len({status for case in first.values() for status in case.statuses}) > 1
        assert list(first) == list(second)
        assert next(iter(first.values())) != next(iter(second.values()))


def test_a_family_without_a_profile_is_a_failure():
    with pytest.raises(LookupError, match=r"needs tests/absent/profile\.py"):
        load_profile("absent")


def test_no_shared_file_names_a_family_a_scheme_or_a_top():
    names = {name for f in FAMILIES for name in (f.name, f.title, *f.scheme_names)}
    names |= {ip.name for family in FAMILIES for scheme in family.schemes for ip in scheme.ips}
    # A name may be a part of an identifier, but not of a longer word.
    pattern = re.compile(rf"(?<![a-z])({'|'.join(map(re.escape, names))})(?![a-z])", re.I)
    files = [TESTS / "conftest.py", *TESTS.glob("contract/**/*.*"), *TESTS.glob("support/*.*")]
    found = {
        str(file.relative_to(TESTS)): named
        for file in files
        if file.suffix != ".pyc" and (named := pattern.findall(file.read_text()))
    }
    assert len(files) > 40 and found == {}
