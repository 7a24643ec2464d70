"""What Yosys makes of the library: the right kind of memory, and operators within their budgets."""

import pytest

from pqflow.area.estimate import estimate_area
from tests.rtl.rtl_build import LIBRARY

pytestmark = pytest.mark.slow


def area(module, **parameters):
    """The resources of one instance."""
    values = ", ".join(f".{name}({value})" for name, value in parameters.items())
    verilog = f"module wrapper; (* keep *) {module} #({values}) dut (); endmodule\n"
    return estimate_area("wrapper", verilog, LIBRARY, progress=False).total


@pytest.mark.parametrize(
    ("module", "luts", "dsps"), [("pq_dadd", 820, 0), ("pq_dmul", 490, 12), ("pq_mul", 50, 1)]
)
def test_operator(module, luts, dsps):
    used = area(module)
    assert used.lut <= luts
    assert used.dsp == dsps


@pytest.mark.parametrize(
    ("style", "depth", "reads", "writes", "bram36", "uram", "luts"),
    [
        ("auto", 32, 0b10, 0b01, 0, 0, 50),
        ("auto", 512, 0b10, 0b01, 1, 0, 20),
        ("auto", 1024, 0b11, 0b11, 2, 0, 20),
        ("lutram", 32, 0b11, 0b11, 2, 0, 20),
        ("uram", 4096, 0b10, 0b01, 0, 1, 100),
        ("uram", 4096, 0b11, 0b01, 0, 1, 100),
        ("uram", 1024, 0b11, 0b11, 2, 0, 20),
    ],
)
def test_ram(style, depth, reads, writes, bram36, uram, luts):
    shape = {"WIDTH": 64, "DEPTH": depth, "ADDR_WIDTH": (depth - 1).bit_length()}
    used = area("pq_ram", **shape, STYLE=f'"{style}"', READS=reads, WRITES=writes)
    assert (used.bram36, used.uram) == (bram36, uram)
    assert used.lut <= luts
    assert used.ff < 4 * 64, "the words themselves must not be flip-flops"


@pytest.mark.parametrize(("depth", "bram36"), [(32, 0), (512, 1)])
def test_fifo(depth, bram36):
    used = area("pq_fifo", WIDTH=64, DEPTH=depth)
    assert used.bram36 == bram36
    assert used.lut < 160
    assert used.ff < 128


def test_an_unused_axi_master_costs_nothing():
    used = area("pq_axi_master", READS=0, WRITES=0)
    assert (used.lut, used.ff, used.bram36) == (0, 0, 0)
