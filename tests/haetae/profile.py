"""HAETAE's particulars for the contract tests, and its keys taken apart.

What depends on how an IP is built is stated beside its planted faults, in keygen_faults.py and
sign_faults.py: SECRECY and LEFTOVERS in both, and the signer's CAMPAIGN, STAGES and FEW_ATTEMPTS.
"""

import functools
import hashlib
import random
from ctypes import c_char_p, c_size_t, c_uint8

from pqfpga.haetae import FAMILY
from pqfpga.haetae.interface import MU_BYTES, SEED_BYTES
from pqfpga.haetae.keys import key_pair_of
from pqfpga.haetae.params import PARAMETER_SETS
from pqfpga.runtime.interface import JOB_FLAG_HASHED, Status
from pqfpga.runtime.polynomials import N
from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY
from tests.haetae import keygen_faults, sign_faults
from tests.support.profile import (
    UNKNOWN_FLAG,
    Budget,
    Case,
    CBinding,
    Keys,
    Profile,
    flipped,
)
from tests.support.records import Job

PARAMS = {params.mode: params for params in PARAMETER_SETS.values()}
CONTEXT_MEMBERS = [("context", c_char_p), ("context_bytes", c_size_t)]
SHAKE256_BLOCK_BYTES = 136


class HaetaeProfile(Profile):
    def keys(self, mode, number=0):
        """From the host, so that a fault of haetae_keygen fails only its own tests."""
        return _keys_of(mode, self.seed(f"key {number}", mode))

    def randomness(self, mode, draw):
        return {"seed": draw.randbytes(SEED_BYTES)}

    def signing_job(self, mode, message, options):
        return Job(options["seed"], message=formatted(message, options.get("context", b"")))

    def unusual_job(self, role, mode, draw):
        params = PARAMS[mode]
        to_block_end = -(params.public_key_bytes + 1) % SHAKE256_BLOCK_BYTES
        lengths = [0, to_block_end - 1, to_block_end, to_block_end + 1, 3000]
        job = self.sound_job(role, mode, draw, draw.choice(lengths))
        if role == VERIFY and draw.random() < 0.5:
            lengths_at = N // 8 + params.columns * N  # the streams follow their two lengths
            end = draw.choice([lengths_at + 6, len(job.blob)])
            job = job._replace(blob=flipped(job.blob, draw.randrange(8 * lengths_at, 8 * end)))
        if job.message and draw.random() < 0.3:
            mu = mu_of(self.keys(mode).public, job.message)
            return job._replace(message=mu, flags=JOB_FLAG_HASHED)
        return job

    def cases(self, role, mode, secret):
        job = Job(random.Random(secret).randbytes(SEED_BYTES))
        if role == KEYGEN:
            return {
                "one key": Case([job], None, [Status.OK]),
                "refused job": Case([job._replace(flags=UNKNOWN_FLAG)], None, [Status.JOB_HEADER]),
            }
        job, key = job._replace(message=formatted(b"")), key_behind_first_public_key(mode, secret)
        refused = job._replace(flags=UNKNOWN_FLAG)
        return {
            "one signature": Case([job], key, [Status.OK]),
            "good job, then refused job": Case([job, refused], key, [Status.OK, Status.JOB_HEADER]),
            "out of range": Case([job], out_of_range(mode, key), [Status.KEY_COEFFICIENT]),
        }

    def public_prefix(self, key):
        return next(p.public_key_bytes for p in PARAMS.values() if p.secret_key_bytes == len(key))


HAETAE = HaetaeProfile(
    family=FAMILY,
    budgets={
        KEYGEN: Budget(csim_calls=60, rtl_calls=10, fuzzer_corpus=20, fuzzer_runs=500),
        SIGN: Budget(csim_calls=40, rtl_calls=8, fuzzer_corpus=30, fuzzer_runs=300),
        VERIFY: Budget(csim_calls=60, rtl_calls=20, fuzzer_corpus=60, fuzzer_runs=2000),
    },
    secrecy={KEYGEN: keygen_faults.SECRECY, SIGN: sign_faults.SECRECY},
    leftovers=keygen_faults.LEFTOVERS.together_with(sign_faults.LEFTOVERS),
    campaign=sign_faults.CAMPAIGN,
    stages=sign_faults.STAGES,
    c_binding=CBinding(
        sign_members=[*CONTEXT_MEMBERS, ("rnd", c_uint8 * SEED_BYTES)],
        verify_members=CONTEXT_MEMBERS,
        option=None,
    ),
    free_key_bytes=range(-SEED_BYTES, 0),  # kappa
    colliding_rows=set(),
    options=[{"context": b"context"}],
    fewer_attempts=sign_faults.FEW_ATTEMPTS,
)


@functools.cache
def _keys_of(mode, seed):
    return Keys(*key_pair_of(PARAMS[mode], seed), None)


def formatted(message: bytes, context: bytes = b"") -> bytes:
    """M', as the IPs take it."""
    return bytes([len(context)]) + context + message


def mu_of(public_key: bytes, formatted_message: bytes) -> bytes:
    return hashlib.shake_256(public_key + formatted_message).digest(MU_BYTES)


def key_behind_first_public_key(mode: int, number: int) -> bytes:
    """Seeded secret keys that share all that is public. They fail A s = 0, which no IP checks."""
    public_key = HAETAE.keys(mode).public
    return public_key + HAETAE.keys(mode, number).secret[len(public_key) :]


def out_of_range(mode: int, key: bytes) -> bytes:
    """With fields of 3 at the start of s1."""
    at = PARAMS[mode].s1.start
    return key[:at] + b"\xff" + key[at + 1 :]
