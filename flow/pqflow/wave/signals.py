"""What a waveform shows, and under which names. docs/waveforms.md lists them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pqflow.compiler import Design, Part
from pqflow.compiler.graph import FIRST_REGISTER
from pqflow.compiler.verilog.outline import UNLABELLED, Memory
from pqflow.compiler.verilog.text import any_of, identifier

# What each channel carries besides VALID and READY. The other signals of AXI are constant.
_BURST = {"ADDR": 64, "LEN": 8}
_AXI = {
    "s_axi_control": {
        "AW": {"ADDR": 32},
        "W": {"DATA": 32},
        "B": {},
        "AR": {"ADDR": 32},
        "R": {"DATA": 32},
    },
    "m_axi_gmem": {
        "AR": _BURST,
        "R": {"DATA": 64, "LAST": 1},
        "AW": _BURST,
        "W": {"DATA": 64, "STRB": 8, "LAST": 1},
        "B": {},
    },
}
_RAM_PORT = {"ce": "enable", "address": "address", "d": "write_data", "q": "read_data"}


class Signal(NamedTuple):
    bits: int
    value: str  # in Verilog, as the top module sees it


class Register(NamedTuple):
    """State that only the waveform needs. It is zero after a reset."""

    name: str
    bits: int
    next: str


@dataclass
class Scope:
    signals: dict[str, Signal] = field(default_factory=dict)
    scopes: dict[str, Scope] = field(default_factory=dict)

    def add(self, name: str, scope: Scope) -> None:
        """The second of a name becomes NAME__2, as when a function is called from two places."""
        unique, count = name, 1
        while unique in self.scopes or unique in self.signals:
            count += 1
            unique = f"{name}__{count}"
        self.scopes[unique] = scope

    def walk(self) -> Iterator[Signal]:
        yield from self.signals.values()
        for scope in self.scopes.values():
            yield from scope.walk()


class View:
    """The signals of a design, as a tree from `root`, with the registers that they read."""

    def __init__(self, design: Design) -> None:
        self.registers: list[Register] = []
        self._blocked: dict[str, list[str]] = defaultdict(list)  # by the wire that they await
        for part in design.outline.walk():
            if part.kind == "wait":
                self._blocked[part.awaits].append(part.probe.enter)
        self.root = self._top(design)

    def _register(self, bits: int, step: Callable[[str], str]) -> str:
        """`step` gives its next value, from its name."""
        name = f"wave_r{len(self.registers)}"
        self.registers.append(Register(name, bits, step(name)))
        return name

    def _top(self, design: Design) -> Scope:
        top = Scope({"start": Signal(1, "ap_start"), "done": Signal(1, "ap_done")})
        before = self._register(64, lambda count: f"ap_start ? {count} + 64'd1 : 64'd0")
        top.signals["cycle"] = Signal(64, f"ap_start ? {before} + 64'd1 : 64'd0")
        top.signals["deadlock"] = Signal(1, "sim_deadlock")
        if design.returns:
            top.signals["result"] = Signal(design.returns.bits, "result")
        arguments = {
            _name(a.name): Signal(a.bits, f"words[{8 * (a.offset - FIRST_REGISTER)} +: {a.bits}]")
            for a in design.arguments
        }
        top.add("arguments", Scope(arguments))
        for port, channels in _AXI.items():
            signals = {
                channel + name: Signal(bits, f"{port}_{channel}{name}")
                for channel, payload in channels.items()
                for name, bits in ({"VALID": 1, "READY": 1} | payload).items()
            }
            top.add(port, Scope(signals))
        self._add_part(top, design.outline)
        return top

    def _add_part(self, scope: Scope, part: Part) -> Scope:
        """As the profile counts: it runs from `enter` through a `leave` that is not stalled."""
        enter, trip, leave, enable = part.probe
        ends = f"({leave} & {enable})"
        was_open = self._register(1, lambda flag: f"({flag} | {enter}[0]) & ~{ends}")
        running = f"({was_open} | {enter}[0])"
        scope.signals["running"] = Signal(1, running)
        scope.signals["stalled"] = Signal(1, f"{running} & ~{enable}")
        if part.kind == "loop":
            begins = f"({trip}[0] & {enable})"
            begun = self._register(32, lambda count: f"{ends} ? 32'd0 : {count} + 32'({begins})")
            scope.signals["iterates"] = Signal(1, begins)
            scope.signals["iterations"] = Signal(32, begun)
        waits: dict[str, list[str]] = defaultdict(list)
        for inner in part.parts:
            if inner.kind == "wait":
                waits[f"waits_{_name(inner.name)}"].append(inner.probe.enter)
        scope.signals |= {name: Signal(1, any_of(blocked)) for name, blocked in waits.items()}
        self._add_memories(scope, part)
        for inner in part.parts:
            if inner.kind != "wait":
                scope.add(_title(inner), self._add_part(Scope(), inner))
        return scope

    def _add_memories(self, scope: Scope, function: Part) -> None:
        arrays: dict[str, Scope] = {}
        for memory in sorted(function.memories, key=_in_natural_order):
            wires = f"{function.scope}.{memory.instance}_"
            if memory.kind == "stream":
                scope.add(f"stream_{_name(memory.name)}", self._stream(memory, wires))
                continue
            array, bank = _array_and_bank(memory)
            if not bank:
                scope.add(f"ram_{array}", _ram(memory, wires))
                continue
            if array not in arrays:
                arrays[array] = Scope()
                scope.add(f"ram_{array}", arrays[array])
            arrays[array].add(bank, _ram(memory, wires))

    def _stream(self, stream: Memory, wires: str) -> Scope:
        """A process that is stalled elsewhere offers nothing, so valid & ready is a transfer."""
        scope, ports = Scope(), stream.ports

        def wire(port: str) -> Signal:
            return Signal(ports[port], wires + port)

        def tries(port: str, flag: str) -> Signal:
            return Signal(1, any_of([wires + port, *self._blocked[f"{stream.instance}_{flag}"]]))

        change = ""
        if "write" in ports:
            ends = {"valid": tries("write", "full_n"), "ready": wire("full_n"), "data": wire("din")}
            scope.add("write", Scope(ends))
            change += f" + {wires}write"
        if "read" in ports:
            ends = {"valid": wire("empty_n"), "ready": tries("read", "empty_n")}
            scope.add("read", Scope(ends | {"data": wire("dout")}))
            change += f" - {wires}read"
        bits = stream.depth.bit_length()
        scope.signals["level"] = Signal(bits, self._register(bits, lambda level: level + change))
        return scope


def _ram(ram: Memory, wires: str) -> Scope:
    scope = Scope()
    for port in "01":
        signals = {
            name: Signal(ram.ports[key + port], wires + key + port)
            for key, name in _RAM_PORT.items()
            if key + port in ram.ports
        }
        if f"we{port}" in ram.ports:
            signals["write"] = Signal(1, f"{wires}ce{port} & {wires}we{port}")
        if signals:
            scope.add(f"port_{port}", Scope(signals))
    return scope


def _array_and_bank(ram: Memory) -> tuple[str, str]:
    """Such as ("a", "bank_2"). An array in one piece has no bank."""
    indices = re.search(r"(_\d+)*$", ram.name.removeprefix(ram.array))
    assert indices
    return _name(ram.name.removesuffix(indices[0])), indices[0] and f"bank{indices[0]}"


def _in_natural_order(memory: Memory) -> list[str]:
    return [piece.zfill(9) if piece.isdigit() else piece for piece in memory.name.split("_")]


def _title(part: Part) -> str:
    if part.kind == "function":
        return _name(part.name.split("<")[0])
    if part.name == UNLABELLED:
        return f"loop_line_{part.location.split(':')[1]}"
    return f"loop_{_name(part.name)}"


def _name(text: str) -> str:
    """Viewers give dots, spaces and brackets a meaning."""
    return text if text.isascii() and text.isidentifier() else identifier(text) or "unnamed"
