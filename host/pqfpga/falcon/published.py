"""What others have published for Falcon."""

from ..baselines import Baseline, BoardSoftware, Published


def _each(falcon_512: int, falcon_1024: int) -> dict[str, int]:
    return {"falcon-512": falcon_512, "falcon-1024": falcon_1024}


PUBLISHED = Published(
    designs=[
        Baseline(
            "Falcon Takes Off",
            "Falcon Takes Off, ePrint 2023/1885; HLS on a ZCU104 at 100 to 214 MHz",
            "second-hand",
            {
                "keygen": _each(11_400_000, 32_000_000),
                "expand_privkey": _each(544_153, 1_191_337),
                "sign": _each(787_441, 1_638_253),
                "verify": _each(132_482, 269_608),
            },
        ),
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
    ],
    software=[
        BoardSoftware(
            "falcon-1024",
            "the reference code on a ZCU104's Cortex-A53, from Schmid's thesis, table 4.2",
            {"keygen": 127_570e-6, "expand_privkey": 1_207e-6, "sign": 3_478e-6},
        )
    ],
)
