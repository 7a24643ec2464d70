"""Keys and jobs for the IPs, and calls of them that do not go through the driver's checks."""

import functools
from typing import NamedTuple

import numpy as np
import pytest

from pqflow import paths
from pqflow.kernel import project_kernel
from pqflow.overlay import load_overlay
from pqfpga import Accelerator
from pqfpga.expanded_key import copy_words
from pqfpga.falcon.interface import Format
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.falcon.scheme import Falcon
from pqfpga.interface import Status
from pqfpga.records import Job, Result, pack, pack_jobs

KEYGEN, EXPAND, SIGN, VERIFY = TOPS = (
    "falcon_keygen",
    "falcon_expand_privkey",
    "falcon_sign",
    "falcon_verify",
)


class Keys(NamedTuple):
    public: bytes
    secret: bytes
    expanded: np.ndarray


def shipped_kernels(*tops):
    """Test parameters: each top with its default knobs, and the interleaving signer."""
    wide = next(ip for ip in load_overlay("zcu104-signer").ips if ip.top == SIGN).kernel()
    defaults = [pytest.param(project_kernel(top), id=top) for top in tops]
    return [*defaults, pytest.param(wide, id="wide_signer")]


def preprocessor_flags(kernel):
    includes = (f"-I{folder}" for folder in (*kernel.include_dirs, paths.INCLUDE))
    return [*includes, *(f"-D{define}" for define in kernel.defines)]


def scheme_name(logn):
    return f"falcon-{1 << logn}"


@functools.cache
def accelerator(logn):
    return Accelerator(scheme_name(logn), backend="csim")


@functools.cache
def keys(logn, number=0):
    """One of a seeded sequence of valid keys."""
    public, secret = accelerator(logn).keygen(seed=f"key {number}".encode())
    words = copy_words(accelerator(logn).expand_privkey(secret), scheme_name(logn))
    words.flags.writeable = False
    return Keys(public, secret, words)


def record_words(top, logn):
    scheme = Falcon(PARAMETER_SETS[scheme_name(logn)])
    operations = (scheme.generating, scheme.expanding, scheme.signing, scheme.verifying)
    return operations[TOPS.index(top)].record_words


def sound_job(top, logn, draw, format=Format.PADDED):
    """A job that succeeds under sound_key(top, logn). `draw` is a random.Random."""
    if top == KEYGEN:
        return Job(draw.randbytes(48))
    if top == EXPAND:
        return Job(keys(logn).secret)
    seed, nonce, message = draw.randbytes(48), draw.randbytes(40), draw.randbytes(33)
    if top == SIGN:
        return Job(seed, nonce, message, format)
    signature = accelerator(logn).sign_known_answer(
        keys(logn).secret, message, nonce=nonce, seed=seed, format=format.name.lower()
    )
    return Job(signature, message=message, format=format)


def sound_key(top, logn):
    """The bytes of the IP's `key` argument, if it has one."""
    return {SIGN: keys(logn).expanded.tobytes(), VERIFY: keys(logn).public}.get(top)


def run_batch(device, top, logn, jobs, key=None):
    """The result of each job, from a call that has to be accepted."""
    packed = pack_jobs(jobs)
    results = np.zeros((len(jobs), record_words(top, logn)), np.uint64)
    arguments = [packed, results.reshape(-1), logn, len(jobs), len(packed), results.size]
    if key is not None:
        arguments += [pack([key]), len(key)]
    assert device.call(*arguments, max_cycles=len(jobs) * 20_000_000) == Status.OK
    return [Result.of(record) for record in results]


def sigma_range(logn):
    """Just inside the sampler's domain, which starts at Falcon's sigma_min."""
    return {9: 1.277834, 10: 1.298281}[logn], 1.820499


def run_sampler(device, logn, leaves, seed):
    """The samplerz top's two samples for each row of (centre, centre, 1/sigma)."""
    inputs = np.array(leaves, np.float64).ravel().view(np.uint64)
    output = np.zeros(2 * len(leaves) + 1, np.uint64)
    status = device.call(pack([seed]), inputs, output, logn, len(leaves), 0, max_cycles=1_000_000)
    assert status == Status.OK
    return output[:-1].view(np.float64)
