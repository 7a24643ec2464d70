"""From a caller's message to what the IPs take: M' or its hash mu (FIPS 204, algorithms 2 to 5)."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..messages import Message, Payload, as_bytes, chunks, inline_or_hashed
from ..scheme import Options, flag
from .interface import MU_BYTES

OPTIONS = ("context", "prehash", "external_mu")
MAX_CONTEXT_BYTES = 255

# The DER of 2.16.840.1.101.3.4.2, NIST's hash algorithms, with room for one more arc.
_HASH_OID_PREFIX = bytes.fromhex("06096086480165030402")


class Prehash(NamedTuple):
    hashlib_name: str
    last_arc: int
    # Of an extendable-output function.
    output_bytes: int | None = None

    def encode(self, pieces: Iterable[bytes]) -> bytes:
        """The function's identifier, and then the hash."""
        hasher = hashlib.new(self.hashlib_name)
        for piece in pieces:
            hasher.update(piece)
        length = () if self.output_bytes is None else (self.output_bytes,)
        return _HASH_OID_PREFIX + bytes([self.last_arc]) + hasher.digest(*length)


PREHASHES = {
    "sha2-224": Prehash("sha224", 4),
    "sha2-256": Prehash("sha256", 1),
    "sha2-384": Prehash("sha384", 2),
    "sha2-512": Prehash("sha512", 3),
    "sha2-512/224": Prehash("sha512_224", 5),
    "sha2-512/256": Prehash("sha512_256", 6),
    "sha3-224": Prehash("sha3_224", 7),
    "sha3-256": Prehash("sha3_256", 8),
    "sha3-384": Prehash("sha3_384", 9),
    "sha3-512": Prehash("sha3_512", 10),
    "shake-128": Prehash("shake_128", 11, 32),
    "shake-256": Prehash("shake_256", 12, 64),
}


def mu_of(tr: bytes, pieces: Iterable[bytes]) -> bytes:
    """The message representative, from the pieces of M'."""
    shake = hashlib.shake_256(tr)
    for piece in pieces:
        shake.update(piece)
    return shake.digest(MU_BYTES)


@dataclass(frozen=True)
class Framing:
    """How the messages of one call are to be read."""

    context: bytes
    prehash: Prehash | None
    external_mu: bool

    @classmethod
    def of(cls, options: Options) -> "Framing":
        given = options.get("context")
        context = b"" if given is None else as_bytes(given, "context")
        if len(context) > MAX_CONTEXT_BYTES:
            raise ValueError(
                f"the context may have at most {MAX_CONTEXT_BYTES} bytes, not {len(context)}"
            )
        prehash = _prehash(options.get("prehash"))
        external_mu = flag(options, "external_mu")
        if external_mu and (context or prehash):
            raise ValueError("an external mu takes no context or prehash: they go into mu itself")
        return cls(context, prehash, external_mu)

    def payload(self, message: Message, tr: bytes) -> Payload:
        if self.external_mu:
            return Payload(_read_mu(message), True)
        return inline_or_hashed(self._formatted(message), lambda pieces: mu_of(tr, pieces))

    def _formatted(self, message: Message) -> Iterator[bytes]:
        prefix = bytes([self.prehash is not None, len(self.context)]) + self.context
        body = [self.prehash.encode(chunks(message))] if self.prehash else chunks(message)
        return itertools.chain([prefix], body)


def _prehash(name: object) -> Prehash | None:
    if name is None:
        return None
    if not isinstance(name, str):
        raise TypeError(f"prehash= names a hash function with a str, not {type(name).__name__}")
    if name.lower() not in PREHASHES:
        raise ValueError(f"unknown prehash {name!r}; choose from {', '.join(PREHASHES)}")
    return PREHASHES[name.lower()]


def _read_mu(message: Message) -> bytes:
    mu = b""
    for piece in chunks(message):
        mu += piece
        if len(mu) > MU_BYTES:
            raise ValueError(f"an external mu has {MU_BYTES} bytes, and this message has more")
    if len(mu) != MU_BYTES:
        raise ValueError(f"an external mu has {MU_BYTES} bytes, not {len(mu)}")
    return mu
