"""The toy's files, which their lengths tell apart."""

from ..keyfiles.formats import Formats, Item, Row
from . import FAMILY
from .keys import pair_of_secret_key


class ToyFormats(Formats):
    table = tuple(
        row
        for scheme in FAMILY.schemes
        for row in (
            Row(scheme.name, "public key", scheme.sizes["public_key"]),
            Row(scheme.name, "secret key", scheme.sizes["secret_key"], check=pair_of_secret_key),
            Row(scheme.name, "signature", scheme.sizes["signature"]),
        )
    )

    def public_key_of(self, secret_key: Item) -> bytes:
        return pair_of_secret_key(secret_key.data).public


FORMATS = ToyFormats()
