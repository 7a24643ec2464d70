"""Each entry of the record. The cycles come from `pqfpga.bench`, under seeded randomness."""

import random
import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from pqflow import hardware, reports
from pqflow.area import estimate_area
from pqflow.compiler import Design
from pqflow.device import open_device
from pqflow.errors import FlowError
from pqflow.kernel import Kernel
from pqflow.overlay import OverlayIp
from pqflow.reports import store
from pqflow.reports.store import Report
from pqflow.reports.summary import variant_of
from pqflow.resources import BOARDS
from pqfpga import Accelerator, baselines, bench
from pqfpga.bench.peers import find_peer
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.interface import Status

from .targets import AREA_CAPS, CLOCK_MHZ, Case


def cycles(case: Case, count: int) -> Report:
    found = samples(case, count)
    plain = case.batch == 1 and case.double_cycles is None
    published = baselines.published(case.operation, case.scheme) if plain else []
    return {
        **asdict(case),
        "tool": store.simulator(),
        "mean": round(statistics.fmean(found)),
        "min": round(min(found)),
        "max": round(max(found)),
        "samples": list(found),
        "published": [
            {"name": b.name, "source": b.source, "standing": b.standing, "cycles": figure}
            for b, figure in published
        ],
    }


def samples(case: Case, count: int) -> Sequence[float]:
    """Cycles an item, for runs enough to make `count` items. Fewer give the first of the same."""
    if case.section == "transforms":
        return [_transform_cycles(case)]
    # The driver rightly has no way to seed a batch, so this stands in for the operating system.
    with (
        mock.patch("os.urandom", random.Random(0).randbytes),
        _slow_signer(case.double_cycles),
        Accelerator(case.scheme, backend="rtl", overlay=case.overlay) as accelerator,
    ):
        runs = -(-count // case.batch)
        return bench.measure(accelerator, case.operation, runs=runs, batch=case.batch).cycle_samples


@contextmanager
def _slow_signer(double_cycles: int | None) -> Iterator[None]:
    """Compile falcon_sign with slower doubles, a what-if that the driver has no option for."""
    compile_kernel, slowed = hardware.compile_kernel, []

    def compile_slowly(kernel: Kernel, **options: Any) -> Design:
        if double_cycles and kernel.top == "falcon_sign":
            # A loop that misses its II with them is part of the answer, not an error.
            options |= {"double_cycles": double_cycles, "strict": False}
            slowed.append(kernel)
        return compile_kernel(kernel, **options)

    with mock.patch.object(hardware, "compile_kernel", compile_slowly):
        yield
    if double_cycles and not slowed:
        raise FlowError("the signer was built without the slower doubles")


def _transform_cycles(case: Case) -> int:
    """One polynomial, from memory to memory. The cycles do not depend on its values."""
    params = PARAMETER_SETS[case.scheme]
    before, after = np.zeros(params.n, np.uint64), np.zeros(params.n, np.uint64)
    with open_device(case.operation, "rtl") as device:
        status = device.call(before, after, params.logn, 1)
        if status != Status.OK or device.cycles is None:
            raise FlowError(f"{case.operation} returned the status {status}")
        return device.cycles


def area(ip: OverlayIp) -> Report:
    """At the highest clock, which takes the most registers. This also writes the IP's report."""
    kernel = ip.kernel()
    design = hardware.compile_kernel(kernel, clock_mhz=CLOCK_MHZ)
    found = estimate_area(ip.top, design.verilog, hardware.library_files(design))
    report = store.load_report(
        reports.write_open_report(kernel, BOARDS["zcu104"], CLOCK_MHZ, design, found)
    )
    name, kept = variant_of(ip), ("tool", *store.RESOURCES, "logic_depth_ns", "deepest_path")
    return {"name": name, **{key: report[key] for key in kept}, "caps": AREA_CAPS.get(name)}


def software(scheme: str, source: Path, count: int) -> Report:
    peer = find_peer(scheme, source)
    assert peer, "PQClean's source has a peer for each Falcon scheme"
    microseconds = {
        operation: round(statistics.fmean(peer.time(operation, count)) * 1e6, 1)
        for operation in peer.calls
    }
    return {"scheme": scheme, "tool": peer.description, "microseconds": microseconds}
