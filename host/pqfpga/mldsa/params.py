"""ML-DSA's three parameter sets (FIPS 204, table 1), and the lengths of their keys."""

from dataclasses import dataclass

from ..runtime.key_lengths import check_key_length
from ..runtime.scheme import KeyKind
from . import interface
from .interface import MU_BYTES, SEED_BYTES

Q = 8380417
N = 256

# An encoded secret key starts with rho, K and tr, the hash of the public key.
TR = slice(2 * SEED_BYTES, 2 * SEED_BYTES + MU_BYTES)


@dataclass(frozen=True)
class Params:
    level: int
    # The matrix A has k rows and l columns.
    rows: int
    columns: int
    # The largest magnitude in s1 and s2.
    eta: int
    # The largest magnitude in c s1 and c s2.
    beta: int
    # A signature starts with the commitment hash, and then z at this width.
    commitment_bytes: int
    z_bits: int
    # omega, the most hints in a signature.
    max_hints: int
    # Its identifier in PEM and DER, and that of a key for HashML-DSA with SHA-512 alone.
    oid: str
    hash_oid: str
    public_key_bytes: int
    secret_key_bytes: int
    expanded_key_bytes: int
    signature_bytes: int

    @property
    def name(self) -> str:
        return f"ml-dsa-{self.level}"

    def key_lengths(self, kind: KeyKind) -> tuple[int, ...]:
        """Of a raw key. A secret one may be its seed."""
        return (self.public_key_bytes,) if kind == "public" else (self.secret_key_bytes, SEED_BYTES)

    def check_key(self, key: bytes, kind: KeyKind) -> None:
        family = PARAMETER_SETS.values()
        check_key_length(key, kind, self, family, article="an", seed_bytes=SEED_BYTES)


PARAMETER_SETS = {
    params.name: params
    for params in (
        Params(
            level=44,
            rows=4,
            columns=4,
            eta=2,
            beta=78,
            commitment_bytes=32,
            z_bits=18,
            max_hints=80,
            oid="2.16.840.1.101.3.4.3.17",
            hash_oid="2.16.840.1.101.3.4.3.32",
            public_key_bytes=interface.PUBLIC_KEY_BYTES_44,
            secret_key_bytes=interface.SECRET_KEY_BYTES_44,
            expanded_key_bytes=interface.EXPANDED_KEY_BYTES_44,
            signature_bytes=interface.SIGNATURE_BYTES_44,
        ),
        Params(
            level=65,
            rows=6,
            columns=5,
            eta=4,
            beta=196,
            commitment_bytes=48,
            z_bits=20,
            max_hints=55,
            oid="2.16.840.1.101.3.4.3.18",
            hash_oid="2.16.840.1.101.3.4.3.33",
            public_key_bytes=interface.PUBLIC_KEY_BYTES_65,
            secret_key_bytes=interface.SECRET_KEY_BYTES_65,
            expanded_key_bytes=interface.EXPANDED_KEY_BYTES_65,
            signature_bytes=interface.SIGNATURE_BYTES_65,
        ),
        Params(
            level=87,
            rows=8,
            columns=7,
            eta=2,
            beta=120,
            commitment_bytes=64,
            z_bits=20,
            max_hints=75,
            oid="2.16.840.1.101.3.4.3.19",
            hash_oid="2.16.840.1.101.3.4.3.34",
            public_key_bytes=interface.PUBLIC_KEY_BYTES_87,
            secret_key_bytes=interface.SECRET_KEY_BYTES_87,
            expanded_key_bytes=interface.EXPANDED_KEY_BYTES_87,
            signature_bytes=interface.SIGNATURE_BYTES_87,
        ),
    )
}
