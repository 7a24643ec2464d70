"""A case on the RTL, through `pqfpga.bench`, under seeded randomness."""

import random
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from pqflow.device import open_device
from pqflow.errors import FlowError
from pqfpga import Accelerator, bench, families
from pqfpga.bench.targets import CLOCK_MHZ, Case
from pqfpga.runtime.interface import Status
from pqfpga.runtime.registers import Words
from pqplatform import overlay


class Outcome(NamedTuple):
    cycles: Sequence[float]
    signatures: Sequence[Sequence[bytes]]  # of each call, if the case signs
    ips: Mapping[str, Mapping[str, int]]  # what each operation's IP did, in all the calls


def seeded_urandom() -> Callable[[int], bytes]:
    """The random bytes that a case is given, from their start."""
    return random.Random(0).randbytes


def run(case: Case, runs: int) -> Outcome:
    """Fewer runs give the first of the same."""
    draw = seeded_urandom()

    def seeded(scheme: str, **options: Any) -> Accelerator:
        # The public API rightly has no way to seed a batch.
        accelerator = Accelerator(scheme, **options)
        accelerator._core.use_random(draw)
        return accelerator

    with (
        _overlay_of(case) as name,
        # The one that signs what is to be verified, whose cycles vary with the signature.
        mock.patch.object(bench.measurement, "Accelerator", seeded),
        seeded(case.scheme, backend="rtl", overlay=name) as accelerator,
        _signatures_of(accelerator) as signatures,
    ):
        row = bench.measure(
            accelerator,
            case.operation,
            runs=runs,
            batch=case.batch,
            expanded=case.expanded,
            verified=case.verified,
            own_keys=case.own_keys,
        )
        return Outcome(row.cycle_samples, signatures, _work_of_ips(accelerator))


def _work_of_ips(accelerator: Accelerator) -> dict[str, dict[str, int]]:
    work = {}
    for name, operation in families.find(accelerator.scheme).operations.items():
        usage = accelerator._core.usage
        if instances := [one for choice in operation.choices for one in usage(choice.ip.name)]:
            sums = {key: sum(one[key] for one in instances) for key in ("starts", "jobs", "busy")}
            work[name] = {"instances": len(instances), **sums}
    return work


def run_block(case: Case, arguments: Sequence[Words | int]) -> int:
    with open_device(case.operation, "rtl") as device:
        status = device.call(*arguments)
        if status != Status.OK or device.cycles is None:
            raise FlowError(f"{case.operation} returned the status {status}")
        return device.cycles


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
    """Only an overlay gives the driver a stand-in or knobs, and a shipped one may be slower."""
    if not case.knobs and not case.stand_in:
        yield case.overlay
        return
    lines = [f"format = {overlay.FORMAT}", 'board = "zcu104"', f"clock_mhz = {CLOCK_MHZ}"]
    lines += [f"[ips.{case.ip.top}.knobs]", *(f"{k} = {value}" for k, value in case.knobs.items())]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "variant.toml"
        path.write_text("\n".join(lines), "utf-8")
        yield path
