"""Many library instances in one simulator, each driven cycle by cycle from arrays."""

import functools
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pqflow.build import tools
from tests.rtl.rtl_build import LIBRARY, RANDOM_START, build_program

_MAIN = """
int main(int argc, char **argv) {
  Verilated::commandArgs(argc, argv);
  Vtop bench;
  return step_through_input(bench);
}
"""


@dataclass(frozen=True)
class Unit:
    """An instance. Its ports connect to a[63:0], b[63:0], c[55:0] and y[127:0]."""

    module: str
    parameters: tuple[tuple[str, object], ...]
    ports: str

    def __getitem__(self, parameter):
        return dict(self.parameters)[parameter]

    def __str__(self):
        return "-".join([self.module, *(str(value).strip('"') for _, value in self.parameters)])


class Bench:
    """The top byte of `control` picks a unit. The others see c = 0, and so stand still."""

    def __init__(self, units, *, optimise="-O0"):
        self.units = list(units)
        self.optimise = optimise

    def verilog(self):
        lines = [
            "module bench(input clk, input [63:0] a, b, control, output reg [63:0] low, high);"
        ]
        for index, unit in enumerate(self.units):
            parameters = ", ".join(f".{name}({value})" for name, value in unit.parameters)
            lines += [
                f"generate if (1) begin : unit{index}",
                f"  wire [55:0] c = control[63:56] == {index} ? control[55:0] : 0;",
                "  wire [127:0] y;",
                f"  {unit.module} #({parameters}) dut (.clk(clk), {unit.ports});",
                "end endgenerate",
            ]
        lines += ["always @* case (control[63:56])"]
        lines += [f"  {i}: {{high, low}} = unit{i}.y;" for i in range(len(self.units))]
        lines += ["  default: {high, low} = 0;", "endcase", "endmodule", ""]
        return "\n".join(lines)

    @functools.cached_property
    def program(self):
        headers = [Path(__file__).with_name("stepper.hpp")]
        return build_program(
            "bench", self.verilog(), _MAIN, headers=headers, optimise=self.optimise
        )

    def run(self, unit, a, b, c):
        """The low and high halves of y in each cycle, from a fresh start."""
        choice = np.uint64(self.units.index(unit) << 56)
        columns = [np.asarray(column, dtype=np.uint64) for column in (a, b, c)]
        columns[2] = columns[2] | choice
        output = subprocess.run(
            [self.program, *RANDOM_START],
            input=np.column_stack(columns).tobytes(),
            stdout=subprocess.PIPE,
            check=True,
        ).stdout
        return np.frombuffer(output, dtype=np.uint64).reshape(len(columns[0]), 2).T


class YosysBench(Bench):
    """The same units as Yosys understands them, which is what area figures are counted from."""

    def __init__(self, units, folder):
        super().__init__(units, optimise="-O1")
        self.folder = folder

    def verilog(self):
        (self.folder / "bench.v").write_text(super().verilog())
        script = "hierarchy -top bench; proc; flatten; opt; wreduce; opt_clean -purge"
        script += "; write_verilog -noattr netlist.v"
        tools.yosys().run("-q", "-p", script, "bench.v", *LIBRARY, cwd=self.folder)
        return (self.folder / "netlist.v").read_text()


def operator(module, *, unary=False, **parameters):
    operands = ".a(a)" if unary else ".a(a), .b(b)"
    return Unit(module, tuple(parameters.items()), f".ce(c[0]), {operands}, .y(y)")


def apply_operator(bench, unit, a, b, rng):
    """The halves of the result for each pair of operands, with random stalls in between.

    A stalled cycle carries noise on the operands, and must leave the output as it was.
    """
    latency = unit["LATENCY"]
    edges = len(a) + latency
    enabled_at = np.cumsum(rng.choice([1, 2, 4], size=edges, p=[0.9, 0.08, 0.02])) - 1
    cycles = enabled_at[-1] + 1
    ce = np.zeros(cycles, dtype=bool)
    ce[enabled_at] = True
    operands = rng.integers(0, 2**64, size=(2, cycles), dtype=np.uint64)
    operands[:, enabled_at[: len(a)]] = a, b

    y = bench.run(unit, *operands, ce)
    stalled = np.flatnonzero(~ce)
    assert np.array_equal(y[:, stalled], y[:, stalled + 1]), "the output moved while ce was low"
    return y[:, enabled_at[latency:]]
