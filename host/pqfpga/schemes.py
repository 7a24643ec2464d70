"""The registry of schemes. A new family adds its parameter sets to SCHEMES, and nothing else."""

from . import falcon
from .scheme import Scheme

SCHEMES: dict[str, Scheme] = {scheme.name: scheme for scheme in falcon.SCHEMES}


def find(name: str) -> Scheme:
    if name not in SCHEMES:
        raise ValueError(f"the scheme {name!r} is not available; choose from {', '.join(SCHEMES)}")
    return SCHEMES[name]


def is_key(data: bytes) -> bool:
    return any(scheme.is_key(data) for scheme in SCHEMES.values())


def detect(key: bytes) -> Scheme:
    """The scheme that a public or secret key belongs to."""
    for scheme in SCHEMES.values():
        if scheme.recognises(key):
            return scheme
    sizes = "; ".join(
        f"{name} keys have {scheme.sizes['public_key']} or {scheme.sizes['secret_key']}"
        for name, scheme in SCHEMES.items()
    )
    raise ValueError(f"these {len(key)} bytes are not a raw key: {sizes}")
