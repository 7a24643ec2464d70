"""The rare branches of key generation and signing, each as a test on the model's values.

A branch counts only where it shows in the result: in the accepted attempt, or as the only reason
for which an attempt is rejected.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from .model import SHAKE256_RATE, Attempt, Key, Level
from .ring import N, Polynomials, Q

# Each says how far it was reached: True, or for the longest of something its length.
KeyBranch = Callable[[Key], int]
SigningBranch = Callable[[Level, Sequence[Attempt]], int]

LONGEST_ENTRY = "ExpandA: the most rejections in one entry"
EXTRA_BLOCK = "ExpandS: an extra block"
T_WRAPS = "adding s2 takes t out of [0, q)"
MOST_ATTEMPTS = "the most attempts"
LONGEST_CHALLENGE = "SampleInBall: the most bytes"
COUNTER_CARRIES = "ExpandMask: the counter passes 255"

SIDES = {"+": 1, "-": -1}


def usual_secret_bytes(level: Level) -> int:
    """The whole blocks nearest to the mean, which is 137 bytes for eta = 2 and 228 for 4."""
    return SHAKE256_RATE * level.eta // 2


def _rejects_a_pair(key: Key) -> bool:
    rejected = key.matrix_candidates >= Q
    return bool((rejected[:, 0::2] & rejected[:, 1::2]).any())


def _rejects_only_the_last(key: Key) -> bool:
    rejected = key.matrix_candidates >= Q
    return bool((rejected[:, N - 1] & (rejected.sum(axis=1) == 1)).any())


KEY_BRANCHES: dict[str, KeyBranch] = {
    LONGEST_ENTRY: lambda key: int((key.matrix_candidates >= Q).sum(axis=1).max()),
    "ExpandA: a candidate is q": lambda key: Q in key.matrix_candidates,
    "ExpandA: a candidate is q - 1": lambda key: Q - 1 in key.matrix_candidates,
    "ExpandA: both candidates of a pair are rejected": _rejects_a_pair,
    "ExpandA: only the 256th candidate is rejected": _rejects_only_the_last,
    "ExpandS: ends with a block": lambda key: usual_secret_bytes(key.level) in key.secret_bytes,
    EXTRA_BLOCK: lambda key: int(key.secret_bytes.max()) > usual_secret_bytes(key.level),
    T_WRAPS: lambda key: bool((key.unreduced_t // Q).any()),
}


def _peaks_at(values: Polynomials, peak: int) -> bool:
    """Whether `peak` is there, and no other value is as large in magnitude."""
    return set(values[abs(values) >= abs(peak)].tolist()) == {peak}


def _at_bound(name: str, side: int, under: bool, level: Level, attempts: Sequence[Attempt]) -> bool:
    bound = {"z": level.z_bound, "r0": level.r0_bound, "ct0": level.gamma2}[name]
    return any(
        _peaks_at(getattr(attempt, name), side * (bound - under))
        for attempt in attempts
        if attempt.failed == (set() if under else {name})
    )


def bound_name(name: str, sign: str, under: bool) -> str:
    return f"{name} is {'just inside' if under else 'exactly at'} its {sign} bound"


def _bounds(*names: str) -> dict[str, SigningBranch]:
    return {
        bound_name(name, sign, under): partial(_at_bound, name, side, under)
        for name in names
        for sign, side in SIDES.items()
        for under in (False, True)
    }


def _hint_boundary(side: int, zero_high: bool, level: Level, attempts: Sequence[Attempt]) -> bool:
    accepted = attempts[-1]
    high_parts = accepted.r1[accepted.r0 + accepted.ct0 == side * level.gamma2]
    return bool(np.any((high_parts == 0) == zero_high))


def _one_hint_too_many(level: Level, attempts: Sequence[Attempt]) -> bool:
    return any(a.failed == {"hints"} and a.hints.sum() == level.omega + 1 for a in attempts)


SIGNING_BRANCHES: dict[str, SigningBranch] = {
    **{
        f"MakeHint: low part {sign}gamma2, high part {'zero' if zero else 'not zero'}": partial(
            _hint_boundary, side, zero
        )
        for sign, side in SIDES.items()
        for zero in (True, False)
    },
    "omega + 1 hints are rejected": _one_hint_too_many,
    "omega hints are accepted": lambda level, attempts: (
        int(attempts[-1].hints.sum()) == level.omega
    ),
    **_bounds("z", "r0"),
    "Decompose: w is q - 1": lambda _, attempts: Q - 1 in attempts[-1].w,
    MOST_ATTEMPTS: lambda _, attempts: len(attempts),
    LONGEST_CHALLENGE: lambda _, attempts: attempts[-1].challenge_bytes,
}


def crafted_branches(level: Level) -> dict[str, SigningBranch]:
    """Those that take a crafted t0. Only in ML-DSA-44 can tau terms of 2^12 add up to gamma2."""
    return {
        COUNTER_CARRIES: lambda level, attempts: (len(attempts) - 1) * level.l > 255,
        **(_bounds("ct0") if level.tau << 12 >= level.gamma2 else {}),
    }
