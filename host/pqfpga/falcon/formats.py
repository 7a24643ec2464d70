"""Telling Falcon's keys, signatures and signed messages apart, and converting them."""

import sys
from collections.abc import Iterator
from functools import partial

from ..keyfiles.formats import KEY_KINDS, Container, Formats, Item, Lookalike, Misframed, Row
from . import containers, encoding, frames, interface, recovery, signed_message
from .params import PARAMETER_SETS, Params, preview_error

# A coefficient of a compressed signature has a sign, seven low bits, and at least a stop bit.
_LEAST_BITS = 9


def _rows(params: Params) -> Iterator[Row]:
    row = partial(Row, params.name)
    for key in (
        row(
            "public key",
            params.public_key_bytes,
            bytes([params.key_header("public")]),
            check=encoding.decode_public_key,
        ),
        row(
            "secret key",
            params.secret_key_bytes,
            bytes([params.key_header("secret")]),
            check=encoding.decode_secret_key,
        ),
    ):
        yield key
        # As Bouncy Castle stores keys. One that lost its last byte does not decode so.
        yield row(key.kind, key.lengths[0] - 1, check=key.check, missing_header=key.header)
    signature = partial(row, "signature", check=encoding.decode_signature)
    header, padded = bytes([0x30 | params.logn]), params.padded_signature_bytes
    yield signature(padded, header, "padded")
    yield signature(params.ct_signature_bytes, bytes([0x50 | params.logn]), "ct")
    shortest = 1 + interface.NONCE_BYTES + params.n * _LEAST_BITS // 8
    for lengths in (range(shortest, padded), range(padded + 1, interface.MAX_SIGNATURE_BYTES + 1)):
        # Random bytes decode to about as many coefficients as it has.
        yield signature(lengths, header, "compressed", weak_check=True)
    yield row("signed message", range(shortest, sys.maxsize), check=partial(_check_sm, params))


def _check_sm(params: Params, data: bytes) -> None:
    detached = signed_message.detach(data)[1]
    signature = encoding.decode_signature(detached)
    if len(signature.s2) != params.n or signature.format == "ct" or detached.endswith(b"\0"):
        raise ValueError(f"it holds no compressed {params.name} signature without padding")


def _lookalikes(params: Params) -> Iterator[Lookalike]:
    preview = str(preview_error(params, "secret"))
    header = bytes([params.key_header("secret")])
    yield Lookalike("secret key", params.preview_secret_key_bytes, preview, header)
    yield Lookalike(
        "public key",
        params.public_key_bytes - 1,
        f"it is a {params.name} public key with no header and in the wrong bit order: its "
        "coefficients are packed from the low bit up, and Falcon packs from the high bit down",
        test=encoding.is_packed_from_the_low_bit,
    )


class FalconFormats(Formats):
    table = tuple(row for params in PARAMETER_SETS.values() for row in _rows(params))
    lookalikes = tuple(each for params in PARAMETER_SETS.values() for each in _lookalikes(params))
    expanded_tag = interface.EXPANDED_TAG
    algorithms = containers.ALGORITHMS
    writers = containers.WRITERS
    conversions = (
        f"For a Falcon key in PEM or DER, who is to load it: {', '.join(containers.WRITERS)}. "
        "For a Falcon signature: padded, compressed, ct or sm (NIST's signed message); "
        "for an sm, those or message."
    )

    def public_key_of(self, secret_key: Item) -> bytes:
        return encoding.public_key_of(secret_key.data)

    def recover_secret_key(self, scheme: str, body: bytes) -> bytes:
        return recovery.secret_key_of(PARAMETER_SETS[scheme], body)

    def convert(self, item: Item, target: str, message: bytes | None) -> Item | bytes | None:
        if item.kind in KEY_KINDS:
            return containers.for_writer(item, target) if target in containers.WRITERS else None
        if (item.kind, target) == ("signature", "message"):
            return None
        signature = item.data
        if item.kind == "signed message":
            message, signature = signed_message.detach(item.data)
        if target == "message":
            return message
        if target == "sm" and message is not None:
            signed = signed_message.attach(message, _reformat(signature, "compressed"))
            return Item(item.scheme, "signed message", signed)
        form = "compressed" if target == "signature" else target
        return Item(item.scheme, "signature", _reformat(signature, form), form)

    def misframed(self, data: bytes) -> list[Misframed]:
        return frames.misframed(data)

    def unwrap(self, container: Container, *, is_checked: bool = False) -> Item:
        return containers.read(container, is_checked=is_checked)

    def wrap(self, key: Item) -> Container:
        return containers.write(key)


def _reformat(signature: bytes, format: str) -> bytes:
    decoded = encoding.decode_signature(signature)
    return encoding.encode_signature(decoded.nonce, decoded.s2, format=format)


FORMATS = FalconFormats()
