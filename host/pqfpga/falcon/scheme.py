"""Falcon's operations in terms of jobs for its IPs."""

import os
from collections.abc import Iterable

from ..errors import AcceleratorError
from ..runtime.driver import Call
from ..runtime.messages import Message, as_bytes
from ..runtime.options import Options
from ..runtime.records import Job, Operation, Result
from ..runtime.registers import WORD_BYTES, words_for
from ..runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY, JobMaker, KeyPair, Scheme
from . import interface, ring
from .encoding import decode_secret_key, public_key_of
from .interface import NONCE_BYTES, Format
from .options import OPTION_TYPES
from .params import Params, Q
from .point import payload

FORMATS = {"padded": Format.PADDED, "compressed": Format.COMPRESSED, "ct": Format.CT}

SEED_BYTES = 48
# A key is no harder to guess than its seed.
MIN_KEY_SEED_BYTES = 16

# The longest wait for one job, several times what n = 1024 takes, so that only a fault reaches
# it. The signer gives up by itself after 16 attempts, of under 320,000 cycles each.
_MAX_EXPAND_CYCLES = 1_000_000
_MAX_SIGN_CYCLES = 20_000_000
_MAX_VERIFY_CYCLES = 200_000
# Room to screen every candidate that the IP may try, and to run the solver on dozens of them. A
# second run is needed for one key in ten.
_MAX_KEYGEN_CYCLES = interface.MAX_KEYGEN_CANDIDATES * 20_000 + 200_000_000

# A signature that cannot decode.
_NO_SIGNATURE = bytes(1 + NONCE_BYTES)


class Falcon(Scheme):
    seed_bytes = SEED_BYTES
    option_types = OPTION_TYPES
    signs_encoded_keys = False

    def __init__(self, params: Params) -> None:
        self.params = params
        self.name = params.name
        self.sizes = {
            "public_key": params.public_key_bytes,
            "secret_key": params.secret_key_bytes,
            "signature": params.padded_signature_bytes,
        }
        self.operations = {
            KEYGEN: Operation(
                interface.FALCON_KEYGEN,
                params.logn,
                words_for(params.public_key_bytes) * WORD_BYTES + params.secret_key_bytes,
                _MAX_KEYGEN_CYCLES,
            ),
            EXPAND: Operation(
                interface.FALCON_EXPAND_PRIVKEY,
                params.logn,
                params.expanded_key_bytes,
                _MAX_EXPAND_CYCLES,
            ),
            SIGN: Operation(
                interface.FALCON_SIGN,
                params.logn,
                params.ct_signature_bytes,
                _MAX_SIGN_CYCLES,
                key_bytes=params.expanded_key_bytes,
            ),
            VERIFY: Operation(
                interface.FALCON_VERIFY,
                params.logn,
                0,
                _MAX_VERIFY_CYCLES,
                reads_secrets=False,
                key_bytes=params.public_key_bytes,
            ),
        }

    def check_seed_length(self, seed: bytes) -> None:
        if not MIN_KEY_SEED_BYTES <= len(seed) <= interface.MAX_SEED_BYTES:
            raise ValueError(
                f"the seed must have {MIN_KEY_SEED_BYTES} to {interface.MAX_SEED_BYTES} bytes, "
                f"not {len(seed)}"
            )

    def is_sound_pair(self, seed: bytes, pair: KeyPair) -> bool:
        try:
            key, public_key = decode_secret_key(pair.secret), public_key_of(pair.secret)
        except ValueError:
            return False
        determinant = ring.exact_product(key.f, key.G) - ring.exact_product(key.g, key.F)
        return public_key == pair.public and determinant[0] == Q and not determinant[1:].any()

    def check_secret_key(self, call: Call, key: bytes) -> KeyPair:
        # The expander checks fG - gF = q, and every key goes through it.
        self.params.check_key(key, "secret")
        return KeyPair(public_key_of(key), key)

    def signing_jobs(self, options: Options) -> JobMaker:
        encoding = _format(options, Format.PADDED)
        return lambda _, message: self._job(
            os.urandom(SEED_BYTES), os.urandom(NONCE_BYTES), message, encoding
        )

    def known_answer_jobs(self, options: Options) -> JobMaker:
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
        encoding = _format(options, Format.PADDED)
        return lambda _, message: self._job(seed, nonce, message, encoding)

    def check_job(self, job: Job, signature: bytes) -> Job:
        # Given a point in place of the message, the verifier never reads the nonce.
        has_nonce = signature[1 : 1 + NONCE_BYTES] == job.nonce
        return job._replace(blob=signature if has_nonce else _NO_SIGNATURE, nonce=b"")

    def verify(
        self,
        call: Call,
        public_key: bytes,
        signed: Iterable[tuple[Message, bytes]],
        options: Options,
    ) -> list[bool]:
        encoding = _format(options, Format.ANY)
        self.params.check_key(public_key, "public")
        jobs = (self._verify_job(message, signature, encoding) for message, signature in signed)
        return self.run_verifier(call, public_key, jobs)

    def _job(self, blob: bytes, nonce: bytes, message: Message, encoding: Format) -> Job:
        return Job.of(blob, payload(message, nonce, self.params.n), nonce, encoding)

    def _verify_job(self, message: Message, signature: bytes, encoding: Format) -> Job:
        if not NONCE_BYTES < len(signature) <= interface.MAX_SIGNATURE_BYTES:
            # No signature has this length. One that cannot decode goes in its place, so that
            # the IP still checks the key and the verdicts stay in order.
            return Job(_NO_SIGNATURE, format=encoding)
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
