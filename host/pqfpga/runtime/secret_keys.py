"""From a secret key as the caller has it to the library's handle, or to an ExpandedKey."""

from typing import TYPE_CHECKING

from ..errors import MissingIpError
from ..native.outcomes import KeyFaultError
from . import expanded_key
from .expanded_key import ExpandedKey
from .messages import Bytes, as_bytes
from .scheme import EXPAND, Framing, KeyPair, Scheme

if TYPE_CHECKING:
    from ..native._core import Call, Key


def as_key(key: ExpandedKey | Bytes) -> ExpandedKey | bytes:
    return key if isinstance(key, ExpandedKey) else as_encoded_key(key)


def as_encoded_key(key: Bytes) -> bytes:
    data = as_bytes(key, "the secret key")
    expanded_key.refuse_stored_form(data)
    return data


def handle_of(scheme: Scheme, call: "Call", key: ExpandedKey | Bytes, framing: Framing) -> "Key":
    """Only a sound key has one. The caller closes it."""
    if isinstance(key, ExpandedKey):
        return _handle_of_expanded(scheme, call, key)
    # The library checks a key of the raw length, and what it refuses is looked at then.
    if type(key) is bytes and len(key) == scheme.sizes["secret_key"]:
        raw = key
    else:
        raw = scheme.key_for(framing, as_encoded_key(key), "secret")
    try:
        return call.key(raw)
    except KeyFaultError as error:
        raise _explained(scheme, raw, error) from None


def bind(scheme: Scheme, call: "Call", key: ExpandedKey | Bytes, framing: Framing) -> Framing:
    """The framing for this key, whose public key some digests cover."""

    def public_key() -> bytes:
        if isinstance(key, ExpandedKey):
            return _public_key_of_expanded(scheme, call, key)
        return pair_of(scheme, call, as_encoded_key(key)).public

    return framing.under(public_key)


def expand(scheme: Scheme, call: "Call", key: bytes) -> ExpandedKey:
    scheme.require(EXPAND)
    pair = pair_of(scheme, call, key)
    return ExpandedKey(scheme.name, call.expand_unchecked(pair.secret), pair.secret, pair.public)


def pair_of(scheme: Scheme, call: "Call", key: bytes) -> KeyPair:
    raw = scheme.raw_key(key, "secret")
    try:
        return KeyPair(*call.pair_of(raw))
    except KeyFaultError as error:
        raise _explained(scheme, raw, error) from None


def _explained(scheme: Scheme, raw: bytes, refusal: KeyFaultError) -> ValueError:
    try:
        scheme.explain_secret_key(scheme.raw_key(raw, "secret"))
    except ValueError as error:
        return error
    return ValueError(str(refusal))


def _public_key_of_expanded(scheme: Scheme, call: "Call", key: ExpandedKey) -> bytes:
    expanded_key.require_scheme(key, scheme.name)
    # From the secret key, so that the check owes nothing to the words that sign.
    return expanded_key.public_key(key, lambda secret: pair_of(scheme, call, secret).public)


def _handle_of_expanded(scheme: Scheme, call: "Call", key: ExpandedKey) -> "Key":
    public_key = _public_key_of_expanded(scheme, call, key)
    if expanded_key.is_outdated(key):
        secret_key = expanded_key.secret_key_of(key)
        try:
            expanded_key.renew(key, call.expand_unchecked(secret_key))
        except MissingIpError:
            if not scheme.signs_encoded_keys:
                raise
            return call.key(secret_key)
    return expanded_key.handle_of(key, call, public_key, scheme.expanding.body_bytes)
