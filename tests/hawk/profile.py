"""HAWK's particulars for the contract tests.

What depends on how an IP is built is stated beside its planted faults, in keygen_faults.py and
sign_faults.py: SECRECY and LEFTOVERS in both, and the signer's CAMPAIGN, STAGES and FEW_ATTEMPTS.
"""

import functools
import hashlib
import random
from ctypes import c_uint8

from pqfpga.hawk import FAMILY
from pqfpga.hawk.interface import HM_BYTES, MAX_ATTEMPTS
from pqfpga.hawk.keys import hpub_of
from pqfpga.hawk.params import PARAMETER_SETS, SAMPLER_SEED_BYTES
from pqfpga.kat import rsp_store
from pqfpga.runtime.interface import JOB_FLAG_HASHED, Status
from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY
from tests.hawk import keygen_faults, sign_faults
from tests.support.profile import UNKNOWN_FLAG, Budget, Case, CBinding, Keys, Profile, flipped
from tests.support.records import Job

PARAMS = {params.logn: params for params in PARAMETER_SETS.values()}
SHAKE256_BLOCK_BYTES = 136


class HawkProfile(Profile):
    def keys(self, logn, number=0):
        """The first is an official one, so that few other tests depend on hawk_keygen."""
        return super().keys(logn, number) if number else _first_keys(logn)

    def randomness(self, logn, draw):
        return {"seed": draw.randbytes(PARAMS[logn].signing_unit_bytes)}

    def signing_job(self, logn, message, options):
        return Job(options["seed"], message=message)

    def unusual_job(self, role, logn, draw):
        params = PARAMS[logn]
        if role == KEYGEN:
            return Job(draw.randbytes(params.kgseed_bytes * draw.choice([1, 2, 9, 17, 200])))
        to_block_end = SHAKE256_BLOCK_BYTES - params.hpub_bytes
        lengths = [0, to_block_end - 1, to_block_end, to_block_end + 1, 3000]
        job = self.sound_job(role, logn, draw, draw.choice(lengths))
        if role == SIGN:
            more = draw.choice([0, 1, 2, MAX_ATTEMPTS - 1]) * params.signing_unit_bytes
            job = job._replace(blob=job.blob + draw.randbytes(more))
        elif draw.random() < 0.5:
            runs_at = 8 * params.salt_bytes + params.n * (1 + params.s1.low)
            bit = draw.randrange(draw.choice([0, runs_at]), 8 * len(job.blob))
            job = job._replace(blob=flipped(job.blob, bit))
        if draw.random() < 0.3:
            hm = hm_of(logn, self.keys(logn).public, job.message)
            return job._replace(message=hm, flags=JOB_FLAG_HASHED)
        return job

    def cases(self, role, logn, secret):
        draw, params = random.Random(secret), PARAMS[logn]
        if role == KEYGEN:
            job = Job(draw.randbytes(params.kgseed_bytes))
            return {
                "one key": Case([job], None, [Status.OK]),
                "refused job": Case([job._replace(flags=UNKNOWN_FLAG)], None, [Status.JOB_HEADER]),
            }
        job, key = Job(draw.randbytes(params.signing_unit_bytes)), key_with_first_hpub(logn, secret)
        refused = job._replace(flags=UNKNOWN_FLAG)
        return {
            "one signature": Case([job], key, [Status.OK]),
            "good job, then refused job": Case([job, refused], key, [Status.OK, Status.JOB_HEADER]),
        }

    def public_prefix(self, key):
        return 0


HAWK = HawkProfile(
    family=FAMILY,
    budgets={
        KEYGEN: Budget(csim_calls=40, rtl_calls=6, fuzzer_corpus=10, fuzzer_runs=100),
        SIGN: Budget(csim_calls=60, rtl_calls=20, fuzzer_corpus=30, fuzzer_runs=1000),
        VERIFY: Budget(csim_calls=60, rtl_calls=20, fuzzer_corpus=60, fuzzer_runs=2000),
    },
    secrecy={KEYGEN: keygen_faults.SECRECY, SIGN: sign_faults.SECRECY},
    leftovers=keygen_faults.LEFTOVERS.together_with(sign_faults.LEFTOVERS),
    campaign=sign_faults.CAMPAIGN,
    stages=sign_faults.STAGES,
    c_binding=CBinding(
        sign_members=[
            ("salt_seed", c_uint8 * max(params.salt_bytes for params in PARAMS.values())),
            ("sampler_seed", c_uint8 * SAMPLER_SEED_BYTES),
        ],
        verify_members=[],
        option=None,
    ),
    free_key_bytes=range(0),
    colliding_rows=set(),
    options=[],
    fewer_attempts=sign_faults.FEW_ATTEMPTS,
)


@functools.cache
def _first_keys(logn):
    record = rsp_store.load_first_record(PARAMS[logn].name)
    return Keys(record.pk, record.sk, None)


def hm_of(logn: int, public_key: bytes, message: bytes) -> bytes:
    return hashlib.shake_256(message + hpub_of(PARAMS[logn], public_key)).digest(HM_BYTES)


def key_with_first_hpub(logn: int, number: int) -> bytes:
    """Seeded secret keys that share all that is public. No IP checks hpub."""
    at = -PARAMS[logn].hpub_bytes
    return HAWK.keys(logn, number).secret[:at] + HAWK.keys(logn).secret[at:]
