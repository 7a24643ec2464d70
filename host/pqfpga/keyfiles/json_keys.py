"""Keys in JSON: a JWK of the type AKP (RFC 9964), a set of them, and the replies of AWS KMS."""

import base64
import json
import re
from typing import Any

from . import containers, text
from .formats import Container, Origin

ENCODING = "jwk"

MAX_CHARACTERS = 256 << 10
# It bounds the depth too, and keeps that under Python's limit on recursion.
MAX_NESTED_VALUES = 500

# A C array has no name in quotes.
_OBJECT = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')
# JSON has no comments, but a file with them is meant as JSON, and is refused as that.
_LINE_COMMENT = re.compile(r"^ *//.*", re.MULTILINE)
_KEY_TYPE = re.compile(r"""["']kty\\?["']""")
# A name that may be shown, since it is words and no key material.
_TELLING_NAME = re.compile(r"(?i)(?=.*(?:key|sig|seed|pub|priv))[a-z_]{1,24}")
_ALGORITHM = re.compile(r"[\w+-]{1,24}", re.ASCII)
_MIN_VALUE_CHARACTERS = 43

_JWK = Origin("a JWK")
_KMS_REPLY = Origin("a reply of AWS KMS")

_Object = dict[str, Any]


def read(source: str, limit: int) -> list[Container]:
    """The keys of any algorithm, if there are any."""
    document = _object_in(source)
    if document is None:
        return []
    if "kty" in document:
        return [_from_jwk(document)]
    if isinstance(members := document.get("keys"), list):
        if len(members) > limit:
            raise ValueError(f"its JWK set has too many keys: the limit is {limit}")
        if members and all(isinstance(each, dict) and "kty" in each for each in members):
            return [_from_jwk(each) for each in members]
    if "KeyId" in document and "PublicKey" in document:
        key = containers.from_der(_octets(document, "PublicKey") or b"", _KMS_REPLY)
        if key is None:
            raise ValueError("it is JSON whose PublicKey is no SubjectPublicKeyInfo")
        return [key]
    return []


def signature_in(source: str) -> bytes | None:
    """That of a reply of AWS KMS. Other JSON that seems to hold a value of ours is an error."""
    document = _object_in(source)
    if document is None:
        return None
    if "KeyId" in document and "Signature" in document:
        return _octets(document, "Signature")
    names = [
        name
        for name, value in document.items()
        if _TELLING_NAME.fullmatch(name) and len(str(value)) >= _MIN_VALUE_CHARACTERS
    ]
    if names:
        raise ValueError(
            "it is JSON, but no JWK and no reply of AWS KMS; put the value of "
            f"{' or '.join(names[:4])} in a file of its own, as `jq -r .{names[0]}` does"
        )
    return None


def has_key_shape(source: str) -> bool:
    return bool(_KEY_TYPE.search(source))


def encode(algorithm: str, public_key: bytes, seed: bytes | None) -> bytes:
    members = {"kty": "AKP", "alg": algorithm}
    for name, value in (("pub", public_key), ("priv", seed)):
        if value is not None:
            members[name] = base64.urlsafe_b64encode(value).decode().rstrip("=")
    return f"{json.dumps(members, indent=2)}\n".encode()


def _object_in(source: str) -> _Object | None:
    source = text.without_frame(source)
    if not _OBJECT.match(_LINE_COMMENT.sub("", source)):
        return None
    if len(source) > MAX_CHARACTERS:
        raise ValueError(f"its JSON is too long: the limit is {MAX_CHARACTERS:,} characters")
    if source.count("{") + source.count("[") > MAX_NESTED_VALUES:
        raise ValueError(
            f"its JSON has too many objects and arrays: the limit is {MAX_NESTED_VALUES}"
        )
    try:
        # No number is used, and a long one would take quadratic time.
        document: _Object = json.loads(source, object_pairs_hook=_without_repeats, parse_int=len)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        cause = error.msg.removesuffix(" at")
    else:
        return document
    # Outside the handler, whose error holds the whole text.
    raise ValueError(f"it starts as JSON, but is damaged: {cause} at {place}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> _Object:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("its JSON gives one name twice, and readers differ on which counts")
    return members


def _from_jwk(jwk: _Object) -> Container:
    is_secret = not {"priv", "seed", "d", "k"}.isdisjoint(jwk)
    is_ours = str(jwk["kty"]).upper() == "AKP"
    name = jwk.get("alg") if is_ours else jwk["kty"]
    if not isinstance(name, str) or not _ALGORITHM.fullmatch(name):
        raise ValueError("its JWK names no algorithm in kty and alg")
    if not is_ours:
        return Container("secret key" if is_secret else "public key", f"kty {name}", b"")
    # Drafts of the RFC had the seed under its own name.
    public_key, secret_key, seed = (_octets(jwk, member) for member in ("pub", "priv", "seed"))
    if public_key is None:
        raise ValueError("its JWK has no pub, which a key of the type AKP must have")
    if not is_secret:
        return Container("public key", name.upper(), public_key, origin=_JWK)
    return Container(
        "secret key",
        name.upper(),
        secret_key or seed or b"",
        public_key=public_key,
        seed=seed,
        origin=_JWK,
    )


def _octets(members: _Object, name: str) -> bytes | None:
    if name not in members:
        return None
    try:
        return text.from_base64(members[name] if isinstance(members[name], str) else "?")
    except ValueError:
        raise ValueError(f"it is JSON whose {name} is not base64") from None
