"""Each entry of the record."""

import statistics
from collections.abc import Mapping, Sequence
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
from pqfpga.bench import peers
from pqfpga.bench.targets import CLOCK_MHZ, LARGE_BATCH, Case
from pqfpga.bench.workload import messages, workload_of
from pqfpga.runtime.scheme import EXPAND
from pqplatform.boards import BOARDS
from pqplatform.overlay import OverlayIp

from . import simulation
from .board_software.candidates import EXPANDED_KEY, Candidate
from .software import timing
from .software.candidates import SAMPLES
from .targets import AREA_CAPS, TARGETS

# The name of the software that comes built, in a Python package.
PACKAGE = "Python package"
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


def published(case: Case) -> Report:
    """The keys of a row that set it beside other designs. The plain row holds their figures."""
    designs = baselines.designs(case.operation, case.scheme) if case.is_plain else []
    other_work = (case.batch > 1, case.verified, case.expanded is not None, case.double_cycles)
    return {
        "is_comparable": not any(other_work),
        "published": [_figures(design, case) for design in designs],
    }


def _figures(design: baselines.Baseline, case: Case) -> Report:
    microseconds = design.microseconds_of(case.operation, case.scheme)
    return {
        **{key: getattr(design, key) for key in ("name", "source", "standing")},
        "cycles": design.cycles_of(case.operation, case.scheme),
        "microseconds": microseconds and round(microseconds, 2 if microseconds < 100 else None),
        **{key: getattr(design, key) for key in ("lut", "mhz", "device")},
    }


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


def software(scheme: str, candidate: Candidate) -> Report:
    if "avx2" not in peers.cpu_information().split():
        raise ValueError("the software to compare with needs a processor with AVX2")
    microseconds = timing.mean_microseconds(candidate, scheme, SAMPLES[candidate.family])
    preparation = microseconds.pop("prepare")
    if candidate.keeps == EXPANDED_KEY:
        microseconds[EXPAND] = preparation
    code = f"{candidate.package}, built by {timing.built_with(candidate)}"
    kept = f"keeps {candidate.keeps}" if candidate.keeps else "starts from the encoded keys"
    return {
        "scheme": scheme,
        "name": candidate.name,
        "origin": "source",
        "tool": f"{code}, on one core of {peers.processor()}; it {kept}",
        "microseconds": microseconds,
    }


def packaged_software(scheme: str) -> Report:
    """The package that `pqfpga bench` would use, called from Python."""
    workload = workload_of(scheme)
    peer = workload.peer_from_package()
    if peer is None:
        raise ValueError(f"no installed package has it; pip install {workload.peer_package}")
    microseconds = {
        operation: round(statistics.fmean(peer.time(operation, workload.default_count)) * 1e6, 1)
        for operation in peer.calls
    }
    return {
        "scheme": scheme,
        "name": PACKAGE,
        "origin": "package",
        "tool": peer.description,
        "microseconds": microseconds,
    }


def quoted_software(scheme: str) -> list[Report]:
    """The name says that it was not timed here, wherever a table shows it."""
    return [
        {
            "scheme": scheme,
            "name": f"{software.name} (quoted)",
            "origin": "quoted",
            "tool": software.source,
            "microseconds": dict(software.microseconds[scheme]),
        }
        for software in baselines.quoted_software(scheme)
    ]
