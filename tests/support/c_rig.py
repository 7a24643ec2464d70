"""A scheme's IPs and a key under the C driver, so that one test serves both families."""

import functools
import random
import zlib

from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

from pqfpga import Accelerator
from pqfpga.falcon import params as falcon_params
from pqfpga.falcon.interface import Format
from pqfpga.kat import rsp_store
from pqfpga.mldsa import params as mldsa_params
from pqfpga.runtime.interface import Status
from tests.support.c_binding import FAMILIES, FalconSignJob, MlDsaSignJob, make_key

SCHEMES = falcon_params.PARAMETER_SETS | mldsa_params.PARAMETER_SETS
ORACLES = {44: ML_DSA_44, 65: ML_DSA_65, 87: ML_DSA_87}
MESSAGE = b"a message"


@functools.cache
def key_pair(scheme):
    """A public and a secret key that the C driver had no part in."""
    if scheme in falcon_params.PARAMETER_SETS:
        record = rsp_store.load_first_record(scheme)
        return record.pk, record.sk
    return ORACLES[SCHEMES[scheme].level].key_derive(bytes(range(32)))


def flipped(data, bit):
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def resealed(expanded_key):
    """With the checksum of what it now holds, as if the damage had come before that was made."""
    body = bytes(expanded_key[:-8])
    return body + zlib.crc32(body).to_bytes(8, "little")


class Rig:
    """Each IP is opened when it is first used, with memory for `count` jobs."""

    def __init__(self, library, attach_ip, scheme, backend, count):
        self.library, self.params = library, SCHEMES[scheme]
        self.is_falcon = scheme in falcon_params.PARAMETER_SETS
        self.prefix = "falcon" if self.is_falcon else "mldsa"
        self.parameter_set = getattr(self.params, FAMILIES[self.prefix].selector)
        self.option = Format.PADDED if self.is_falcon else 0
        self.seed_bytes = 48 if self.is_falcon else 32
        self.public_key, self.secret_key = key_pair(scheme)
        self.rng = random.Random(1)
        self._attach_ip, self._backend, self._count = attach_ip, backend, count

    def attach(self, operation, backend=None, count=None):
        top, backend = f"{self.prefix}_{operation}", backend or self._backend
        return self._attach_ip(top, backend, self.parameter_set, count or self._count, len(MESSAGE))

    @functools.cached_property
    def expander(self):
        return self.attach("expand_privkey", "csim")

    @functools.cached_property
    def signer(self):
        return self.attach("sign")

    @functools.cached_property
    def verifier(self):
        return self.attach("verify")

    @functools.cached_property
    def expanded_key(self):
        outcome, expanded_key = self.expander.expand(self.params, self.secret_key)
        assert outcome == Status.OK
        return expanded_key

    @functools.cached_property
    def key(self):
        outcome, key = self.make_key(self.expanded_key, self.public_key)
        assert outcome == Status.OK
        return key

    def make_key(self, key, encoded_key=None):
        return make_key(self.library, self.prefix, self.parameter_set, key, encoded_key)

    def job(self):
        """With fresh randomness."""
        if self.is_falcon:
            return FalconSignJob.of(MESSAGE, self.rng.randbytes(40), self.rng.randbytes(48))
        return MlDsaSignJob.of(MESSAGE, rnd=self.rng.randbytes(32))

    def jobs(self, count):
        return [self.job() for _ in range(count)]

    def randomness(self, job):
        return bytes(job.nonce) + bytes(job.seed) if self.is_falcon else bytes(job.rnd)

    def sign(self, jobs, key=None):
        return self.signer.sign(self.verifier, key or self.key, self.option, jobs)

    def sign_unchecked(self, jobs, key=None):
        key = key or self.expanded_key
        return self.signer.batch("sign_unchecked", self.parameter_set, key, self.option, jobs)

    def are_valid(self, signatures):
        """Under the sound public key, and not by the C driver's verdict."""
        if self.is_falcon:
            with Accelerator(self.params.name, backend="csim") as acc:
                return [bool(acc.verify(self.public_key, MESSAGE, s)) for s in signatures]
        oracle = ORACLES[self.parameter_set]
        return [oracle.verify(self.public_key, MESSAGE, s) for s in signatures]

    def spoil_signature(self, index):
        """In the signer's next call, flip a bit of that result. Gives a list that will hold it."""
        signer, spoilt = self.signer, []

        def spoil():
            signer.on_done = lambda: None
            first = signer.argument("results")
            record = signer.argument("result_words") // signer.argument("count")
            words = signer.ddr.view("u8")[first + index * record :][: record - 1]
            words[1] ^= 1
            spoilt.append(words.tobytes())

        signer.on_done = spoil
        return spoilt
