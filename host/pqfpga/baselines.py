"""Published cycle counts of other Falcon designs on FPGAs.

None was read in the paper itself, so each carries its standing wherever it is shown.
"""

from typing import NamedTuple


class Baseline(NamedTuple):
    source: str
    standing: str
    # By operation, then by scheme. Signing is from an expanded key.
    cycles: dict[str, dict[str, int]]


def _pair(falcon_512: int, falcon_1024: int) -> dict[str, int]:
    return {"falcon-512": falcon_512, "falcon-1024": falcon_1024}


HLS = (
    Baseline(
        "Falcon Takes Off, ePrint 2023/1885; HLS on a ZCU104 at 187.5 to 214 MHz",
        "second-hand",
        {
            "keygen": _pair(11_400_000, 32_000_000),
            "expand_privkey": _pair(544_153, 1_191_337),
            "sign": _pair(787_441, 1_638_253),
            "verify": _pair(132_482, 269_608),
        },
    ),
)

HAND_WRITTEN = (
    Baseline(
        "FalconSign, TCHES 2025(1); hand-written RTL at 185 MHz",
        "recalled",
        {"sign": _pair(160_000, 320_000)},
    ),
    Baseline(
        "Beckwith, Nguyen and Gaj, ePrint 2022/217; hand-written RTL on an Artix-7 at 142 MHz",
        "recalled",
        {"verify": _pair(2_399, 4_687)},
    ),
)
