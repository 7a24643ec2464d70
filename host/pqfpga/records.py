"""Job and result records, and batches of them within an IP's limits."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple, TypeVar

import numpy as np

from . import interface
from .driver import WORD_BYTES, Call, Ip, Words, words_for
from .errors import AcceleratorError
from .interface import Status
from .messages import Payload

_Value = TypeVar("_Value")

# Absorbing a message takes a few cycles a word; the rest is room for slow memory.
_MAX_CYCLES_PER_WORD = 100
# 8 MiB. An IP takes more, but a board has little contiguous memory.
_MAX_BATCH_WORDS = 1 << 20
# An IP's bus adapter keeps the last 256 words that it read, where C++ cannot wipe them. The IP
# drains whatever follows the jobs while it works, so these zeros replace them at no cost.
_FLUSH = bytes(256 * WORD_BYTES)


class Job(NamedTuple):
    """One record of the `jobs` buffer. `nonce` is for a scheme that signs with one."""

    blob: bytes
    nonce: bytes = b""
    message: bytes = b""
    format: int = 0
    flags: int = 0

    @classmethod
    def of(cls, blob: bytes, payload: Payload, nonce: bytes = b"", format: int = 0) -> "Job":
        flags = interface.JOB_FLAG_HASHED if payload.is_hashed else 0
        return cls(blob, nonce, payload.data, format, flags)

    def __repr__(self) -> str:
        # The blob may be a secret key or a seed.
        return f"<Job of {self.words} words>"

    @property
    def header(self) -> int:
        return (
            len(self.message) << interface.JOB_MESSAGE_SHIFT
            | len(self.blob) << interface.JOB_BLOB_SHIFT
            | self.format << interface.JOB_FORMAT_SHIFT
            | self.flags << interface.JOB_FLAGS_SHIFT
        )

    @property
    def fields(self) -> tuple[bytes, ...]:
        return (self.header.to_bytes(WORD_BYTES, "little"), self.blob, self.nonce, self.message)

    @property
    def words(self) -> int:
        return sum(words_for(len(field)) for field in self.fields)


class Result(NamedTuple):
    """One record of the `results` buffer. `body` is a view of that buffer."""

    status: int
    length: int
    body: Words

    @classmethod
    def of(cls, record: Words) -> "Result":
        word = int(record[-1])
        status = word >> interface.RESULT_STATUS_SHIFT & 0xFFFFFFFF
        length = word >> interface.RESULT_LENGTH_SHIFT & 0xFFFFFFFF
        return cls(status, length, record[:-1])


class Operation(NamedTuple):
    """An IP at one parameter set."""

    ip: Ip
    parameter_set: int
    body_bytes: int
    max_cycles_per_job: int
    reads_secrets: bool = True

    @property
    def record_words(self) -> int:
        return words_for(self.body_bytes) + 1


def pack(fields: Sequence[bytes]) -> Words:
    """The fields back to back, each padded with zeros to a whole word."""
    buffer = np.zeros(sum(words_for(len(field)) for field in fields), dtype=np.uint64)
    octets = buffer.view(np.uint8)
    start = 0
    for field in fields:
        octets[start : start + len(field)] = np.frombuffer(field, dtype=np.uint8)
        start += words_for(len(field)) * WORD_BYTES
    return buffer


def pack_jobs(jobs: Iterable[Job], tail: bytes = b"") -> Words:
    return pack([*(field for job in jobs for field in job.fields), tail])


def split(jobs: Iterable[Job], record_words: int = 1) -> Iterator[list[Job]]:
    """The jobs in order, in the largest batches whose jobs and results each fit a buffer."""
    batch: list[Job] = []
    words = 0
    max_words = min(interface.MAX_JOB_WORDS, _MAX_BATCH_WORDS - words_for(len(_FLUSH)))
    max_jobs = min(interface.MAX_BATCH, _MAX_BATCH_WORDS // record_words)
    for job in jobs:
        if batch and (len(batch) == max_jobs or words + job.words > max_words):
            yield batch
            batch, words = [], 0
        batch.append(job)
        words += job.words
    if batch:
        yield batch


def spread(batch: Sequence[Job], instances: int) -> list[Sequence[Job]]:
    """The batch in order, in shares for up to that many instances that differ by at most a job."""
    shares = min(instances, len(batch))
    ends = [len(batch) * share // shares for share in range(shares + 1)]
    return [batch[start:end] for start, end in itertools.pairwise(ends)]


def describe(status: int) -> str:
    if status not in interface.STATUS_MEANINGS:
        return f"unknown status {status}"
    return f"{interface.STATUS_MEANINGS[Status(status)]} (status {Status(status).name})"


def run_jobs(
    call: Call,
    operation: Operation,
    jobs: Iterable[Job],
    read: Callable[[Result], _Value],
    key: tuple[Words, int] | None = None,
) -> list[_Value]:
    """Run the jobs under a key (its words, and its length in bytes) and `read` each result.

    The buffers are zeroed whatever happens, so `read` must copy what it keeps.
    """
    values: list[_Value] = []
    for batch in split(jobs, operation.record_words):
        with ExitStack() as wipes:
            outputs = _run_batch(call, operation, batch, key, wipes)
            for results in outputs:
                records = results.reshape(-1, operation.record_words)
                values.extend(read(Result.of(record)) for record in records)
    return values


def _run_batch(
    call: Call,
    operation: Operation,
    batch: Sequence[Job],
    key: tuple[Words, int] | None,
    wipes: ExitStack,
) -> list[Words]:
    """The results buffer of each instance that had a share."""
    starts: list[dict[str, int | Words]] = []
    outputs: list[Words] = []
    max_cycles = 0
    with call.claim(operation.ip) as instances:
        for share in spread(batch, len(instances.devices)):
            packed = pack_jobs(share, _FLUSH if operation.reads_secrets else b"")
            wipes.callback(packed.fill, 0)
            results = np.zeros(len(share) * operation.record_words, dtype=np.uint64)
            wipes.callback(results.fill, 0)
            arguments: dict[str, int | Words] = {
                "jobs": packed,
                "results": results,
                operation.ip.selector: operation.parameter_set,
                "count": len(share),
                "job_words": len(packed),
                "result_words": len(results),
            }
            if key is not None:
                arguments["key"], arguments["key_bytes"] = key
            starts.append(arguments)
            outputs.append(results)
            cycles = len(share) * operation.max_cycles_per_job + len(packed) * _MAX_CYCLES_PER_WORD
            max_cycles = max(max_cycles, cycles)
        statuses = instances.run(starts, max_cycles)
    for status in statuses:
        if status != Status.OK:
            raise AcceleratorError(f"{operation.ip.name} refused the call: {describe(status)}")
    return outputs
