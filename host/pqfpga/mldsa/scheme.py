"""ML-DSA's operations in terms of jobs for its IPs."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from .. import expanded_key
from ..driver import Call, Words
from ..errors import AcceleratorError, MissingIpError
from ..expanded_key import ExpandedKey
from ..messages import Message, as_bytes
from ..records import Job, Operation, Result, pack, run_jobs, split
from ..scheme import Options, Scheme, flag, withheld
from . import containers, interface
from .interface import SEED_BYTES
from .keys import public_key_hash, public_key_of
from .message import OPTIONS, Framing
from .params import TR, KeyKind, Params

# The longest wait for one job, many times what ML-DSA-87 takes, so that only a fault reaches it.
_MAX_CYCLES = 200_000
# The signer gives up by itself, and the low-memory one needs under 20,000 cycles an attempt.
_MAX_SIGN_CYCLES = interface.MAX_ATTEMPTS * 40_000


class MlDsa(Scheme):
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
        self.generating = Operation(interface.MLDSA_KEYGEN, level, pair_bytes, _MAX_CYCLES)
        self.expanding = Operation(
            interface.MLDSA_EXPAND_PRIVKEY, level, params.expanded_key_bytes, _MAX_CYCLES
        )
        self.signing = Operation(
            interface.MLDSA_SIGN, level, params.signature_bytes, _MAX_SIGN_CYCLES
        )
        self.verifying = Operation(
            interface.MLDSA_VERIFY, level, 0, _MAX_CYCLES, reads_secrets=False
        )

    def keygen(self, call: Call, seed: bytes | None) -> tuple[bytes, bytes]:
        job = Job(_fresh_seed() if seed is None else _checked_seed(seed))
        return run_jobs(call, self.generating, [job], self._read_key_pair)[0]

    def expand_privkey(self, call: Call, secret_key: bytes) -> ExpandedKey:
        encoded = self._encoded_secret_key(call, secret_key)
        words = run_jobs(call, self.expanding, [Job(encoded)], self._read_expanded_key)[0]
        return ExpandedKey(self.name, words, encoded)

    def sign(
        self, call: Call, key: ExpandedKey | bytes, messages: Sequence[Message], options: Options
    ) -> list[bytes]:
        self.check_options(options, [*OPTIONS, "deterministic", "verify"])
        draw = partial(bytes, SEED_BYTES) if flag(options, "deterministic") else _fresh_seed
        return self._sign(call, key, messages, draw, options)

    def sign_known_answer(
        self, call: Call, key: ExpandedKey | bytes, message: Message, options: Options
    ) -> bytes:
        self.check_options(options, ["seed", *OPTIONS, "verify"])
        if "seed" not in options:
            raise TypeError(f"an {self.name} known answer needs seed=, which is rnd")
        rnd = _checked_seed(as_bytes(options["seed"], "seed"))
        return self._sign(call, key, [message], lambda: rnd, options)[0]

    def verify(
        self,
        call: Call,
        public_key: bytes,
        signed: Sequence[tuple[Message, bytes]],
        options: Options,
    ) -> list[bool]:
        self.check_options(options, OPTIONS)
        framing = Framing.of(options)
        public_key = self._raw_key(public_key, "public")
        tr = public_key_hash(public_key)
        # A length need not fit the job's header, so the IP gets none of a wrong one.
        size = self.params.signature_bytes
        jobs = (
            Job.of(signature if len(signature) == size else b"", framing.payload(message, tr))
            for message, signature in signed
        )
        return self._verify(call, public_key, jobs)

    def _raw_key(self, key: bytes, kind: KeyKind) -> bytes:
        if len(key) in self.params.key_lengths(kind):
            return key
        raw = containers.unwrap(self.params, key, kind)
        self.params.check_key(raw, kind)
        return raw

    def _encoded_secret_key(self, call: Call, key: bytes) -> bytes:
        raw = self._raw_key(key, "secret")
        if len(raw) != SEED_BYTES:
            return raw
        try:
            return self.keygen(call, raw)[1]
        except MissingIpError as error:
            raise AcceleratorError(
                f"{error}. The secret key is a seed, which needs that IP; "
                "`pqfpga convert --to expanded` gives one that does not"
            ) from None

    def _sign(
        self,
        call: Call,
        key: ExpandedKey | bytes,
        messages: Sequence[Message],
        draw_rnd: Callable[[], bytes],
        options: Options,
    ) -> list[bytes]:
        framing = Framing.of(options)
        verify = flag(options, "verify")
        derive = partial(public_key_of, self.params)
        if isinstance(key, ExpandedKey):
            words = expanded_key.copy_words(key, self.name, self.params.expanded_key_bytes)
        else:
            key = self._encoded_secret_key(call, key)
            words = pack([key])
        try:
            # An expanded key has its tag in front.
            tr = words[isinstance(key, ExpandedKey) :].view("uint8")[TR].tobytes()
            jobs = (Job.of(draw_rnd(), framing.payload(message, tr)) for message in messages)
            if not verify:
                return self._run_signer(call, words, jobs)
            if isinstance(key, ExpandedKey):
                public_key = expanded_key.public_key(key, derive)
            else:
                public_key = derive(key)
            # The verifier cannot see that a mu from the host has the wrong tr.
            if tr != public_key_hash(public_key):
                raise ValueError(f"the expanded {self.name} key is damaged: its tr has changed")
            return self._sign_and_verify(call, words, public_key, jobs)
        finally:
            words.fill(0)

    def _sign_and_verify(
        self, call: Call, words: Words, public_key: bytes, jobs: Iterable[Job]
    ) -> list[bytes]:
        signatures: list[bytes] = []
        # A message file can be read only once, so each batch's jobs are kept for its check.
        for batch in split(jobs):
            made = self._run_signer(call, words, batch)
            checks = (job._replace(blob=blob) for job, blob in zip(batch, made, strict=True))
            verdicts = self._verify(call, public_key, checks)
            if not all(verdicts):
                raise withheld(len(signatures) + verdicts.index(False))
            signatures += made
        return signatures

    def _read_signature(self, result: Result) -> bytes:
        self._require_ok(self.signing, result)
        return result.body.tobytes()[: self.params.signature_bytes]


def _fresh_seed() -> bytes:
    return os.urandom(SEED_BYTES)


def _checked_seed(seed: bytes) -> bytes:
    if len(seed) != SEED_BYTES:
        raise ValueError(f"the seed must have {SEED_BYTES} bytes, not {len(seed)}")
    return seed
