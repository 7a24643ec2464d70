"""The IPs' own checks, reached through their registers with no driver to shield them."""

import functools
import zlib
from typing import NamedTuple

import numpy as np
import pytest

from pqflow.device import open_device
from pqfpga import families
from pqfpga.falcon import interface
from pqfpga.falcon.interface import Format
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.falcon.point import Q, hash_to_point
from pqfpga.kat import rsp_store
from pqfpga.runtime.expanded_key import copy_words
from pqfpga.runtime.interface import (
    BUS_BUFFER_WORDS,
    IDENTIFY,
    JOB_FLAG_HASHED,
    MAX_BATCH,
    MAX_JOB_WORDS,
    Status,
)
from tests.falcon.samples import bad_secret_keys, known_answer, signature_of, with_field
from tests.support.records import Job, Result, pack, pack_jobs

GUARD_WORDS = 64
FILL = np.uint64(0xA5C3_5A3C_0FF0_9669)

# A back end, and the seed of its random stalls and initial state.
DEVICES = {"csim": ("csim", None), "rtl": ("rtl", None), "stalled-rtl": ("rtl", 7)}


def targets(*operations):
    cases = [
        pytest.param(
            (device, operation, scheme), marks=[pytest.mark.slow] if device == "stalled-rtl" else []
        )
        for device in DEVICES
        for operation in operations
        for scheme in PARAMETER_SETS
    ]
    return pytest.mark.parametrize("bench", cases, indirect=True, ids="-".join)


every_target = targets("expanding", "signing", "verifying")


class Answer(NamedTuple):
    status: int
    body: bytes = b""


class Bench:
    """One IP at one degree, with a job that it does and the right answer to that job."""

    def __init__(self, device, scheme, operation, record, expanded):
        self.device = device
        self.params = scheme.params
        self.record = record
        self.operation = getattr(scheme, operation)
        signature, options = signature_of(record), known_answer(record)
        self.key, self.job, self.answer = {
            "expanding": (None, Job(record.sk), Answer(Status.OK, expanded)),
            "signing": (
                expanded,
                Job(options["seed"], options["nonce"], record.msg, Format.COMPRESSED),
                Answer(Status.OK, signature),
            ),
            "verifying": (record.pk, Job(signature, message=record.msg), Answer(Status.VALID)),
        }[operation]

    def call(self, jobs, records, key=None, **overrides):
        """The call's status and its results buffer, which has room for `records` records."""
        key = self.key if key is None else key
        results = np.full(records * self.operation.record_words, FILL)
        contents = {"jobs": jobs, "results": results}
        values = {"logn": self.params.logn, "count": records}
        values |= {"job_words": len(jobs), "result_words": len(results)}
        if key is not None:
            contents["key"], values["key_bytes"] = pack([key]), len(key)
        guard = np.full(GUARD_WORDS, FILL)
        guarded = {name: np.concatenate([guard, words, guard]) for name, words in contents.items()}
        # Only the inside is mapped, so on rtl even a read of a guard word is an error.
        inside = {name: words[GUARD_WORDS:-GUARD_WORDS] for name, words in guarded.items()}
        max_cycles = records * self.operation.max_cycles_per_job
        values |= inside | overrides
        arguments = (values[argument.name] for argument in self.operation.ip.arguments)
        status = self.device.call(*arguments, max_cycles=max_cycles)
        for name, words in guarded.items():
            assert (words[:GUARD_WORDS] == FILL).all(), f"written before {name}"
            assert (words[-GUARD_WORDS:] == FILL).all(), f"written after {name}"
            assert name == "results" or (inside[name] == contents[name]).all(), f"{name} changed"
        return status, inside["results"]

    def answers(self, jobs, count=None, key=None):
        """The answer to each of a list of jobs, or to `count` jobs in an array of words."""
        if count is None:
            jobs, count = pack_jobs(jobs), len(jobs)
        status, results = self.call(jobs, count, key)
        assert status == Status.OK
        return [self.read(record) for record in results.reshape(count, -1)]

    def read(self, record):
        result = Result.of(record)
        body = result.body.tobytes()
        assert not any(body[result.length :]), "the rest of a record must be zeros"
        return Answer(result.status, body[: result.length])

    def assert_refused(self, status, **overrides):
        returned, results = self.call(pack_jobs([self.job] * 2), 2, **overrides)
        assert returned == status, overrides
        assert (results == FILL).all(), f"a refused call wrote results: {overrides}"

    def assert_works(self):
        assert self.answers([self.job]) == [self.answer]

    def assert_faults(self, cases):
        """Each bad job gets its status, and a good job after them in the batch is done."""
        *faults, last = self.answers([*(job for job, _ in cases), self.job])
        assert faults == [Answer(status) for _, status in cases]
        assert last == self.answer


@pytest.fixture(scope="module")
def devices():
    opened = []

    @functools.cache
    def get(name, ip_name):
        backend, stall_seed = DEVICES[name]
        opened.append(open_device(ip_name, backend, stall_seed=stall_seed))
        return opened[-1]

    yield get
    for device in opened:
        device.close()


@pytest.fixture
def bench(request, devices, accelerators):
    kind, operation, name = request.param
    scheme, record = families.find(name), rsp_store.load_first_record(name)
    expanded = copy_words(accelerators(name, "csim").expand_privkey(record.sk)).tobytes()
    device = devices(kind, getattr(scheme, operation).ip.name)
    return Bench(device, scheme, operation, record, expanded)


@every_target
def test_bad_arguments(bench):
    for logn in (0, 8, 11, 512 + bench.params.logn, 2**32 - 1):
        bench.assert_refused(Status.BAD_PARAMETER_SET, logn=logn)
    for count in (0, MAX_BATCH + 1, 2**16 + 1, 2**32 - 1):
        bench.assert_refused(Status.BAD_COUNT, count=count)
    for words in (0, 1, MAX_JOB_WORDS + 1, 2**32 - 1):
        bench.assert_refused(Status.BAD_JOB_WORDS, job_words=words)
    for words in (0, 2 * bench.operation.record_words - 1):
        bench.assert_refused(Status.BAD_RESULT_WORDS, result_words=words)
    if bench.key is not None:
        size = len(bench.key)
        for key_bytes in (0, size - 8, size - 1, size + 1, size + 2**20, 2**32 - 1):
            bench.assert_refused(Status.KEY_LENGTH, key_bytes=key_bytes)
        bench.assert_refused(Status.KEY_LENGTH, logn=19 - bench.params.logn, result_words=2**20)
    bench.assert_works()


@every_target
def test_identify_writes_nothing_whatever_the_other_arguments(bench):
    identity = bench.operation.ip.identity
    bench.assert_refused(identity, logn=IDENTIFY)
    bench.assert_refused(identity, logn=IDENTIFY, count=0, job_words=2**32 - 1)
    bench.assert_refused(Status.BAD_PARAMETER_SET, logn=256 + IDENTIFY)


@every_target
def test_spare_words_and_padding_are_ignored(bench):
    dirty = b"".join(field + b"\xff" * (-len(field) % 8) for field in bench.job.fields)
    jobs = pack([dirty, b"\xff" * 24])
    overrides = {"count": 1}
    if bench.key is not None:
        padded_key = bench.key + b"\xff" * (-len(bench.key) % 8)
        overrides |= {"key": padded_key, "key_bytes": len(bench.key)}
    status, results = bench.call(jobs, 2, **overrides)
    used, spare = results.reshape(2, -1)
    assert (status, bench.read(used)) == (Status.OK, bench.answer)
    zeroed = 0 if bench.operation.ip.name.endswith("_verify") else BUS_BUFFER_WORDS
    assert not spare[:zeroed].any() and (spare[zeroed:] == FILL).all()


@every_target
def test_truncated_jobs(bench):
    truncated = Answer(Status.JOB_TRUNCATED)
    one = pack_jobs([bench.job])
    assert bench.answers(one[:-1], 2) == [truncated] * 2
    assert bench.answers(one[:1], 1) == [truncated]
    # The largest lengths that a header can claim, in front of a good job that they swallow.
    claim = np.array([2**48 - 1], dtype=np.uint64)
    assert bench.answers(np.concatenate([claim, one]), 2) == [truncated] * 2
    assert bench.answers(one, 2) == [bench.answer, truncated]


@targets("expanding")
def test_bad_expand_jobs(bench):
    job, key = bench.job, bench.record.sk
    bench.assert_faults(
        [
            (job._replace(format=Format.PADDED), Status.JOB_HEADER),
            (job._replace(flags=JOB_FLAG_HASHED), Status.JOB_HEADER),
            (job._replace(message=b"x"), Status.JOB_HEADER),
            (Job(b""), Status.KEY_LENGTH),
            (Job(key[:-1]), Status.KEY_LENGTH),
            (Job(key + b"\0"), Status.KEY_LENGTH),
            (Job(bytes([key[0] ^ 0x03]) + key[1:]), Status.KEY_HEADER),
            (Job(bytes([key[0] ^ 0x50]) + key[1:]), Status.KEY_HEADER),
            *((Job(bad), status) for bad, status in bad_secret_keys(bench.params, key).values()),
        ]
    )


def point_job(bench, changes=()):
    """The bench's job with its point in place of its message, and some coefficients changed."""
    nonce = known_answer(bench.record)["nonce"]
    point = np.frombuffer(hash_to_point([nonce, bench.record.msg], bench.params.n), "<u2").copy()
    for index, value in changes:
        point[index] = value
    return bench.job._replace(message=point.tobytes(), flags=JOB_FLAG_HASHED)


@targets("signing", "verifying")
def test_a_point_stands_for_its_message(bench):
    assert bench.answers([point_job(bench)]) == [bench.answer]


@targets("signing", "verifying")
def test_bad_headers_and_points(bench):
    job, point = bench.job, point_job(bench)
    bench.assert_faults(
        [
            (job._replace(format=4), Status.JOB_HEADER),
            (job._replace(flags=0x80), Status.JOB_HEADER),
            (point._replace(message=point.message[:-2]), Status.JOB_HEADER),
            (point_job(bench, [(0, Q)]), Status.JOB_POINT),
            (point_job(bench, [(-1, 0xFFFF)]), Status.JOB_POINT),
        ]
    )


@targets("signing")
def test_bad_sign_jobs(bench):
    bench.assert_faults(
        [
            (bench.job._replace(format=Format.ANY), Status.JOB_HEADER),
            (bench.job._replace(blob=bytes(interface.MAX_SEED_BYTES + 1)), Status.JOB_HEADER),
        ]
    )


@targets("signing")
def test_bad_expanded_key_tags(bench):
    tag = interface.EXPANDED_TAG | bench.params.logn
    other_degree, other_version = tag ^ 0x03, tag + 0x100
    for wrong in (0, other_degree, other_version):
        key = wrong.to_bytes(8, "little") + bench.key[8:]
        assert bench.answers([bench.job] * 2, key=key) == [Answer(Status.KEY_HEADER)] * 2
    bench.assert_works()


@targets("signing")
def test_an_expanded_key_of_nans_ends_with_a_status(bench):
    key = bench.key[:8] + np.full(len(bench.key) // 8 - 2, np.nan).tobytes()
    key += zlib.crc32(key).to_bytes(8, "little")
    assert bench.answers([bench.job], key=key) == [Answer(Status.SIGN_EXHAUSTED)]
    bench.assert_works()


@targets("verifying")
def test_bad_signatures(bench):
    job, signature = bench.job, bench.job.blob
    malformed = [
        b"",
        signature[:40],
        signature[:41],
        signature[:-1],
        signature + b"\0",
        b"\0" + signature[1:],
        signature[:41] + bytes(interface.MAX_SIGNATURE_BYTES - 41),
    ]
    overlong = [
        signature.ljust(size, b"\0") for size in (interface.MAX_SIGNATURE_BYTES + 1, 0xFFFF)
    ]
    bench.assert_faults(
        [
            *((job._replace(blob=blob), Status.SIGNATURE_MALFORMED) for blob in malformed),
            *((job._replace(blob=blob), Status.JOB_HEADER) for blob in overlong),
            (job._replace(format=Format.CT), Status.SIGNATURE_MALFORMED),
            (job._replace(format=Format.PADDED), Status.SIGNATURE_MALFORMED),
            (job._replace(message=b"another"), Status.INVALID),
        ]
    )


@targets("verifying")
def test_bad_public_keys(bench):
    key, last = bench.key, 14 * (bench.params.n - 1)
    jobs = [bench.job, bench.job._replace(blob=bench.job.blob[:-1]), Job(b"")]
    for bad, status in [
        (bytes([key[0] ^ 0x03]) + key[1:], Status.KEY_HEADER),
        (bytes([key[0] | 0x50]) + key[1:], Status.KEY_HEADER),
        (with_field(key, 0, 14, Q), Status.KEY_COEFFICIENT),
        (with_field(key, last, 14, 0x3FFF), Status.KEY_COEFFICIENT),
    ]:
        assert bench.answers(jobs, key=bad) == [Answer(status)] * len(jobs)
    bench.assert_works()
