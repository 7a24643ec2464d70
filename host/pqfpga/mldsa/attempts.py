"""How many attempts a signature took, found from outside the signer. For study, not for secrets."""

import hashlib

from ..runtime.messages import Bytes
from .interface import MAX_ATTEMPTS, MU_BYTES, SEED_BYTES
from .message import mu_of
from .params import PARAMETER_SETS, TR

# Another attempt's mask comes as close to z in one coefficient of 1,600 at most.
_COMPARED = 16


def count_attempts(
    secret_key: Bytes, message: Bytes, signature: Bytes, *, rnd: Bytes = bytes(SEED_BYTES)
) -> int:
    """For a signature without context or pre-hash. The default `rnd` is the deterministic one.

    z is the accepted attempt's mask y plus c s1, which is at most beta, and both are packed alike.
    The masks follow from the encoded secret key, so the first that lies near z is that attempt's.
    """
    key, signature = bytes(secret_key), bytes(signature)
    params = next((p for p in PARAMETER_SETS.values() if p.secret_key_bytes == len(key)), None)
    if params is None:
        raise ValueError(f"no encoded ML-DSA secret key has {len(key)} bytes")
    if len(signature) != params.signature_bytes:
        raise ValueError(
            f"an {params.name} signature has {params.signature_bytes} bytes, not {len(signature)}"
        )
    z_at, bits, beta = params.commitment_bytes, params.z_bits, params.beta
    size = bits * _COMPARED // 8
    z = _fields(signature[z_at : z_at + size], bits)
    mu = mu_of(key[TR], [bytes(2), bytes(message)])
    mask_seed = hashlib.shake_256(key[SEED_BYTES : TR.start] + bytes(rnd) + mu).digest(MU_BYTES)
    for attempt in range(MAX_ATTEMPTS):
        kappa = (attempt * params.columns).to_bytes(2, "little")
        y = _fields(hashlib.shake_256(mask_seed + kappa).digest(size), bits)
        if all(abs(a - b) <= beta for a, b in zip(y, z, strict=True)):
            return attempt + 1
    raise ValueError("the signature was not made from this key, message and rnd")


def _fields(data: bytes, bits: int) -> list[int]:
    packed = int.from_bytes(data, "little")
    return [packed >> (bits * index) & ((1 << bits) - 1) for index in range(_COMPARED)]
