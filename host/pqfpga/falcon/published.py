"""What others have published for Falcon."""

from ..baselines import Baseline, BoardSoftware, Published

# The operation, n, cycles, LUTs and MHz of each of its circuits.
_TAKES_OFF = [
    ("keygen", 512, 11_370_000, 98_752, 100),
    ("keygen", 1024, 32_030_000, 100_649, 100),
    ("expand_privkey", 512, 544_153, 22_469, 214.3),
    ("expand_privkey", 1024, 1_191_337, 27_666, 214.3),
    ("sign", 512, 787_441, 46_971, 187.5),
    ("sign", 1024, 1_638_253, 45_223, 187.5),
    ("verify", 512, 132_482, 11_544, 214.3),
    ("verify", 1024, 269_608, 13_302, 214.3),
]
_NOTES = "as the notes in github.com/A2A-D2D/PQC_TUTOR at 16ac9f4 give it"
_EMINEM = "Tu and Xie, ACM TRETS 18(4), 2025, table 1"

PUBLISHED = Published(
    designs=[
        *(
            Baseline(
                "Falcon Takes Off",
                f"Schmid et al., ePrint 2023/1885, table 1 {_NOTES}; the paper's abstract agrees "
                "on signing and key generation at n = 1,024. HLS. The cycles of a key are its "
                "time multiplied by its clock",
                "second-hand",
                {operation: {f"falcon-{n}": cycles}},
                lut=lut,
                mhz=mhz,
                device="Zynq UltraScale+",
            )
            for operation, n, cycles, lut, mhz in _TAKES_OFF
        ),
        Baseline(
            "FalconSign",
            "Ouyang et al., TCHES 2025(1), whose abstract claims about 5.1 times the throughput of "
            "earlier work at n = 1,024, and a product of LUTs and time 2.8 times smaller. We take "
            "that work to be Falcon Takes Off, and have not read the paper's tables",
            "inferred from its abstract",
            {},
            lut=82_000,  # 45,223 * 5.1 / 2.8
            microseconds={"sign": {"falcon-1024": 1_700}},  # 8,700 / 5.1
        ),
        Baseline(
            "Beckwith et al.",
            "Beckwith, Nguyen and Gaj, talk at NIST's fourth PQC conference, 2022, slide 28, which "
            "has neither cycles nor a clock; LUTs to the thousand",
            "read in the slides",
            {},
            lut=14_000,
            device="Kintex-7",
            microseconds={"verify": {"falcon-1024": 22.3}},
        ),
        Baseline(
            "Dam et al.",
            f"Dam et al., ISCAS 2025, {_NOTES}",
            "second-hand",
            {"fft": {"falcon-1024": 4_608}},
        ),
        Baseline(
            "Schmid",
            "Schmid's thesis of 2023, table 3.4; its fastest FFT, with Vitis HLS's count of LUTs",
            "read in the thesis",
            {"fft": {"falcon-1024": 13_836}},
            lut=12_199,
            device="Zynq UltraScale+",
        ),
        Baseline(
            "Mert et al.",
            "Mert et al., IEEE Transactions on Computers 71(11), 2022, with 32 butterflies, in "
            + _EMINEM,
            "second-hand",
            {"ntt": {"falcon-1024": 200}},
            lut=17_188,
            mhz=125,
            device="Virtex-7",
        ),
        Baseline(
            "Duong-Ngoc and Lee",
            f"Duong-Ngoc and Lee, IEEE Access 10, 2022, in {_EMINEM}",
            "second-hand",
            {"ntt": {"falcon-1024": 256}},
            lut=10_758,
            mhz=302,
            device="Virtex-7",
        ),
        Baseline(
            "EMINEM",
            _EMINEM,
            "read in the paper",
            {"ntt": {"falcon-1024": 1_391}},
            lut=621,
            mhz=261,
            device="Virtex-7",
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
