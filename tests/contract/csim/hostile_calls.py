"""Seeded calls of the IPs that are nearly right: sound jobs with a few things changed."""

import struct
from typing import NamedTuple

import numpy as np

from pqfpga.runtime.interface import (
    BUS_BUFFER_WORDS,
    JOB_BLOB_SHIFT,
    JOB_FLAGS_SHIFT,
    JOB_FORMAT_SHIFT,
    JOB_MESSAGE_SHIFT,
    MAX_BATCH,
    SELECT_OWN_KEYS,
    Status,
)
from pqfpga.runtime.scheme import VERIFY
from tests.contract.own_keys import pack_with_keys
from tests.support.families import Target
from tests.support.profile import flipped, resealed
from tests.support.records import pack, pack_jobs

EDGES = [0, 1, 7, 8, 9, 40, 41, 128, 129, 2048, 3113, 3114, 4096, 4097, 2**16 - 1, 2**31, 2**32 - 1]
SPARE_WORDS = [0, 0, 0, 1, BUS_BUFFER_WORDS, BUS_BUFFER_WORDS + 1, 2 * BUS_BUFFER_WORDS]
NO_FILL = (2**32, 0)
HEADER_FIELDS = {  # by shift, the bits of each
    JOB_MESSAGE_SHIFT: 32,
    JOB_BLOB_SHIFT: 16,
    JOB_FORMAT_SHIFT: 8,
    JOB_FLAGS_SHIFT: 8,
}


class Call(NamedTuple):
    target: Target
    selector: int
    count: int
    result_words: int
    key_bytes: int
    sound_key: bytes | None  # whatever selector and key_bytes say
    key_changes: tuple  # two of (index, bits to flip), in the words of that key
    key_fill: tuple  # (index, word): the key has only that word from there on
    reseals: bool  # whether the changed key is an expanded one, and gets a sound checksum
    jobs: np.ndarray
    intact_jobs: int  # how many of the first are as sound_job() made them

    @property
    def parameter_set(self):
        """The one that its selector names, if any."""
        return _selectors(self.target).get(self.selector)

    @property
    def has_own_keys(self):
        return self.target.role == VERIFY and self.selector & SELECT_OWN_KEYS != 0

    def key(self):
        if self.sound_key is None:
            return None
        words = pack([self.sound_key])
        words[self.key_fill[0] :] = self.key_fill[1]
        for index, bits in self.key_changes:
            words[index] ^= np.uint64(bits)
        return pack([resealed(words.tobytes())]) if self.reseals else words

    def refusal(self):
        """The status that docs/ip.md promises for bad arguments, or None."""
        if self.parameter_set is None:
            return Status.BAD_PARAMETER_SET
        if not 1 <= self.count <= MAX_BATCH:
            return Status.BAD_COUNT
        if len(self.jobs) < self.count:
            return Status.BAD_JOB_WORDS
        if self.result_words < self.count * self.target.operation(self.parameter_set).record_words:
            return Status.BAD_RESULT_WORDS
        sound_keys = self.target.profile.sound_keys(self.target.role, self.parameter_set)
        if not self.has_own_keys and self.key_bytes not in (len(key or b"") for key in sound_keys):
            return Status.KEY_LENGTH
        return None

    def for_fuzzer(self):
        """In the layout that fuzz_ip.cpp reads."""
        numbers = (self.selector, self.count, self.result_words, self.key_bytes)
        changes = (number for change in self.key_changes for number in change)
        header = struct.pack("<4I7Q", *numbers, self.reseals, *self.key_fill, *changes)
        return header + self.jobs.tobytes()


def _selectors(target):
    modes = (0, SELECT_OWN_KEYS) if target.role == VERIFY else (0,)
    sets = target.profile.schemes
    return {target.operation(each).parameter_set + mode: each for each in sets for mode in modes}


def _damage_record(words, draw):
    kind = draw.randrange(3)
    if kind == 0:
        shift, bits = draw.choice(list(HEADER_FIELDS.items()))
        old = int(words[0]) >> shift
        new = draw.choice([old - 1, old + 1, old + 8, draw.choice(EDGES)])
        words[0] ^= np.uint64((old ^ new) % 2**bits << shift)
    elif kind == 1:
        words[draw.randrange(len(words))] ^= np.uint64(1 << draw.randrange(64))
    else:
        words[draw.randrange(1, len(words)) :] = draw.choice([0, 2**64 - 1, draw.getrandbits(64)])


def _key_change(target, key, draw):
    if key is None or draw.random() < 0.8:
        return 0, 0
    # Tags and seeds come first, and are too few words to be met by chance.
    index = draw.randrange(draw.choice([2, len(key) // 8, len(key) // 8, len(key) // 8]))
    return index, target.profile.damage_to_key_word(target.role, int(pack([key])[index]), draw)


def _key_fill(key, draw):
    if key is None or draw.random() < 0.85:
        return NO_FILL
    # Two of the largest or least number of some width, which is where arithmetic would overflow.
    half = 2 ** draw.choice([0, 23, 25, 31, 32]) - draw.randrange(2)
    return draw.choice([1, draw.randrange(len(key) // 8)]), half % 2**32 * (2**32 + 1)


def _own_key(key, is_damaged, draw):
    """A whole key is too many words for _damage_record to meet its first bytes."""
    if not is_damaged or draw.random() < 0.5:
        return key
    return flipped(key, draw.randrange(draw.choice([8, 256, 8 * len(key)])))


def hostile_call(target, draw):
    profile, role = target.profile, target.role
    parameter_set = draw.choice([profile.smallest, *profile.schemes])
    own_keys = role == VERIFY and draw.random() < 0.4
    records, damaged = [], []
    for _ in range(draw.randint(1, 3)):
        damaged.append(draw.random() < 0.6)
        is_unusual = damaged[-1] and draw.random() < 0.6
        make_job = profile.unusual_job if is_unusual else profile.sound_job
        job = make_job(role, parameter_set, draw)
        if own_keys:
            key = _own_key(profile.keys(parameter_set).public, damaged[-1], draw)
            records.append(pack_with_keys([(key, job)]))
        else:
            records.append(pack_jobs([job]))
        if damaged[-1] and (not is_unusual or draw.random() < 0.5):
            _damage_record(records[-1], draw)
    jobs = np.concatenate(records)
    intact = [*damaged, True].index(True)
    if draw.random() < 0.15:
        jobs, intact = jobs[: draw.randrange(1, len(jobs))].copy(), 0

    count = max(len(records) + draw.choice([0, 0, 0, -1, 1]), 1)
    key = None if own_keys else draw.choice(profile.sound_keys(role, parameter_set))
    key_changes = (_key_change(target, key, draw), _key_change(target, key, draw))
    key_fill = _key_fill(key, draw)
    operation = target.operation(parameter_set)
    arguments = {
        "selector": operation.parameter_set + own_keys * SELECT_OWN_KEYS,
        "count": count,
        "result_words": count * operation.record_words + draw.choice(SPARE_WORDS),
        "key_bytes": draw.choice(EDGES[:-1]) if own_keys else len(key or b""),
    }
    if draw.random() < 0.25:
        name = draw.choice([name for name, value in arguments.items() if value])
        wrong = [0, arguments[name] - 1]
        if name != "result_words":  # which has to be the buffer's real size
            wrong += [arguments[name] + 1, draw.choice(EDGES)]
        if name == "selector":  # another operation of the IP would be right to take the call
            others = (Target(profile, r) for r in profile.roles_of(target.top) if r != role)
            taken = {selector for other in others for selector in _selectors(other)}
            wrong = [value for value in wrong if value not in taken] or [2**31]
        arguments[name], intact = draw.choice(wrong), 0
    if key_fill != NO_FILL or any(bits for _, bits in key_changes):
        intact = 0
    return Call(
        target,
        **arguments,
        sound_key=key,
        key_changes=key_changes,
        key_fill=key_fill,
        reseals=key is not None
        and key == profile.keys(parameter_set).expanded
        and draw.random() < 0.75,
        jobs=jobs,
        intact_jobs=intact,
    )
