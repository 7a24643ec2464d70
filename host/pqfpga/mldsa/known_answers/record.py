"""One ML-DSA test, wherever it comes from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

# What a record's message is: M, the M' of the internal interface, or mu.
Form = Literal["message", "formatted", "mu"]


@dataclass(frozen=True, repr=False)
class Record:
    """A test of each operation that it has an answer for."""

    number: int
    # What it is there to show, if it is no ordinary record.
    why: str = ""

    # A key that is not given comes from the seed.
    seed: bytes | None = None
    public_key: bytes | None = None
    secret_key: bytes | None = None
    # An encoded polynomial that replaces every row of the secret key's t0.
    t0_row: bytes = b""

    message: bytes = b""
    form: Form = "message"
    context: bytes = b""
    prehash: str | None = None
    # None for deterministic signing.
    rnd: bytes | None = None
    # Verified in place of the one that signing makes.
    signature: bytes | None = None

    # The answers: SHA-256 of "pk" and "sk" for keygen and of "signature" for sign, and a verdict.
    digests: Mapping[str, str] = field(default_factory=dict)
    valid: bool | None = None

    def __repr__(self) -> str:
        return f"<ML-DSA record {self.number}>"
