"""Telling Falcon's keys, signatures and signed messages apart, and converting them."""

from collections.abc import Callable
from contextlib import suppress

from ..keyfiles.formats import KEY_KINDS, Expected, Formats, Item, Kind
from . import encoding, interface, recovery, signed_message
from .params import PARAMETER_SETS, KeyKind, Params

_KEYS: dict[KeyKind, tuple[Kind, Callable[[bytes], object]]] = {
    "public": ("public key", encoding.decode_public_key),
    "secret": ("secret key", encoding.decode_secret_key),
}
_SIGNATURE_HEADERS = (b"\x39", b"\x3a", b"\x59", b"\x5a")


class FalconFormats(Formats):
    schemes = tuple(PARAMETER_SETS)
    expanded_tag = interface.EXPANDED_TAG
    conversions = (
        "For a Falcon signature: padded, compressed, ct or sm (NIST's signed message); "
        "for an sm, those or message."
    )

    def identify(self, data: bytes, expected: Expected) -> Item | None:
        # Lengths and headers overlap: 1,280 bytes may be a padded falcon-1024 signature or a
        # falcon-512 secret key without its header. Decoding in full tells them apart.
        for read in (_key, _signature, _signed_message):
            with suppress(ValueError):
                return read(data)
        return None

    def fault(self, data: bytes, expected: Expected) -> str | None:
        try:
            if meant := _meant_key(data):
                params, kind = meant
                params.check_key(data, kind)
                _KEYS[kind][1](data)
            elif data.startswith(_SIGNATURE_HEADERS):
                encoding.decode_signature(data)
        except ValueError as error:
            return str(error)
        return None

    def has_key_shape(self, data: bytes) -> bool:
        return any(
            params.is_key(data) or params.is_preview_secret_key(data)
            for params in PARAMETER_SETS.values()
        )

    def public_key_of(self, secret_key: Item) -> bytes:
        return encoding.public_key_of(secret_key.data)

    def recover_secret_key(self, scheme: str, body: bytes) -> bytes:
        return recovery.secret_key_of(PARAMETER_SETS[scheme], body)

    def convert(self, item: Item, target: str, message: bytes | None) -> Item | bytes | None:
        if item.kind in KEY_KINDS or (item.kind, target) == ("signature", "message"):
            return None
        signature = item.data
        if item.kind == "signed message":
            message, signature = signed_message.detach(item.data)
        if target == "message":
            return message
        if target == "sm" and message is not None:
            signed = signed_message.attach(message, _reformat(signature, "compressed"))
            return Item(item.scheme, "signed message", signed)
        return Item(item.scheme, "signature", _reformat(signature, target), target)


def _reformat(signature: bytes, format: str) -> bytes:
    decoded = encoding.decode_signature(signature)
    return encoding.encode_signature(decoded.nonce, decoded.s2, format=format)


def _key(data: bytes) -> Item:
    for params in PARAMETER_SETS.values():
        for kind, (name, decode) in _KEYS.items():
            header = bytes([params.key_header(kind)])
            if len(data) == params.key_bytes(kind):
                decode(data)
                return Item(params.name, name, data)
            if len(data) == params.key_bytes(kind) - 1:
                # As Bouncy Castle stores keys. One that lost its last byte does not decode so.
                decode(header + data)
                repair = f"added the missing header byte 0x{header.hex()}"
                return Item(params.name, name, header + data, repairs=(repair,))
    raise ValueError("no key has this length")


def _signature(data: bytes) -> Item:
    decoded = encoding.decode_signature(data)
    # Its length is free, and random bytes decode to about as many coefficients as it has.
    by_chance = decoded.format == "compressed"
    return Item(f"falcon-{len(decoded.s2)}", "signature", data, decoded.format, by_chance=by_chance)


def _signed_message(data: bytes) -> Item:
    detached = signed_message.detach(data)[1]
    signature = _signature(detached)
    if signature.format == "ct" or detached.endswith(b"\0"):
        raise ValueError("a signed message holds a compressed signature with no padding")
    return Item(signature.scheme, "signed message", data)


def _meant_key(data: bytes) -> tuple[Params, KeyKind] | None:
    """The key whose header these bytes have and roughly its length, or else exactly its length."""
    keys = [(params, kind) for params in PARAMETER_SETS.values() for kind in _KEYS]
    for params, kind in keys:
        # A ct signature has a secret key's header, and under three quarters of its length.
        near = 4 * abs(len(data) - params.key_bytes(kind)) < params.key_bytes(kind)
        if near and data[0] == params.key_header(kind):
            return params, kind
    if data.startswith(_SIGNATURE_HEADERS):
        return None
    return next((key for key in keys if key[0].key_bytes(key[1]) - len(data) in (0, 1)), None)


FORMATS = FalconFormats()
