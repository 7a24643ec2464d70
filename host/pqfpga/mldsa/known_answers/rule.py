"""The inputs that follow from a rule, as kat/README.md states it. Stored digests depend on it."""

from collections.abc import Iterator
from dataclasses import replace

from ...kat.drbg import Drbg, nist_inputs
from ...runtime.messages import MAX_CONTEXT_BYTES
from ..interface import MU_BYTES, SEED_BYTES
from ..message import PREHASHES
from ..params import N, Params
from .record import Record

FORGED_MESSAGE = b"forged"


def ordinary_inputs() -> Iterator[Record]:
    """From NIST's seeds and messages: in turn plain, with a context, pre-hashed, and as mu."""
    prehashes = list(PREHASHES)
    for number, (record_seed, message) in enumerate(nist_inputs()):
        draw = Drbg(record_seed).draw
        seed, rnd = draw(SEED_BYTES), draw(SEED_BYTES)
        record = Record(number, seed=seed, message=message, rnd=None if number % 3 == 1 else rnd)
        turn, kind = divmod(number, 4)
        if kind in (1, 2):
            record = replace(record, context=draw(MAX_CONTEXT_BYTES // number))
        if kind == 2:
            record = replace(record, prehash=prehashes[turn % len(prehashes)])
        if kind == 3:
            record = replace(record, message=draw(MU_BYTES), form="mu")
        yield record


def alterations(record: Record, signature: bytes) -> dict[str, tuple[bytes, bytes]]:
    """Messages and signatures near a valid pair, which keep a lax verifier from passing.

    Each record tries another message, and one of the damaged signatures in turn. The first, whose
    signature is stored, tries them all.
    """
    damaged = {
        "a bit of the commitment changed": _flipped(signature, 0),
        "a bit of z changed": _flipped(signature, len(signature) // 2),
        "the count of hints changed": _flipped(signature, -1, 0x80),
        "the last byte cut off": signature[:-1],
        "a byte appended": signature + b"\0",
    }
    chosen = list(damaged) if record.number == 0 else [list(damaged)[record.number % len(damaged)]]
    return {
        "an altered message": (_flipped(record.message, -1), signature),
        **{what: (record.message, damaged[what]) for what in chosen},
    }


def with_t0(params: Params, secret_key: bytes, t0_row: bytes) -> bytes:
    """t0 is the end of a secret key. An empty row leaves it as it is."""
    t0 = t0_row * params.rows
    return secret_key[: len(secret_key) - len(t0)] + t0


def forged_signature(
    params: Params, commitment: bytes, z_index: int, z_value: int, hints: bytes
) -> bytes:
    """One whose z is zero but for one coefficient. Each is encoded as gamma1 - z."""
    size = params.signature_bytes - len(commitment) - len(hints)
    width = 8 * size // (N * params.columns)
    every_field = ((1 << 8 * size) - 1) // ((1 << width) - 1)
    z = (every_field << width - 1) - (z_value << width * z_index)
    return commitment + z.to_bytes(size, "little") + hints


def _flipped(data: bytes, index: int, mask: int = 1) -> bytes:
    changed = bytearray(data)
    changed[index] ^= mask
    return bytes(changed)
