"""Falcon's keys in SubjectPublicKeyInfo and PKCS#8, as Bouncy Castle and oqs-provider write them.

There is no standard. The two agree on a public key, and neither loads the other's secret key.
"""

from dataclasses import replace
from functools import cache
from typing import Any

from pqplatform.forking import no_fork

from ..keyfiles.formats import Container, Item
from . import encoding
from .params import PARAMETER_SETS, Params

BOUNCY_CASTLE, OQS_PROVIDER = "bouncy-castle", "oqs-provider"
# Its identifiers are those before today's.
OLD_BOUNCY_CASTLE = "bouncy-castle-1.78"
WRITERS = (BOUNCY_CASTLE, OLD_BOUNCY_CASTLE, OQS_PROVIDER)


def _identifiers(*last_arcs: int) -> dict[str, str]:
    return {name: f"1.3.9999.3.{arc}" for name, arc in zip(PARAMETER_SETS, last_arcs, strict=True)}


_FIRST, _PREVIOUS, _CURRENT = _identifiers(1, 4), _identifiers(6, 9), _identifiers(11, 14)
# oqs-provider's falconpadded512 and 1024, whose keys are the same.
_PADDED = _identifiers(16, 19)
ALGORITHMS = {
    oid: scheme for each in (_FIRST, _PREVIOUS, _CURRENT, _PADDED) for scheme, oid in each.items()
}


def read(container: Container, *, is_checked: bool) -> Item:
    params = PARAMETER_SETS[ALGORITHMS[container.algorithm]]
    if container.kind == "public key":
        params.check_key(container.key, "public")
        encoding.decode_public_key(container.key)
        return Item(params.name, "public key", container.key, identifier=container.algorithm)
    key, appended, layout = _parts(params, container.key)
    if not is_checked:
        params.check_key(key, "secret")
        encoding.decode_secret_key(key)
        stated = {appended, container.public_key} - {None}
        if stated and stated != {encoding.public_key_of(key)}:
            raise ValueError("its public key does not belong to its secret key")
    return Item(params.name, "secret key", key, identifier=container.algorithm, layout=layout)


def for_writer(key: Item, writer: str) -> Item:
    """To be written as one of WRITERS does."""
    identifier = (_PREVIOUS if writer == OLD_BOUNCY_CASTLE else _CURRENT)[key.scheme]
    layout = OQS_PROVIDER if writer == OQS_PROVIDER else BOUNCY_CASTLE
    return replace(key, identifier=identifier, layout=layout)


def write(key: Item) -> Container:
    params, identifier = PARAMETER_SETS[key.scheme], key.identifier or _CURRENT[key.scheme]
    if key.kind == "public key":
        return Container(key.kind, identifier, key.data)
    with no_fork:
        from ..keyfiles import der

    public_key = encoding.public_key_of(key.data)
    if key.layout == OQS_PROVIDER:
        return Container(key.kind, identifier, der.encode_octets(key.data + public_key))
    size = _small_bytes(params)
    f, g, big_f = key.data[1 : 1 + size], key.data[1 + size : 1 + 2 * size], key.data[-params.n :]
    fields = {"version": 0, "f": f, "g": g, "F": big_f, "publicKey": {"h": public_key[1:]}}
    return Container(key.kind, identifier, der.encode(fields, _bouncy_castle_key()))


def _parts(params: Params, content: bytes) -> tuple[bytes, bytes | None, str]:
    """The secret key, any public key that comes with it, and the layout to write it in."""
    with no_fork:
        from ..keyfiles import der

    size = params.secret_key_bytes
    lengths = (size, size + params.public_key_bytes)
    octets = content if len(content) in lengths else der.decode_octets(content)
    if octets is not None and len(octets) in lengths:
        return octets[:size], octets[size:] or None, OQS_PROVIDER
    if (value := der.decode(content, _bouncy_castle_key())) is not None:
        # Its fields are the pieces of the standard encodings, without their header bytes.
        pieces = [bytes(value[name]) for name in ("f", "g", "F")]
        if list(map(len, pieces)) == [_small_bytes(params), _small_bytes(params), params.n]:
            key = bytes([params.key_header("secret")]) + b"".join(pieces)
            h = bytes(value["publicKey"]["h"])
            return key, bytes([params.key_header("public")]) + h, BOUNCY_CASTLE
    raise ValueError(f"it holds {len(content):,} bytes that are no {params.name} secret key")


def _small_bytes(params: Params) -> int:
    """Of f, and of g."""
    return params.n * params.fg_bits // 8


@cache
def _bouncy_castle_key() -> Any:
    with no_fork:
        from pyasn1.type.namedtype import NamedType
        from pyasn1.type.univ import Integer, OctetString

        from ..keyfiles.der import sequence

    return sequence(
        NamedType("version", Integer()),
        *(NamedType(name, OctetString()) for name in ("f", "g", "F")),
        NamedType("publicKey", sequence(NamedType("h", OctetString()))),
    )
