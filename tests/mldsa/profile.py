"""Keys, jobs and calls for ML-DSA's IPs, and what a signature tells someone who has the key."""

import hashlib
import random
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from pqflow.device import open_device
from pqfpga.keyfiles import containers
from pqfpga.keyfiles.formats import Item
from pqfpga.mldsa import containers as mldsa_containers
from pqfpga.mldsa.interface import SEED_BYTES
from pqfpga.mldsa.message import mu_of
from pqfpga.mldsa.params import PARAMETER_SETS, TR, N
from pqfpga.runtime.interface import JOB_FLAG_HASHED, Status
from pqfpga.runtime.records import Job, Result, pack_jobs
from tests.support.profile import UNKNOWN_FLAG, Case, Family, accelerator, resealed, signer_of

PARAMS = {params.level: params for params in PARAMETER_SETS.values()}
RHO, K = slice(0, SEED_BYTES), slice(SEED_BYTES, TR.start)  # in an encoded secret key
TAG_BYTES = 8  # in front of the same fields of an expanded key
EMPTY_CONTEXT = bytes(2)  # the start of M'


class MlDsaFamily(Family):
    name = "mldsa"
    schemes = MappingProxyType({level: params.name for level, params in PARAMS.items()})
    other_signers = MappingProxyType({"low_memory_signer": signer_of("kv260-mldsa-small")})

    def seed(self, label: str) -> bytes:
        return hashlib.shake_256(label.encode()).digest(SEED_BYTES)

    def randomness(self, draw: random.Random) -> dict[str, bytes]:
        return {"seed": draw.randbytes(SEED_BYTES)}

    def sound_keys(self, top: str, level: int) -> list[bytes | None]:
        plain = [self.keys(level).secret] if top == self.sign else []
        return [*super().sound_keys(top, level), *plain]

    def sound_job(self, top: str, level: int, draw: random.Random, message_bytes: int = 33) -> Job:
        if top == self.expand:
            return Job(self.keys(level).secret)
        blob = draw.randbytes(SEED_BYTES)
        if top == self.keygen:
            return Job(blob)
        message = draw.randbytes(message_bytes)
        if top == self.verify:
            signer = accelerator(self.schemes[level])
            blob = signer.sign_known_answer(self.keys(level).secret, message, seed=blob)
        return Job(blob, message=EMPTY_CONTEXT + message)

    def unusual_job(self, top: str, level: int, draw: random.Random) -> Job:
        # With tr and the context, 70 bytes fill SHAKE256's first block.
        job = self.sound_job(top, level, draw, draw.choice([0, 69, 70, 71, 3000]))
        if top == self.expand:
            return Job(flipped(job.blob, draw.randrange(8 * TR.stop, 8 * TR.stop + 3000)))
        if top == self.verify and draw.random() < 0.5:  # the hints come last
            job = job._replace(blob=flipped(job.blob, -1 - draw.randrange(8 * 60)))
        if job.message and draw.random() < 0.3:
            mu = mu_of(self.keys(level).secret[TR], [job.message])
            return job._replace(message=mu, flags=JOB_FLAG_HASHED)
        return job

    def cases(self, top: str, level: int, secret: int) -> dict[str, Case]:
        seed, key = random.Random(secret).randbytes(SEED_BYTES), key_with_first_rho(level, secret)
        if top == self.keygen:
            refused = Job(seed, flags=UNKNOWN_FLAG)
            return {
                "one key": Case([Job(seed)], None, [Status.OK]),
                "refused job": Case([refused], None, [Status.JOB_HEADER]),
            }
        if top == self.expand:
            return {
                "one key": Case([Job(key)], None, [Status.OK]),
                "out of range": Case([Job(out_of_range(key))], None, [Status.KEY_COEFFICIENT]),
                "good key, then short key": Case(
                    [Job(key), Job(key[:-8])], None, [Status.OK, Status.KEY_LENGTH]
                ),
            }
        return _signing_cases(key, expanded(level, key), Job(seed, message=EMPTY_CONTEXT))

    def public_bytes(self, top: str, key: bytes | None) -> tuple[int, int]:
        """Only rho, and a tag. tr, t0 and a stored A need not be secret, but no jump needs them."""
        is_plain = any(len(key or b"") == params.secret_key_bytes for params in PARAMS.values())
        return RHO.stop if top == self.expand else 0, RHO.stop + (0 if is_plain else TAG_BYTES)


MLDSA = MlDsaFamily()


def flipped(data: bytes, bit: int) -> bytes:
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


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
    with open_device(MLDSA.expand, "csim", progress=False) as device:
        jobs = pack_jobs([Job(key)])
        results = np.zeros(PARAMS[level].expanded_key_bytes // 8 + 1, np.uint64)
        assert device.call(jobs, results, level, 1, len(jobs), len(results)) == Status.OK
    assert Result.of(results).status == Status.OK
    return results[:-1].tobytes()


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
