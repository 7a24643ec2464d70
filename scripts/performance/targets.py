"""What is measured in all families, and the most that each figure may be."""

from pqflow.reports.summary import variant_of
from pqplatform.boards import BOARDS
from pqplatform.overlay import Overlay, OverlayIp, shipped_overlays

from .cases import CLOCK_MHZ
from .families import FAMILIES

# A cycle count may rise by this share before the tests fail.
TOLERANCE = 0.02
MAX_BOARD_SHARE = 0.8

SCHEMES = [scheme for family in FAMILIES.values() for scheme in family.schemes]
CASES = [case for family in FAMILIES.values() for case in family.cases]
_CAPPED = {ip: caps for family in FAMILIES.values() for ip, caps in family.area_caps.items()}
AREA_CAPS = {variant_of(ip): caps for ip, caps in _CAPPED.items()}


def overlays() -> list[Overlay]:
    """Those that are shipped, and each family's IPs that must fit together."""
    return shipped_overlays() + [
        Overlay(
            f"{family.title} on the ZCU104",
            BOARDS["zcu104"],
            CLOCK_MHZ,
            tuple(map(OverlayIp, family.together)),
        )
        for family in FAMILIES.values()
        if family.together
    ]


def variants() -> dict[str, OverlayIp]:
    """Each IP with a cap, and each other variant that an overlay has."""
    ips = [*_CAPPED, *(ip for overlay in overlays() for ip in overlay.ips)]
    return {variant_of(ip): OverlayIp(ip.top, 1, ip.knobs) for ip in ips}
