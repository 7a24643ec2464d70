"""`convert` takes a signature out of another tool's frame, where that needs no guess."""

from typing import NamedTuple

from ..keyfiles.formats import Item, Misframed
from ..keyfiles.frames import PLAIN, FrameError
from . import keys, streams
from .common import note, open_accelerator


class Evidence(NamedTuple):
    """What the user gave that can settle a doubt, and where a verifier would run."""

    scheme: str | None
    public_key: str | None
    message: bytes | None
    backend: str
    overlay: str | None


def mended(name: str, error: FrameError, evidence: Evidence) -> Item:
    shown = streams.input_name(name)
    readings = [each for each in error.readings if evidence.scheme in (None, each.item.scheme)]
    if not readings:
        raise ValueError(f"{shown} is not of {evidence.scheme}: {error}")
    if evidence.public_key is not None:
        reading = _verified(shown, readings, evidence.public_key, evidence)
    elif len(readings) == 1:
        reading = readings[0]
    else:
        raise ValueError(f"{shown}: {error}")
    if reading.item.format != PLAIN:
        note(shown, f"mended a signature {reading.fault}")
    return reading.item


def _verified(
    shown: str, readings: list[Misframed], key_name: str, evidence: Evidence
) -> Misframed:
    if evidence.message is None:
        raise ValueError("--public-key settles a signature's frame only together with --message")
    key = keys.read_key(key_name, "public key", evidence.scheme, raw=False)
    with open_accelerator(key.scheme, evidence.backend, evidence.overlay) as accelerator:
        for reading in readings:
            if accelerator.verify(key.data, evidence.message, reading.item.data):
                return reading
    raise ValueError(f"{shown} is not that key's signature of that message, in any frame")
