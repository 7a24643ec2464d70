"""What others have published for ML-DSA."""

from ..baselines import Baseline, Published
from .params import PARAMETER_SETS


def _each(*cycles: int) -> dict[str, int]:
    return dict(zip(PARAMETER_SETS, cycles, strict=True))


PUBLISHED = Published(
    designs=[
        Baseline(
            "PALS",
            "Sun et al., ICTA 2025, table I, to the hundred; all three operations in 34,536 LUTs "
            "at 251 MHz",
            "read in the paper",
            {
                "keygen": _each(2_600, 4_100, 6_500),
                "sign": _each(16_200, 27_000, 32_100),
                "verify": _each(3_400, 5_000, 7_800),
            },
        ),
        Baseline(
            "LightHD",
            "Ni et al., IEEE Transactions on Computers 2026, table III, to the hundred; all three "
            "operations in 20,623 LUTs at 213 MHz",
            "read in the paper",
            {
                "keygen": _each(4_200, 6_400, 10_600),
                "sign": _each(41_400, 68_600, 82_900),
                "verify": _each(5_500, 8_200, 12_400),
            },
        ),
        Baseline(
            "Adams Bridge",
            "github.com/chipsalliance/adams-bridge at 09af96d; RTL for an ASIC, built without "
            "masking",
            "read in its manual",
            {
                "keygen": {"ml-dsa-87": 15_600},
                "sign": {"ml-dsa-87": 106_400},
                "verify": {"ml-dsa-87": 18_800},
            },
        ),
    ]
)
