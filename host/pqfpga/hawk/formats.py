"""Telling HAWK's keys and signatures apart.

They have no header. A secret key has its parity, and the others a code that random bytes overrun.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..keyfiles.formats import JOINED, Formats, Item, Row
from .keys import check_parity, is_pair
from .params import PARAMETER_SETS, Params, Rice

_BARE = "bare"
_Q00_CONSTANT_BITS = 16


class _Code:
    """The bits of a key or a signature. Values are passed over, since any may be stored."""

    def __init__(self, data: bytes, what: str) -> None:
        self._bits = format(int.from_bytes(data, "little"), f"0{8 * len(data)}b")[::-1]
        self._at, self._what = 0, what

    def skip(self, bits: int) -> None:
        self._at += bits

    def skip_values(self, count: int, code: Rice) -> None:
        """Their signs, their low bits, and for each a run of zeros that a one ends."""
        self.skip(count * (1 + code.low))
        for _ in range(count):
            end = self._bits.find("1", self._at, self._at + 2 ** (code.high - code.low))
            if end < 0:
                raise self._fault("a coefficient is out of range, or its code is cut short")
            self._at = end + 1

    def align(self) -> None:
        self._skip_zeros(-self._at % 8)

    def end(self) -> None:
        self._skip_zeros(len(self._bits) - self._at)

    def _skip_zeros(self, bits: int) -> None:
        if "1" in self._bits[self._at : self._at + bits]:
            raise self._fault("its padding is not all zeros")
        self.skip(bits)

    def _fault(self, cause: str) -> ValueError:
        return ValueError(f"malformed {self._what}: {cause}")


def _check_public_key(params: Params, key: bytes) -> None:
    code = _Code(key, f"{params.name} public key")
    code.skip_values(params.n // 2, params.q00)
    code.skip(_Q00_CONSTANT_BITS - params.q00.high)
    code.align()
    code.skip_values(params.n, params.q01)
    code.end()


def _check_signature(params: Params, signature: bytes) -> None:
    code = _Code(signature, f"{params.name} signature")
    code.skip(8 * params.salt_bytes)
    code.skip_values(params.n, params.s1)
    code.end()


def _check_joined_key(params: Params, key: bytes) -> None:
    check_parity(params, key)
    if not is_pair(params, key[params.secret_key_bytes :], key):
        raise ValueError(
            f"malformed {params.name} secret key: the public key that follows it is not its own, "
            "or one of them is damaged"
        )


def _rows(params: Params) -> Iterator[Row]:
    row = partial(Row, params.name)
    yield row("public key", params.public_key_bytes, check=partial(_check_public_key, params))
    yield row("secret key", params.secret_key_bytes, check=partial(check_parity, params))
    yield row(
        "secret key",
        params.joined_key_bytes,
        format=JOINED,
        check=partial(_check_joined_key, params),
    )
    yield row("signature", params.signature_bytes, check=partial(_check_signature, params))


class HawkFormats(Formats):
    table = tuple(row for params in PARAMETER_SETS.values() for row in _rows(params))
    conversions = f"For a HAWK secret key: {JOINED} (followed by its public key) or {_BARE}."

    def public_key_of(self, secret_key: Item) -> bytes:
        if self.lacks_public_key(secret_key):
            raise ValueError(f"only key generation can find the public key of {secret_key}")
        return secret_key.data[PARAMETER_SETS[secret_key.scheme].secret_key_bytes :]

    def lacks_public_key(self, secret_key: Item) -> bool:
        return secret_key.kind == "secret key" and secret_key.format != JOINED

    def joined(self, secret_key: Item, public_key: bytes) -> Item:
        return replace(secret_key, data=secret_key.data + public_key, format=JOINED)

    def belongs_to(self, secret_key: Item, public_key: bytes) -> bool:
        return is_pair(PARAMETER_SETS[secret_key.scheme], public_key, secret_key.data)

    def encoded_secret_key(self, secret_key: Item) -> bytes:
        return secret_key.data[: PARAMETER_SETS[secret_key.scheme].secret_key_bytes]

    def convert(self, item: Item, target: str, message: bytes | None) -> Item | None:
        if (item.kind, target) == ("secret key", _BARE):
            return replace(item, data=self.encoded_secret_key(item), format=None)
        return item if target == item.format else None


FORMATS = HawkFormats()
