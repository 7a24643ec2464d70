"""ML-DSA from the algorithms of FIPS 204, keeping the values that decide its branches.

It shares nothing with the driver or the kernels. It finds inputs and says what they reach, and
gives no expected answer.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import shake_128, shake_256
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .ring import N, Polynomials, Q, centred, decompose, inverse_ntt, ntt, pack, unpack

DROPPED_BITS = 13
SHAKE256_RATE = 136
# Five blocks of SHAKE128. A sixth takes 25 rejections, where 0.25 are expected.
MATRIX_ENTRY_BYTES = 840
_SECRET_STREAM_BYTES = 4 * SHAKE256_RATE

Flags = NDArray[np.bool_]


class Level(NamedTuple):
    """A column of table 1."""

    k: int
    l: int  # noqa: E741 (the standard's name)
    eta: int
    tau: int
    gamma1: int
    gamma2: int
    omega: int
    commitment_bytes: int

    @property
    def z_bound(self) -> int:
        return self.gamma1 - self.tau * self.eta

    @property
    def r0_bound(self) -> int:
        return self.gamma2 - self.tau * self.eta

    @property
    def z_bits(self) -> int:
        return self.gamma1.bit_length()

    @property
    def high_values(self) -> int:
        return (Q - 1) // (2 * self.gamma2)


LEVELS = {
    "ml-dsa-44": Level(4, 4, 2, 39, 1 << 17, (Q - 1) // 88, 80, 32),
    "ml-dsa-65": Level(6, 5, 4, 49, 1 << 19, (Q - 1) // 32, 55, 48),
    "ml-dsa-87": Level(8, 7, 2, 60, 1 << 19, (Q - 1) // 32, 75, 64),
}


def split_seed(level: Level, seed: bytes) -> tuple[bytes, bytes, bytes]:
    """rho, rho' and K."""
    stream = shake_256(seed + bytes([level.k, level.l])).digest(128)
    return stream[:32], stream[32:96], stream[96:]


def matrix_streams(level: Level, rho: bytes) -> bytes:
    return b"".join(
        shake_128(rho + bytes([column, row])).digest(MATRIX_ENTRY_BYTES)
        for row in range(level.k)
        for column in range(level.l)
    )


def _first_accepted(candidates: Polynomials, accepted: Flags) -> tuple[Polynomials, Flags]:
    """The 256 values that each row yields, and which candidates were looked at."""
    looked_at: Flags = np.less(np.cumsum(accepted, axis=1) - accepted, N)
    return candidates[accepted & looked_at].reshape(len(candidates), N), looked_at


def expand_matrix(level: Level, rho: bytes) -> tuple[Polynomials, Polynomials]:
    """Algorithm 32: A, and each entry's candidates, with -1 for those after the last one used."""
    streams = matrix_streams(level, rho)
    triples = np.ndarray(len(streams) // 3, "<u4", streams + b"\0", strides=(3,))
    candidates = (triples & 0x7FFFFF).astype(np.int64).reshape(level.k * level.l, -1)
    entries, looked_at = _first_accepted(candidates, candidates < Q)
    return entries.reshape(level.k, level.l, N), np.where(looked_at, candidates, -1)


def expand_secrets(level: Level, rho_prime: bytes) -> tuple[Polynomials, Polynomials]:
    """Algorithm 33: s1 and then s2, and the bytes that each polynomial took."""
    count = level.l + level.k
    streams = b"".join(
        shake_256(rho_prime + bytes([index, 0])).digest(_SECRET_STREAM_BYTES)
        for index in range(count)
    )
    octets = np.frombuffer(streams, np.uint8)
    halves = np.stack([octets & 15, octets >> 4], axis=1).astype(np.int64).reshape(count, -1)
    kept, looked_at = _first_accepted(halves, halves < (15 if level.eta == 2 else 9))
    return level.eta - kept % (2 * level.eta + 1), (looked_at.sum(axis=1) + 1) // 2


def sample_in_ball(level: Level, commitment: bytes) -> tuple[Polynomials, int]:
    """Algorithm 29: the challenge, and the bytes that it took."""
    stream = shake_256(commitment).digest(2 * SHAKE256_RATE)
    signs, used = int.from_bytes(stream[:8], "little"), 8
    challenge = [0] * N
    for step, top in enumerate(range(N - level.tau, N)):
        while stream[used] > top:
            used += 1
        challenge[top] = challenge[stream[used]]
        challenge[stream[used]] = 1 - 2 * (signs >> step & 1)
        used += 1
    return np.array(challenge), used


def times_matrix(matrix: Polynomials, vector: Polynomials) -> Polynomials:
    return inverse_ntt(np.einsum("ijn,jn->in", matrix, ntt(vector)))


def commit(level: Level, mu: bytes, high: Polynomials) -> bytes:
    encoded = pack(high, (level.high_values - 1).bit_length())
    return shake_256(mu + encoded).digest(level.commitment_bytes)


def mu_of(public_key: bytes, message: bytes) -> bytes:
    """For pure signing with an empty context."""
    return shake_256(shake_256(public_key).digest(64) + bytes(2) + message).digest(64)


def encode_hints(level: Level, rows: list[list[int]]) -> bytes:
    """Algorithm 20, from each row's positions in the order given."""
    positions = bytes(itertools.chain(*rows))
    return positions.ljust(level.omega, b"\0") + bytes(itertools.accumulate(map(len, rows)))


@dataclass
class Attempt:
    """One pass of algorithm 7's loop. `failed` names every test that it fails, not the first."""

    w: Polynomials
    commitment: bytes
    challenge: Polynomials
    challenge_bytes: int
    z: Polynomials
    # The parts of w - c s2.
    r1: Polynomials
    r0: Polynomials
    failed: set[str]
    # Left empty once z or r0 has failed, which saves a search a third of its time.
    ct0: Polynomials
    hints: Flags


class Key:
    """Algorithm 6. `t0_row` is an encoded polynomial that replaces every row of t0."""

    def __init__(self, level: Level, seed: bytes, t0_row: bytes = b"") -> None:
        self.level = level
        rho, rho_prime, self._signing_seed = split_seed(level, seed)
        self._matrix, self.matrix_candidates = expand_matrix(level, rho)
        secrets, self.secret_bytes = expand_secrets(level, rho_prime)
        self.unreduced_t = times_matrix(self._matrix, secrets[: level.l]) % Q + secrets[level.l :]
        t, half = self.unreduced_t % Q, 1 << DROPPED_BITS - 1
        t1 = (t + half - 1) >> DROPPED_BITS
        t0 = half - unpack(t0_row * level.k, DROPPED_BITS) if t0_row else t - (t1 << DROPPED_BITS)
        self.public_key = rho + pack(t1, 10)
        self._secrets, self._t0 = ntt(secrets), ntt(t0)

    def attempts(self, message: bytes) -> Iterator[Attempt]:
        """Those of deterministic signing. The last is the accepted one."""
        mu = mu_of(self.public_key, message)
        mask_seed = shake_256(self._signing_seed + bytes(32) + mu).digest(64)
        for kappa in itertools.count(0, self.level.l):
            attempt = self._attempt(mu, mask_seed, kappa)
            yield attempt
            if not attempt.failed:
                return

    def signature(self, accepted: Attempt) -> bytes:
        level = self.level
        rows = [np.flatnonzero(row).tolist() for row in accepted.hints]
        z = pack(level.gamma1 - accepted.z, level.z_bits)
        return accepted.commitment + z + encode_hints(level, rows)

    def _attempt(self, mu: bytes, mask_seed: bytes, kappa: int) -> Attempt:
        level = self.level
        masks = b"".join(
            shake_256(mask_seed + number.to_bytes(2, "little")).digest(32 * level.z_bits)
            for number in range(kappa, kappa + level.l)
        )
        y = level.gamma1 - unpack(masks, level.z_bits)
        w = times_matrix(self._matrix, y) % Q
        commitment = commit(level, mu, decompose(w, level.gamma2)[0])
        challenge, challenge_bytes = sample_in_ball(level, commitment)
        transformed = ntt(challenge)
        products = inverse_ntt(transformed * self._secrets)
        z, r = y + products[: level.l], w - products[level.l :]
        r1, r0 = decompose(r, level.gamma2)
        fails = {"z": abs(z).max() >= level.z_bound, "r0": abs(r0).max() >= level.r0_bound}
        ct0, hints = np.empty(0, np.int64), np.empty(0, np.bool_)
        if not any(fails.values()):
            ct0 = inverse_ntt(transformed * self._t0)
            hints = decompose(r + ct0, level.gamma2)[0] != r1
            fails = {"ct0": abs(ct0).max() >= level.gamma2, "hints": hints.sum() > level.omega}
        failed = {name for name, holds in fails.items() if holds}
        return Attempt(w, commitment, challenge, challenge_bytes, z, r1, r0, failed, ct0, hints)


def decode_hints(level: Level, data: bytes, *, overrun: bool) -> tuple[Flags, set[str]]:
    """Algorithm 21 as a careless verifier would run it, and the tests that it should have failed.

    A row whose count is above omega is read on into the counts if `overrun`, and is else empty.
    """
    hints, failed, used = np.zeros((level.k, N), np.bool_), set(), 0
    for row, end in enumerate(data[level.omega :]):
        if end < used:
            failed.add("falling count")
        if end > level.omega:
            failed.add("count above omega")
            end = end if overrun else used
        positions = list(data[used:end])
        for earlier, later in itertools.pairwise(positions):
            if later <= earlier:
                failed.add("repeat" if later == earlier else "order")
        hints[row, positions] = True
        used = max(used, end)
    if any(data[used : level.omega]):
        failed.add("padding")
    return hints, failed


class Verification(NamedTuple):
    """Algorithm 8, run to its end whatever fails. The signature is valid if nothing has."""

    z: Polynomials
    hints: Flags
    # w'approx, in [0, q), and the commitment that follows from it.
    w: Polynomials
    commitment: bytes
    failed: set[str]


def verify(
    level: Level, public_key: bytes, message: bytes, signature: bytes, *, overrun: bool = False
) -> Verification:
    given, hints_start = signature[: level.commitment_bytes], -level.omega - level.k
    z = level.gamma1 - unpack(signature[level.commitment_bytes : hints_start], level.z_bits)
    hints, failed = decode_hints(level, signature[hints_start:], overrun=overrun)
    matrix, _ = expand_matrix(level, public_key[:32])
    t1 = centred(unpack(public_key[32:], 10) << DROPPED_BITS)
    w = (times_matrix(matrix, z) - inverse_ntt(ntt(sample_in_ball(level, given)[0]) * ntt(t1))) % Q
    high, low = decompose(w, level.gamma2)
    high = (high + hints * np.where(low > 0, 1, -1)) % level.high_values
    commitment = commit(level, mu_of(public_key, message), high)
    if abs(z).max() >= level.z_bound:
        failed.add("z")
    if commitment != given:
        failed.add("commitment")
    return Verification(z, hints, w, commitment, failed)
