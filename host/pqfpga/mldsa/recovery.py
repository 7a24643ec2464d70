"""The secret key of an expanded key, from the vectors in it: docs/internals/expanded-keys.md."""

import numpy as np

from ..runtime.polynomials import pack_fields, transforms
from . import keys
from .params import TR, N, Params, Q


def secret_key_of(params: Params, body: bytes) -> bytes:
    """`body` is what follows the tag. Whether the parts agree is left to the caller's check."""
    head = body[: TR.stop]
    short = params.columns + params.rows
    residues = np.frombuffer(body, "<i4", (short + params.rows) * N, TR.stop).astype(np.int64)
    inverse = transforms(Q, keys.ZETA)[1]
    vectors = (residues.reshape(-1, N) % Q @ inverse + Q // 2) % Q - Q // 2
    s, t0 = vectors[:short], vectors[short:]
    half = 1 << (keys.DROPPED_BITS - 1)
    if abs(s).max() > params.eta or t0.min() <= -half or t0.max() > half:
        raise ValueError("a coefficient of s1, s2 or t0 is out of range")
    packed = pack_fields(params.eta - s, keys.short_bits(params))
    return head + packed + pack_fields(half - t0, keys.DROPPED_BITS)
