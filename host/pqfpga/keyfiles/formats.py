"""What a family of schemes tells the commands about its keys and signatures."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from .containers import Container

Kind = Literal["public key", "secret key", "signature", "signed message"]

KEY_KINDS: tuple[Kind, ...] = ("public key", "secret key")

# A vowel, or initials whose first is spoken with one, as in ml-dsa.
_TAKES_AN = re.compile(r"[aeiou]|[fhlmnrsx][^aeiou ]*-")


def with_article(*words: str | None) -> str:
    phrase = " ".join(filter(None, words))
    return f"{'an' if _TAKES_AN.match(phrase) else 'a'} {phrase}"


class Expected(NamedTuple):
    """What the user says that a file is. It settles only what the bytes leave open."""

    kind: Kind | None = None
    scheme: str | None = None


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
    # Whether it was read from PEM or DER.
    in_container: bool = False
    # Set if `data` is a secret key that was taken out of an expanded one.
    expansion: Expansion | None = None

    def __str__(self) -> str:
        if self.expansion:
            form = f"(expanded for the signer, {self.expansion.form})"
            return with_article(self.scheme, self.kind, form)
        if self.kind in KEY_KINDS and self.format:
            return with_article(self.scheme, self.kind, f"({self.format})")
        return with_article(self.format, self.scheme, self.kind)


class Formats(ABC):
    """The encodings of one family. None of this needs an IP.

    The methods that are not abstract describe a family with one form of each thing.
    """

    schemes: tuple[str, ...]
    # The first word of an expanded key, less its parameter set.
    expanded_tag: int
    # Those of the schemes whose keys have a standard SubjectPublicKeyInfo and PKCS#8.
    container_schemes: tuple[str, ...] = ()
    # Set if the seed of `keygen` may stand for the secret key.
    seed_bytes: int | None = None
    # For the help of `convert --to`.
    conversions: str = ""
    # Why else a well-formed signature may be refused, for the end of a sentence.
    mismatch_hint: str = ""

    @abstractmethod
    def identify(self, data: bytes, expected: Expected) -> Item | None:
        """What these bytes are, if they are well formed. `repairs` marks a variant encoding."""

    @abstractmethod
    def fault(self, data: bytes, expected: Expected) -> str | None:
        """What is wrong with bytes that `identify` refused, if they were meant for this family."""

    @abstractmethod
    def has_key_shape(self, data: bytes) -> bool:
        """Whether this may be a key, even a damaged one, and so must not be written over."""

    @abstractmethod
    def public_key_of(self, secret_key: Item) -> bytes: ...

    @abstractmethod
    def recover_secret_key(self, scheme: str, body: bytes) -> bytes:
        """The encoded secret key of the words after an expanded key's tag, or a ValueError."""

    def encoded_secret_key(self, secret_key: Item) -> bytes:
        """The same bytes for every form of one key."""
        return secret_key.data

    def convert(self, item: Item, target: str, message: bytes | None) -> Item | bytes | None:
        """The item in another form, or the bytes that it signs. None if there is no such form."""
        return None

    def raw(self, item: Item) -> bytes:
        """The item as a file with no container."""
        return item.data

    def unwrap(self, container: "Container") -> Item | None:
        """The key inside, or None if its algorithm is not of this family."""
        return None

    def wrap(self, key: Item) -> "Container":
        """Called only for a key of `container_schemes`."""
        raise NotImplementedError
