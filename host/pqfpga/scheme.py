"""What a signature scheme gives the Accelerator."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from .driver import WORD_BYTES, Call, Ip, Words, words_for
from .errors import AcceleratorError
from .expanded_key import ExpandedKey
from .interface import Status
from .messages import Message
from .records import Job, Operation, Result, describe, pack, run_jobs

# The keyword arguments of a call. Each scheme has its own, and refuses the others.
Options = Mapping[str, object]

_KEY_FAULTS = (
    Status.KEY_LENGTH,
    Status.KEY_HEADER,
    Status.KEY_COEFFICIENT,
    Status.KEY_NOT_INVERTIBLE,
    Status.KEY_G_RANGE,
    Status.KEY_EQUATION,
)


class UnknownOptionError(TypeError):
    def __init__(self, scheme: str, option: str, known: Sequence[str]) -> None:
        super().__init__(scheme, option, known)
        self.scheme, self.option, self.known = scheme, option, known

    def __str__(self) -> str:
        return f"{self.scheme} has no option {self.option!r} here; it takes {', '.join(self.known)}"


class Scheme(ABC):
    """One parameter set: it lays out the buffers of its IPs and interprets their results."""

    name: str
    # In bytes: "public_key", "secret_key" and "signature", each in its default encoding.
    sizes: Mapping[str, int]
    generating: Operation
    expanding: Operation
    signing: Operation
    verifying: Operation

    @property
    def ips(self) -> tuple[Ip, ...]:
        return (self.generating.ip, self.expanding.ip, self.signing.ip, self.verifying.ip)

    @abstractmethod
    def keygen(self, call: Call, seed: bytes | None) -> tuple[bytes, bytes]:
        """A public and a secret key; without a seed, from fresh randomness."""

    @abstractmethod
    def expand_privkey(self, call: Call, secret_key: bytes) -> ExpandedKey: ...

    @abstractmethod
    def sign(
        self, call: Call, key: ExpandedKey | bytes, messages: Sequence[Message], options: Options
    ) -> list[bytes]:
        """Sign each message with fresh randomness.

        Every scheme takes `verify`: if it is set, no signature is returned unless all are valid.
        """

    @abstractmethod
    def sign_known_answer(
        self, call: Call, key: ExpandedKey | bytes, message: Message, options: Options
    ) -> bytes:
        """Sign with the randomness that the options give."""

    @abstractmethod
    def verify(
        self,
        call: Call,
        public_key: bytes,
        signed: Sequence[tuple[Message, bytes]],
        options: Options,
    ) -> list[bool]:
        """A verdict for each message and signature."""

    def check_options(self, options: Options, known: Sequence[str]) -> None:
        for name in options:
            if name not in known:
                raise UnknownOptionError(self.name, name, known)

    def _verify(self, call: Call, public_key: bytes, jobs: Iterable[Job]) -> list[bool]:
        key = (pack([public_key]), len(public_key))
        return run_jobs(call, self.verifying, jobs, self._read_verdict, key)

    def _run_signer(self, call: Call, words: Words, jobs: Iterable[Job]) -> list[bytes]:
        return run_jobs(call, self.signing, jobs, self._read_signature, (words, words.nbytes))

    @abstractmethod
    def _read_signature(self, result: Result) -> bytes: ...

    def _read_key_pair(self, result: Result) -> tuple[bytes, bytes]:
        self._require_ok(self.generating, result)
        octets = result.body.view("uint8")
        size = self.sizes["public_key"]
        # The secret key follows the public key, at a word boundary.
        secret_key = octets[words_for(size) * WORD_BYTES : self.generating.body_bytes]
        return octets[:size].tobytes(), secret_key.tobytes()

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
        if status in _KEY_FAULTS:
            return ValueError(f"malformed {self.name} {kind} key: {describe(status)}")
        if status == Status.SIGN_EXHAUSTED:  # a sound key does this at most once in 2^160 times
            return ValueError(f"the {self.name} secret key is damaged: it gives no short signature")
        return AcceleratorError(f"{ip.name} failed a job: {describe(status)}")


def flag(options: Options, name: str) -> bool:
    """An option that is off by default. Only a bool will do: the string "no" would be true."""
    value = options.get(name, False)
    if not isinstance(value, bool):
        raise TypeError(f"{name}= must be True or False, not {type(value).__name__}")
    return value


def withheld(index: int) -> AcceleratorError:
    """What signing with `verify` raises, when the signature of this message is not valid."""
    return AcceleratorError(
        f"the signature of message {index} does not verify and was withheld, since it could "
        "reveal the key: the expanded key is damaged, or the hardware is faulty"
    )
