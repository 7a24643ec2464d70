"""A case on the RTL, through `pqfpga.bench`, under seeded randomness."""

import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from pqfpga import Accelerator, bench
from pqplatform import overlay

from .cases import CLOCK_MHZ, Case


class Outcome(NamedTuple):
    cycles: Sequence[float]
    signatures: Sequence[Sequence[bytes]]  # of each call, if the case signs


def seeded_urandom() -> Callable[[int], bytes]:
    """The random bytes that a case is given, from their start."""
    return random.Random(0).randbytes


def run(case: Case, runs: int) -> Outcome:
    """Fewer runs give the first of the same."""
    # The driver rightly has no way to seed a batch, so this stands in for the operating system.
    with (
        _overlay_of(case) as name,
        mock.patch("os.urandom", seeded_urandom()),
        Accelerator(case.scheme, backend="rtl", overlay=name) as accelerator,
        _signatures_of(accelerator) as signatures,
    ):
        row = bench.measure(
            accelerator,
            case.operation,
            runs=runs,
            batch=case.batch,
            expanded=case.expanded,
            verified=case.verified,
        )
    return Outcome(row.cycle_samples, signatures)


@contextmanager
def _signatures_of(accelerator: Accelerator) -> Iterator[list[list[bytes]]]:
    sign_many, kept = accelerator.sign_many, list[list[bytes]]()

    def sign_and_keep(*arguments: Any, **options: Any) -> list[bytes]:
        kept.append(sign_many(*arguments, **options))
        return kept[-1]

    with mock.patch.object(accelerator, "sign_many", sign_and_keep):
        yield kept


@contextmanager
def _overlay_of(case: Case) -> Iterator[str | Path | None]:
    """Only an overlay gives the driver an IP with knobs, and a shipped one may be slower."""
    if not case.knobs:
        yield case.overlay
        return
    lines = [f"format = {overlay.FORMAT}", 'board = "zcu104"', f"clock_mhz = {CLOCK_MHZ}"]
    lines += [f"[ips.{case.ip.top}.knobs]", *(f"{k} = {value}" for k, value in case.knobs.items())]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "variant.toml"
        path.write_text("\n".join(lines), "utf-8")
        yield path
