"""What the timing tests share: the statistic, and a leak to plant."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from pqflow.device import Device, open_kernel
from tests.support.planted import Change, broken_kernel, top_file

# Equal means give a larger Welch's t about once in 10^5 tests.
T_LIMIT = 4.5


def stall_on_a_bit(top: str, call: str, word: str, cycles: int) -> Change:
    """Before that call, the top function waits so many cycles if a word of its input is odd."""
    wait = f"for (uint32_t i = 0, end = ({word} & 1) * {cycles}; i != end; i++) {{}}\n"
    return Change(top_file(top), call, wait + call)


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
    return abs(t)
