"""HAETAE's three modes, and the lengths of their keys."""

from dataclasses import dataclass

from ..runtime.key_lengths import check_key_length
from ..runtime.polynomials import N
from ..runtime.scheme import KeyKind
from . import interface
from .interface import SEED_BYTES

Q = 64513
S1_BITS = 2


@dataclass(frozen=True)
class Params:
    mode: int
    # The matrix A has k rows and l columns. s1 has l - 1 rows, and s2 has k.
    rows: int
    columns: int
    # The weight of a challenge.
    tau: int
    # The largest score of a candidate that becomes the key.
    score_bound: int
    # Whether t is about half of a + G s1 + s2, or else the transform of -2 (G s1 + s2).
    is_rounded: bool
    # What a signature's two length bytes count from: for the high parts of z, and for the hints.
    stream_bases: tuple[int, int]
    public_key_bytes: int
    secret_key_bytes: int
    signature_bytes: int

    @property
    def name(self) -> str:
        return f"haetae-{self.mode}"

    @property
    def t_bits(self) -> int:
        return 15 if self.is_rounded else 16

    @property
    def s2_reach(self) -> int:
        """The largest magnitude in s2, which takes up the rounding of t."""
        return 2 if self.is_rounded else 1

    @property
    def s2_bits(self) -> int:
        return (2 * self.s2_reach).bit_length()

    # The parts of a secret key after its public key, which is rho and t.

    @property
    def s1(self) -> slice:
        start = self.public_key_bytes
        return slice(start, start + (self.columns - 1) * S1_BITS * N // 8)

    @property
    def s2(self) -> slice:
        return slice(self.s1.stop, self.kappa.start)

    @property
    def kappa(self) -> slice:
        return slice(self.secret_key_bytes - SEED_BYTES, self.secret_key_bytes)

    def check_length(self, key: bytes, kind: KeyKind) -> None:
        check_key_length(key, kind, self, PARAMETER_SETS.values())


PARAMETER_SETS = {
    params.name: params
    for params in (
        Params(
            mode=2,
            rows=2,
            columns=4,
            tau=58,
            score_bound=611_098,
            is_rounded=True,
            stream_bases=(132, 7),
            public_key_bytes=interface.PUBLIC_KEY_BYTES_2,
            secret_key_bytes=interface.SECRET_KEY_BYTES_2,
            signature_bytes=interface.SIGNATURE_BYTES_2,
        ),
        Params(
            mode=3,
            rows=3,
            columns=6,
            tau=80,
            score_bound=852_505,
            is_rounded=True,
            stream_bases=(376, 127),
            public_key_bytes=interface.PUBLIC_KEY_BYTES_3,
            secret_key_bytes=interface.SECRET_KEY_BYTES_3,
            signature_bytes=interface.SIGNATURE_BYTES_3,
        ),
        Params(
            mode=5,
            rows=4,
            columns=7,
            tau=128,
            score_bound=778_065,
            is_rounded=False,
            stream_bases=(501, 358),
            public_key_bytes=interface.PUBLIC_KEY_BYTES_5,
            secret_key_bytes=interface.SECRET_KEY_BYTES_5,
            signature_bytes=interface.SIGNATURE_BYTES_5,
        ),
    )
}
