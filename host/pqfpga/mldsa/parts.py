"""The polynomials in a key pair and in a signature (FIPS 204, 7.2). For study, not for secrets.

The last axis of each array holds the 256 coefficients of a polynomial.
"""

import hashlib
from dataclasses import dataclass

import numpy as np

from ..runtime.messages import Bytes
from ..runtime.polynomials import Polynomials, transforms, unpack_fields
from . import keys
from .interface import SEED_BYTES
from .params import PARAMETER_SETS, TR, N, Params, Q

_SIGN_BYTES = 8
# Two blocks of SHAKE256. Appendix C asks for at least 221 bytes.
_BALL_BYTES = 272


@dataclass(frozen=True, repr=False)
class KeyParts:
    """A s1 + s2 = t1 2^13 + t0. A and t1 are public."""

    A: Polynomials  # as coefficients, not in the NTT's form in which it is drawn
    t1: Polynomials
    s1: Polynomials
    s2: Polynomials
    t0: Polynomials


@dataclass(frozen=True)
class SignatureParts:
    c: Polynomials  # the challenge that the signature's hash stands for
    z: Polynomials
    hints: Polynomials  # 0 or 1


def decode_key(secret_key: Bytes) -> KeyParts:
    """Of an encoded secret key. A damaged one is a ValueError."""
    key = bytes(secret_key)
    params = _params_of("secret key", len(key))
    public_key = keys.public_key_of(params, key)
    rho, rows, columns = key[:SEED_BYTES], params.rows, params.columns
    drawn = np.array([[keys.matrix_entry(rho, i, j) for j in range(columns)] for i in range(rows)])
    width = keys.short_bits(params)
    t0_at = TR.stop + (columns + rows) * width * N // 8
    short = params.eta - _polynomials(key[TR.stop : t0_at], width)
    return KeyParts(
        A=drawn @ transforms(Q, keys.ZETA)[1] % Q,
        t1=_polynomials(public_key[SEED_BYTES:], Q.bit_length() - keys.DROPPED_BITS),
        s1=short[:columns],
        s2=short[columns:],
        t0=(1 << keys.DROPPED_BITS - 1) - _polynomials(key[t0_at:], keys.DROPPED_BITS),
    )


def decode_signature(signature: Bytes) -> SignatureParts:
    """This is no verification: it checks the length alone."""
    data = bytes(signature)
    params = _params_of("signature", len(data))
    z_at, hints_at = params.commitment_bytes, len(data) - params.max_hints - params.rows
    z = (1 << params.z_bits - 1) - _polynomials(data[z_at:hints_at], params.z_bits)
    # The places of all hints, and then where each polynomial's end among them.
    places, ends = data[hints_at : -params.rows], data[-params.rows :]
    hints = np.zeros((params.rows, N), dtype=np.int64)
    for row, start, end in zip(hints, [0, *ends], ends, strict=False):
        row[list(places[start:end])] = 1
    return SignatureParts(_challenge(data[:z_at], params.beta // params.eta), z, hints)


def _params_of(kind: str, length: int) -> Params:
    for params in PARAMETER_SETS.values():
        if length == (params.signature_bytes if kind == "signature" else params.secret_key_bytes):
            return params
    raise ValueError(f"no encoded ML-DSA {kind} has {length} bytes")


def _polynomials(data: bytes, width: int) -> Polynomials:
    return unpack_fields(data, width).reshape(-1, N)


def _challenge(commitment: bytes, weight: int) -> Polynomials:
    """SampleInBall, algorithm 29."""
    stream = hashlib.shake_256(commitment).digest(_BALL_BYTES)
    signs, draws = unpack_fields(stream[:_SIGN_BYTES], 1), iter(stream[_SIGN_BYTES:])
    c = np.zeros(N, dtype=np.int64)
    for last, sign in zip(range(N - weight, N), signs, strict=False):
        place = next(draw for draw in draws if draw <= last)
        c[last] = c[place]
        c[place] = 1 - 2 * sign
    return c
