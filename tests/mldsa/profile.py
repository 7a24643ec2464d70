"""ML-DSA's particulars for the contract tests, and keys and signatures taken apart."""

import random
from ctypes import c_char_p, c_size_t, c_uint8

import numpy as np
from numpy.typing import NDArray

from pqflow.device import open_device
from pqfpga.keyfiles import containers
from pqfpga.keyfiles.formats import Item
from pqfpga.mldsa import FAMILY
from pqfpga.mldsa import containers as mldsa_containers
from pqfpga.mldsa.interface import SEED_BYTES
from pqfpga.mldsa.message import mu_of
from pqfpga.mldsa.params import PARAMETER_SETS, TR, N
from pqfpga.runtime.interface import BUS_BUFFER_WORDS, JOB_FLAG_HASHED, Status
from pqfpga.runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY
from tests.mldsa.faults import FEW_ATTEMPTS, MISSING_WIPES, SECRET_JUMPS
from tests.support.calls import run_batch
from tests.support.profile import (
    UNKNOWN_FLAG,
    Budget,
    Campaign,
    Case,
    CBinding,
    Leftovers,
    Profile,
    Secrecy,
    Stages,
    Timing,
    flipped,
    resealed,
)
from tests.support.records import Job

PARAMS = {params.level: params for params in PARAMETER_SETS.values()}
RHO, K = slice(0, SEED_BYTES), slice(SEED_BYTES, TR.start)  # in an encoded secret key
TAG_BYTES = 8  # in front of the same fields of an expanded key
EMPTY_CONTEXT = bytes(2)  # the start of M'


# What makes the public matrix A.
MATRIX_STREAMS = {
    *("even_seeds", "odd_seeds", "groups", "even_entries", "odd_entries", "matrix"),
    *("lanes", "lanes_0", "lanes_1"),
    *(f"{parity}_rows_{column}" for parity in ("even", "odd") for column in range(7)),
    *(f"{parity}_lane_{pair}" for parity in ("even", "odd") for pair in range(4)),
}
CONTEXT_MEMBERS = [("context", c_char_p), ("context_bytes", c_size_t)]


class MlDsaProfile(Profile):
    def randomness(self, level, draw):
        return {"seed": draw.randbytes(SEED_BYTES)}

    def signing_job(self, level, message, options):
        return Job(options["seed"], message=EMPTY_CONTEXT + message)

    def unusual_job(self, role, level, draw):
        # With tr and the context, 70 bytes fill SHAKE256's first block.
        job = self.sound_job(role, level, draw, draw.choice([0, 69, 70, 71, 3000]))
        if role == EXPAND:
            return Job(flipped(job.blob, draw.randrange(8 * TR.stop, 8 * TR.stop + 3000)))
        if role == VERIFY and draw.random() < 0.5:  # the hints come last
            job = job._replace(blob=flipped(job.blob, -1 - draw.randrange(8 * 60)))
        if job.message and draw.random() < 0.3:
            mu = mu_of(self.keys(level).secret[TR], [job.message])
            return job._replace(message=mu, flags=JOB_FLAG_HASHED)
        return job

    def flushing_zeros(self, top, level):
        if top != self.top(KEYGEN):
            return super().flushing_zeros(top, level)
        public_bytes = self.schemes[level].sizes["public_key"] + TR.stop - TR.start
        return max(0, BUS_BUFFER_WORDS - 1 - public_bytes // 8)

    def cases(self, role, level, secret):
        seed, key = random.Random(secret).randbytes(SEED_BYTES), key_with_first_rho(level, secret)
        if role == KEYGEN:
            refused = Job(seed, flags=UNKNOWN_FLAG)
            return {
                "one key": Case([Job(seed)], None, [Status.OK]),
                "refused job": Case([refused], None, [Status.JOB_HEADER]),
            }
        if role == EXPAND:
            return {
                "one key": Case([Job(key)], None, [Status.OK]),
                "out of range": Case([Job(out_of_range(key))], None, [Status.KEY_COEFFICIENT]),
                "good key, then short key": Case(
                    [Job(key), Job(key[:-8])], None, [Status.OK, Status.KEY_LENGTH]
                ),
            }
        return _signing_cases(key, expanded(level, key), Job(seed, message=EMPTY_CONTEXT))

    def public_prefix(self, key):
        """Only rho, and a tag. tr, t0 and a stored A need not be secret, but no jump needs them."""
        is_plain = any(len(key) == params.secret_key_bytes for params in PARAMS.values())
        return RHO.stop + (0 if is_plain else TAG_BYTES)


MLDSA = MlDsaProfile(
    family=FAMILY,
    budgets={
        KEYGEN: Budget(csim_calls=100, rtl_calls=10, fuzzer_corpus=20, fuzzer_runs=1000),
        EXPAND: Budget(csim_calls=100, rtl_calls=10, fuzzer_corpus=30, fuzzer_runs=1000),
        SIGN: Budget(csim_calls=40, rtl_calls=8, fuzzer_corpus=30, fuzzer_runs=500),
        VERIFY: Budget(csim_calls=60, rtl_calls=20, fuzzer_corpus=60, fuzzer_runs=2000),
    },
    secrecy={
        KEYGEN: Secrecy(
            Timing.SHOWS_REJECTIONS,
            secret_addresses=[],
            public_streams={
                *("chosen_rho", "hash_seeds", "key_request", "t1_0", "t1_1", "public_keys", "tr"),
                "writer",  # security/test_write_order.py sees that it holds only the public key
                *MATRIX_STREAMS,
            },
            public_cores=3,  # two for A, and one for tr
            secret_jump=SECRET_JUMPS[KEYGEN],
            missing_wipe=MISSING_WIPES[KEYGEN],
        ),
        EXPAND: Secrecy(
            Timing.CONSTANT,
            secret_addresses=[],
            public_streams={"rho", "heads"},
            public_cores=0,
            secret_jump=SECRET_JUMPS[EXPAND],
            missing_wipe=MISSING_WIPES[EXPAND],
        ),
        SIGN: Secrecy(
            Timing.SAME_MEAN,
            secret_addresses=["ball", "encode"],
            public_streams={"hash_key", "writer"},
            public_cores=0,
            secret_jump=SECRET_JUMPS[SIGN],
            missing_wipe=MISSING_WIPES[SIGN],
        ),
    },
    leftovers=Leftovers(
        variables=[r"mldsa.*E6matrix\b"],
        arrays=[r"keygen_batch.*_rho\.", r"run_batch.*multiply_matrix\.m\d+_matrix_m"],
        # A signer that is given an expanded key does not make A.
        streams=MATRIX_STREAMS,
        cores=["expand_matrix"],
        unused_with_knobs=["E(6matrix|1y)$"],
    ),
    campaign=Campaign(
        randomness={"seed": bytes([2]) * SEED_BYTES},  # two attempts
        vital_arrays="_matrix",
        flips=600,
        outcomes={"timeout"},
    ),
    stages=Stages(reads_the_key="key_and_jobs", see_no_secret={"frame_jobs", "share_seeds"}),
    c_binding=CBinding(
        sign_members=[*CONTEXT_MEMBERS, ("rnd", c_uint8 * SEED_BYTES)],
        verify_members=CONTEXT_MEMBERS,
        option=0,
    ),
    free_key_bytes=range(K.start, K.stop),
    colliding_rows={"seed"},
    options=[{"context": b"context"}, {"prehash": "sha2-512"}],
    fewer_attempts=FEW_ATTEMPTS,
)


def key_with_first_rho(level: int, number: int) -> bytes:
    """Seeded secret keys that share the public A. Their t0 no longer fits, which no IP checks."""
    return MLDSA.keys(level).secret[RHO] + MLDSA.keys(level, number).secret[RHO.stop :]


def key_files(level: int, encoding: str) -> list[bytes]:
    """The first seeded key in "pem" or "der": its seed, expanded, both, and its public key."""
    params, keys, seed = PARAMS[level], MLDSA.keys(level), MLDSA.seed("key 0")
    forms = ((seed, None), (None, keys.secret), (seed, keys.secret))
    items = [mldsa_containers.secret_key(params, *form) for form in forms]
    items.append(Item(params.name, "public key", keys.public))
    return [containers.encode(mldsa_containers.write(item), encoding) for item in items]


def short_parts(level: int) -> tuple[slice, int]:
    """Where an encoded secret key has s1 and s2, and the bits of each coefficient."""
    params = PARAMS[level]
    width = (2 * params.eta).bit_length()
    return slice(TR.stop, TR.stop + (params.rows + params.columns) * N * width // 8), width


def key_of_equal_coefficients(level: int, value: int) -> bytes:
    """The first seeded key, with that value throughout s1 and s2."""
    key, (place, width) = bytearray(MLDSA.keys(level).secret), short_parts(level)
    eight = sum(PARAMS[level].eta - value << width * at for at in range(8))
    key[place] = eight.to_bytes(width, "little") * (len(key[place]) // width)
    return bytes(key)


def out_of_range(key: bytes) -> bytes:
    return key[: TR.stop] + b"\xff" + key[TR.stop + 1 :]


def expanded(level: int, key: bytes) -> bytes:
    """By the IP alone, since the driver refuses a key whose parts disagree."""
    with open_device(MLDSA.top(EXPAND), "csim", progress=False) as device:
        (result,) = run_batch(device, MLDSA.operation(EXPAND, level), [Job(key)])
    assert result.status == Status.OK
    return result.body.tobytes()


def never_short(expanded_key: bytes) -> bytes:
    """One wrong bit in the transform of s1 makes all of its coefficients large."""
    return resealed(flipped(expanded_key, 8 * (TAG_BYTES + TR.stop)))


def _signing_cases(plain: bytes, expanded_key: bytes, job: Job) -> dict[str, Case]:
    refused = job._replace(flags=UNKNOWN_FLAG)
    return {
        "one signature": Case([job], plain, [Status.OK]),
        "good job, then refused job": Case(
            [job, refused], expanded_key, [Status.OK, Status.JOB_HEADER]
        ),
        "out of range": Case([job], out_of_range(plain), [Status.KEY_COEFFICIENT]),
        "wrong tag": Case([job], bytes(TAG_BYTES) + expanded_key[TAG_BYTES:], [Status.KEY_HEADER]),
        "wrong checksum": Case([job], flipped(expanded_key, -1), [Status.KEY_CHECKSUM]),
        "every attempt fails": Case(
            [job], never_short(expanded_key), [Status.SIGN_EXHAUSTED], is_long=True
        ),
    }


def fields(data: bytes, width: int) -> NDArray[np.int64]:
    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    return bits.reshape(-1, width) @ (1 << np.arange(width))


def response(level: int, signature: bytes) -> NDArray[np.int64]:
    """gamma1 - z, as a row for each polynomial."""
    start, width = PARAMS[level].commitment_bytes, PARAMS[level].z_bits
    packed = signature[start : start + PARAMS[level].columns * N * width // 8]
    return fields(packed, width).reshape(-1, N)


def share_a_mask(level: int, first: bytes, second: bytes) -> bool:
    """Whether two signatures have two challenges, and one y in some polynomial. That reveals s1."""
    difference = response(level, first) - response(level, second)
    close = (np.abs(difference) <= 2 * PARAMS[level].beta).all(axis=1)
    return bool((close & difference.any(axis=1)).any())
