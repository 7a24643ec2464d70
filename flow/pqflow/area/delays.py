"""What the depth check charges for each cell and net, in ns.

Logic is priced by the scheduler's table. The rest is from Vivado's figures for UltraScale+ parts,
which docs/internals/open-flow.md lists.
"""

import math
import re
from collections.abc import Iterator

from pqflow.area.netlist import CONSTANT, Cell
from pqflow.compiler import timing
from pqflow.errors import BuildError

# A LUT's price includes this much for the net that it drives.
_NET = 0.2
DSP_PRODUCT = 2.03 + _NET  # from an operand, with no register on the way
DSP_SUM = 0.95  # through the adder alone: one step of a cascade
# A register's own delay, the clock's skew and its jitter. Only a whole period has to hold them.
CLOCKING = 0.3

_ORDINARY_LOADS = 32
_PER_DOUBLING = 0.3

_WIDE_MUX = timing.SELECT - timing.LOGIC
# An adder's delay is a LUT, the way into and out of the chain, and a step for each bit.
_CARRY_ENTRY = timing.carry_chain(0) - timing.LOGIC
_CARRY_STEP = timing.carry_chain(1) - timing.carry_chain(0)
_READ_ADDRESS = re.compile(r"A\d?|DPRA\d?|ADDR[A-H]")

# The nets that a net depends on within a cycle, each with its delay.
Arcs = list[tuple[int, float]]


def fan_out(loads: int) -> float:
    """What a net takes beyond an ordinary one, if its driver is never replicated."""
    return _PER_DOUBLING * math.log2(max(loads / _ORDINARY_LOADS, 1))


def holds_state(cell: Cell) -> bool:
    return cell.kind.startswith(("FD", "SRL", "RAM", "URAM"))


def data_inputs(cell: Cell) -> list[int]:
    """The net on each input but the clocks, which have their own wiring."""
    clock = "C" if cell.kind.startswith("FD") else "CLK"
    pins = (nets for pin, nets in cell.inputs.items() if pin != clock and "CLK" not in pin)
    return [net for nets in pins for net in nets if net != CONSTANT]


def arcs(cell: Cell) -> Iterator[tuple[int, Arcs]]:
    """For each net that the cell drives."""
    if cell.kind.startswith("CARRY"):
        yield from _carry_arcs(cell)
        return
    for pin, nets in cell.outputs.items():
        found = _arcs_to(cell, pin)
        yield from ((net, found) for net in nets)


def _arcs_to(cell: Cell, output: str) -> Arcs:
    kind = cell.kind
    if kind.startswith(("FD", "GND", "VCC")):
        return []
    if kind.startswith(("RAMB", "URAM")):
        return [(CONSTANT, timing.ULTRA_RAM if kind.startswith("URAM") else timing.RAM)]
    if kind.startswith(("RAM", "SRL")):  # a LUT whose contents can be written
        address = [n for pin, nets in cell.inputs.items() if _selects(pin, output) for n in nets]
        return [(net, timing.LOGIC) for net in (CONSTANT, *address)]
    if kind.startswith("DSP"):
        return _dsp_arcs(cell)
    # The next cell absorbs an inverter.
    for prefix, ns in (("LUT", timing.LOGIC), ("MUXF", _WIDE_MUX), ("INV", 0.0)):
        if kind.startswith(prefix):
            return [(net, ns) for net in data_inputs(cell)]
    raise BuildError(f"Yosys left a cell of unknown delay: {kind}")


def _selects(pin: str, output: str) -> bool:
    """Whether a LUT RAM's input is an address of this output. DOx has its own, ADDRx."""
    return (
        pin == f"ADDR{output[-1]}"
        if output.startswith("DO")
        else bool(_READ_ADDRESS.fullmatch(pin))
    )


def _dsp_arcs(cell: Cell) -> Arcs:
    """Yosys uses neither the registers nor the pre-adder of a DSP48E2."""
    wired = {pin: nets for pin, nets in cell.inputs.items() if any(nets)}
    prices = {"A": DSP_PRODUCT, "B": DSP_PRODUCT, "C": DSP_SUM, "PCIN": DSP_SUM}
    if others := ", ".join(sorted(wired.keys() - prices)):
        raise BuildError(f"Yosys left a cell of unknown delay: {cell.kind} with {others}")
    return [(net, prices[pin]) for pin, nets in wired.items() for net in nets]


def _carry_arcs(cell: Cell) -> Iterator[tuple[int, Arcs]]:
    pins = cell.inputs
    into = [(net, 0.0) for net in pins["CI"]]
    into += [(net, _CARRY_ENTRY) for net in pins.get("CYINIT", [])]
    for bit, (select, generate) in enumerate(zip(pins["S"], pins["DI"], strict=True)):
        into = [(net, ns + _CARRY_STEP) for net, ns in (*into, (select, _CARRY_ENTRY))]
        with_own = [*into, (generate, _CARRY_ENTRY + _CARRY_STEP)]
        for pin, found in (("O", into), ("CO", with_own)):
            yield from ((net, found) for net in cell.outputs.get(pin, [])[bit : bit + 1])
        into = with_own
