"""The deepest logic between two registers of a mapped design.

Each cell is priced by the scheduler's own table of delays, so this shows whether the Verilog is as
shallow as the schedule assumed, with the multiplexers and the stall logic that the scheduler does
not see. It knows neither routing nor the inside of a DSP block, and says nothing of a real clock.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pqflow.area.netlist import CONSTANT, Cell, MappedModule, Netlist
from pqflow.compiler import timing
from pqflow.errors import BuildError

_WIDE_MUX = timing.SELECT - timing.LOGIC
# An adder's delay is a LUT, the way into and out of the chain, and a step for each bit.
_CARRY_ENTRY = timing.carry_chain(0) - timing.LOGIC
_CARRY_STEP = timing.carry_chain(1) - timing.carry_chain(0)
_READ_ADDRESS = re.compile(r"A\d?|DPRA\d?|ADDR[A-H]")

# The nets that a net depends on within a cycle, each with its delay in ns.
_Arcs = list[tuple[int, float]]


@dataclass(frozen=True)
class LogicPath:
    ns: float
    start: str
    end: str
    cells: list[str]


def deepest_paths(top: str, netlist: Netlist) -> list[LogicPath]:
    """The deepest path that ends in each instance of a module, deepest first."""
    models = {name: _Model(module, netlist) for name, module in netlist.items()}
    paths = [instance.deepest_path() for instance in _Instance(top, top, models).family()]
    return sorted((path for path in paths if path), key=lambda path: -path.ns)


class _Model:
    """What drives each net of a module, and the nets at which a path ends."""

    def __init__(self, module: MappedModule, netlist: Netlist) -> None:
        self.module = module
        self.drivers: dict[int, tuple[str, _Arcs]] = {}
        self.ends: dict[int, Cell] = {}
        self.children = [cell for cell in module.cells if cell.kind in netlist]
        for cell in module.cells:
            if cell.kind not in netlist:
                self.drivers |= {net: (cell.kind, arcs) for net, arcs in _arcs(cell)}
                if cell.kind.startswith(("FD", "SRL", "RAM", "URAM", "DSP")):
                    self.ends |= {net: cell for nets in cell.inputs.values() for net in nets}


def _arcs(cell: Cell) -> Iterator[tuple[int, _Arcs]]:
    kind = cell.kind
    if kind.startswith("CARRY"):
        yield from _carry_arcs(cell)
        return
    inputs = [net for nets in cell.inputs.values() for net in nets]
    for pin, nets in cell.outputs.items():
        if kind.startswith(("FD", "DSP", "GND", "VCC")):
            arcs = []
        elif kind.startswith(("RAMB", "URAM")):
            arcs = [(CONSTANT, timing.RAM)]
        elif kind.startswith(("RAM", "SRL")):  # a LUT whose contents can be written
            address = [n for p, ns in cell.inputs.items() if _selects(p, pin) for n in ns]
            arcs = [(net, timing.LOGIC) for net in (CONSTANT, *address)]
        elif kind.startswith("LUT"):
            arcs = [(net, timing.LOGIC) for net in inputs]
        elif kind.startswith("MUXF"):
            arcs = [(net, _WIDE_MUX) for net in inputs]
        elif kind == "INV":  # the next cell absorbs it
            arcs = [(net, 0.0) for net in inputs]
        else:
            raise BuildError(f"Yosys left a cell of unknown delay: {kind}")
        yield from ((net, arcs) for net in nets)


def _selects(pin: str, output: str) -> bool:
    """Whether a LUT RAM's input is an address of this output. DOx has its own, ADDRx."""
    return (
        pin == f"ADDR{output[-1]}"
        if output.startswith("DO")
        else bool(_READ_ADDRESS.fullmatch(pin))
    )


def _carry_arcs(cell: Cell) -> Iterator[tuple[int, _Arcs]]:
    pins = cell.inputs
    into = [(net, 0.0) for net in pins["CI"]]
    into += [(net, _CARRY_ENTRY) for net in pins.get("CYINIT", [])]
    for bit, (select, generate) in enumerate(zip(pins["S"], pins["DI"], strict=True)):
        into = [(net, ns + _CARRY_STEP) for net, ns in (*into, (select, _CARRY_ENTRY))]
        with_own = [*into, (generate, _CARRY_ENTRY + _CARRY_STEP)]
        for pin, arcs in (("O", into), ("CO", with_own)):
            yield from ((net, arcs) for net in cell.outputs.get(pin, [])[bit : bit + 1])
        into = with_own


class _Instance:
    def __init__(self, name: str, kind: str, models: dict[str, _Model]) -> None:
        self._name, self._model = name, models[kind]
        self._children: list[_Instance] = []
        self._across: dict[int, tuple[_Instance, int]] = {}  # nets driven from another instance
        # When each net settles, and the net before it on its deepest path.
        self._arrivals: dict[int, tuple[float, int | None]] = {}
        for cell in self._model.children:
            child = _Instance(f"{name}/{cell.name}", cell.kind, models)
            self._children.append(child)
            ports = child._model.module.ports
            for pin, nets in cell.inputs.items():
                pairs = zip(ports[pin], nets, strict=False)
                child._across |= {inner: (self, outer) for inner, outer in pairs}
            for pin, nets in cell.outputs.items():
                pairs = zip(ports[pin], nets, strict=False)
                self._across |= {outer: (child, inner) for inner, outer in pairs}

    def family(self) -> list[_Instance]:
        return [self, *(member for child in self._children for member in child.family())]

    def deepest_path(self) -> LogicPath | None:
        if not self._model.ends:
            return None
        last = max(self._model.ends, key=self._arrival)
        register = self._model.ends[last]
        end = self._net_name(next(iter(register.outputs.values()))[0], register.kind)
        cells, instance, net = [], self, last
        while True:
            while net in instance._across:
                instance, net = instance._across[net]
            kind = instance._model.drivers.get(net, ("port", []))[0]
            before = instance._arrivals.get(net, (0.0, None))[1]
            cells.append(kind)
            if not before:
                break
            net = before
        ns = round(self._arrival(last), 2)
        return LogicPath(ns, instance._net_name(net, kind), end, [*cells[::-1], register.kind])

    def _net_name(self, net: int, kind: str) -> str:
        return f"{self._name}/{self._model.module.net_names.get(net, kind)}"

    def _arrival(self, net: int) -> float:
        if net == CONSTANT:
            return 0.0
        if net in self._across:
            instance, there = self._across[net]
            return instance._arrival(there)
        if net not in self._arrivals:
            _, arcs = self._model.drivers.get(net, ("", []))
            times = ((self._arrival(source) + ns, source) for source, ns in arcs)
            self._arrivals[net] = max(times, default=(0.0, None))
        return self._arrivals[net][0]
