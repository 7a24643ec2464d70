"""The logic-depth check prices cells by the scheduler's table, across module boundaries."""

import pytest

from pqflow.area.depth import deepest_paths
from pqflow.area.estimate import estimate_area
from pqflow.area.netlist import CONSTANT, Cell, MappedModule
from pqflow.compiler import timing
from pqflow.errors import BuildError


def lut(source, target, kind="LUT1"):
    return Cell(kind, "", {"I0": [source]}, {"O": [target]})


def register(source, target):
    return Cell("FDRE", "", {"D": [source]}, {"Q": [target]})


def depth_of(*cells):
    return deepest_paths("top", {"top": MappedModule({}, list(cells), {})})[0].ns


def test_a_path_through_a_submodule_adds_up_and_is_named():
    inner = MappedModule({"a": [2], "y": [4]}, [lut(2, 3), lut(3, 4)], {})
    calls = [Cell("inner", f"u{i}", {"a": [10 + i]}, {"y": [11 + i]}) for i in range(2)]
    cells = [register(14, 10), *calls, lut(12, 13), register(13, 14)]
    top = MappedModule({}, cells, {10: "first", 14: "last"})
    (path,) = deepest_paths("top", {"top": top, "inner": inner})
    assert (path.start, path.end) == ("top/first", "top/last")
    assert path.cells == ["FDRE", *["LUT1"] * 5, "FDRE"]
    assert path.ns == pytest.approx(5 * timing.LOGIC)


def test_an_adder_costs_what_the_scheduler_charges():
    cells, carry = [register(2, 2), lut(2, 3)], CONSTANT
    for first in range(10, 90, 10):
        pins = {"CI": [carry], "S": [3] * 4, "DI": [2] * 4}
        cells.append(Cell("CARRY4", "", pins, {"CO": list(range(first, first + 4))}))
        carry = first + 3
    assert depth_of(*cells, register(carry, 4)) == pytest.approx(timing.carry_chain(32))


def test_a_ram_starts_a_path_late_and_a_dsp_cuts_it():
    ram = Cell("RAMB36E2", "", {"ADDRARDADDR": [3]}, {"DOUTADOUT": [2]})
    assert depth_of(ram, lut(2, 3)) == pytest.approx(timing.RAM + timing.LOGIC)
    dsp = Cell("DSP48E2", "", {"A": [3]}, {"P": [4]})
    cells = register(5, 2), lut(2, 3), dsp, lut(4, 5)
    assert depth_of(*cells) == pytest.approx(timing.LOGIC)


def test_an_unknown_cell_is_not_free():
    with pytest.raises(BuildError, match="unknown delay: MYSTERY"):
        depth_of(lut(2, 3, "MYSTERY"), register(3, 2))


@pytest.mark.slow
@pytest.mark.parametrize(("compares", "fits"), [(1, True), (4, False)])
def test_too_deep_a_design_is_found_in_the_mapped_netlist(compares, fits):
    verilog = f"""
    module chain(input clk, input [31:0] a, output reg [31:0] x);
      integer i;
      always @(posedge clk) for (i = 0; i < {compares}; i = i + 1) x = (x + a) >> 31 ? ~x : x ^ a;
    endmodule"""
    deepest = estimate_area("chain", verilog, []).deepest
    assert (deepest.ns <= timing.Clock(250).budget) == fits
