"""What a signature scheme gives the Accelerator. Its jobs and its checks of keys are in C."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Literal, NamedTuple

from .options import Options, OptionTypes
from .registers import Ip, words_for

KEYGEN, EXPAND, SIGN, VERIFY = "keygen", "expand_privkey", "sign", "verify"

KeyKind = Literal["public", "secret"]


class KeyPair(NamedTuple):
    public: bytes
    secret: bytes

    def __repr__(self) -> str:
        return "<KeyPair>"


class StandIn(NamedTuple):
    """An IP that takes another's jobs, in an overlay that lacks that one."""

    ip: Ip
    added_selector: int = 0


class Operation(NamedTuple):
    """An IP at one parameter set. scripts/make_interface.py gives it to the C code."""

    ip: Ip
    parameter_set: int
    body_bytes: int
    max_cycles_per_job: int
    reads_secrets: bool = True
    # Of the longest `key` argument, if the IP has one.
    key_bytes: int | None = None
    stand_ins: tuple[StandIn, ...] = ()

    @property
    def choices(self) -> tuple["Operation", ...]:
        """This operation on each IP that serves it, in order of preference."""
        others = (
            self._replace(ip=ip, parameter_set=self.parameter_set + added, stand_ins=())
            for ip, added in self.stand_ins
        )
        return self, *others

    def among(self, ip_names: Collection[str]) -> "Operation | None":
        """The choice that an overlay of these IPs runs."""
        return next((choice for choice in self.choices if choice.ip.name in ip_names), None)

    @property
    def record_words(self) -> int:
        return words_for(self.body_bytes) + 1


class Framing(NamedTuple):
    """How the messages of one call are to be read: the options of host/c/pqfpga_options.h."""

    context: bytes = b""
    format: int = 0
    deterministic: bool = False
    external_mu: bool = False
    digest_arc: int = 0
    # Gives the digest that stands for a message, where the options call for one.
    digest: Callable[..., bytes] | None = None
    # Whether `digest` takes the raw public key before the message.
    digest_takes_key: bool = False

    def under(self, public_key: Callable[[], bytes]) -> "Framing":
        """With a `digest` of the message alone. The key is asked for only if it is needed."""
        if self.digest is None or not self.digest_takes_key:
            return self
        return self._replace(digest=partial(self.digest, public_key()), digest_takes_key=False)


PLAIN = Framing()


class Randomness(NamedTuple):
    """That of a known answer."""

    seed: bytes
    nonce: bytes = b""

    def __repr__(self) -> str:
        return "<Randomness>"


class Variant(NamedTuple):
    """A scheme as host/lib/pqfpga_pqclean.h offers it, which fixes what the options leave open."""

    # CRYPTO_ALGNAME, and without its dashes the prefix of the functions.
    name: str
    # CRYPTO_BYTES: the most that a signature has, and that a signed message adds to its message.
    signature_bytes: int
    format: int = 0
    # The layout of a signed message: a pqfpga_envelope in host/lib/pqclean/.
    envelope: str = "PQFPGA_PLAIN_ENVELOPE"


class Scheme(ABC):
    """One parameter set."""

    name: str
    # In bytes: "public_key", "secret_key" and "signature", each in its default encoding.
    sizes: Mapping[str, int]
    # Of a key's seed from the operating system.
    seed_bytes: int
    # Whether the signer takes an encoded secret key as well as an expanded one.
    signs_encoded_keys = True
    # Whether only key generation can find a secret key's public key.
    public_key_needs_keygen = False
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
    def parameter_set(self) -> int:
        """The number by which the family's C code knows it."""
        return self.verifying.parameter_set

    @property
    def ips(self) -> tuple[Ip, ...]:
        return tuple(dict.fromkeys(operation.ip for operation in self.operations.values()))

    @property
    def stand_ins(self) -> tuple[Ip, ...]:
        each = (other.ip for operation in self.operations.values() for other in operation.stand_ins)
        return tuple(dict.fromkeys(each))

    @property
    def variants(self) -> tuple[Variant, ...]:
        """This one serves if every signature has the same length."""
        return (Variant(self.name.upper(), self.sizes["signature"]),)

    def require(self, name: str) -> Operation:
        if name not in self.operations:
            raise ValueError(f"{self.name} has no {name}; it has {', '.join(self.operations)}")
        return self.operations[name]

    @abstractmethod
    def framing(self, options: Options) -> Framing:
        """With no options, it is PLAIN."""

    @abstractmethod
    def randomness(self, options: Options) -> Randomness:
        """From the options of sign_known_answer. The library checks the lengths."""

    def raw_key(self, key: bytes, kind: KeyKind) -> bytes:
        """A key as the library takes it, or a ValueError that says what it seems to be instead."""
        if len(key) != (due := self.sizes[f"{kind}_key"]):
            raise ValueError(
                f"wrong length: a {self.name} {kind} key has {due} bytes, not {len(key)}"
            )
        return key

    def key_for(self, framing: Framing | None, key: bytes, kind: KeyKind) -> bytes:
        """`raw_key` of a key that is to sign or verify so. Its file may allow no other use."""
        return self.raw_key(key, kind)

    def signing_key(self, public_key: bytes, secret_key: bytes) -> bytes:
        """The secret key in the form that signs with no key generation."""
        return secret_key + public_key if self.public_key_needs_keygen else secret_key

    def explain_secret_key(self, key: bytes) -> None:  # noqa: B027
        """Of a raw key that the library has refused: raise a ValueError, if that can say more."""


def is_blank(secret: bytes) -> bool:
    """Whether it is what memory holds that was never filled or was wiped, or erased flash."""
    return secret in (bytes(len(secret)), b"\xff" * len(secret))


def refuse_blank_seed(seed: bytes) -> None:
    if is_blank(seed):
        raise ValueError("the seed is all zeros or all ones, so anyone could sign with its key")
