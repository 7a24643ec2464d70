"""Falcon's keys and signatures as numpy arrays, and back. This module is public.

Everything here runs on the host, takes the degree from its input, and raises a ValueError that
names the cause for what is malformed. Polynomials have the coefficient of x^i at index i.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.messages import Bytes, Message, as_bytes, check_message, chunks
from ..runtime.scheme import KeyKind
from . import bits, ring
from .interface import MAX_SIGNATURE_BYTES, NONCE_BYTES
from .params import PARAMETER_SETS, Params, Q, preview_error
from .point import hash_to_point
from .ring import Polynomial

__all__ = [
    "SecretKey",
    "Signature",
    "decode_public_key",
    "decode_secret_key",
    "decode_signature",
    "encode_public_key",
    "encode_secret_key",
    "encode_signature",
    "public_key_of",
    "recover_s1",
]

_H_BITS = 14
_BIG_FG_BITS = 8
_CT_BITS = 12

# The high half of a signature's first byte; the low half is logn.
_HEADERS = {"padded": 0x30, "compressed": 0x30, "ct": 0x50}


@dataclass(frozen=True, eq=False, repr=False)
class SecretKey:
    """The basis of a secret key, with f*G - g*F = q if it is sound. Its repr shows none of it."""

    f: Polynomial
    g: Polynomial
    F: Polynomial
    G: Polynomial


@dataclass(frozen=True, eq=False)
class Signature:
    """`format` is "padded", "compressed" or "ct". One of the padded size counts as padded."""

    nonce: bytes
    s2: Polynomial
    format: str


def decode_public_key(public_key: Bytes) -> Polynomial:
    """h, with coefficients from 0 to q - 1."""
    params, body = _key_body(public_key, "public")
    h = bits.unpack(body, _H_BITS, signed=False)
    if h.max() >= Q:
        # As recent previews of FN-DSA do.
        if is_packed_from_the_low_bit(body):
            raise preview_error(params, "public")
        raise ValueError(f"malformed {params.name} public key: a coefficient is out of range")
    return h


def is_packed_from_the_low_bit(body: bytes) -> bool:
    """Of h. By chance, all n fields of 14 bits are below q with probability 0.751^n."""
    # That order is Falcon's of the bytes in reverse.
    forward, backward = (bits.unpack(each, _H_BITS, signed=False) for each in (body, body[::-1]))
    return bool(backward.max() < Q <= forward.max())


def encode_public_key(h: ArrayLike) -> bytes:
    params = _params_of(h)
    body = bits.pack(_polynomial(h, "h", params, 0, Q - 1), _H_BITS)
    return bytes([params.key_header("public")]) + body


def decode_secret_key(secret_key: Bytes) -> SecretKey:
    """The stored f, g and F, and the G that follows from them modulo q."""
    params, f, g, big_f = _stored_polynomials(secret_key)
    big_g = ring.centred(ring.multiply(_public_polynomial(params, f, g), big_f))
    if abs(big_g).max() > _largest(_BIG_FG_BITS):
        raise ValueError(f"malformed {params.name} secret key: G has a coefficient above 127")
    return SecretKey(f, g, big_f, big_g)


def encode_secret_key(f: ArrayLike, g: ArrayLike, F: ArrayLike) -> bytes:
    """Only the ranges are checked, not that the three make a key."""
    params = _params_of(f)
    parts = (("f", f, params.fg_bits), ("g", g, params.fg_bits), ("F", F, _BIG_FG_BITS))
    return bytes([params.key_header("secret")]) + b"".join(
        bits.pack(_polynomial(values, name, params, -_largest(width), _largest(width)), width)
        for name, values, width in parts
    )


def public_key_of(secret_key: Bytes) -> bytes:
    """The encoded public key, which depends on f and g alone."""
    params, f, g, _ = _stored_polynomials(secret_key)
    return encode_public_key(_public_polynomial(params, f, g))


def decode_signature(signature: Bytes) -> Signature:
    """The parts of a detached signature. That it decodes does not mean that it is valid."""
    data = as_bytes(signature, "the signature")
    try:
        return _decode_signature(data)
    except ValueError as error:
        raise ValueError(f"malformed Falcon signature: {error}") from None


def encode_signature(nonce: Bytes, s2: ArrayLike, *, format: str = "padded") -> bytes:
    if format not in _HEADERS:
        raise ValueError(f"unknown signature format {format!r}; choose from {', '.join(_HEADERS)}")
    nonce = as_bytes(nonce, "the nonce")
    if len(nonce) != NONCE_BYTES:
        raise ValueError(f"the nonce must have {NONCE_BYTES} bytes, not {len(nonce)}")
    params = _params_of(s2)
    values = _polynomial(s2, "s2", params, -_largest(_CT_BITS), _largest(_CT_BITS))
    body = bits.pack(values, _CT_BITS) if format == "ct" else bits.compress(values)
    data = bytes([_HEADERS[format] | params.logn]) + nonce + body
    if format != "padded":
        return data
    if len(data) > params.padded_signature_bytes:
        raise ValueError(
            f"this signature takes {len(data)} bytes, and a padded one has "
            f"{params.padded_signature_bytes}; keep it compressed or ct, or sign again"
        )
    return data.ljust(params.padded_signature_bytes, b"\0")


def recover_s1(public_key: Bytes, message: Message, signature: Bytes) -> Polynomial:
    """The half of a signature that is not sent: HashToPoint(nonce, message) - s2*h, centred."""
    check_message(message)
    h, decoded = decode_public_key(public_key), decode_signature(signature)
    if len(decoded.s2) != len(h):
        raise ValueError(f"the signature is falcon-{len(decoded.s2)}'s, the key falcon-{len(h)}'s")
    pieces = (piece for part in (decoded.nonce, message) for piece in chunks(part))
    point = np.frombuffer(hash_to_point(pieces, len(h)), "<u2").astype(np.int64)
    return ring.centred(point - ring.multiply(decoded.s2, h))


def _largest(width: int) -> int:
    """Of a signed field. The one value beyond its negative is forbidden."""
    return (1 << width - 1) - 1


def _params_of(values: ArrayLike) -> Params:
    shape = np.shape(values)
    for params in PARAMETER_SETS.values():
        if shape == (params.n,):
            return params
    raise ValueError(f"a polynomial has 512 or 1024 coefficients, not the shape {shape}")


def _polynomial(values: ArrayLike, name: str, params: Params, low: int, high: int) -> Polynomial:
    array = np.asarray(values)
    if array.shape != (params.n,) or array.dtype.kind not in "iu":
        raise ValueError(f"{name} must be {params.n} integers")
    if int(array.min()) < low or int(array.max()) > high:
        raise ValueError(f"the coefficients of {name} must be from {low} to {high}")
    return array.astype(np.int64)


def _key_body(key: Bytes, kind: KeyKind) -> tuple[Params, bytes]:
    data = as_bytes(key, f"the {kind} key")
    params = min(PARAMETER_SETS.values(), key=lambda p: abs(p.key_bytes(kind) - len(data)))
    params.check_key(data, kind)
    return params, data[1:]


def _stored_polynomials(secret_key: Bytes) -> tuple[Params, Polynomial, Polynomial, Polynomial]:
    params, body = _key_body(secret_key, "secret")
    small = bits.unpack(body[: -params.n], params.fg_bits, signed=True)
    big_f = bits.unpack(body[-params.n :], _BIG_FG_BITS, signed=True)
    if small.min() < -_largest(params.fg_bits) or big_f.min() < -_largest(_BIG_FG_BITS):
        raise ValueError(f"malformed {params.name} secret key: a coefficient is out of range")
    return params, small[: params.n], small[params.n :], big_f


def _public_polynomial(params: Params, f: Polynomial, g: Polynomial) -> Polynomial:
    try:
        return ring.divide(g, f)
    except ZeroDivisionError:
        raise ValueError(f"malformed {params.name} secret key: f has no inverse modulo q") from None


def _decode_signature(data: bytes) -> Signature:
    if not NONCE_BYTES < len(data) <= MAX_SIGNATURE_BYTES:
        raise ValueError(f"none has {len(data):,} bytes")
    header, nonce, body = data[0], data[1 : 1 + NONCE_BYTES], data[1 + NONCE_BYTES :]
    for params in PARAMETER_SETS.values():
        if header == _HEADERS["ct"] | params.logn:
            if len(data) != params.ct_signature_bytes:
                raise ValueError(f"a ct one has {params.ct_signature_bytes} bytes, not {len(data)}")
            s2 = bits.unpack(body, _CT_BITS, signed=True)
            if s2.min() < -_largest(_CT_BITS):
                raise ValueError("a coefficient is out of range")
            return Signature(nonce, s2, "ct")
        if header == _HEADERS["compressed"] | params.logn:
            s2, rest = bits.decompress(body, params.n)
            padded = len(data) == params.padded_signature_bytes
            if any(rest) if padded else rest:
                raise ValueError("bytes that are not its padding follow the last coefficient")
            return Signature(nonce, s2, "padded" if padded else "compressed")
    raise ValueError("its first byte is none of 0x39, 0x3a, 0x59 and 0x5a")
