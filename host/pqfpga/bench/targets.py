"""The terms in which a family's targets.py says what scripts/performance measures and records."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pqplatform.overlay import OverlayIp, load_overlay

from .. import families
from ..runtime.registers import Words
from ..runtime.scheme import Operation
from .workload import workload_of

CLOCK_MHZ = 250
BATCH = 64
# That of the end-to-end estimates, which the library cuts into several starts.
LARGE_BATCH = 256


@dataclass(frozen=True)
class Case:
    """A row of a table of cycles."""

    section: str
    name: str
    operation: str  # of the accelerator, or one of Targets.blocks
    scheme: str
    limit: int | None  # of the mean
    is_missed: bool = False  # whether the mean is known to be above that; the page must say why
    batch: int = 1
    overlay: str | None = None
    knobs: Mapping[str, int] = field(default_factory=dict, hash=False)
    stand_in: str | None = None  # the IP that runs it, where that is not the operation's own
    expanded: bool | None = None  # the key that signs, where it is not the workload's
    verified: bool = False  # whether signing includes its verification, as it does by default
    own_keys: bool = False  # whether each item of a verification has another key
    strategy: str | None = None  # its row in the table of signing strategies
    checked_runs: int = 3  # how many of its first runs a test repeats
    is_costly: bool = False  # whether that test is marked `full`, rather than `slow`

    @property
    def key(self) -> tuple[str, str]:
        return self.name, self.scheme

    @property
    def family(self) -> str:
        return families.family_of(self.scheme).name

    @property
    def ip(self) -> OverlayIp:
        top = self.operation if self.is_block else self._operations[self.operation].ip.name
        if self.overlay:
            return next(ip for ip in load_overlay(self.overlay).ips if ip.top == top)
        return OverlayIp(self.stand_in or top, 1, self.knobs)

    @property
    def double_cycles(self) -> int | None:
        return self.knobs.get("DOUBLE_CYCLES")

    @property
    def is_block(self) -> bool:
        return self.operation not in self._operations

    @property
    def _operations(self) -> Mapping[str, Operation]:
        return families.find(self.scheme).operations

    @property
    def is_plain(self) -> bool:
        """One item a call, by the scheme's own workload and IP, as published figures are."""
        changes = (self.overlay, self.knobs, self.stand_in, self.expanded is not None)
        return self.batch == 1 and not any(changes) and not self.verified

    def runs(self, count: int | None) -> int:
        """Calls enough for `count` items, by default as many as the scheme's benchmark makes."""
        return -(-(count or workload_of(self.scheme).default_count) // self.batch)


# From a secret key, a message, its signature, and the source of the signer's random bytes.
AttemptCounter = Callable[[bytes, bytes, bytes, Callable[[int], bytes]], int]


@dataclass(frozen=True)
class Targets:
    cases: Sequence[Case]
    # The most of each resource that an IP may take.
    area_caps: Mapping[OverlayIp, Mapping[str, int]]
    # Tops that must fit on the ZCU104 together, as an overlay must.
    together: Sequence[str] = ()
    # Tops that are a part of an IP, each with the arguments of one call for a scheme.
    blocks: Mapping[str, Callable[[str], Sequence[Words | int]]] = field(default_factory=dict)
    count_attempts: AttemptCounter | None = None


def for_each(
    schemes: Sequence[str],
    section: str,
    name: str,
    operation: str,
    *limits: int,
    missed: Sequence[str] = (),
    **options: Any,
) -> list[Case]:
    """A row for each scheme, with a limit for each or for none."""
    return [
        Case(section, name, operation, scheme, limit, scheme in missed, **options)
        for scheme, limit in zip(schemes, limits or [None] * len(schemes), strict=True)
    ]


def verified_signing(schemes: Sequence[str]) -> list[Case]:
    """What verifying after signing costs. Every other row that signs leaves it out."""
    rows = partial(for_each, schemes, "verified", operation="sign", verified=True)
    return [
        *rows(name="sign, verified"),
        # Its parts are repeated in their own rows.
        *rows(name=f"sign, verified, each of {BATCH}", batch=BATCH, is_costly=True),
    ]


def with_own_keys(schemes: Sequence[str], *limits: int) -> list[Case]:
    """As certificates and TLS handshakes arrive."""
    name = f"verify, each of {BATCH} with its own key"
    return for_each(schemes, "own-keys", name, "verify", *limits, batch=BATCH, own_keys=True)


def large_batches(schemes: Sequence[str], signer_overlay: str | None = None) -> list[Case]:
    """The calls that the board's rate is estimated for.

    One signer takes long to simulate, so where an overlay has several it takes only one scheme.
    """
    rows = partial(for_each, section="large", batch=LARGE_BATCH)
    signing = partial(rows, operation="sign", verified=True, is_costly=True)
    on_one, on_signers = (schemes[:1], schemes) if signer_overlay else (schemes, ())
    return [
        *rows(schemes, name=f"verify, each of {LARGE_BATCH}", operation="verify"),
        *signing(on_one, name=f"sign, verified, each of {LARGE_BATCH}"),
        *signing(
            on_signers,
            name=f"sign, verified, each of {LARGE_BATCH} on {signer_overlay}",
            overlay=signer_overlay,
        ),
    ]
