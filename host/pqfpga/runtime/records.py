"""Job and result records, and batches of them within an IP's limits."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple, TypeVar

import numpy as np

from ..errors import AcceleratorError
from . import interface
from .driver import Call
from .interface import BUS_BUFFER_WORDS, Status
from .messages import Payload
from .registers import WORD_BYTES, Instances, Ip, Values, Words, words_for

_Value = TypeVar("_Value")

# Absorbing a message takes a few cycles a word; the rest is room for slow memory.
_MAX_CYCLES_PER_WORD = 100
# 8 MiB. An IP takes more, but a board has little contiguous memory.
_MAX_BATCH_WORDS = 1 << 20
# An IP's bus adapter keeps the last words that it read and wrote, where C++ cannot wipe them. The
# IP drains whatever follows the jobs while it works, so these zeros replace those read at no cost.
_TRAILING_ZEROS = bytes(BUS_BUFFER_WORDS * WORD_BYTES)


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
    # Of the longest `key` argument, if the IP has one.
    key_bytes: int | None = None

    @property
    def record_words(self) -> int:
        return words_for(self.body_bytes) + 1

    @property
    def spare_words(self) -> int:
        """Room after the results, for zeros that push a key out of the bus adapter.

        The IPs that write a key are those that are given none.
        """
        return BUS_BUFFER_WORDS if self.key_bytes is None else 0


class Start(NamedTuple):
    """The buffers of one start of one instance. A key is its words, and its length in bytes."""

    job_count: int
    jobs: Words
    results: Words
    key: tuple[Words, int] | None

    def __repr__(self) -> str:
        return f"<Start of {self.job_count} jobs>"

    def arguments(self, operation: Operation) -> Values:
        values: dict[str, int | Words] = {
            "jobs": self.jobs,
            "results": self.results,
            operation.ip.selector: operation.parameter_set,
            "count": self.job_count,
            "job_words": len(self.jobs),
            "result_words": len(self.results),
        }
        if any(argument.name == "key" for argument in operation.ip.arguments):
            # An IP that serves several operations has the argument even for one that takes no key.
            values["key"], values["key_bytes"] = self.key or (np.zeros(1, dtype=np.uint64), 0)
        return values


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


def split(
    jobs: Iterable[Job], record_words: int = 1, max_jobs: int | None = None
) -> Iterator[list[Job]]:
    """The jobs in order, in the largest batches whose jobs and results each fit a buffer."""
    batch: list[Job] = []
    words = 0
    max_words = min(interface.MAX_JOB_WORDS, _MAX_BATCH_WORDS - BUS_BUFFER_WORDS)
    max_records = min(interface.MAX_BATCH, (_MAX_BATCH_WORDS - BUS_BUFFER_WORDS) // record_words)
    max_jobs = min(max_records, max_jobs or max_records)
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
    for batch in split(jobs, operation.record_words, call.max_jobs):
        with ExitStack() as wipes:
            with call.claim(operation.ip) as instances:
                shares = spread(batch, len(instances.devices))
                starts = [_prepare(operation, share, key, wipes) for share in shares]
                run_starts(instances, operation, starts)
            for start in starts:
                words = start.results[: start.job_count * operation.record_words]
                records = words.reshape(-1, operation.record_words)
                values.extend(read(Result.of(record)) for record in records)
    return values


def run_starts(instances: Instances, operation: Operation, starts: Sequence[Start]) -> None:
    """One for each of the first instances, all at once."""
    max_cycles = max(
        start.job_count * operation.max_cycles_per_job + len(start.jobs) * _MAX_CYCLES_PER_WORD
        for start in starts
    )
    for status in instances.run([start.arguments(operation) for start in starts], max_cycles):
        if status != Status.OK:
            raise AcceleratorError(f"{operation.ip.name} refused the call: {describe(status)}")


def _prepare(
    operation: Operation, jobs: Sequence[Job], key: tuple[Words, int] | None, wipes: ExitStack
) -> Start:
    packed = pack_jobs(jobs, _TRAILING_ZEROS if operation.reads_secrets else b"")
    wipes.callback(packed.fill, 0)
    results = np.zeros(len(jobs) * operation.record_words + operation.spare_words, dtype=np.uint64)
    wipes.callback(results.fill, 0)
    return Start(len(jobs), packed, results, key)
