"""Signatures that put the verifier on each of its boundaries.

They are for the public key of all zero bytes. Its t1 is 0, so w'approx is A z whatever the
challenge, and any z and hints are valid under the commitment that follows from them. A forgery that
is to be refused therefore has exactly one fault.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from . import model
from .model import Level
from .ring import N, Q, centred, inverse_ntt, pack


class Forgery(NamedTuple):
    why: str
    hints: bytes
    # The one coefficient of z that is not zero.
    z_index: int = 0
    z_value: int = 0
    # The test of the model that it fails, if any.
    fault: str | None = None
    # How a verifier without that test would read the hints; see model.decode_hints.
    overrun: bool = False
    # A byte of the commitment to get wrong.
    wrong_byte: int | None = None


def zero_key(level: Level) -> bytes:
    return bytes(32 + level.k * N * 10 // 8)


def commitment_of(level: Level, forgery: Forgery, message: bytes) -> bytes:
    z = np.zeros(level.l * N, np.int64)
    z[forgery.z_index] = forgery.z_value
    draft = bytes(level.commitment_bytes) + pack(level.gamma1 - z, level.z_bits) + forgery.hints
    found = model.verify(level, zero_key(level), message, draft, overrun=forgery.overrun)
    commitment = bytearray(found.commitment)
    if forgery.wrong_byte is not None:
        commitment[forgery.wrong_byte] ^= 0x80
    return bytes(commitment)


def forgeries(level: Level) -> list[Forgery]:
    none = _hints(level, {})
    return [
        *_z_bounds(level),
        *_use_hint(level),
        *_well_formed_hints(level),
        *_malformed_hints(level),
        Forgery("the commitment's first byte is wrong", none, fault="commitment", wrong_byte=0),
        Forgery("the commitment's last byte is wrong", none, fault="commitment", wrong_byte=-1),
    ]


def hinted_values(level: Level) -> dict[str, int]:
    """The values of w'approx at which a hint is set."""
    gamma2 = level.gamma2
    return {
        "UseHint: low part 0, and the high part wraps down": 0,
        "UseHint: low part 0": 2 * gamma2,
        "UseHint: low part 1": 2 * gamma2 + 1,
        "UseHint: low part gamma2": gamma2,
        "UseHint: low part -gamma2 + 1": gamma2 + 1,
        "UseHint: the high part wraps up, at q - gamma2 - 1": Q - gamma2 - 1,
        "UseHint: Decompose wraps, at q - gamma2": Q - gamma2,
        "UseHint: Decompose wraps, at q - 1": Q - 1,
    }


def z_values(level: Level) -> dict[str, int]:
    return {
        "verify: z is just inside its + bound": level.z_bound - 1,
        "verify: z is just inside its - bound": 1 - level.z_bound,
        "verify: z is exactly at its + bound": level.z_bound,
        "verify: z is exactly at its - bound": -level.z_bound,
        "verify: z is the largest that can be encoded": level.gamma1,
        "verify: z is the smallest that can be encoded": 1 - level.gamma1,
    }


def _hints(level: Level, rows: dict[int, list[int]]) -> bytes:
    return model.encode_hints(level, [rows.get(row, []) for row in range(level.k)])


def _z_bounds(level: Level) -> Iterator[Forgery]:
    for why, value in z_values(level).items():
        # The very first and the very last coefficient, which a pipeline is likeliest to miss.
        index = level.l * N - 1 if value > 0 else 0
        fault = "z" if abs(value) >= level.z_bound else None
        yield Forgery(why, _hints(level, {}), index, value, fault)


def _use_hint(level: Level) -> Iterator[Forgery]:
    """With z = (v, 0, ...), w'approx is v times A's first column: solve for a v in range."""
    column = inverse_ntt(model.expand_matrix(level, bytes(32))[0][:, 0])
    inverses = np.array([[pow(value, -1, Q) for value in row] for row in column.tolist()])
    for why, target in hinted_values(level).items():
        solutions = centred(inverses * target)
        row, position = np.argwhere(abs(solutions) < level.z_bound)[-1].tolist()
        yield Forgery(why, _hints(level, {row: [position]}), 0, int(solutions[row, position]))


def _well_formed_hints(level: Level) -> Iterator[Forgery]:
    last, omega = level.k - 1, level.omega
    yield Forgery("hints: none", _hints(level, {}))
    yield Forgery("hints: omega, all in the first row", _hints(level, {0: [*range(omega)]}))
    yield Forgery(
        "hints: omega, all in the last row", _hints(level, {last: [*range(N - omega, N)]})
    )
    ends = {row: [0, N - 1] for row in range(level.k)}
    yield Forgery("hints: both ends of every row", _hints(level, ends))


def _malformed_hints(level: Level) -> Iterator[Forgery]:
    last, omega = level.k - 1, level.omega

    def changed(rows: dict[int, list[int]], index: int, value: int) -> bytes:
        encoded = bytearray(_hints(level, rows))
        encoded[index] = value
        return bytes(encoded)

    swapped = [*range(omega - 2), omega, omega - 1]
    # One more in the last row would be the first count, omega - 1, which is in order.
    full = {0: [*range(omega - 1)], last: [0]}
    cases = {
        "two are out of order": ("order", _hints(level, {0: [5, 3]})),
        "the last two of omega are out of order": ("order", _hints(level, {last: swapped})),
        "position 0 is repeated": ("repeat", _hints(level, {0: [0, 0]})),
        "position 255 is repeated": ("repeat", _hints(level, {last: [7, N - 1, N - 1]})),
        "the second count falls": ("falling count", changed({0: [3, 5]}, omega + 1, 1)),
        "the last count falls": ("falling count", changed({0: [0]}, -1, 0)),
        "the last count is 255": ("count above omega", changed({0: [3]}, -1, 255)),
        "omega + 1 are claimed": (
            "count above omega",
            changed({0: [*range(omega)]}, -1, omega + 1),
        ),
        "the first byte of padding is not zero": ("padding", changed({0: [3, 5]}, 2, 9)),
        "the last byte of padding is not zero": ("padding", changed({}, omega - 1, 0x80)),
    }
    for why, (fault, hints) in cases.items():
        yield Forgery(f"hints: {why}", hints, fault=fault)
    why = "hints: omega + 1, the last of them read from the counts"
    yield Forgery(why, changed(full, -1, omega + 1), fault="count above omega", overrun=True)
