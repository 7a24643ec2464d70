"""The options that say what an ML-DSA message is (FIPS 204, algorithms 2 to 5)."""

import hashlib
import re
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from ..keyfiles.text import as_text
from ..runtime.messages import Message, as_context, chunks
from ..runtime.options import Options, flag
from ..runtime.scheme import Framing
from .interface import MU_BYTES
from .keys import public_key_hash

# The DER of 2.16.840.1.101.3.4.2, NIST's hash algorithms, with room for one more arc.
_HASH_OID_PREFIX = bytes.fromhex("06096086480165030402")


class Prehash(NamedTuple):
    hashlib_name: str
    last_arc: int
    # Of an extendable-output function.
    output_bytes: int | None = None

    @property
    def identifier(self) -> bytes:
        return _HASH_OID_PREFIX + bytes([self.last_arc])

    @property
    def digest_bytes(self) -> int:
        return self.output_bytes or hashlib.new(self.hashlib_name).digest_size

    def digest(self, pieces: Iterable[bytes]) -> bytes:
        hasher = hashlib.new(self.hashlib_name)
        for piece in pieces:
            hasher.update(piece)
        length = () if self.output_bytes is None else (self.output_bytes,)
        return hasher.digest(*length)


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

_WITHOUT_PUNCTUATION = str.maketrans("", "", "-_/")
# Each also as other tools spell it, such as SHA-512 and sha512_256.
_SPELLINGS = {
    spelling.translate(_WITHOUT_PUNCTUATION): prehash
    for name, prehash in PREHASHES.items()
    for spelling in (name, name.replace("sha2-", "sha"))
}
# Room for a digest in hex with separators, after the name of a file.
_EXAMINED_BYTES = 1024


def mu_of(tr: bytes, pieces: Iterable[bytes]) -> bytes:
    """The message representative, from the pieces of M'."""
    shake = hashlib.shake_256(tr)
    for piece in pieces:
        shake.update(piece)
    return shake.digest(MU_BYTES)


def framing_of(options: Options) -> Framing:
    context = as_context(options.get("context"))
    prehash, prehashed = _prehash(options, "prehash"), _prehash(options, "prehashed")
    if prehash and prehashed:
        raise ValueError("give prehash for a message, or prehashed for its digest, not both")
    framing = Framing(context, deterministic=flag(options, "deterministic"))
    if flag(options, "internal"):
        if context or prehash or prehashed or flag(options, "external_mu"):
            raise ValueError(
                "the internal interface takes the message as it is, with no context or prehash, "
                "and is neither prehashed nor an external mu"
            )
        return framing._replace(external_mu=True, digest=_internal_mu, digest_takes_key=True)
    if flag(options, "external_mu"):
        if context or prehash or prehashed:
            raise ValueError(
                "an external mu takes no context or prehash, and is not prehashed: "
                "they go into mu itself"
            )
        read = partial(_read_exactly, size=MU_BYTES, what="an external mu")
        return framing._replace(external_mu=True, digest=read)
    if prehashed:
        read = partial(_read_exactly, size=prehashed.digest_bytes, what="the prehashed digest")
        return framing._replace(digest_arc=prehashed.last_arc, digest=read)
    if prehash:
        return framing._replace(
            digest_arc=prehash.last_arc, digest=lambda message: prehash.digest(chunks(message))
        )
    return framing


def _prehash(options: Options, option: str) -> Prehash | None:
    name = options.get(option)
    if name is None:
        return None
    if not isinstance(name, str):
        raise TypeError(f"{option}= names a hash function with a str, not {type(name).__name__}")
    prehash = _SPELLINGS.get(name.lower().translate(_WITHOUT_PUNCTUATION))
    if prehash is None:
        raise ValueError(f"unknown {option} {name!r}; choose from {', '.join(PREHASHES)}")
    return prehash


def _internal_mu(public_key: bytes, message: Message) -> bytes:
    return mu_of(public_key_hash(public_key), chunks(message))


def _read_exactly(message: Message, size: int, what: str) -> bytes:
    data = b""
    for piece in chunks(message):
        data += piece
        if len(data) > size:
            fault = f"{what} has {size} bytes, and this message has more"
            if re.search(
                rf"(?i)(?:[0-9a-f]{{2}}[\s:]*){{{size}}}", as_text(data[:_EXAMINED_BYTES])
            ):
                fault += ": it looks like hex, and raw bytes are needed, as `xxd -r -p` gives"
            raise ValueError(fault)
    if len(data) != size:
        raise ValueError(f"{what} has {size} bytes, not {len(data)}")
    return data
