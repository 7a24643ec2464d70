"""Each entry of the record."""

import statistics
from pathlib import Path

from pqflow import reports
from pqflow.area.estimate import estimate_area
from pqflow.build import hardware
from pqflow.build.knobs import kernel_of
from pqflow.reports import store
from pqflow.reports.store import Report
from pqflow.reports.summary import variant_of
from pqfpga import baselines
from pqfpga.bench.workload import workload_of
from pqplatform.boards import BOARDS
from pqplatform.overlay import OverlayIp

from .cases import CLOCK_MHZ, Case, Samples
from .families import FAMILIES
from .targets import AREA_CAPS

_RECORDED_FIELDS = (
    *("section", "name", "operation", "scheme", "limit"),
    *("batch", "overlay", "double_cycles"),
)


def cycles(case: Case, count: int | None) -> Report:
    found, attempts = samples(case, case.runs(count))
    published = baselines.published(case.operation, case.scheme) if case.is_plain else []
    return {
        **{name: getattr(case, name) for name in _RECORDED_FIELDS},
        "family": FAMILIES[case.family].title,
        "strategy": case.strategy and {"name": case.strategy, "ip": variant_of(case.ip)},
        "tool": store.simulator(),
        "mean": round(statistics.fmean(found)),
        "min": round(min(found)),
        "max": round(max(found)),
        "attempts": round(statistics.fmean(attempts), 3) if attempts else None,
        "samples": list(found),
        "published": [
            {"name": b.name, "source": b.source, "standing": b.standing, "cycles": figure}
            for b, figure in published
        ],
    }


def samples(case: Case, runs: int) -> Samples:
    return FAMILIES[case.family].simulate(case, runs)


def area(ip: OverlayIp) -> Report:
    """At the highest clock, which takes the most registers. This also writes the IP's report."""
    kernel = kernel_of(ip)
    design = hardware.compile_kernel(kernel, clock_mhz=CLOCK_MHZ)
    found = estimate_area(ip.top, design.verilog, hardware.library_files(design))
    report = store.load_report(
        reports.write_open_report(kernel, BOARDS["zcu104"], CLOCK_MHZ, design, found)
    )
    name, kept = variant_of(ip), ("tool", *store.RESOURCES, "logic_depth_ns", "deepest_path")
    return {"name": name, **{key: report[key] for key in kept}, "caps": AREA_CAPS.get(name)}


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
