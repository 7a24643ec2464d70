"""What a signature scheme gives the Accelerator."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ..errors import AcceleratorError
from . import expanded_key
from .driver import Call
from .interface import Status
from .messages import Message
from .options import Options, OptionTypes
from .records import Job, Operation, Result, describe, pack, run_jobs
from .registers import WORD_BYTES, Ip, Words, words_for

KEYGEN, EXPAND, SIGN, VERIFY = "keygen", "expand_privkey", "sign", "verify"

# From the signer's public key and a message, the job that signs it.
JobMaker = Callable[[bytes, Message], Job]

# hls/common/interface.hpp keeps these numbers for the faults of a key.
_KEY_FAULTS = range(Status.KEY_LENGTH, Status.JOB_TRUNCATED)


class KeyPair(NamedTuple):
    public: bytes
    secret: bytes

    def __repr__(self) -> str:
        return "<KeyPair>"


class Scheme(ABC):
    """One parameter set: it lays out the buffers of its IPs and interprets their results."""

    name: str
    # In bytes: "public_key", "secret_key" and "signature", each in its default encoding.
    sizes: Mapping[str, int]
    # Of a key's seed from the operating system.
    seed_bytes: int
    # Whether the signer takes an encoded secret key as well as an expanded one.
    signs_encoded_keys = True
    # The Accelerator refuses any other option, before the methods below see it.
    option_types: OptionTypes
    # By name, in the order of use. EXPAND may be missing, and one IP may serve several.
    operations: dict[str, Operation]

    @property
    def generating(self) -> Operation:
        return self.operations[KEYGEN]

    @property
    def expanding(self) -> Operation:
        return self.require(EXPAND)

    @property
    def signing(self) -> Operation:
        return self.operations[SIGN]

    @property
    def verifying(self) -> Operation:
        return self.operations[VERIFY]

    @property
    def ips(self) -> tuple[Ip, ...]:
        return tuple(dict.fromkeys(operation.ip for operation in self.operations.values()))

    def require(self, name: str) -> Operation:
        if name not in self.operations:
            raise ValueError(f"{self.name} has no {name}; it has {', '.join(self.operations)}")
        return self.operations[name]

    def check_seed_length(self, seed: bytes) -> None:
        """Refuse a key's seed that is too short or too long."""
        if len(seed) != self.seed_bytes:
            raise ValueError(f"the seed must have {self.seed_bytes} bytes, not {len(seed)}")

    @abstractmethod
    def is_sound_pair(self, seed: bytes, pair: KeyPair) -> bool:
        """The host's own verdict on what the keygen IP made of a seed."""

    @abstractmethod
    def check_secret_key(self, call: Call, key: bytes) -> KeyPair:
        """The raw pair of a secret key in any form. Refuse all damage that the IPs do not."""

    def decode_secret_key(self, call: Call, key: bytes) -> bytes:
        """The raw form of a key that has passed check_secret_key(), without that check's cost."""
        return key

    @abstractmethod
    def signing_jobs(self, options: Options) -> JobMaker:
        """Each job has fresh randomness."""

    @abstractmethod
    def known_answer_jobs(self, options: Options) -> JobMaker:
        """The job has the randomness that the options give."""

    def check_job(self, job: Job, signature: bytes) -> Job:
        """The verifier's job that is valid only if the signature is one that `job` asked for."""
        return job._replace(blob=signature)

    @abstractmethod
    def verify(
        self,
        call: Call,
        public_key: bytes,
        signed: Iterable[tuple[Message, bytes]],
        options: Options,
    ) -> list[bool]:
        """A verdict for each message and signature."""

    def keygen(self, call: Call, seed: bytes) -> KeyPair:
        """The pair of a seed, once the host has checked both."""
        self.check_seed_length(seed)
        refuse_blank_seed(seed)
        pair = self.run_keygen(call, seed)
        if not self.is_sound_pair(seed, pair):
            raise AcceleratorError(
                f"{self.generating.ip.name} gave a key pair that fails the host's check, and it "
                "was withheld: the hardware, or its build, is faulty"
            )
        return pair

    def run_keygen(self, call: Call, seed: bytes) -> KeyPair:
        return run_jobs(call, self.generating, [Job(seed)], self._read_key_pair)[0]

    def run_expander(self, call: Call, secret_key: bytes) -> Words:
        """The caller zeroes the words."""
        return run_jobs(call, self.expanding, [Job(secret_key)], self._read_expanded_key)[0]

    def run_signer(self, call: Call, words: Words, jobs: Iterable[Job]) -> list[bytes]:
        return run_jobs(call, self.signing, jobs, self._read_signature, (words, words.nbytes))

    def run_verifier(self, call: Call, public_key: bytes, jobs: Iterable[Job]) -> list[bool]:
        key = (pack([public_key]), len(public_key))
        return run_jobs(call, self.verifying, jobs, self._read_verdict, key)

    def _read_signature(self, result: Result) -> bytes:
        """A scheme whose signatures vary in length overrides this."""
        self._require_ok(self.signing, result)
        return result.body.tobytes()[: self.signing.body_bytes]

    def _read_key_pair(self, result: Result) -> KeyPair:
        self._require_ok(self.generating, result)
        octets = result.body.view("uint8")
        size = self.sizes["public_key"]
        # The secret key follows the public key, at a word boundary.
        secret_key = octets[words_for(size) * WORD_BYTES : self.generating.body_bytes]
        return KeyPair(octets[:size].tobytes(), secret_key.tobytes())

    def _read_expanded_key(self, result: Result) -> Words:
        self._require_ok(self.expanding, result)
        return result.body.copy()

    def _read_verdict(self, result: Result) -> bool:
        if result.status not in (Status.VALID, Status.INVALID, Status.SIGNATURE_MALFORMED):
            raise self._fault(self.verifying.ip, result.status, "public")
        return result.status == Status.VALID

    def _require_ok(self, operation: Operation, result: Result) -> None:
        if result.status != Status.OK:
            raise self._fault(operation.ip, result.status, "secret")

    def _fault(self, ip: Ip, status: int, kind: str) -> Exception:
        if status == Status.KEY_CHECKSUM:
            return expanded_key.damaged(self.name)
        if status in _KEY_FAULTS:
            return ValueError(f"malformed {self.name} {kind} key: {describe(status)}")
        if status == Status.SIGN_EXHAUSTED:  # a sound key does this at most once in 2^160 times
            return ValueError(f"the {self.name} secret key is damaged: it gives no short signature")
        return AcceleratorError(f"{ip.name} failed a job: {describe(status)}")


def is_blank(secret: bytes) -> bool:
    """Whether it is what memory holds that was never filled or was wiped, or erased flash."""
    return secret in (bytes(len(secret)), b"\xff" * len(secret))


def refuse_blank_seed(seed: bytes) -> None:
    if is_blank(seed):
        raise ValueError("the seed is all zeros or all ones, so anyone could sign with its key")
