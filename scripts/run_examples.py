"""Print the table of docs/internals/thesis-examples.md: hls/examples/ beside their thesis."""

import argparse
import contextlib
import io
from typing import NamedTuple

from pqflow import paths
from pqflow.area.estimate import estimate_area
from pqflow.build import bench, hardware
from pqflow.build.kernel import Bench, Kernel
from pqflow.compiler import Design

CLOCK_MHZ = 100  # the thesis's


class Example(NamedTuple):
    file: str
    top: str
    knob: str
    thesis: str  # cycles, LUT and DSP by Vitis HLS 2021.2

    @property
    def kernel(self) -> Kernel:
        source = paths.HLS / "examples" / self.file
        return Kernel(source, self.top, [paths.HLS], self.knob.split())

    def design(self) -> Design:
        return hardware.compile_kernel(self.kernel, clock_mhz=CLOCK_MHZ, strict=False)


EXAMPLES = [
    Example("self_adjoint.c", "poly_mulselfadj_fft", "", "514 | 55 | 0"),
    Example("double_add.cpp", "double_add", "EMULATED=0", "4 | 813 | 3"),
    Example("double_add.cpp", "double_add", "EMULATED=1", "3 | 4,822 | 0"),
    Example("complex_multiply.cpp", "complex_multiply", "MULTIPLIERS=4", "11 | 2,462 | 50"),
    Example("complex_multiply.cpp", "complex_multiply", "MULTIPLIERS=1", "14 |  | "),
    Example("fft_1024.cpp", "fft_1024", "STAGED=0", "55,055 | 4,877 | 56"),
    Example("fft_1024.cpp", "fft_1024", "STAGED=1", "13,836 | 12,199 | 62"),
]


def cycles_cells(example: Example) -> str:
    """The row up to the cycles of the longest call of its bench, which must pass in C and RTL."""
    kernel = example.kernel
    test_bench = Bench.of(kernel.source.with_stem(f"{kernel.source.stem}_tb"))
    with contextlib.redirect_stdout(io.StringIO()):
        bench.run_csim(kernel, test_bench)
        cycles = max(call.cycles for call in bench.run_cosim(kernel, test_bench, example.design()))
    return f"| `{example.file}` | {example.knob} | {example.thesis} | {cycles:,} |"


def area_cells(example: Example) -> str:
    """Of the function alone, without the registers and the bus adapter round it."""
    top, design = example.top, example.design()
    modules = estimate_area(top, design.verilog, hardware.library_files(design)).modules
    core = next(module.total for module in modules if module.name == f"{top}_{top}")
    return f" {core.lut:,} | {core.dsp} |"


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for example in EXAMPLES:
        print(cycles_cells(example) + area_cells(example), flush=True)


if __name__ == "__main__":
    main()
