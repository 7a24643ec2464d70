"""HAWK's parameter sets, as far as the host needs them."""

from dataclasses import dataclass

from ..runtime.key_lengths import check_key_length
from ..runtime.scheme import KeyKind
from . import interface

SAMPLER_SEED_BYTES = 40


@dataclass(frozen=True)
class Rice:
    """A Golomb-Rice code, which stores `low` bits plainly and holds -2^high to 2^high - 1."""

    low: int
    high: int


@dataclass(frozen=True)
class Params:
    logn: int
    q00: Rice
    q01: Rice
    s1: Rice

    @property
    def n(self) -> int:
        return 1 << self.logn

    @property
    def name(self) -> str:
        return f"hawk-{self.n}"

    @property
    def kgseed_bytes(self) -> int:
        return self._size("KEYGEN_UNIT")

    @property
    def signing_unit_bytes(self) -> int:
        return self._size("SIGNING_UNIT")

    @property
    def salt_bytes(self) -> int:
        return self.signing_unit_bytes - SAMPLER_SEED_BYTES

    @property
    def hpub_bytes(self) -> int:
        return self._size("HPUB")

    @property
    def public_key_bytes(self) -> int:
        return self._size("PUBLIC_KEY")

    @property
    def secret_key_bytes(self) -> int:
        return self._size("SECRET_KEY")

    @property
    def joined_key_bytes(self) -> int:
        return self.secret_key_bytes + self.public_key_bytes

    @property
    def signature_bytes(self) -> int:
        return self._size("SIGNATURE")

    def check_length(self, key: bytes, kind: KeyKind) -> None:
        if (kind, len(key)) != ("secret", self.joined_key_bytes):
            check_key_length(key, kind, self, PARAMETER_SETS.values())

    def _size(self, what: str) -> int:
        size: int = getattr(interface, f"{what}_BYTES_{self.n}")
        return size


PARAMETER_SETS: dict[str, Params] = {
    params.name: params
    for params in (
        Params(8, q00=Rice(5, 9), q01=Rice(8, 11), s1=Rice(5, 9)),
        Params(9, q00=Rice(5, 9), q01=Rice(9, 12), s1=Rice(5, 9)),
        Params(10, q00=Rice(6, 10), q01=Rice(10, 14), s1=Rice(6, 10)),
    )
}
