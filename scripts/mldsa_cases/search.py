"""Finds inputs for the branches. Seeds and messages are tried in order, so a search repeats."""

import itertools
from collections.abc import Iterator
from hashlib import shake_256
from typing import NamedTuple

import numpy as np

from . import branches, model
from .model import DROPPED_BITS, Key, Level
from .ring import N, Polynomials, Q, pack

# How far to look for the longest of something. The entries take a CPU-minute a level.
MATRIX_ENTRIES = 20_000_000
MESSAGES = 10_000

_SEEDS_AT_ONCE = 64
_T0_LIMIT = 1 << DROPPED_BITS - 1


class Found(NamedTuple):
    branch: str
    seed: bytes
    message: bytes
    t0_row: bytes = b""


def _seed(number: int) -> bytes:
    return number.to_bytes(32, "little")


def _message(number: int) -> bytes:
    return str(number).encode()


def find_all(level: Level) -> list[Found]:
    return [*_keys(level), *_messages(level), _counter_carry(level), *_ct0_bounds(level)]


def _keys(level: Level) -> Iterator[Found]:
    for name, reached in branches.KEY_BRANCHES.items():
        if name == branches.LONGEST_ENTRY:
            seed = _longest_entry(level)
        else:
            seeds: Iterator[bytes] = map(_seed, itertools.count())
            if name.startswith("ExpandS"):
                seeds = (seed for seed in seeds if _fills_its_blocks(level, seed))
            seed = next(seed for seed in seeds if reached(Key(level, seed)))
        yield Found(name, seed, _message(0))


def _fills_its_blocks(level: Level, seed: bytes) -> bool:
    _, used = model.expand_secrets(level, model.split_seed(level, seed)[1])
    return int(used.max()) >= branches.usual_secret_bytes(level)


def _longest_entry(level: Level) -> bytes:
    """Ranks seeds by the rejections among an entry's first 256 candidates, which is quick."""
    best, most = b"", 0
    for first in range(0, MATRIX_ENTRIES // (level.k * level.l), _SEEDS_AT_ONCE):
        seeds = [_seed(first + offset) for offset in range(_SEEDS_AT_ONCE)]
        streams = b"".join(
            model.matrix_streams(level, model.split_seed(level, s)[0]) for s in seeds
        )
        shape = len(seeds), level.k * level.l, N
        strides = shape[1] * model.MATRIX_ENTRY_BYTES, model.MATRIX_ENTRY_BYTES, 3
        candidates = np.ndarray(shape, "<u4", streams, strides=strides) & 0x7FFFFF
        rejections = np.count_nonzero(candidates >= Q, axis=2).max(axis=1)
        if rejections.max() > most:
            best, most = seeds[rejections.argmax()], rejections.max()
    return best


def _messages(level: Level) -> Iterator[Found]:
    key = Key(level, _seed(0))
    reach = dict.fromkeys(branches.SIGNING_BRANCHES, 0)
    best = {}
    for number in itertools.count():
        attempts = list(key.attempts(_message(number)))
        for name, measure in branches.SIGNING_BRANCHES.items():
            if reach[name] is not True and (found := measure(level, attempts)) > reach[name]:
                reach[name], best[name] = found, number
        if number >= MESSAGES and all(reach.values()):
            break
    return (Found(name, _seed(0), _message(best[name])) for name in reach)


def _encode_t0(row: Polynomials) -> bytes:
    return pack(_T0_LIMIT - row, DROPPED_BITS)


def scattered_t0(magnitude: int) -> bytes:
    """With random signs. Above 2,365, a real t0's deviation, it gives more hints than one."""
    signs = 1 - 2 * (np.frombuffer(shake_256(b"t0").digest(N), np.uint8).astype(np.int64) & 1)
    return _encode_t0(signs * magnitude)


def _counter_carry(level: Level) -> Found:
    """A t0 that gives too many hints most of the time, and a message that is signed soon after."""
    row = scattered_t0(3500)
    key = Key(level, _seed(0), row)
    carries = branches.crafted_branches(level)[branches.COUNTER_CARRIES]
    for message in map(_message, itertools.count()):
        attempts = list(itertools.islice(key.attempts(message), 256 // level.l + 8))
        if not attempts[-1].failed and carries(level, attempts):
            break
    return Found(branches.COUNTER_CARRIES, _seed(0), message, row)


def _ct0_bounds(level: Level) -> Iterator[Found]:
    """The challenges do not depend on t0, so t0 is fitted to one that passes the other tests."""
    attempts = Key(level, _seed(0)).attempts(_message(0))
    challenge = next(a.challenge for a in attempts if not a.failed & {"z", "r0"})
    places = np.flatnonzero(challenge)
    for (sign, side), under in itertools.product(branches.SIDES.items(), (False, True)):
        name = branches.bound_name("ct0", sign, under)
        if name in branches.crafted_branches(level):
            # The last coefficient of c t0 is the sum of c[i] t0[255 - i], with no wrap.
            shares = (level.gamma2 - under + np.arange(level.tau)) // level.tau
            row = np.zeros(N, np.int64)
            row[N - 1 - places] = side * challenge[places] * shares
            yield Found(name, _seed(0), _message(0), _encode_t0(row))
