"""How NIST's Falcon records use their generator and pack their signed messages."""

from typing import NamedTuple

from ...kat.drbg import Drbg
from ..interface import NONCE_BYTES
from ..signed_message import attach, detach

__all__ = ["Randomness", "attach", "detach", "randomness"]

_SEED_BYTES = 48


class Randomness(NamedTuple):
    keygen_seed: bytes
    nonce: bytes
    sign_seed: bytes

    def __repr__(self) -> str:
        # Either seed gives the secret key away.
        return "<Randomness>"


def randomness(record_seed: bytes) -> Randomness:
    drbg = Drbg(record_seed)
    return Randomness(drbg.draw(_SEED_BYTES), drbg.draw(NONCE_BYTES), drbg.draw(_SEED_BYTES))
