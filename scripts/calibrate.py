"""Rewrite the tables of docs/internals/calibration.md: the open flow beside Vitis HLS reports."""

import argparse
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pqflow.area.estimate import estimate_area
from pqflow.build import hardware
from pqflow.build.kernel import Kernel
from pqflow.compiler import Design
from pqflow.compiler.timing import MAX_CLOCK_MHZ
from pqflow.device import open_kernel
from pqplatform.boards import Resources

# This runs as a script, and the tests import it as scripts.calibrate.
if TYPE_CHECKING or not __package__:
    import generated_blocks
else:
    from . import generated_blocks

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "flow" / "calibration"
PAGE = ROOT / "docs" / "internals" / "calibration.md"
# The open flow may be faster than Vitis by this share, and no more.
TOLERANCE = 0.04


class Case(NamedTuple):
    """A kernel, and what Vitis HLS reported for the design that it imitates."""

    title: str
    file: str
    name: str
    latency: int
    loop: tuple[int, int] | None  # II and depth of the main loop
    area: Resources | None = None
    is_top: bool = False  # Vitis's area then includes the bus adapter and the registers
    vitis_mhz: int = 100
    trips_left_out: int = 0  # of the main loop, to keep the simulation short

    @property
    def kernel(self) -> Kernel:
        return Kernel(SOURCES / f"{self.file}_cases.cpp", f"case_{self.name}")

    @property
    def clock_mhz(self) -> int:
        return min(self.vitis_mhz, MAX_CLOCK_MHZ)

    def design(self) -> Design:
        return hardware.compile_kernel(self.kernel, clock_mhz=self.clock_mhz)


_SHORT_RUN = 32  # TRIPS in stream_cases.cpp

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
    Case("Running sums", "array", "running_sums", 34, (1, 2), vitis_mhz=250),
    Case("32 multiply-adds", "array", "multiply_add", 1030, (1, 6), vitis_mhz=300),
    Case("Narrow products", "array", "narrow_products", 264, (1, 8), vitis_mhz=300),
    Case("Line buffers", "stream", "line_buffers", 2_087_051, (1, 3), vitis_mhz=300,
         trips_left_out=2_087_047 - _SHORT_RUN),
    Case("15 by 15 filter", "stream", "filter", 2_073_627, (1, 27), vitis_mhz=300,
         trips_left_out=2_073_600 - _SHORT_RUN),
    Case("Dataflow diamond", "array", "diamond", 155, (1, 2), vitis_mhz=200),
    Case("Two stream loops", "stream", "two_loops", 28, None, vitis_mhz=500),
]
# fmt: on


def latency(case: Case) -> int:
    """In Vitis's terms: what a call takes beyond that of a function of latency 0."""
    empty = Kernel(SOURCES / "integer_cases.cpp", "case_nothing")
    ours, nothing = (_cycles_per_repeat(kernel, case.clock_mhz) for kernel in (case.kernel, empty))
    ii, _ = main_loop(case) or (0, 0)
    return ours - nothing + ii * case.trips_left_out


@functools.cache
def _cycles_per_repeat(kernel: Kernel, clock_mhz: int) -> int:
    cycles = []
    for repeats in (1, 2):
        # A fresh device, since a top may leave items in its streams.
        with open_kernel(kernel, "rtl", clock_mhz=clock_mhz) as device:
            device.call(np.linspace(1, 2, 1024).view(np.uint64), repeats)
            cycles.append(device.cycles or 0)
    return cycles[1] - cycles[0]


def main_loop(case: Case) -> tuple[int, int] | None:
    """II and depth of the deepest loop that has one of these labels."""
    loops = [loop for loop in case.design().loops if loop.label in ("butterflies", "compared")]
    return max(((loop.ii or 0, loop.depth or 0) for loop in loops), default=None)


def area(case: Case) -> Resources:
    top, design = case.kernel.top, case.design()
    modules = estimate_area(top, design.verilog, hardware.library_files(design)).modules
    name = top if case.is_top else f"{top}_{case.name}"
    return next(module.total for module in modules if module.name == name)


def latency_row(case: Case) -> str:
    ours = latency(case)
    clocks = " / ".join(map(str, dict.fromkeys([case.vitis_mhz, case.clock_mhz])))
    cycles = f"{case.latency:,}", f"{ours:,}", f"{ours / case.latency - 1:+.1%}"
    loops = [", ".join(map(str, pace or "")) for pace in (case.loop, main_loop(case))]
    return _row(case.title, clocks, *cycles, *loops)


def area_row(case: Case) -> str:
    ours = area(case)
    names = ("lut", "ff", "dsp", "bram36")
    return _row(case.title, *(f"{getattr(case.area, n):,g} / {getattr(ours, n):,g}" for n in names))


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _table(headings: Sequence[str], row: Callable[[Case], str], cases: Sequence[Case]) -> str:
    rule = _row("---", *["---:"] * (len(headings)))
    return "\n".join([_row("Case", *headings), rule, *map(row, cases)])


def tables() -> dict[str, str]:
    loops = "Vitis II, depth", "Open flow II, depth"
    return {
        "latency": _table(["MHz", "Vitis", "Open flow", "Difference", *loops], latency_row, CASES),
        "area": _table(["LUT", "FF", "DSP", "BRAM36"], area_row, [c for c in CASES if c.area]),
    }


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    texts = tables()
    PAGE.write_text(generated_blocks.fill(PAGE.name, PAGE.read_text("utf-8"), texts), "utf-8")
    print(*texts.values(), f"wrote {PAGE}", sep="\n\n")


if __name__ == "__main__":
    main()
