"""Seeded calls of the IPs that are nearly right: sound jobs with a few things changed."""

import struct
from typing import NamedTuple

import numpy as np
from ip_calls import SIGN, record_words, sound_job, sound_key

from pqfpga.falcon import interface
from pqfpga.falcon.interface import Format
from pqfpga.interface import (
    JOB_BLOB_SHIFT,
    JOB_FLAGS_SHIFT,
    JOB_FORMAT_SHIFT,
    JOB_MESSAGE_SHIFT,
    MAX_BATCH,
    Status,
)
from pqfpga.records import pack, pack_jobs

EDGES = [0, 1, 7, 8, 9, 40, 41, 128, 129, 2048, 3113, 3114, 4096, 4097, 2**16 - 1, 2**31, 2**32 - 1]
HEADER_FIELDS = {  # by shift, the bits of each
    JOB_MESSAGE_SHIFT: 32,
    JOB_BLOB_SHIFT: 16,
    JOB_FORMAT_SHIFT: 8,
    JOB_FLAGS_SHIFT: 8,
}
WILD_REALS = [np.nan, np.inf, -np.inf, 1e300, -1e300, 1e-300, 5e-324, 0.0, -0.6, 2.0**63]


class Call(NamedTuple):
    top: str
    logn: int
    count: int
    result_words: int
    key_bytes: int
    key_changes: tuple  # two of (index, bits to flip), in the words of sound_key()
    jobs: np.ndarray
    intact_jobs: int  # how many of the first are as sound_job() made them

    def key(self):
        """Of the degree that the IP would take logn for, whatever key_bytes says."""
        sound = sound_key(self.top, 9 if self.logn == 9 else 10)
        if sound is None:
            return None
        words = pack([sound])
        for index, bits in self.key_changes:
            words[index % len(words)] ^= np.uint64(bits)
        return words

    def refusal(self):
        """The status that docs/ip.md promises for bad arguments, or None."""
        if self.logn not in (9, 10):
            return Status.BAD_PARAMETER_SET
        if not 1 <= self.count <= MAX_BATCH:
            return Status.BAD_COUNT
        if len(self.jobs) < self.count:
            return Status.BAD_JOB_WORDS
        if self.result_words < self.count * record_words(self.top, self.logn):
            return Status.BAD_RESULT_WORDS
        if self.key_bytes != len(sound_key(self.top, self.logn) or b""):
            return Status.KEY_LENGTH
        return None

    def for_fuzzer(self):
        """In the layout that fuzz_ip.cpp reads."""
        numbers = (self.logn, self.count, self.result_words, self.key_bytes)
        changes = (number for change in self.key_changes for number in change)
        return struct.pack("<4I4Q", *numbers, *changes) + self.jobs.tobytes()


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


def _key_change(top, logn, draw):
    key = sound_key(top, logn)
    if key is None or draw.random() < 0.8:
        return 0, 0
    index = draw.randrange(len(key) // 8)
    if top == SIGN and draw.random() < 0.5:
        wild = np.float64(draw.choice(WILD_REALS)).view(np.uint64)
        return index, int(pack([key])[index] ^ wild)
    return index, 1 << draw.randrange(64)


def hostile_call(top, draw):
    logn = draw.choice([9, 9, 10])
    records, damaged = [], []
    for _ in range(draw.randint(1, 3)):
        job = sound_job(top, logn, draw, Format(draw.randint(1, 3)))
        damaged.append(draw.random() < 0.6)
        if damaged[-1] and job.message and draw.random() < 0.3:
            point = np.array(draw.choices(range(draw.choice([12289, 12295])), k=1 << logn), "<u2")
            job = job._replace(message=point.tobytes(), flags=interface.JOB_FLAG_POINT)
        records.append(pack_jobs([job]))
        if damaged[-1]:
            _damage_record(records[-1], draw)
    jobs = np.concatenate(records)
    intact = [*damaged, True].index(True)
    if draw.random() < 0.15:
        jobs, intact = jobs[: draw.randrange(1, len(jobs))].copy(), 0

    count = max(len(records) + draw.choice([0, 0, 0, -1, 1]), 1)
    key_changes = (_key_change(top, logn, draw), _key_change(top, logn, draw))
    arguments = {
        "logn": logn,
        "count": count,
        "result_words": count * record_words(top, logn),
        "key_bytes": len(sound_key(top, logn) or b""),
    }
    if draw.random() < 0.25:
        name = draw.choice([name for name, value in arguments.items() if value])
        wrong = [0, arguments[name] - 1]
        if name != "result_words":  # which has to be the buffer's real size
            wrong += [arguments[name] + 1, draw.choice(EDGES)]
        arguments[name], intact = draw.choice(wrong), 0
    if any(bits for _, bits in key_changes):
        intact = 0
    return Call(top, **arguments, key_changes=key_changes, jobs=jobs, intact_jobs=intact)
