"""Published figures of other implementations.

Each carries its standing wherever it is shown: second-hand and recalled figures were not read in
the paper itself.
"""

from typing import NamedTuple


class Baseline(NamedTuple):
    name: str
    source: str
    standing: str
    # By operation, then by scheme. Signing is a mean, and for Falcon from an expanded key.
    cycles: dict[str, dict[str, int]]


def _pair(falcon_512: int, falcon_1024: int) -> dict[str, int]:
    return {"falcon-512": falcon_512, "falcon-1024": falcon_1024}


HLS = (
    Baseline(
        "Falcon Takes Off",
        "Falcon Takes Off, ePrint 2023/1885; HLS on a ZCU104 at 100 to 214 MHz",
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
        "FalconSign",
        "FalconSign, TCHES 2025(1); hand-written RTL at 185 MHz",
        "recalled",
        {"sign": _pair(160_000, 320_000)},
    ),
    Baseline(
        "Beckwith et al.",
        "Beckwith, Nguyen and Gaj, ePrint 2022/217; hand-written RTL on an Artix-7 at 142 MHz",
        "recalled",
        {"verify": _pair(2_399, 4_687)},
    ),
    Baseline(
        "Beckwith et al.",
        "Beckwith, Nguyen and Gaj; hand-written RTL for round-3 Dilithium, 54k LUTs at 256 MHz",
        "recalled",
        {
            "keygen": {"ml-dsa-44": 4_900, "ml-dsa-87": 14_000},
            "sign": {"ml-dsa-44": 30_000, "ml-dsa-87": 55_000},
            "verify": {"ml-dsa-44": 6_600, "ml-dsa-87": 14_600},
        },
    ),
    Baseline(
        "Adams Bridge",
        "github.com/chipsalliance/adams-bridge at 09af96d; RTL for an ASIC, built without masking",
        "read in its manual",
        {
            "keygen": {"ml-dsa-87": 15_600},
            "sign": {"ml-dsa-87": 106_400},
            "verify": {"ml-dsa-87": 18_800},
        },
    ),
)

TRANSFORMS = (
    Baseline(
        "Schmid",
        "Schmid's thesis of 2023, table 3.4; Vitis HLS's estimate for its fastest FFT",
        "read in the thesis",
        {"fft": {"falcon-1024": 13_836}},
    ),
    Baseline(
        "PQC_Falcon",
        "github.com/vic9112/PQC_Falcon; Vitis HLS 2022.1's estimate for its NTT at 100 MHz",
        "read in its report",
        {"ntt": {"falcon-1024": 7_319}},
    ),
)

CORTEX_A53_SOURCE = "the reference code on a ZCU104's Cortex-A53, from Schmid's thesis, table 4.2"
CORTEX_A53_SECONDS = {
    "falcon-1024": {"keygen": 127_570e-6, "expand_privkey": 1_207e-6, "sign": 3_478e-6}
}


def published(operation: str, scheme: str) -> list[tuple[Baseline, int]]:
    """Each hardware design that has this operation, with its cycles."""
    return [
        (baseline, baseline.cycles[operation][scheme])
        for baseline in (*HLS, *HAND_WRITTEN, *TRANSFORMS)
        if scheme in baseline.cycles.get(operation, ())
    ]
