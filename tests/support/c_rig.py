"""A scheme's IPs and a key under the C driver, so that one test serves every family."""

import functools
import random

from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import EXPAND, SIGN, VERIFY
from tests.support.c_binding import Error, make_key, random_members, types_of
from tests.support.families import (
    profile_of,
)
from tests.support.profile import accelerator, flipped, resealed

MESSAGE = b"a message"


def assert_nothing_released(outcome, jobs, expected):
    assert {outcome, *(job.status for job in jobs)} == {expected}
    assert all(job.signature_bytes == 0 and not any(job.signature) for job in jobs)


class Rig:
    """Each operation gets an IP of its own when it is first used, with memory for `count` jobs."""

    def __init__(self, library, attach_ip, scheme, backend, count, message_bytes):
        self.library = library
        self.profile, self.parameter_set = profile_of(scheme)
        self.scheme = self.profile.scheme(self.parameter_set)
        self.expands, self.option = EXPAND in self.profile.roles, self.profile.c_binding.option
        self.random_members = random_members(self.profile)
        self.seed = b"s" * self.scheme.seed_bytes
        # The C driver had no part in them.
        self.public_key, self.secret_key, _ = self.profile.keys(self.parameter_set)
        self.rng = random.Random(1)
        self._attach_ip, self._backend, self._count = attach_ip, backend, count
        self._message_bytes = message_bytes

    def attach(self, role, backend=None):
        top, backend = self.profile.top(role), backend or self._backend
        return self._attach_ip(top, backend, self.parameter_set, self._count, self._message_bytes)

    @functools.cached_property
    def expander(self):
        return self.attach(EXPAND, "csim")

    @functools.cached_property
    def signer(self):
        return self.attach(SIGN)

    @functools.cached_property
    def verifier(self):
        return self.attach(VERIFY)

    @functools.cached_property
    def expanded_key(self):
        outcome, expanded_key = self.expander.expand(self.parameter_set, self.secret_key)
        assert outcome == Status.OK
        return expanded_key

    @property
    def signing_key(self):
        return self.expanded_key if self.expands else self.secret_key

    @functools.cached_property
    def key(self):
        outcome, key = self.handle_of(self.signing_key)
        assert outcome == Status.OK
        return key

    def make_key(self, key, encoded_key=None):
        if self.scheme.public_key_needs_keygen and encoded_key is None:
            encoded_key = self.public_key
        return make_key(self.library, self.profile, self.parameter_set, key, encoded_key)

    def handle_of(self, signing_key):
        return self.make_key(signing_key, self.public_key if self.expands else None)

    def job(self):
        """With fresh randomness."""
        job = types_of(self.profile).sign_job.of(MESSAGE)
        for member in (getattr(job, name) for name in self.random_members):
            member[:] = self.rng.randbytes(len(member))
        return job

    def jobs(self, count):
        return [self.job() for _ in range(count)]

    def randomness(self, job):
        return b"".join(bytes(getattr(job, name)) for name in self.random_members)

    def sign(self, jobs, key=None):
        return self.signer.sign(self.verifier, key or self.key, self.option, jobs)

    def sign_unchecked(self, jobs, key=None):
        key = key or self.signing_key
        return self.signer.batch("sign_unchecked", self.parameter_set, key, self.option, jobs)

    def verdict(self, signature):
        jobs = [types_of(self.profile).verify_job.of(MESSAGE, signature)]
        return self.verifier.batch(VERIFY, self.parameter_set, self.public_key, self.option, jobs)[
            0
        ]

    def are_valid(self, signatures):
        """Under the sound public key, and not by the C driver's verdict."""
        return [
            accelerator(self.scheme.name).verify(self.public_key, MESSAGE, s) for s in signatures
        ]

    def public_key_in(self, handle):
        return bytes(handle.public_key)[: len(self.public_key)]

    def spoilt_keygen(self, keygen, spoil):
        """`spoil` is given the bytes of the IP's result."""
        keygen.on_done = lambda: spoil(keygen.ddr[8 * keygen.argument("results") :])
        return keygen.keygen(self.parameter_set, self.seed)

    def spoil_public_key(self):
        """The handle's, so that no signature verifies."""
        self.key.public_key[100 % len(self.public_key)] ^= 1

    def check_damage_under_a_checksum(self, byte):
        """That byte of the expanded key spoils a signature, which only the plain call withholds."""
        damaged = resealed(flipped(self.expanded_key, 8 * byte))
        outcome, (job,) = self.sign_unchecked(self.jobs(1), damaged)
        assert (outcome, self.are_valid([job.result])) == (Status.OK, [False])
        assert_nothing_released(
            *self.sign(self.jobs(2), self.handle_of(damaged)[1]), Error.WITHHELD
        )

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
