"""From a container of any algorithm to a checked key of one of our families."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from pqplatform.forking import no_fork

from . import containers
from .formats import Container, Formats, Item

Passphrase = Callable[[], bytes]


def unlocked(container: Container, passphrase: Passphrase) -> Container:
    """The key in the clear. The passphrase is asked for only if it is needed."""
    if not container.is_locked:
        return container
    with no_fork:
        from . import encryption

    inner = containers.from_der(encryption.decrypt(container.key, passphrase))
    assert inner is not None  # decrypt() gives only PKCS#8
    origin = container.origin._replace(is_encrypted=True)
    return replace(inner, origin=origin, companions=container.companions)


def key_in(
    families: Sequence[Formats], container: Container, *, is_checked: bool = False
) -> Item | None:
    """None for another algorithm. `is_checked` says that the same file has passed before."""
    family = next((each for each in families if container.algorithm in each.algorithms), None)
    if family is None:
        return None
    key = family.unwrap(container, is_checked=is_checked)
    key = _with_companions(family, key, container.companions, is_checked)
    return replace(key, origin=container.origin)


def _with_companions(
    family: Formats, key: Item, companions: Sequence[Container], is_checked: bool
) -> Item:
    """The secret key must match one of its scheme, and is then held to that one's restriction."""
    stated = []
    for companion in companions:
        if family.algorithms.get(companion.algorithm) == key.scheme:
            with suppress(ValueError):
                stated.append(family.unwrap(companion))
    may_gain_restriction = not key.restriction and any(each.restriction for each in stated)
    if not stated or (is_checked and not may_gain_restriction):
        return key
    public_key = family.public_key_of(key)
    own = [each for each in stated if each.data == public_key]
    if not own:
        raise ValueError(
            "the public key or first certificate in it does not belong to its secret key"
        )
    return key.restricted_like(*own)
