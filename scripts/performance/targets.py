"""What is measured in all families, and the most that each figure may be."""

from pqflow.build.kernel import project_kernel
from pqflow.reports.summary import variant_of
from pqfpga.bench.targets import CLOCK_MHZ, Targets
from pqfpga.families import FAMILIES
from pqplatform.boards import BOARDS
from pqplatform.overlay import Overlay, OverlayIp, shipped_overlays

# A cycle count may rise by this share before the tests fail.
TOLERANCE = 0.02
MAX_BOARD_SHARE = 0.8

TARGETS: dict[str, Targets] = {family.name: family.part("targets") for family in FAMILIES}
CASES = [case for targets in TARGETS.values() for case in targets.cases]
_CAPPED = {ip: caps for targets in TARGETS.values() for ip, caps in targets.area_caps.items()}
AREA_CAPS = {variant_of(ip): caps for ip, caps in _CAPPED.items()}


def family_of(ip: OverlayIp) -> str:
    """That of the folder which holds its top."""
    return project_kernel(ip.top).source.parents[1].name


def overlays() -> list[Overlay]:
    """Those that are shipped, and each family's IPs that must fit together."""
    return shipped_overlays() + [
        Overlay(
            f"{family.title} on the ZCU104",
            BOARDS["zcu104"],
            CLOCK_MHZ,
            tuple(map(OverlayIp, TARGETS[family.name].together)),
        )
        for family in FAMILIES
        if TARGETS[family.name].together
    ]


def variants() -> dict[str, OverlayIp]:
    """Each IP with a cap, and each other variant that an overlay has."""
    ips = [*_CAPPED, *(ip for overlay in overlays() for ip in overlay.ips)]
    return {variant_of(ip): OverlayIp(ip.top, 1, ip.knobs) for ip in ips}
