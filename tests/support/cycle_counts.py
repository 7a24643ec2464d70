"""What the timing tests share."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from pqflow.device import Device, open_kernel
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
    return abs(t)
