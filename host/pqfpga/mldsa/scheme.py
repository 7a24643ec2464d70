"""ML-DSA's operations in terms of jobs for its IPs."""

import hmac
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from ..errors import AcceleratorError, MissingIpError
from ..runtime.driver import Call
from ..runtime.messages import Message, as_bytes
from ..runtime.options import Options, flag
from ..runtime.records import Job, Operation
from ..runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY, JobMaker, KeyPair, Scheme
from . import containers, interface
from .interface import SEED_BYTES
from .keys import key_pair_of, public_key_of
from .message import Framing
from .options import OPTION_TYPES
from .params import KeyKind, Params

# The longest wait for one job, many times what ML-DSA-87 takes, so that only a fault reaches it.
_MAX_CYCLES = 200_000
# The signer gives up by itself, and the low-memory one needs under 20,000 cycles an attempt.
_MAX_SIGN_CYCLES = interface.MAX_ATTEMPTS * 40_000


class MlDsa(Scheme):
    seed_bytes = SEED_BYTES
    option_types = OPTION_TYPES

    def __init__(self, params: Params) -> None:
        self.params = params
        self.name = params.name
        self.sizes = {
            "public_key": params.public_key_bytes,
            "secret_key": params.secret_key_bytes,
            "signature": params.signature_bytes,
        }
        level = params.level
        pair_bytes = params.public_key_bytes + params.secret_key_bytes
        self.operations = {
            KEYGEN: Operation(interface.MLDSA_KEYGEN, level, pair_bytes, _MAX_CYCLES),
            EXPAND: Operation(
                interface.MLDSA_EXPAND_PRIVKEY, level, params.expanded_key_bytes, _MAX_CYCLES
            ),
            SIGN: Operation(
                interface.MLDSA_SIGN,
                level,
                params.signature_bytes,
                _MAX_SIGN_CYCLES,
                key_bytes=params.expanded_key_bytes,
            ),
            VERIFY: Operation(
                interface.MLDSA_VERIFY,
                level,
                0,
                _MAX_CYCLES,
                reads_secrets=False,
                key_bytes=params.public_key_bytes,
            ),
        }

    def is_sound_pair(self, seed: bytes, pair: KeyPair) -> bool:
        # That its parts agree would not do: a file may keep the seed alone.
        return hmac.compare_digest(b"".join(pair), b"".join(key_pair_of(self.params, seed)))

    def check_secret_key(self, call: Call, key: bytes) -> KeyPair:
        raw = self._raw_key(key, "secret")
        if len(raw) != SEED_BYTES:
            return KeyPair(public_key_of(self.params, raw), raw)
        with _advice_for_seeds():
            return self.keygen(call, raw)

    def decode_secret_key(self, call: Call, key: bytes) -> bytes:
        raw = self._raw_key(key, "secret", is_checked=True)
        if len(raw) != SEED_BYTES:
            return raw
        with _advice_for_seeds():
            return self.run_keygen(call, raw).secret

    def signing_jobs(self, options: Options) -> JobMaker:
        source = bytes if flag(options, "deterministic") else os.urandom
        return _job_maker(Framing.of(options), partial(source, SEED_BYTES))

    def known_answer_jobs(self, options: Options) -> JobMaker:
        if "seed" not in options:
            raise TypeError(f"an {self.name} known answer needs seed=, which is rnd")
        rnd = as_bytes(options["seed"], "seed")
        self.check_seed_length(rnd)
        return _job_maker(Framing.of(options), lambda: rnd)

    def verify(
        self,
        call: Call,
        public_key: bytes,
        signed: Iterable[tuple[Message, bytes]],
        options: Options,
    ) -> list[bool]:
        framing = Framing.of(options)
        public_key = self._raw_key(public_key, "public")
        # A length need not fit the job's header, so the IP gets none of a wrong one.
        size = self.params.signature_bytes
        jobs = (
            Job.of(blob if len(blob) == size else b"", framing.payload(message, public_key))
            for message, blob in signed
        )
        return self.run_verifier(call, public_key, jobs)

    def _raw_key(self, key: bytes, kind: KeyKind, *, is_checked: bool = False) -> bytes:
        if len(key) in self.params.key_lengths(kind):
            return key
        raw = containers.unwrap(self.params, key, kind, is_checked=is_checked)
        self.params.check_key(raw, kind)
        return raw


def _job_maker(framing: Framing, draw_rnd: Callable[[], bytes]) -> JobMaker:
    return lambda public_key, message: Job.of(draw_rnd(), framing.payload(message, public_key))


@contextmanager
def _advice_for_seeds() -> Iterator[None]:
    try:
        yield
    except MissingIpError as error:
        raise AcceleratorError(
            f"{error}. The secret key is a seed, which needs that IP; "
            "`pqfpga convert --to expanded` gives one that does not"
        ) from None
