"""Benchmarks of the accelerator beside software. `pqfpga bench` and the notebook both use these."""

import contextlib
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pqplatform.overlay import OverlayError, load_overlay

from .. import backends, families
from ..accelerator import Accelerator
from .measurement import check_request, measure
from .peers import Peer
from .results import Result, Row, Spread, table
from .workload import BATCHED, OPERATIONS, workload_of

__all__ = ["OPERATIONS", "Peer", "Result", "Row", "Spread", "measure", "plan", "run", "table"]

DEFAULT_BATCH = 64


class Step(NamedTuple):
    operation: str
    batch: int
    runs: int


def plan(
    operations: Sequence[str] | None = None,
    *,
    scheme: str = next(iter(families.SCHEMES)),
    overlay: str | os.PathLike[str] | None = None,
    count: int | None = None,
    batch: int = DEFAULT_BATCH,
) -> list[Step]:
    """The rows that `run` will measure. Each kind of batch runs often enough for `count` items.

    The scheme decides the default and the limit of `count`, and which of an overlay's IPs apply.
    """
    workload = workload_of(scheme)
    count = workload.default_count if count is None else count
    check_request(workload, "sign", count, batch)
    available = operations_of(scheme, overlay)
    if not available:
        raise ValueError(f"the overlay {os.fspath(overlay or '')!r} has no IP for {scheme}")
    chosen = list(dict.fromkeys(available if operations is None else operations))
    if not chosen:
        raise ValueError(f"no operation to measure; choose from {', '.join(OPERATIONS)}")
    for operation in chosen:
        check_request(workload, operation, count, 1)
    steps = [Step(operation, 1, count) for operation in chosen]
    if batch > 1:
        steps += [Step(name, batch, -(-count // batch)) for name in chosen if name in BATCHED]
    return steps


def run(
    scheme: str,
    *,
    backend: str = "auto",
    overlay: str | os.PathLike[str] | None = None,
    operations: Sequence[str] | None = None,
    count: int | None = None,
    batch: int = DEFAULT_BATCH,
    pqclean: str | os.PathLike[str] | None = None,
    progress: Callable[[], object] = lambda: None,
) -> Result:
    """Measure each operation, by default all that the overlay has, and then the software peer.

    `pqclean` is a copy of PQClean's source, for a scheme that it has. `progress` is called after
    each run of the plan.
    """
    workload = workload_of(scheme)
    steps = plan(operations, scheme=scheme, overlay=overlay, count=count, batch=batch)
    # A benchmark's keys are no secret, and its result names the back end.
    with Accelerator(scheme, backend=backends.resolve(backend), overlay=overlay) as accelerator:
        # Found first, so that a wrong path does not cost a long simulation.
        peer = (
            workload.peer_from_package()
            if pqclean is None or not workload.is_in_pqclean
            else workload.peer_from_source(Path(pqclean))
        )
        lacks_ips = not set(BATCHED) <= set(operations_of(scheme, overlay))
        measure_row = partial(measure, accelerator, lacks_ips=lacks_ips, progress=progress)
        rows = [measure_row(operation, runs=runs, batch=size) for operation, size, runs in steps]
    if peer:
        # No peer has a call for a batch, so one figure serves both rows.
        singles = (step for step in steps if step.batch == 1)
        seconds = {name: Spread.of(peer.time(name, runs)) for name, _, runs in singles}
        rows = [replace(row, peer_seconds=seconds[row.operation]) for row in rows]
    name = None if overlay is None else accelerator.overlay
    return Result(workload.scheme, accelerator.backend, name, rows, peer)


def operations_of(scheme: str, overlay: str | os.PathLike[str] | None) -> Sequence[str]:
    """Those that the overlay has an IP for."""
    operations = families.find(scheme).operations
    # A wrong name is for the Accelerator to report, and a built overlay may have no definition.
    with contextlib.suppress(OverlayError):
        if overlay is not None:
            tops = [ip.top for ip in load_overlay(overlay).ips]
            return [name for name, operation in operations.items() if operation.among(tops)]
    return list(operations)
