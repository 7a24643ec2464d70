"""Falcon's operations in terms of jobs for its IPs."""

import os
from collections.abc import Iterable, Sequence

from .. import expanded_key
from ..driver import WORD_BYTES, Call, words_for
from ..errors import AcceleratorError
from ..expanded_key import ExpandedKey
from ..messages import Message, as_bytes
from ..records import Job, Operation, Result, run_jobs, split
from ..scheme import Options, Scheme, flag, withheld
from . import interface
from .encoding import public_key_of
from .interface import NONCE_BYTES, Format
from .params import Params
from .point import payload

FORMATS = {"padded": Format.PADDED, "compressed": Format.COMPRESSED, "ct": Format.CT}

SEED_BYTES = 48

# The longest wait for one job, several times what n = 1024 takes, so that only a fault reaches
# it. The signer gives up by itself after 16 attempts, of under 320,000 cycles each.
_MAX_EXPAND_CYCLES = 1_000_000
_MAX_SIGN_CYCLES = 20_000_000
_MAX_VERIFY_CYCLES = 200_000
# Room to screen every candidate that the IP may try, and to run the solver on dozens of them. A
# second run is needed for one key in ten.
_MAX_KEYGEN_CYCLES = interface.MAX_KEYGEN_CANDIDATES * 20_000 + 200_000_000


class Falcon(Scheme):
    def __init__(self, params: Params) -> None:
        self.params = params
        self.name = params.name
        self.sizes = {
            "public_key": params.public_key_bytes,
            "secret_key": params.secret_key_bytes,
            "signature": params.padded_signature_bytes,
        }
        self.generating = Operation(
            interface.FALCON_KEYGEN,
            params.logn,
            words_for(params.public_key_bytes) * WORD_BYTES + params.secret_key_bytes,
            _MAX_KEYGEN_CYCLES,
        )
        self.expanding = Operation(
            interface.FALCON_EXPAND_PRIVKEY,
            params.logn,
            params.expanded_key_bytes,
            _MAX_EXPAND_CYCLES,
        )
        self.signing = Operation(
            interface.FALCON_SIGN, params.logn, params.ct_signature_bytes, _MAX_SIGN_CYCLES
        )
        self.verifying = Operation(
            interface.FALCON_VERIFY, params.logn, 0, _MAX_VERIFY_CYCLES, reads_secrets=False
        )

    def keygen(self, call: Call, seed: bytes | None) -> tuple[bytes, bytes]:
        if seed is None:
            seed = os.urandom(SEED_BYTES)
        if not 0 < len(seed) <= interface.MAX_SEED_BYTES:
            raise ValueError(
                f"the seed must have 1 to {interface.MAX_SEED_BYTES} bytes, not {len(seed)}"
            )
        return run_jobs(call, self.generating, [Job(seed)], self._read_key_pair)[0]

    def expand_privkey(self, call: Call, secret_key: bytes) -> ExpandedKey:
        self.params.check_key(secret_key, "secret")
        words = run_jobs(call, self.expanding, [Job(secret_key)], self._read_expanded_key)[0]
        return ExpandedKey(self.name, words, secret_key)

    def sign(
        self, call: Call, key: ExpandedKey | bytes, messages: Sequence[Message], options: Options
    ) -> list[bytes]:
        self.check_options(options, ["format", "verify"])
        encoding = _format(options, Format.PADDED)
        jobs = (
            self._job(os.urandom(SEED_BYTES), os.urandom(NONCE_BYTES), message, encoding)
            for message in messages
        )
        return self._sign(call, key, jobs, flag(options, "verify"))

    def sign_known_answer(
        self, call: Call, key: ExpandedKey | bytes, message: Message, options: Options
    ) -> bytes:
        self.check_options(options, ["nonce", "seed", "format", "verify"])
        if "nonce" not in options or "seed" not in options:
            raise TypeError(f"a {self.name} known answer needs both nonce= and seed=")
        nonce = as_bytes(options["nonce"], "nonce")
        seed = as_bytes(options["seed"], "seed")
        if len(nonce) != NONCE_BYTES:
            raise ValueError(f"the nonce must have {NONCE_BYTES} bytes, not {len(nonce)}")
        if len(seed) > interface.MAX_SEED_BYTES:
            raise ValueError(
                f"the seed may have at most {interface.MAX_SEED_BYTES} bytes, not {len(seed)}"
            )
        job = self._job(seed, nonce, message, _format(options, Format.PADDED))
        return self._sign(call, key, [job], flag(options, "verify"))[0]

    def verify(
        self,
        call: Call,
        public_key: bytes,
        signed: Sequence[tuple[Message, bytes]],
        options: Options,
    ) -> list[bool]:
        self.check_options(options, ["format"])
        encoding = _format(options, Format.ANY)
        self.params.check_key(public_key, "public")
        jobs = (self._verify_job(message, signature, encoding) for message, signature in signed)
        return self._verify(call, public_key, jobs)

    def _sign(
        self, call: Call, key: ExpandedKey | bytes, jobs: Iterable[Job], verify: bool
    ) -> list[bytes]:
        if not isinstance(key, ExpandedKey):
            with self.expand_privkey(call, key) as expanded:
                return self._sign(call, expanded, jobs, verify)
        words = expanded_key.copy_words(key, self.name, self.params.expanded_key_bytes)
        try:
            if not verify:
                return self._run_signer(call, words, jobs)
            public_key = expanded_key.public_key(key, public_key_of)
            signatures: list[bytes] = []
            # A message file can be read only once, so each batch's jobs are kept for its check.
            for batch in split(jobs):
                made = self._run_signer(call, words, batch)
                self._require_valid(call, public_key, batch, made, len(signatures))
                signatures += made
            return signatures
        finally:
            words.fill(0)

    def _require_valid(
        self, call: Call, public_key: bytes, jobs: list[Job], signatures: list[bytes], first: int
    ) -> None:
        signed = list(zip(jobs, signatures, strict=True))
        checks = (job._replace(blob=signature, nonce=b"") for job, signature in signed)
        verdicts = self._verify(call, public_key, checks)
        for index, (job, signature) in enumerate(signed):
            # Given a point in place of the message, the verifier never reads the nonce.
            if not verdicts[index] or signature[1 : 1 + NONCE_BYTES] != job.nonce:
                raise withheld(first + index)

    def _job(self, blob: bytes, nonce: bytes, message: Message, encoding: Format) -> Job:
        return Job.of(blob, payload(message, nonce, self.params.n), nonce, encoding)

    def _verify_job(self, message: Message, signature: bytes, encoding: Format) -> Job:
        if not NONCE_BYTES < len(signature) <= interface.MAX_SIGNATURE_BYTES:
            # No signature has this length. One that cannot decode goes in its place, so that
            # the IP still checks the key and the verdicts stay in order.
            return Job(bytes(1 + NONCE_BYTES), format=encoding)
        nonce = signature[1 : 1 + NONCE_BYTES]
        # The IP finds the nonce in the signature.
        return self._job(signature, nonce, message, encoding)._replace(nonce=b"")

    def _read_signature(self, result: Result) -> bytes:
        self._require_ok(self.signing, result)
        if not NONCE_BYTES < result.length <= self.params.ct_signature_bytes:
            raise AcceleratorError(f"falcon_sign gave a signature of {result.length} bytes")
        return result.body.tobytes()[: result.length]


def _format(options: Options, default: Format) -> Format:
    name = options.get("format")
    if name is None:
        return default
    if not isinstance(name, str) or name not in FORMATS:
        raise ValueError(f"unknown signature format {name!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[name]
