"""An operation's cycles depend on its secret no more than its profile says. -s shows figures."""

import pytest

from tests.support.cycle_counts import T_LIMIT, distinct_cycles, fixed_against_varied
from tests.support.families import case, each_target, targets
from tests.support.figures import record
from tests.support.profile import Timing


def with_timing(timing):
    return [t for t in targets(secret=True) if t.profile.secrecy[t.role].timing is timing]


def counts(slow, full):
    sizes = [pytest.param(slow, marks=pytest.mark.slow), pytest.param(full, marks=pytest.mark.full)]
    return pytest.mark.parametrize("count", sizes)


@counts(slow=6, full=100)
@pytest.mark.parametrize(
    ("target", "parameter_set"),
    [
        case(target.profile, target, each, id=f"{target.name}-{each}")
        for target in with_timing(Timing.CONSTANT)
        for each in target.profile.schemes
    ],
)
def test_every_secret_takes_the_same_cycles(target, parameter_set, count):
    cycles = distinct_cycles(target, parameter_set, count)
    assert len(cycles) == 1
    record(f"{target.name}-{parameter_set}.cycles", *cycles)


@counts(slow=20, full=150)
@each_target(with_timing(Timing.SAME_MEAN))
def test_the_mean_of_the_cycles_does_not_depend_on_the_key(target, count):
    t = fixed_against_varied(target, count)
    assert t < T_LIMIT
    record(f"{target.name}.t_of_{count}", round(t, 2))
