"""What others have published for ML-DSA, or for Dilithium, on an FPGA without a processor's help.

Of the designs in these papers' tables, these are best at something: cycles, LUTs, their product,
clock or time. Every table has cycles to the hundred.
"""

from collections.abc import Sequence

from ..baselines import Baseline, Published
from .params import PARAMETER_SETS

_LIGHTHD = "Ni et al., IEEE Transactions on Computers 75(5), 2026, table III"
_PALS = "Sun et al., ICTA 2025, table I"


def _cycles(
    keygen: Sequence[int], sign: Sequence[int], verify: Sequence[int]
) -> dict[str, dict[str, int]]:
    operations = {"keygen": keygen, "sign": sign, "verify": verify}
    return {name: dict(zip(PARAMETER_SETS, each, strict=True)) for name, each in operations.items()}


def _cycles_of_one(scheme: str, keygen: int, sign: int, verify: int) -> dict[str, dict[str, int]]:
    return {"keygen": {scheme: keygen}, "sign": {scheme: sign}, "verify": {scheme: verify}}


PUBLISHED = Published(
    designs=[
        Baseline(
            "PALS",
            f"{_PALS}; means of 50 runs",
            "read in the paper",
            _cycles((2_600, 4_100, 6_500), (16_200, 27_000, 32_100), (3_400, 5_000, 7_800)),
            lut=34_536,
            mhz=251,
            device="Virtex UltraScale+",
        ),
        Baseline(
            "H. Zhao et al.",
            f"H. Zhao et al., HOST 2024, in {_LIGHTHD}. Nguyen and Nguyen's table has a second "
            "figure for its verification, of 1,900, 2,800 and 4,200 cycles, without saying what "
            "that leaves out",
            "second-hand",
            _cycles((3_900, 6_500, 10_900), (12_800, 21_400, 27_600), (4_200, 6_900, 11_500)),
            lut=30_304,
            mhz=119,
            device="Artix-7",
        ),
        Baseline(
            "Nguyen and Nguyen",
            "Nguyen and Nguyen, MWSCAS 2025, table I, which does not say whether signing is a mean "
            "or the best case; LUTs to the hundred",
            "read in the paper",
            _cycles((5_200, 9_100, 15_800), (12_700, 19_700, 31_200), (6_600, 9_700, 14_600)),
            lut=55_600,
            mhz=328,
            device="Versal Premium",
        ),
        Baseline(
            "LightHD",
            _LIGHTHD,
            "read in the paper",
            _cycles((4_200, 6_400, 10_600), (41_400, 68_600, 82_900), (5_500, 8_200, 12_400)),
            lut=20_623,
            mhz=212.8,
            device="Artix-7",
        ),
        Baseline(
            "Wu et al.",
            f"Wu et al., ACISP 2024, in {_PALS}; the smallest of its builds, one for each scheme",
            "second-hand",
            _cycles_of_one("ml-dsa-44", 5_300, 33_500, 4_900),
            lut=20_621,
            mhz=114.6,
            device="Artix-7",
        ),
        Baseline(
            "Gupta et al.",
            "Gupta et al., IEEE Transactions on Circuits and Systems I 70(8), 2023, in "
            f"{_LIGHTHD}; signing is its best case",
            "second-hand",
            _cycles_of_one("ml-dsa-87", 63_200, 113_900, 67_900),
            lut=13_975,
            mhz=163,
            device="Artix-7",
        ),
    ]
)
