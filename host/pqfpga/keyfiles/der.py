"""The ASN.1 structures that hold keys, through pyasn1. Import this late: few calls need it."""

from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.type import base, tag, univ
from pyasn1.type.namedtype import NamedType, NamedTypes
from pyasn1_modules import rfc5280

from pqplatform.forking import no_fork

# Beyond any registered identifier, whose largest numbers are UUIDs.
_MAX_OID_ARCS = 32
_MAX_ARC_BITS = 128


def sequence(*fields: NamedType) -> univ.Sequence:
    return univ.Sequence(componentType=NamedTypes(*fields))


def _implicit(number: int, value: Any) -> Any:
    return value.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


PUBLIC_KEY = rfc5280.SubjectPublicKeyInfo()
# The outside of a certificate, and of a request for one.
SIGNED = sequence(
    NamedType("contents", univ.Any()),
    NamedType("algorithm", rfc5280.AlgorithmIdentifier()),
    NamedType("signature", univ.BitString()),
)

_ANY_FIELDS = univ.SequenceOf(componentType=univ.Any())
# A certificate may start with its version. Its serial number, algorithm, issuer, dates and subject
# then come before its key.
_VERSION_TAG = b"\xa0"
_KEY_FIELD = 5

# The choices of RFC 9881 for an ML-DSA secret key, which other seeded schemes follow.
_KEY_CHOICE = univ.Choice(
    componentType=NamedTypes(
        NamedType("seed", _implicit(0, univ.OctetString())),
        NamedType("expanded", univ.OctetString()),
        NamedType(
            "both",
            sequence(
                NamedType("seed", univ.OctetString()), NamedType("expanded", univ.OctetString())
            ),
        ),
    )
)


def secret_key() -> Any:
    """Both versions of PKCS#8."""
    return _rfc5958().OneAsymmetricKey()


def encrypted_key() -> Any:
    return _rfc5958().EncryptedPrivateKeyInfo()


def _rfc5958() -> Any:
    # Here, since it loads all of CMS, which takes twice as long as the rest and no verifier needs.
    with no_fork:
        from pyasn1_modules import rfc5958

    return rfc5958


def decode(data: bytes, structure: base.Asn1Type) -> Any:
    """The value, or None unless the bytes are exactly one such structure."""
    try:
        value, rest = decoder.decode(data, asn1Spec=structure)
    except Exception:
        # pyasn1's messages quote the input, which may be a secret key, and on malformed input it
        # does not keep to its own exceptions.
        return None
    return None if rest else value


def dotted(oid: Any) -> str:
    if len(oid) > _MAX_OID_ARCS or max(oid).bit_length() > _MAX_ARC_BITS:
        raise ValueError("its algorithm's identifier is too long to be one")
    return str(oid)


def key_of_certificate(data: bytes) -> Any:
    """The SubjectPublicKeyInfo in bytes that are SIGNED, or None if they are no certificate.

    The other fields are not decoded, so a name or an extension that breaks a rule is no bar.
    """
    contents = decode(bytes(decode(data, SIGNED)["contents"]), _ANY_FIELDS)
    fields = [] if contents is None else [bytes(field) for field in contents]
    if fields and fields[0].startswith(_VERSION_TAG):
        del fields[0]
    return decode(fields[_KEY_FIELD], PUBLIC_KEY) if len(fields) > _KEY_FIELD else None


def encode_public_key(oid: str, key: bytes) -> bytes:
    fields = {
        "algorithm": {"algorithm": oid},
        "subjectPublicKey": univ.BitString.fromOctetString(key),
    }
    return encode(fields, PUBLIC_KEY)


def encode_secret_key(oid: str, key: bytes) -> bytes:
    fields = {"version": 0, "privateKeyAlgorithm": {"algorithm": oid}, "privateKey": key}
    return encode(fields, secret_key())


def decode_octets(data: bytes) -> bytes | None:
    value = decode(data, univ.OctetString())
    return None if value is None else bytes(value)


def encode_octets(data: bytes) -> bytes:
    return encode_value(univ.OctetString(data))


def decode_key_choice(data: bytes) -> tuple[bytes | None, bytes | None] | None:
    """A seed, an expanded key or both; None if the bytes are none of the three choices."""
    choice = decode(data, _KEY_CHOICE)
    if choice is None:
        return None
    name, value = choice.getName(), choice.getComponent()
    if name == "both":
        return bytes(value["seed"]), bytes(value["expanded"])
    return (bytes(value), None) if name == "seed" else (None, bytes(value))


def encode_key_choice(seed: bytes | None, expanded: bytes | None) -> bytes:
    parts = {name: part for name, part in (("seed", seed), ("expanded", expanded)) if part}
    return encode(parts if len(parts) == 1 else {"both": parts}, _KEY_CHOICE)


def encode(fields: dict[str, Any], structure: Any) -> bytes:
    return encode_value(_filled(structure.clone(), fields))


def encode_value(value: Any) -> bytes:
    return bytes(encoder.encode(value))


def _filled(value: Any, fields: dict[str, Any]) -> Any:
    for name, field in fields.items():
        if isinstance(field, dict):
            _filled(value[name], field)
        else:
            value[name] = field
    return value
