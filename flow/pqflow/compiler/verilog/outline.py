"""A design's functions, loops, memories and stream accesses, with the signals that show each.

It only names signals that the modules have anyway, so a profile or a waveform changes no Verilog.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pqflow.compiler.graph import Calls, Fifo, Item, Loop, Module, Node, Ram, Segment
from pqflow.compiler.verilog.datapath import Datapath
from pqflow.compiler.verilog.memories import Memories
from pqflow.compiler.verilog.module import instance_names
from pqflow.compiler.verilog.text import place

UNLABELLED = "(unlabelled)"

_BUS_WAITS = {
    "ar": "bus read address",
    "r": "bus read data",
    "aw": "bus write address",
    "w": "bus write data",
    "b": "bus write response",
}


class Probe(NamedTuple):
    """Paths from the top module, in the order that sim/instruments.hpp takes them."""

    enter: str
    trip: str
    leave: str
    enable: str


@dataclass(frozen=True)
class Memory:
    """A stream's FIFO, or one bank of an array."""

    kind: Literal["stream", "ram"]
    name: str  # the variable's, then _mN for a member of a struct, then _N for each bank index
    array: str  # of a RAM: the variable's name alone
    depth: int
    instance: str  # unique in the design; the wire of each port is INSTANCE_PORT
    ports: dict[str, int]  # the bits of those that are wired, by the library's names


@dataclass(frozen=True)
class Part:
    kind: Literal["function", "loop", "wait"]
    name: str
    location: str
    scope: str  # the path of the module instance that holds it
    probe: Probe
    parts: list[Part] = field(default_factory=list)
    ii: int | None = None
    depth: int | None = None
    tests_first: bool = False  # of a loop: its last iteration only finds that it is over
    statics: list[str] = field(default_factory=list)  # of a function: registers that hold them
    memories: list[Memory] = field(default_factory=list)  # of a function: those in its module
    awaits: str = ""  # of a wait: the wire, INSTANCE_full_n or INSTANCE_empty_n

    def walk(self) -> Iterator[Part]:
        yield self
        for part in self.parts:
            yield from part.walk()


def outline(core: Module) -> Part:
    return _Outliner(core, "core", Memories(core)).function()


class _Outliner:
    def __init__(self, module: Module, scope: str, memories: Memories) -> None:
        self._module, self._scope, self._memories = module, scope, memories
        self._data = Datapath(module)
        self._instances = instance_names(module)

    def function(self) -> Part:
        module = self._module
        first, last = self._signal(module.body[0], "at"), self._signal(module.body[-1], "end")
        return Part(
            "function",
            module.name,
            place(module.where),
            self._scope,
            Probe(first, first, last, f"{self._scope}.ce"),
            list(self._parts(module.body)),
            statics=[f"{self._scope}.{self._data.name(n)}" for n in module.statics if n.bits],
            memories=self._held(),
        )

    def _held(self) -> list[Memory]:
        held: dict[Ram | Fifo, Memory] = {}
        for port in self._memories.inside(self._module):
            memory = port.memory
            if isinstance(memory, Ram):
                new = Memory("ram", memory.name, memory.array, memory.depth, port.prefix, {})
            else:
                new = Memory("stream", memory.name, "", memory.depth, port.prefix, {})
            held.setdefault(memory, new).ports.update(port.requests | port.responses)
        return list(held.values())

    def _signal(self, segment: Item | None, suffix: str) -> str:
        assert isinstance(segment, Segment)
        return f"{self._scope}.{self._data.prefix(segment)}_{suffix}"

    def _parts(self, body: list[Item]) -> Iterator[Part]:
        for item in body:
            if isinstance(item, Segment):
                yield from (self._wait(n) for n in item.nodes if isinstance(n.memory, Fifo))
            elif isinstance(item, Calls):
                for module in item.modules:
                    scope = f"{self._scope}.{self._instances[module]}"
                    yield _Outliner(module, scope, self._memories).function()
            elif item.is_branch:
                yield from self._parts(item.body)
            else:
                yield self._loop(item)

    def _loop(self, loop: Loop) -> Part:
        first = loop.body[0]
        assert isinstance(first, Segment)
        probe = Probe(
            self._signal(first, "start0" if loop.ii else "at"),
            self._signal(first, "at"),
            self._signal(first if loop.ii else loop.exit_segment, "exit"),
            f"{self._scope}.ce",
        )
        return Part(
            "loop",
            loop.label or UNLABELLED,
            place(loop.where),
            self._scope,
            probe,
            list(self._parts(loop.body)),
            ii=loop.ii or None,
            depth=first.length if loop.ii else None,
            tests_first=loop.tests_first,
        )

    def _wait(self, node: Node) -> Part:
        assert isinstance(node.memory, Fifo)
        if node.memory.on_bus:
            name = _BUS_WAITS[node.memory.name]
        else:
            name = f"{'full' if node.op == 'put' else 'empty'} stream {node.memory.name}"
        blocked = f"{self._scope}.{self._data.name(node)}_blocked"
        probe = Probe(blocked, blocked, blocked, blocked)
        flag = self._memories.port(node).signal("full_n" if node.op == "put" else "empty_n")
        return Part("wait", name, place(node.where), self._scope, probe, awaits=flag)
