"""Falcon signatures in the frames of other software, and as people cut them out of NIST's `sm`."""

from collections.abc import Iterator
from contextlib import suppress

from ..keyfiles.formats import Item, Misframed
from ..keyfiles.frames import zero_filled
from . import encoding
from .interface import NONCE_BYTES
from .params import PARAMETER_SETS, Params

# The high half of a header. The low half is logn.
_IN_SM, _COMPRESSED, _CT = 0x20, 0x30, 0x50
# Algorand's deterministic form sets this bit, and has a version in place of the nonce, which is
# that version, logn, this name and zeros.
_DETERMINISTIC = 0x80
_SALT_NAME = b"FALCON_DET"


def misframed(data: bytes) -> list[Misframed]:
    found = []
    for params in PARAMETER_SETS.values():
        for mended, fault, by_chance in _guesses(params, data):
            with suppress(ValueError):
                form = encoding.decode_signature(mended).format
                found.append(
                    Misframed(Item(params.name, "signature", mended, form), fault, by_chance)
                )
    return found


def _guesses(params: Params, data: bytes) -> Iterator[tuple[bytes, str, bool]]:
    """Each holds only if the result decodes in full."""
    if len(data) <= NONCE_BYTES:
        return
    in_sm, compressed, ct = (high | params.logn for high in (_IN_SM, _COMPRESSED, _CT))
    header, due = bytes([compressed]), f"0x{compressed:02x}"
    if data[0] == compressed and data[-1] == 0:
        # The last byte of a compressed signature has its last stop bit, and is never zero.
        bare = data.rstrip(b"\0")
        yield bare, zero_filled(len(data) - len(bare)), False
    if data[0] ^ _DETERMINISTIC in (compressed, ct):
        salt = (bytes([data[1], params.logn]) + _SALT_NAME).ljust(NONCE_BYTES, b"\0")
        fault = f"in Algorand's deterministic form, with the header 0x{data[0]:02x} and no nonce"
        yield bytes([data[0] ^ _DETERMINISTIC]) + salt + data[2:], fault, False
    wrong = f"with the header 0x{in_sm:02x} of NIST's sm"
    if data[0] == in_sm:
        yield header + data[1:], f"{wrong} in place of {due}", False
    if data[NONCE_BYTES] == in_sm:
        rest = data[:NONCE_BYTES] + data[NONCE_BYTES + 1 :]
        yield header + rest, f"{wrong} after its nonce, in place of {due} before it", False
    # The code finds its step again after a shift, so a damaged signature often decodes like this.
    if data[0] not in (compressed, ct):
        yield header + data, f"without its header {due}", True
