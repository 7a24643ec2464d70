"""The settings of knobs that a sweep visits."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence

from pqflow.errors import FlowError

Setting = Mapping[str, int]

# A point takes minutes or hours, so that even on a cluster more is likely a slip of the hand.
MAX_POINTS = 256
# Other knobs, such as a bound on attempts, do not trade area for cycles.
_PARALLELISM = re.compile("LANES|STAGES|INTERLEAVE")
_DEFAULT_VALUES = (1, 2, 4)


def grid(values: Mapping[str, Sequence[int]], clocks: int = 1) -> list[Setting]:
    """Every combination of these values. Each is a point at each of the `clocks`."""
    distinct = [list(dict.fromkeys(choices)) for choices in values.values()]
    if (count := clocks * math.prod(map(len, distinct))) > MAX_POINTS:
        raise FlowError(f"that sweep has {count:,} points, and the limit is {MAX_POINTS}")
    return [dict(zip(values, point, strict=True)) for point in itertools.product(*distinct)]


def one_at_a_time(knobs: Sequence[str]) -> list[Setting]:
    """A few values of each knob that sets parallelism, with the others at their defaults."""
    return [{name: n} for name in knobs if _PARALLELISM.search(name) for n in _DEFAULT_VALUES]
