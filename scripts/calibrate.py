"""Print the table of docs/calibration.md: the open flow beside eight public Vitis HLS reports."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pqflow.area.estimate import estimate_area
from pqflow.build import hardware
from pqflow.build.kernel import Kernel
from pqflow.compiler import Design
from pqflow.device import open_kernel
from pqplatform.boards import Resources

CLOCK_MHZ = 100
SOURCES = Path(__file__).resolve().parent.parent / "flow" / "calibration"


class Case(NamedTuple):
    """A kernel, and what Vitis HLS 2022.1 reported for the design that it imitates."""

    title: str
    file: str
    name: str
    latency: int
    loop: tuple[int, int] | None  # II and depth of the butterflies
    area: Resources
    is_top: bool = False  # Vitis's area then includes the bus adapter and the registers

    @property
    def kernel(self) -> Kernel:
        return Kernel(SOURCES / f"{self.file}_cases.cpp", f"case_{self.name}")

    def design(self) -> Design:
        return hardware.compile_kernel(self.kernel, clock_mhz=CLOCK_MHZ)


# fmt: off
CASES = [
    Case("Complex multiply", "fft", "complex_multiply", 14, None, Resources(4615, 4146, 48, 0)),
    Case("One FFT layer", "fft", "fft_layer", 294, (1, 38), Resources(8157, 6875, 61, 4)),
    Case("FFT", "fft", "fft", 4757, (1, 38), Resources(11456, 8414, 61, 20), True),
    Case("iFFT", "fft", "inverse_fft", 13589, (1, 16), Resources(13027, 13140, 62, 40), True),
    Case("NTT", "integer", "ntt", 7319, (1, 11), Resources(7278, 4016, 30, 2.5), True),
    Case("iNTT", "integer", "inverse_ntt", 8350, (1, 11), Resources(7594, 4787, 31, 2.5), True),
    Case("Shared layer", "fft", "shared_layer", 1076, (2, 51), Resources(9386, 12806, 54, 5)),
    Case("Keccak-f[1600]", "integer", "keccak", 50, None, Resources(16899, 1633, 0, 1)),
]
# fmt: on


def latency(case: Case) -> int:
    """In Vitis's terms: what a call takes beyond that of a function of latency 0."""
    empty = Kernel(SOURCES / "integer_cases.cpp", "case_nothing")
    return _cycles_per_repeat(case.kernel) - _cycles_per_repeat(empty)


def _cycles_per_repeat(kernel: Kernel) -> int:
    cycles = []
    with open_kernel(kernel, "rtl", clock_mhz=CLOCK_MHZ) as device:
        for repeats in (1, 2):
            device.call(np.linspace(1, 2, 1024).view(np.uint64), repeats)
            cycles.append(device.cycles or 0)
    return cycles[1] - cycles[0]


def main_loop(case: Case) -> tuple[int, int] | None:
    """II and depth of the deepest loop of butterflies."""
    loops = case.design().loops
    found = [(loop.ii or 0, loop.depth or 0) for loop in loops if loop.label == "butterflies"]
    return max(found, default=None)


def area(case: Case) -> Resources:
    top, design = case.kernel.top, case.design()
    modules = estimate_area(top, design.verilog, hardware.library_files(design)).modules
    name = top if case.is_top else f"{top}_{case.name}"
    return next(module.total for module in modules if module.name == name)


def latency_row(case: Case) -> str:
    ours, loop = latency(case), main_loop(case)
    loops = [", ".join(map(str, pace or "")) for pace in (case.loop, loop)]
    return _row(
        case.title, f"{case.latency:,}", f"{ours:,}", f"{ours / case.latency - 1:+.1%}", *loops
    )


def area_row(case: Case) -> str:
    ours = area(case)
    names = ("lut", "ff", "dsp", "bram36")
    return _row(case.title, *(f"{getattr(case.area, n):,g} / {getattr(ours, n):,g}" for n in names))


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for row in (latency_row, area_row):
        print(*(row(case) for case in CASES), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
