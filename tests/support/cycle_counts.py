"""What the timing tests share."""

import random
from collections.abc import Sequence

import numpy as np
from scipy import stats

from pqflow.device import Device, open_kernel
from pqfpga.runtime.interface import Status
from tests.support.calls import run_batch
from tests.support.planted import Change, broken_kernel

# Equal means give a larger Welch's t about once in 10^5 tests.
T_LIMIT = 4.5


def open_rtl(top: str, *changes: Change) -> Device:
    return open_kernel(broken_kernel(top, *changes), "rtl", progress=False)


def welch_t(
    name: str, fixed: Sequence[float], varied: Sequence[float], unit: str = "cycles"
) -> float:
    """Its magnitude. Prints the comparison."""
    error = np.hypot(stats.sem(fixed), stats.sem(varied))
    difference = np.mean(fixed) - np.mean(varied)
    t = difference / error if difference else 0.0
    print(
        f"\n{name}: t = {t:.2f} over {len(fixed)} and {len(varied)}; the means differ by "
        f"{difference:.2f} of {np.mean(varied):,.2f} {unit}, and {T_LIMIT * error:.2f} would show"
    )
    return float(abs(t))


def cycles_of(device, operation, jobs, key):
    assert {result.status for result in run_batch(device, operation, jobs, key)} == {Status.OK}
    return device.cycles


def distinct_cycles(target, parameter_set, count, *changes):
    """Of a sound call with each of so many secrets."""
    operation = target.operation(parameter_set)
    cases = (target.profile.first_case(target.role, parameter_set, n) for n in range(count))
    with open_kernel(target.kernel(*changes), "rtl", progress=False) as device:
        return {cycles_of(device, operation, case.jobs, case.key) for case in cases}


def fixed_against_varied(target, count, *changes):
    """Welch's t for one key against a new one in each call. The jobs are random in both."""
    profile, role, smallest = target.profile, target.role, target.profile.smallest
    draw, fixed, varied = random.Random(1), [], []
    first = profile.first_case(role, smallest, 0)
    with open_kernel(target.kernel(*changes), "rtl", progress=False) as device:
        for number in range(count):
            other = profile.first_case(role, smallest, 1 + number)
            for cycles, case in ((fixed, first), (varied, other)):
                jobs = [profile.sound_job(role, smallest, draw)]
                cycles.append(cycles_of(device, target.operation(), jobs, case.key))
    return welch_t(target.name, fixed, varied)
