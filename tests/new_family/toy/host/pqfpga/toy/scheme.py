"""The toy's operations in terms of jobs for its IPs, which hls/toy/interface.hpp lays out."""

import hashlib
import hmac
import os
from collections.abc import Iterable

from ..runtime.driver import Call
from ..runtime.messages import Message, Payload, as_bytes, chunks
from ..runtime.options import Options
from ..runtime.records import Job, Operation
from ..runtime.scheme import KEYGEN, SIGN, VERIFY, JobMaker, KeyPair, Scheme
from .interface import SALT_BYTES, SELECT_KEYGEN, TOY_SIGNER, TOY_VERIFIER
from .keys import pair_of_secret_key, pair_of_seed
from .options import OPTION_TYPES

# The longest wait for one job, which takes under a thousand.
_MAX_CYCLES = 10_000


class Toy(Scheme):
    option_types = OPTION_TYPES

    def __init__(self, size: int) -> None:
        self.name = f"toy-{size}"
        self.seed_bytes = self._size = size
        self.sizes = {"public_key": size, "secret_key": 2 * size, "signature": SALT_BYTES + size}
        self.operations = {
            KEYGEN: Operation(TOY_SIGNER, size + SELECT_KEYGEN, 3 * size, _MAX_CYCLES),
            SIGN: Operation(TOY_SIGNER, size, SALT_BYTES + size, _MAX_CYCLES, key_bytes=2 * size),
            VERIFY: Operation(
                TOY_VERIFIER, size, 0, _MAX_CYCLES, reads_secrets=False, key_bytes=size
            ),
        }

    def is_sound_pair(self, seed: bytes, pair: KeyPair) -> bool:
        return hmac.compare_digest(b"".join(pair), b"".join(pair_of_seed(seed)))

    def check_secret_key(self, call: Call, key: bytes) -> KeyPair:
        self._check_length(key, "secret")
        return pair_of_secret_key(key)

    def signing_jobs(self, options: Options) -> JobMaker:
        return lambda _, message: self._job(os.urandom(SALT_BYTES), message, options)

    def known_answer_jobs(self, options: Options) -> JobMaker:
        salt = as_bytes(options.get("salt"), "salt")
        if len(salt) != SALT_BYTES:
            raise ValueError(f"the salt must have {SALT_BYTES} bytes, not {len(salt)}")
        return lambda _, message: self._job(salt, message, options)

    def verify(
        self,
        call: Call,
        public_key: bytes,
        signed: Iterable[tuple[Message, bytes]],
        options: Options,
    ) -> list[bool]:
        self._check_length(public_key, "public")
        # A job's header could not hold every length, so a wrong one goes as zero.
        due = self.sizes["signature"]
        jobs = (
            self._job(blob if len(blob) == due else b"", text, options) for text, blob in signed
        )
        return self.run_verifier(call, public_key, jobs)

    def _check_length(self, key: bytes, kind: str) -> None:
        if len(key) != (due := self.sizes[f"{kind}_key"]):
            raise ValueError(f"a {self.name} {kind} key has {due} bytes, not {len(key)}")

    def _job(self, blob: bytes, message: Message, options: Options) -> Job:
        purpose = as_bytes(options.get("purpose", b""), "purpose")
        shake = hashlib.shake_256(len(purpose).to_bytes(8, "little") + purpose)
        for chunk in chunks(message):
            shake.update(chunk)
        return Job.of(blob, Payload(shake.digest(self._size), is_hashed=True))
