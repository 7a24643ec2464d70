"""RTL cycles by function and loop, counted by probes during a co-simulation."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pqflow.build import bench, hardware
from pqflow.build.kernel import Bench, Kernel
from pqflow.compiler import Design, Part
from pqflow.errors import NoSuchCallError


@dataclass(frozen=True)
class Usage:
    """A function or a loop with all inside it, or the waits of one stream or bus access."""

    kind: str
    name: str
    location: str
    entries: int | None
    trips: int | None
    ii: int | None
    depth: int | None
    cycles: int
    stalls: int  # of its own module: a caller does not stall while it waits for a callee
    parts: list[Usage]


@dataclass(frozen=True)
class CycleProfile:
    call_cycles: list[int]  # of every call of the bench, start to done
    call: int | None  # the one that `top` describes, from 1; None for their sum
    top: Usage


def profile_cycles(
    kernel: Kernel,
    test_bench: Bench,
    design: Design,
    *,
    call: int | None = None,
    stall_seed: int | None = None,
    max_cycles: int = bench.DEFAULT_MAX_CYCLES,
) -> CycleProfile:
    signals = [signal for part in design.outline.walk() for signal in part.probe]
    names = sorted({signal.rpartition(".")[2] for signal in signals})
    exposed = [(f"{kernel.top}_*", name) for name in names]
    with tempfile.TemporaryDirectory() as scratch:
        probes, counts = Path(scratch, "probes"), Path(scratch, "counts")
        probes.write_text(" ".join(signals))
        calls = bench.run_cosim(
            kernel,
            test_bench,
            design,
            stall_seed=stall_seed,
            max_cycles=max_cycles,
            simulator=hardware.simulator(kernel.top, design, exposed=exposed),
            environment={"PQ_COSIM_PROBES": str(probes), "PQ_COSIM_COUNTS": str(counts)},
        )
        rows = [list(map(int, line.split())) for line in counts.read_text().splitlines()]
    if call is not None and not 1 <= call <= len(rows):
        raise NoSuchCallError.of(call, len(rows))
    totals = map(sum, zip(*rows, strict=True)) if call is None else iter(rows[call - 1])
    return CycleProfile([each.cycles for each in calls], call, _usage(design.outline, totals))


def _usage(part: Part, counts: Iterator[int]) -> Usage:
    """Takes the counts in the order of Part.walk."""
    entries, trips, cycles, stalls = (next(counts) for _ in range(4))
    inside = [_usage(inner, counts) for inner in part.parts]
    return Usage(
        part.kind,
        part.name,
        part.location,
        entries=None if part.kind == "wait" else entries,
        trips=trips - entries * part.tests_first if part.kind == "loop" else None,
        ii=part.ii,
        depth=part.depth,
        cycles=cycles,
        stalls=cycles if part.kind == "wait" else stalls,
        parts=[usage for usage in inside if usage.cycles],
    )
