"""The check of keys that have no header, so that only a length tells them apart."""

from collections.abc import Iterable
from typing import Protocol

from .scheme import KeyKind


class KeyLengths(Protocol):
    """A parameter set."""

    @property
    def name(self) -> str: ...

    @property
    def public_key_bytes(self) -> int: ...

    @property
    def secret_key_bytes(self) -> int: ...


def check_key_length(
    key: bytes,
    kind: KeyKind,
    params: KeyLengths,
    family: Iterable[KeyLengths],
    *,
    article: str = "a",
    seed_bytes: int | None = None,
) -> None:
    """Refuse a wrong length, saying what key of the family it seems to be instead.

    `seed_bytes` is for a family whose secret key may be given as its seed.
    """
    due = params.public_key_bytes if kind == "public" else params.secret_key_bytes
    may_be_seed = kind == "secret" and seed_bytes is not None
    if len(key) == due or (may_be_seed and len(key) == seed_bytes):
        return
    wanted = f"{article} {params.name} {kind} key"
    for other in family:
        kinds = {other.public_key_bytes: "public", other.secret_key_bytes: "secret"}
        if len(key) in kinds:
            raise ValueError(
                f"expected {wanted}, but this has the length of {article} {other.name} "
                f"{kinds[len(key)]} key"
            )
    as_seed = f", or {seed_bytes} as a seed" if may_be_seed else ""
    raise ValueError(f"wrong length: {wanted} has {due} bytes{as_seed}, not {len(key)}")
