"""Key generation: known answers, fresh keys, batches and the bounded retry.

Its RTL is the longest build, so only tests marked `slow` or `full` use it.
"""

import functools
import importlib
import os
from dataclasses import replace

import numpy as np
import pytest

from pqflow.build.kernel import project_kernel
from pqflow.device import open_device, open_kernel
from pqfpga import Accelerator, AcceleratorError, families
from pqfpga.falcon.interface import MAX_SEED_BYTES
from pqfpga.falcon.known_answers import records as falcon
from pqfpga.falcon.point import Q
from pqfpga.kat import rsp_store, runner, store
from pqfpga.runtime.interface import Status
from tests.falcon import edge_cases
from tests.falcon.samples import fg_width, signed_fields
from tests.support.calls import run_batch
from tests.support.devices import accelerator_with
from tests.support.records import Job

CSIM_OR_FULL_RTL = pytest.mark.parametrize(
    "backend", ["csim", pytest.param("rtl", marks=pytest.mark.full)]
)


@functools.cache
def nist_seeds():
    return [falcon.randomness(record.seed).keygen_seed for record in runner.nist_records()]


def keys_from(device, scheme, seeds):
    """The status or the two keys of each seed, from one start of the IP."""
    params = families.find(scheme).params

    def read(result):
        body = result.body.tobytes()
        if result.status != Status.OK:
            assert (result.length, body) == (0, bytes(len(body)))
            return result.status
        secret_key = body[result.length - params.secret_key_bytes : result.length]
        return store.sha256(body[: params.public_key_bytes]), store.sha256(secret_key)

    return list(map(read, run_batch(device, families.find(scheme).generating, [*map(Job, seeds)])))


def nist_digests(scheme, count):
    official = rsp_store.load_digests(scheme).records[count]
    return official.pk, official.sk


def test_without_a_seed_it_comes_from_the_source_of_randomness(csim, record):
    assert csim.keygen() != csim.keygen()
    with Accelerator(csim.scheme, backend="csim") as acc:
        acc._core.use_random({48: nist_seeds()[0]}.__getitem__)
        assert acc.keygen() == (record.pk, record.sk)


def test_seeds_of_other_sizes_and_types(accelerators):
    acc = accelerators("falcon-512", "csim")
    longest = bytes(range(MAX_SEED_BYTES))
    assert (
        acc.keygen(seed=bytearray(longest))
        == acc.keygen(seed=longest)
        != acc.keygen(seed=longest[:16])
    )
    for seed in (b"", b"x", longest[:15], longest + b"\0"):
        with pytest.raises(ValueError, match=f"16 to {MAX_SEED_BYTES} bytes, not {len(seed)}"):
            acc.keygen(seed=seed)
    with pytest.raises(TypeError, match="seed"):
        acc.keygen(seed="text")


@pytest.mark.parametrize(
    ("backend", "stall_seed", "scheme", "counts"),
    [
        # The solver rejects a candidate of record 50 at degree 512, and of record 94 at 1024.
        ("csim", None, "falcon-512", (50, 6)),
        ("csim", None, "falcon-1024", (94, 5)),
        pytest.param("rtl", 1, "falcon-512", (50, 6), marks=pytest.mark.slow),
        pytest.param("rtl", None, "falcon-1024", (94,), marks=pytest.mark.slow),
    ],
)
def test_a_batch_with_a_refused_job_and_a_solver_rejection(backend, stall_seed, scheme, counts):
    with open_device("falcon_keygen", backend, stall_seed=stall_seed) as device:
        made = keys_from(device, scheme, [b"", *(nist_seeds()[count] for count in counts)])
    assert made == [Status.JOB_HEADER, *(nist_digests(scheme, count) for count in counts)]


@CSIM_OR_FULL_RTL
def test_exhaustion_is_a_status_and_then_an_error(backend):
    kernel = replace(project_kernel("falcon_keygen"), defines=["PQFPGA_KEYGEN_CANDIDATES=2"])
    # Record 15's key is its sixth candidate, record 14's its third and record 0's its second.
    seeds, exhausted = [nist_seeds()[count] for count in (15, 0, 14)], Status.KEYGEN_EXHAUSTED
    with open_kernel(kernel, backend, progress=False) as device:
        made = keys_from(device, "falcon-512", seeds)
        assert made == [exhausted, nist_digests("falcon-512", 0), exhausted]
        with (
            accelerator_with("falcon-512", kernel.top, device) as acc,
            pytest.raises(AcceleratorError, match="KEYGEN_EXHAUSTED"),
        ):
            acc.keygen(seed=seeds[0])


def test_keygen_edge_cases(params, csim):
    edge_cases.check_key_generation(params, csim)


def test_keys_of_the_extra_records(shared, params, csim):
    records = edge_cases.extra_records(shared, params)
    assert runner.run(csim, records, ["keygen"]) == runner.Report(checked=10)


@pytest.mark.full
@pytest.mark.parametrize("backend", ["rtl"])
def test_nists_file_is_regenerated_on_rtl(acc):
    report = runner.run(acc, runner.nist_records())
    assert report == runner.Report(checked=100, official=100, whole_file=True)


def times(a, b):
    """The product modulo x^n + 1, over the integers."""
    whole = np.append(np.convolve(a, b), 0)
    return whole[: len(a)] - whole[len(a) :]


def assert_solves_the_ntru_equation(params, public_key, secret_key):
    n = params.n
    f, g = np.array(signed_fields(secret_key, 2 * n, fg_width(params))).reshape(2, n)
    big_f = np.frombuffer(secret_key[-n:], np.int8).astype(np.int64)
    h = np.array(signed_fields(public_key, n, 14)) % (1 << 14)
    assert not ((times(f, h) - g) % Q).any()
    big_g = (times(h, big_f) + Q // 2) % Q - Q // 2
    assert abs(big_g).max() <= 127
    assert (times(f, big_g) - times(g, big_f)).tolist() == [Q] + [0] * (n - 1)


@pytest.mark.parametrize(
    ("count", "draw"),
    [
        pytest.param(3, lambda index: bytes([index + 1]) * 48, id="fixed"),
        pytest.param(1000, lambda _: os.urandom(48), id="fresh", marks=pytest.mark.full),
    ],
)
def test_keys_are_sound_and_work_in_pqclean(params, csim, count, draw):
    pqclean = importlib.import_module(f"pqcrypto.sign.falcon_{params.n}")
    for index in range(count):
        seed = draw(index)
        print("seed", seed.hex())  # shown on a failure
        public_key, secret_key = csim.keygen(seed=seed)
        assert_solves_the_ntru_equation(params, public_key, secret_key)
        theirs = pqclean.sign(secret_key, b"message")
        assert pqclean.verify(public_key, b"message", theirs)
        assert not pqclean.verify(public_key, b"other", theirs)
        assert csim.verify(public_key, b"message", theirs)
        assert pqclean.verify(public_key, b"message", csim.sign(secret_key, b"message"))
