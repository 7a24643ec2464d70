"""Each entry of the record."""

import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pqflow import reports
from pqflow.area.estimate import estimate_area
from pqflow.build import hardware
from pqflow.build.knobs import kernel_of
from pqflow.deliverable.area import mapping_digest as digest_of_design
from pqflow.reports import store
from pqflow.reports.store import Report
from pqflow.reports.summary import variant_of
from pqfpga import baselines, families
from pqfpga.bench.targets import CLOCK_MHZ, LARGE_BATCH, Case
from pqfpga.bench.workload import messages, workload_of
from pqplatform.boards import BOARDS
from pqplatform.overlay import OverlayIp

from . import simulation
from .targets import AREA_CAPS, TARGETS

_RECORDED_FIELDS = (
    *("section", "name", "operation", "scheme", "limit"),
    *("batch", "overlay", "double_cycles"),
)


class Samples(NamedTuple):
    cycles: Sequence[float]  # an item, in each call
    attempts: Sequence[int] = ()  # of each signature, where they can be told
    ips: Mapping[str, Mapping[str, int]] | None = None


def cycles(case: Case, count: int | None) -> Report:
    found, attempts, ips = samples(case, case.runs(count))
    return {
        **{name: getattr(case, name) for name in _RECORDED_FIELDS},
        "family": families.family_of(case.scheme).title,
        "ip": variant_of(case.ip),
        "strategy": case.strategy and {"name": case.strategy, "ip": variant_of(case.ip)},
        "tool": store.simulator(),
        "mean": round(statistics.fmean(found)),
        "min": round(min(found)),
        "max": round(max(found)),
        "attempts": round(statistics.fmean(attempts), 3) if attempts else None,
        "samples": list(found),
        **({"ips": ips} if case.batch == LARGE_BATCH else {}),
    }


def published(case: Case) -> list[Report]:
    figures = baselines.published(case.operation, case.scheme) if case.is_plain else []
    return [
        {"name": design.name, "source": design.source, "standing": design.standing, "cycles": count}
        for design, count in figures
    ]


def samples(case: Case, runs: int) -> Samples:
    targets = TARGETS[case.family]
    if case.is_block:
        return Samples([simulation.run_block(case, targets.blocks[case.operation](case.scheme))])
    cycles, signatures, ips = simulation.run(case, runs)
    workload, draw, attempts = workload_of(case.scheme), simulation.seeded_urandom(), []
    if count := targets.count_attempts:
        for run, made in enumerate(signatures):
            _, secret_key = workload.key_pair(run)
            signed = zip(messages(run, case.batch), made, strict=True)
            attempts += [count(secret_key, *each, draw) for each in signed]
    return Samples(cycles, attempts, ips)


def mapping_digest(ip: OverlayIp) -> str:
    return digest_of_design(hardware.compile_kernel(kernel_of(ip), clock_mhz=CLOCK_MHZ))


def area(ip: OverlayIp) -> Report:
    """At the highest clock, which takes the most registers. This also writes the IP's report."""
    kernel = kernel_of(ip)
    design = hardware.compile_kernel(kernel, clock_mhz=CLOCK_MHZ)
    found = estimate_area(ip.top, design.verilog, hardware.library_files(design))
    report = store.load_report(
        reports.write_open_report(kernel, BOARDS["zcu104"], CLOCK_MHZ, design, found)
    )
    depths = ("logic_depth_ns", "deepest_path", "fan_out_depth_ns", "fan_out_path")
    name, kept = variant_of(ip), ("tool", *store.RESOURCES, *depths)
    return {
        "name": name,
        **{key: report[key] for key in kept},
        "caps": AREA_CAPS.get(name),
        "mapping_digest": mapping_digest(ip),
    }


def software(scheme: str, source: Path | None) -> Report:
    """PQClean built from `source`, or without one the package that `pqfpga bench` would use."""
    workload = workload_of(scheme)
    peer = workload.peer_from_source(source) if source else workload.peer_from_package()
    if peer is None:
        raise ValueError(f"there is no peer; pip install {workload.peer_package}")
    microseconds = {
        operation: round(statistics.fmean(peer.time(operation, workload.default_count)) * 1e6, 1)
        for operation in peer.calls
    }
    origin = "source" if source else "package"
    return {
        "scheme": scheme,
        "origin": origin,
        "tool": peer.description,
        "microseconds": microseconds,
    }
