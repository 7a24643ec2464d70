"""A design mapped to UltraScale+ cells, one module at a time."""

from collections import Counter
from typing import Any, NamedTuple

# A pin's nets, lowest bit first. Numbers count within one module, and CONSTANT is a tied bit.
Pins = dict[str, list[int]]
CONSTANT = 0


class Cell(NamedTuple):
    kind: str  # a primitive, or another module
    name: str
    inputs: Pins
    outputs: Pins


class MappedModule(NamedTuple):
    ports: Pins
    cells: list[Cell]
    net_names: dict[int, str]  # of the nets that kept a name from the Verilog

    def cell_counts(self) -> Counter[str]:
        return Counter(cell.kind for cell in self.cells)


Netlist = dict[str, MappedModule]


def from_yosys(design: dict[str, Any]) -> Netlist:
    """From Yosys's JSON, which is ten times the size."""
    return {name: _module(module) for name, module in design["modules"].items()}


def _module(module: dict[str, Any]) -> MappedModule:
    cells = []
    for name, cell in module["cells"].items():
        pins: dict[str, Pins] = {"input": {}, "output": {}}
        for pin, bits in cell["connections"].items():
            pins[cell["port_directions"][pin]][pin] = _nets(bits)
        cells.append(Cell(cell["type"], "" if cell["hide_name"] else name, *pins.values()))
    named = {name: wire for name, wire in module["netnames"].items() if not wire["hide_name"]}
    return MappedModule(
        {name: _nets(port["bits"]) for name, port in module["ports"].items()},
        cells,
        {net: name for name, wire in named.items() for net in _nets(wire["bits"])},
    )


def _nets(bits: list[int | str]) -> list[int]:
    return [bit if isinstance(bit, int) else CONSTANT for bit in bits]
