"""ML-DSA's keys in SubjectPublicKeyInfo and PKCS#8 (RFC 9881), and in forms that name them."""

import hmac
from dataclasses import replace

from pqplatform.forking import no_fork

from ..keyfiles.formats import Container, Item, Restriction
from ..runtime.scheme import refuse_blank_seed
from .interface import SEED_BYTES
from .keys import key_pair_of, public_key_of
from .message import PREHASHES
from .params import PARAMETER_SETS, Params

# As JOSE and OpenSSL name them.
NAMES = {scheme: scheme.upper() for scheme in PARAMETER_SETS}
ALGORITHMS = {
    algorithm: params.name
    for params in PARAMETER_SETS.values()
    for algorithm in (params.oid, params.hash_oid, NAMES[params.name])
}

_SHA512_ONLY = Restriction(
    PREHASHES["sha2-512"].last_arc,
    "this is a HashML-DSA key, whose identifier allows only the prehash sha2-512",
)


def secret_key(params: Params, seed: bytes | None, expanded: bytes | None) -> Item:
    """One of the RFC's three forms. With both parts, signing needs no key generation."""
    if seed is not None:
        refuse_blank_seed(seed)
    form = "expanded" if seed is None else "seed" if expanded is None else "both"
    return Item(params.name, "secret key", expanded or seed or b"", form, seed=seed)


def read(container: Container, *, is_checked: bool) -> Item:
    params = PARAMETER_SETS[ALGORITHMS[container.algorithm]]
    if container.has_parameters:
        raise ValueError(f"it gives {params.name} parameters, which RFC 9881 forbids")
    if container.kind == "secret key":
        key = _read_secret_key(params, container, is_checked)
    elif len(container.key) == params.public_key_bytes:
        key = Item(params.name, "public key", container.key)
    else:
        raise ValueError(
            f"it holds an {params.name} public key of {len(container.key):,} bytes, "
            f"not {params.public_key_bytes:,}"
        )
    return replace(key, restriction=_SHA512_ONLY) if container.algorithm == params.hash_oid else key


def write(key: Item) -> Container:
    with no_fork:
        from ..keyfiles import der

    content = key.data
    if key.kind == "secret key":
        content = der.encode_key_choice(key.seed, None if key.format == "seed" else key.data)
    params = PARAMETER_SETS[key.scheme]
    return Container(key.kind, params.hash_oid if key.restriction else params.oid, content)


def _read_secret_key(params: Params, container: Container, is_checked: bool) -> Item:
    seed, expanded, appended = _parts(params, container.key)
    if container.seed is not None:
        if len(container.seed) != SEED_BYTES or seed not in (None, container.seed):
            raise ValueError("its seed is damaged")
        seed = container.seed
    if is_checked:
        return secret_key(params, seed, expanded)
    stated = [key for key in (appended, container.public_key) if key is not None]
    if seed is None:
        try:
            public_key = public_key_of(params, expanded or b"")
        except ValueError as error:
            raise ValueError(f"it holds a {error}") from None
    elif expanded or stated:
        public_key, derived = key_pair_of(params, seed)
        if expanded and not hmac.compare_digest(expanded, derived):
            raise ValueError("its expanded key does not follow from its seed")
    if any(key != public_key for key in stated):
        raise ValueError("its public key does not belong to its secret key")
    return secret_key(params, seed, expanded)


def _parts(params: Params, content: bytes) -> tuple[bytes | None, bytes | None, bytes | None]:
    """The seed, the expanded key, and the public key that oqs-provider puts behind that.

    Tools from before the RFC wrote these octets bare, or a seed with the expanded key's tag. No
    two layouts have the same length.
    """
    with no_fork:
        from ..keyfiles import der

    size = params.secret_key_bytes
    bare = (SEED_BYTES, size, size + params.public_key_bytes)
    choice = (None, content) if len(content) in bare else der.decode_key_choice(content)
    seed, octets = choice or (None, None)
    if seed is None and octets is not None and len(octets) in bare:
        if len(octets) == SEED_BYTES:
            return octets, None, None
        return None, octets[:size], octets[size:] or None
    if seed is not None and len(seed) == SEED_BYTES and (octets is None or len(octets) == size):
        return seed, octets, None
    raise ValueError(
        f"it holds {len(content):,} bytes that are no {params.name} seed or expanded key"
    )
