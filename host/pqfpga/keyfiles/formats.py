"""What a family of schemes tells the commands about its keys and signatures."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Literal, NamedTuple

from ..runtime.scheme import Framing

Kind = Literal["public key", "secret key", "signature", "signed message"]

KEY_KINDS: tuple[Kind, ...] = ("public key", "secret key")

# The format of a secret key that is the seed of `keygen`.
SEED = "seed"
# That of one which has its seed beside it.
BOTH = "both"
# That of one which is followed by its public key, since only key generation could find that.
JOINED = "joined"

# A vowel, or initials whose first is spoken with one, as in ml-dsa.
_TAKES_AN = re.compile(r"[aeiou]|[fhlmnrsx][^aeiou ]*-")


def with_article(*words: str | None) -> str:
    phrase = " ".join(filter(None, words))
    return f"{'an' if _TAKES_AN.match(phrase) else 'a'} {phrase}"


class Expected(NamedTuple):
    """What the user says that a file is. The bytes may still turn out to be something else."""

    kind: Kind | None = None
    scheme: str | None = None


class Wanted(NamedTuple):
    """What to take from a file that holds several keys."""

    kind: Kind | None
    scheme: str | None
    # Those that can be read, each with its scheme.
    algorithms: Mapping[str, str]


class Origin(NamedTuple):
    """The form, one that names its algorithm, in which a file held a key."""

    # For a message.
    form: str = "PEM or DER"
    is_encrypted: bool = False
    has_other_keys: bool = False


CERTIFICATE = "a certificate"


class Restriction(NamedTuple):
    """The one pre-hash that a key's identifier allows."""

    digest_arc: int
    # Says what the key is, and what it is for.
    rule: str

    def check(self, framing: Framing | None) -> None:
        """None is for a use that would leave the restriction behind."""
        if framing is None:
            raise ValueError(f"{self.rule}, and the result of this call could not say so")
        if framing.digest_arc != self.digest_arc:
            raise ValueError(self.rule)


class Expansion(NamedTuple):
    """How a file holds a key that was expanded for the signer."""

    # Python's stored form, or the bare words, as the C driver has them.
    form: Literal["stored", "bare"]
    has_checksum: bool


@dataclass(frozen=True)
class Item:
    """A well-formed key, detached signature, or signed message (NIST's `sm`)."""

    scheme: str
    kind: Kind
    # Exactly as an Accelerator takes them.
    data: bytes = field(repr=False)
    # Of a signature or a secret key, where the scheme has several.
    format: str | None = None
    # What had to be done to a file's bytes to get `data`.
    repairs: tuple[str, ...] = ()
    # Of a secret key whose file has it.
    seed: bytes | None = field(default=None, repr=False)
    # Whether random bytes of this length could pass for it, as any do for a key with no structure.
    by_chance: bool = False
    # None if it was bare bytes.
    origin: Origin | None = None
    # Of a key that is to be written as it was read, where a scheme has several of either.
    identifier: str | None = None
    layout: str | None = None
    restriction: Restriction | None = None
    # Set if `data` is a secret key that was taken out of an expanded one.
    expansion: Expansion | None = None

    def restricted_like(self, *public_keys: "Item") -> "Item":
        """A restriction on either half of a pair holds for both."""
        restrictions = (key.restriction for key in (self, *public_keys))
        return replace(self, restriction=next(filter(None, restrictions), None))

    def __str__(self) -> str:
        if self.expansion:
            form = f"(expanded for the signer, {self.expansion.form})"
            return with_article(self.scheme, self.kind, form)
        if self.kind in KEY_KINDS and self.format:
            return with_article(self.scheme, self.kind, f"({self.format})")
        return with_article(self.format, self.scheme, self.kind)


LOCKED = "(encrypted)"


@dataclass(frozen=True)
class Container:
    """A key of any algorithm, from a form that names it."""

    kind: Kind
    # An identifier in dotted form, a name in capitals, or LOCKED.
    algorithm: str
    key: bytes = field(repr=False)
    has_parameters: bool = False
    # Version 2 of PKCS#8 may carry it beside the secret key.
    public_key: bytes | None = field(default=None, repr=False)
    # Of a secret key, in a form that gives it a place of its own.
    seed: bytes | None = field(default=None, repr=False)
    origin: Origin = field(default_factory=Origin)
    # The public keys in the same file as a secret one.
    companions: tuple["Container", ...] = ()

    @property
    def is_locked(self) -> bool:
        """Whether `key` is a whole EncryptedPrivateKeyInfo."""
        return self.algorithm == LOCKED


@dataclass(frozen=True)
class Row:
    """One raw file of a scheme."""

    scheme: str
    kind: Kind
    length: int | range
    # The bytes that it starts with.
    header: bytes = b""
    format: str | None = None
    # Raises a ValueError that names the fault of bytes with this length and header.
    check: Callable[[bytes], object] | None = None
    # Whether random bytes may pass that check.
    weak_check: bool = False
    # Set if this is a variant that other software stores without these first bytes.
    missing_header: bytes = b""

    @property
    def lengths(self) -> range:
        return range(self.length, self.length + 1) if isinstance(self.length, int) else self.length

    @property
    def by_chance(self) -> bool:
        return self.check is None or self.weak_check

    @property
    def is_seed(self) -> bool:
        return self.format == SEED

    def fits(self, data: bytes) -> bool:
        return len(data) in self.lengths and data.startswith(self.header)

    def read(self, data: bytes) -> Item:
        """Of bytes that fit, or a ValueError."""
        data = self.missing_header + data
        if self.check:
            self.check(data)
        added = f"added the missing header byte 0x{self.missing_header.hex()}"
        repairs = (added,) if self.missing_header else ()
        seed = data if self.is_seed else None
        return Item(self.scheme, self.kind, data, self.format, repairs, seed, self.by_chance)

    def __str__(self) -> str:
        return with_article(None if self.kind in KEY_KINDS else self.format, self.scheme, self.kind)


def matches(rows: Iterable[Row], data: bytes) -> list[Item]:
    """What the bytes are by each row that accepts them."""
    items = []
    for row in rows:
        if row.fits(data):
            with suppress(ValueError):
                items.append(row.read(data))
    return items


class Lookalike(NamedTuple):
    """A file of a related scheme that is never read, and is refused by name."""

    kind: Kind
    length: int
    cause: str
    header: bytes = b""
    # Where the length and the header are not enough.
    test: Callable[[bytes], bool] | None = None

    def fits(self, data: bytes) -> bool:
        has_shape = len(data) == self.length and data.startswith(self.header)
        return has_shape and (self.test is None or self.test(data))


class Misframed(NamedTuple):
    """A signature in a frame that is not its scheme's, which `convert` takes off."""

    # The signature in its own frame, or a signed message.
    item: Item
    # What is wrong, to follow the item's name.
    fault: str
    # Whether other bytes may pass for it, so that its scheme must be named.
    by_chance: bool = False


class Formats(ABC):
    """The encodings of one family. None of this needs an IP.

    A family with one form of each thing gives only `table` and `public_key_of`.
    """

    table: tuple[Row, ...]
    lookalikes: tuple[Lookalike, ...] = ()
    # The first word of an expanded key, less its parameter set. It goes with `recover_secret_key`.
    expanded_tag: int | None = None
    # The scheme of each `Container.algorithm` that `unwrap` reads. Those schemes need `wrap` too.
    algorithms: Mapping[str, str] = MappingProxyType({})
    # By scheme, the alg of a JWK of the type AKP, whose secret key is a seed.
    jwk_algorithms: Mapping[str, str] = MappingProxyType({})
    # The targets of `convert` that only choose an identifier and a layout for PEM and DER.
    writers: tuple[str, ...] = ()
    # For the help of `convert --to`.
    conversions: str = ""
    # Why else a well-formed signature may be refused, for the end of a sentence.
    mismatch_hint: str = ""

    @property
    def schemes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(row.scheme for row in self.table))

    @property
    def container_schemes(self) -> tuple[str, ...]:
        """Those whose keys go in PEM and DER."""
        return tuple(dict.fromkeys(self.algorithms.values()))

    def seed_bytes(self, scheme: str) -> int | None:
        """None unless the seed of `keygen` may stand for the secret key."""
        seeds = (row for row in self.table if row.is_seed and row.scheme == scheme)
        return next((row.lengths[0] for row in seeds), None)

    def has_key_shape(self, data: bytes) -> bool:
        """Whether this may be a key, even a damaged one, and so must not be written over."""
        rows = [row for row in self.table if not row.missing_header]
        shapes: list[Row | Lookalike] = [*rows, *self.lookalikes]
        return any(shape.kind in KEY_KINDS and shape.fits(data) for shape in shapes)

    @abstractmethod
    def public_key_of(self, secret_key: Item) -> bytes: ...

    def lacks_public_key(self, secret_key: Item) -> bool:
        """Whether `public_key_of` cannot serve until the key is JOINED."""
        return False

    def joined(self, secret_key: Item, public_key: bytes) -> Item:
        """Called only with the public key of one that lacks it."""
        raise NotImplementedError

    def belongs_to(self, secret_key: Item, public_key: bytes) -> bool:
        return self.public_key_of(secret_key) == public_key

    def recover_secret_key(self, scheme: str, body: bytes) -> bytes:
        """The encoded secret key of the words after an expanded key's tag, or a ValueError."""
        raise NotImplementedError

    def encoded_secret_key(self, secret_key: Item) -> bytes:
        """The same bytes for every form of one key."""
        return secret_key.data

    def convert(self, item: Item, target: str, message: bytes | None) -> Item | bytes | None:
        """The item in another form, or the bytes that it signs. None if there is no such form."""
        return None

    def raw(self, item: Item) -> bytes:
        """The item as a file with no container."""
        return item.data

    def misframed(self, data: bytes) -> list[Misframed]:
        """What bytes that fit no row may be, beyond a signature of a fixed length and a tail."""
        return []

    def unwrap(self, container: Container, *, is_checked: bool = False) -> Item:
        """The key of one of `algorithms`. Its parts must agree, unless that is known already."""
        raise NotImplementedError

    def wrap(self, key: Item) -> Container:
        """Called only for a key of `container_schemes`."""
        raise NotImplementedError
