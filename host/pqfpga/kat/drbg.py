"""The generator behind NIST's KAT files: AES-256 CTR_DRBG without a derivation function."""

from collections.abc import Iterator

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

SEED_BYTES = 48
NIST_RECORDS = 100

_KEY_BYTES = 32
_BLOCK_BYTES = 16


class Drbg:
    """For test vectors only: its output is fixed by its seed."""

    def __init__(self, seed: bytes) -> None:
        if len(seed) != SEED_BYTES:
            raise ValueError(f"the generator's seed has {SEED_BYTES} bytes, not {len(seed)}")
        self._key = bytes(_KEY_BYTES)
        self._counter = 0
        self._update(seed)

    def draw(self, length: int) -> bytes:
        """The next bytes. The state is renewed after each draw, so draws do not concatenate."""
        output = self._keystream(length)
        self._update(bytes(SEED_BYTES))
        return output

    def _keystream(self, length: int) -> bytes:
        counters = bytearray()
        while len(counters) < length:
            self._counter = (self._counter + 1) % (1 << 8 * _BLOCK_BYTES)
            counters += self._counter.to_bytes(_BLOCK_BYTES, "big")
        cipher = Cipher(algorithms.AES(self._key), modes.ECB())
        return cipher.encryptor().update(bytes(counters))[:length]

    def _update(self, material: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._keystream(SEED_BYTES), material, strict=True))
        self._key = state[:_KEY_BYTES]
        self._counter = int.from_bytes(state[_KEY_BYTES:], "big")


def nist_inputs() -> Iterator[tuple[bytes, bytes]]:
    """The seed and message of each record of NIST's signature KATs, whatever the scheme."""
    drbg = Drbg(bytes(range(SEED_BYTES)))
    for count in range(NIST_RECORDS):
        seed = drbg.draw(SEED_BYTES)
        yield seed, drbg.draw(33 * (count + 1))
