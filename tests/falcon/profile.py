"""Keys, jobs and calls for Falcon's IPs and its sampler."""

import random
from collections.abc import Sequence
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pqflow.device import Device
from pqfpga.falcon.interface import Format
from pqfpga.falcon.params import Q
from pqfpga.runtime.interface import JOB_FLAG_HASHED, Status
from pqfpga.runtime.records import Job, pack
from tests.support.profile import (
    UNKNOWN_FLAG,
    Case,
    Family,
    accelerator,
    keys_of,
    resealed,
    signer_of,
)

WILD_REALS = [np.nan, np.inf, -np.inf, 1e300, -1e300, 1e-300, 5e-324, 0.0, -0.6, 2.0**63]


def with_reals(expanded: bytes, words: int | slice, values: ArrayLike) -> bytes:
    """An expanded key with some of its words replaced, and resealed. The last leaf is word -1."""
    reals = np.frombuffer(expanded, np.float64).copy()
    reals[:-1][words] = values
    return resealed(reals.tobytes())


class FalconFamily(Family):
    name = "falcon"
    schemes = MappingProxyType({9: "falcon-512", 10: "falcon-1024"})
    other_signers = MappingProxyType({"wide_signer": signer_of("zcu104-signer")})

    def seed(self, label: str) -> bytes:
        return label.encode()

    def randomness(self, draw: random.Random) -> dict[str, bytes]:
        return {"seed": draw.randbytes(48), "nonce": draw.randbytes(40)}

    def sound_job(
        self, top: str, logn: int, draw: random.Random, format: Format = Format.PADDED
    ) -> Job:
        if top == self.keygen:
            return Job(draw.randbytes(48))
        if top == self.expand:
            return Job(self.keys(logn).secret)
        fresh, message = self.randomness(draw), draw.randbytes(33)
        if top == self.sign:
            return Job(fresh["seed"], fresh["nonce"], message, format)
        signature = accelerator(self.schemes[logn]).sign_known_answer(
            self.keys(logn).secret, message, format=format.name.lower(), **fresh
        )
        return Job(signature, message=message, format=format)

    def unusual_job(self, top: str, logn: int, draw: random.Random) -> Job:
        job = self.sound_job(top, logn, draw, Format(draw.randint(1, 3)))
        if job.message and draw.random() < 0.3:
            point = np.array(draw.choices(range(draw.choice([Q, Q + 6])), k=1 << logn), "<u2")
            return job._replace(message=point.tobytes(), flags=JOB_FLAG_HASHED)
        return job

    def cases(self, top: str, logn: int, secret: int) -> dict[str, Case]:
        seed = bytes(range(100 * secret, 100 * secret + 48))
        keys = keys_of(self.schemes[logn], seed)
        if top == self.keygen:
            return {
                "one key": Case([Job(seed)], None, [Status.OK]),
                "refused job": Case([Job(seed, flags=UNKNOWN_FLAG)], None, [Status.JOB_HEADER]),
            }
        if top == self.expand:
            return _expansion_cases(keys.secret)
        return _signing_cases(logn, keys.expanded, Job(seed, bytes(40), b"message", Format.PADDED))

    def public_bytes(self, top: str, key: bytes | None) -> tuple[int, int]:
        return 1 if top == self.expand else 0, 8  # a secret key's header, an expanded key's tag

    def damage_to_key_word(self, top: str, word: int, draw: random.Random) -> int:
        if top == self.sign and draw.random() < 0.5:
            return word ^ int(np.float64(draw.choice(WILD_REALS)).view(np.uint64))
        return super().damage_to_key_word(top, word, draw)


FALCON = FalconFamily()


def _expansion_cases(key: bytes) -> dict[str, Case]:
    forbidden, wrong_f = key[:-1] + b"\x80", key[:-1] + (b"\x02" if key[-1] == 1 else b"\x01")
    return {
        "one key": Case([Job(key)], None, [Status.OK]),
        "forbidden coefficient": Case([Job(forbidden)], None, [Status.KEY_COEFFICIENT]),
        "wrong F": Case([Job(wrong_f)], None, [Status.KEY_G_RANGE]),
        "wrong header": Case([Job(b"\0" + key[1:])], None, [Status.KEY_HEADER]),
        "good key, then short key": Case(
            [Job(key), Job(key[:-8])], None, [Status.OK, Status.KEY_LENGTH]
        ),
    }


def _signing_cases(logn: int, key: bytes, job: Job) -> dict[str, Case]:
    refused, n = job._replace(flags=UNKNOWN_FLAG), 1 << logn
    first_row = slice(1, 1 + n)
    stretched = with_reals(key, first_row, 3 * np.frombuffer(key, np.float64)[first_row])
    ok, bad_job, exhausted = Status.OK, Status.JOB_HEADER, Status.SIGN_EXHAUSTED
    return {
        "one signature": Case([job], key, [ok]),
        "good jobs, then refused job": Case([job, job, refused], key, [ok, ok, bad_job]),
        "refused job": Case([refused], key, [bad_job]),
        "wrong tag": Case([job], bytes(8) + key[8:], [Status.KEY_HEADER]),
        "wrong checksum": Case([job], key[:-1] + b"\1", [Status.KEY_CHECKSUM]),
        "every attempt fails": Case([job], stretched, [exhausted], is_long=logn == 10),
        # The first leaf is sampled last.
        "the last sample fails": Case([job], with_reals(key, -n, 0), [exhausted], is_long=True),
        # A refused job puts the ways and the jobs of an interleaved group out of step.
        "a whole group fails": Case(
            [refused, job, job, job], stretched, [bad_job, *[exhausted] * 3], is_long=True
        ),
    }


def sigma_range(logn: int) -> tuple[float, float]:
    """Just inside the sampler's domain, which starts at Falcon's sigma_min."""
    return {9: 1.277834, 10: 1.298281}[logn], 1.820499


def run_sampler(
    device: Device, logn: int, leaves: Sequence[Sequence[float]], seed: bytes
) -> NDArray[np.float64]:
    """The samplerz top's two samples for each row of (centre, centre, 1/sigma)."""
    inputs = np.array(leaves, np.float64).ravel().view(np.uint64)
    output = np.zeros(2 * len(leaves) + 1, np.uint64)
    status = device.call(pack([seed]), inputs, output, logn, len(leaves), 0, max_cycles=1_000_000)
    assert status == Status.OK
    return output[:-1].view(np.float64)
