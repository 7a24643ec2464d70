"""Seeded damage to keys, signatures and files, and what a decoder makes of it."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

_Value = TypeVar("_Value")


def mutated(rng: random.Random, data: bytes) -> bytes:
    """One change, as often as not near an end, where the headers and the padding are."""
    size = len(data)
    at = rng.choice(
        [rng.randrange(size), rng.randrange(size), rng.randrange(2), size - 1 - rng.randrange(3)]
    )
    before, after = data[:at], data[at + 1 :]
    return rng.choice(
        [
            before + bytes([data[at] ^ 1 << rng.randrange(8)]) + after,
            before + rng.choice([b"\0", b"\xff", b"\x80", rng.randbytes(1)]) + after,
            before + bytes(3) + data[at + 3 :],
            before + after,
            before + rng.randbytes(1) + data[at:],
            before,
            data + bytes(rng.randrange(1, 20)),
            data.rstrip(b"\0") + rng.choice([b"", b"\0", b"\n"]),
        ]
    )


def mutations(originals: Sequence[bytes], count: int, seed: int) -> list[bytes]:
    rng = random.Random(seed)
    return [mutated(rng, rng.choice(originals)) for _ in range(count)]


def outcome(function: Callable[[bytes], _Value], data: bytes) -> _Value | None:
    """The result, or None for a ValueError. Any other exception fails the check."""
    try:
        return function(data)
    except ValueError:
        return None
    except Exception as error:
        raise AssertionError(f"{type(error).__name__} for {data!r}") from error
