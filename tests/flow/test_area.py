"""Counting Yosys's cells, and whether the IPs fit."""

import pytest

from pqflow import hardware
from pqflow.area import count_resources, estimate_area
from pqflow.errors import BuildError
from pqflow.kernel import project_kernel
from pqflow.resources import BOARDS, Resources


def test_cells_add_up_through_the_hierarchy():
    modules = count_resources(
        "top",
        {
            "\\leaf": {"LUT6": 1, "INV": 1, "RAM64M8": 1, "SRLC32E": 2, "CARRY4": 9, "RAMB18E2": 1},
            "\\middle": {"leaf": 3, "FDRE": 5, "DSP48E2": 1},
            "\\top": {"middle": 2, "leaf": 1, "URAM288": 1, "RAMB36E2": 1},
        },
    )
    assert [(m.name, m.instances, m.own.lut, m.total.lut) for m in modules] == [
        ("top", 1, 0, 84),
        ("leaf", 7, 12, 12),
        ("middle", 2, 0, 36),
    ]
    assert modules[0].total == Resources(lut=84, ff=10, dsp=2, bram36=4.5, uram=1)


def test_parameterised_modules_get_readable_names():
    adder, fifo = "$paramod\\pq_dadd\\LATENCY=s32'0001000", "$paramod$1e2e6984d67f\\pq_fifo"
    modules = count_resources("top", {"top": {adder: 1, fifo: 1}, adder: {}, fifo: {}})
    assert [m.name for m in modules] == ["top", "pq_dadd(LATENCY=8)", "pq_fifo(1e2e6984)"]


def test_a_cell_of_unknown_area_is_an_error():
    with pytest.raises(BuildError, match=r"unknown area in top: \$mul"):
        count_resources("top", {"top": {"LUT2": 1, "$mul": 1}})


def test_fitting_looks_at_each_resource():
    kv260 = BOARDS["kv260"].resources
    assert kv260.exceeding(kv260) == []
    assert (kv260 + Resources(dsp=1, bram36=0.5)).exceeding(kv260) == ["dsp", "bram36"]


@pytest.mark.slow
def test_modules_mapped_apart_add_up_and_outlast_a_shift_of_lines(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))
    monkeypatch.setattr("pqflow.synthesis._GROUP_MODULES", 1)
    verilog = """
        module stage #(parameter W = 1) (input clk, input [W-1:0] a, b, output reg [W-1:0] y);
          always @(posedge clk) y <= a ^ b;
        endmodule
        module top (input clk, input [7:0] a, b, c, output [7:0] y);
          wire [7:0] x;
          stage #(8) first (clk, a, b, x), second (clk, x, c, y);
        endmodule"""
    for text in (verilog, "\n\n" + verilog):
        assert estimate_area("top", text, []).total == Resources(lut=16, ff=16)
        assert len(list(tmp_path.glob("cache/cells/*"))) == 2


# The most LUTs and DSPs that each IP may take.
CAPS = {
    "falcon_keygen": (80_000, 500),
    "falcon_expand_privkey": (30_000, 300),
    "falcon_sign": (45_000, 300),
    "falcon_verify": (15_000, 100),
}


@pytest.mark.slow
@pytest.mark.parametrize("top", CAPS)
def test_the_ip_fits_the_kv260_and_its_caps(top):
    design = hardware.compile_kernel(project_kernel(top))
    used = estimate_area(top, design.verilog, hardware.library_files(design)).total
    assert used.exceeding(BOARDS["kv260"].resources) == []
    most_luts, most_dsps = CAPS[top]
    assert used.lut <= most_luts
    assert used.dsp <= most_dsps
    # A Keccak state alone has 1600 bits: far less means that Yosys swept the design away.
    assert min(used.lut, used.ff) > 1600
