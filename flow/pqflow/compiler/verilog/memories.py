"""RAMs and FIFOs: their ports, and the module that holds each.

A memory lives in the deepest module that contains all its users. Modules below pass requests up.
"""

from __future__ import annotations

from dataclasses import dataclass

from pqflow.compiler.graph import Fifo, Module, Node, Ram, Rom
from pqflow.compiler.verilog import text
from pqflow.compiler.verilog.text import declare, identifier, literal

ROM_PORTS = 2
_ROM_STYLES = {"bram": "block", "lutram": "distributed"}


@dataclass(eq=False)
class Port:
    """Signals by the library's names. Requests are valid while the first of them is high."""

    memory: Ram | Fifo
    prefix: str
    requests: dict[str, int]
    responses: dict[str, int]

    @property
    def enable(self) -> str:
        return next(iter(self.requests))

    def signal(self, name: str) -> str:
        return f"{self.prefix}_{name}"


class Memories:
    def __init__(self, core: Module) -> None:
        self._prefixes: dict[Ram | Fifo, str] = {}
        self._ports: dict[tuple[Ram | Fifo, object], Port] = {}
        self._used: dict[Module, list[Port]] = {}  # by the module or any below it
        self.owner: dict[Ram | Fifo, Module] = {}
        lineage: dict[Ram | Fifo, list[Module]] = {}
        self._visit([core], lineage)
        for memory, modules in lineage.items():
            if not (isinstance(memory, Fifo) and memory.on_bus):
                self.owner[memory] = modules[-1]

    def _visit(self, chain: list[Module], lineage: dict[Ram | Fifo, list[Module]]) -> None:
        module, ports = chain[-1], []
        for node in (node for segment in module.segments() for node in segment.nodes):
            if isinstance(node.memory, Ram | Fifo):
                ports.append(self._note(node, node.memory))
                shared = lineage.get(node.memory, chain)
                lineage[node.memory] = [other for other in shared if other in chain]
        for child in module.children():
            self._visit([*chain, child], lineage)
            ports += self._used[child]
        self._used[module] = list(dict.fromkeys(ports))

    def exported(self, module: Module) -> list[Port]:
        """The ports that a module uses on memories above it."""
        family = module.family()
        return [port for port in self._used[module] if self.owner.get(port.memory) not in family]

    def inside(self, module: Module) -> list[Port]:
        return [port for port in self._used[module] if self.owner.get(port.memory) is module]

    def port(self, node: Node) -> Port:
        assert isinstance(node.memory, Ram | Fifo)
        return self._ports[node.memory, _side(node)]

    def _note(self, node: Node, memory: Ram | Fifo) -> Port:
        name = identifier(memory.name)
        on_bus = isinstance(memory, Fifo) and memory.on_bus
        prefix = f"gmem_{name}" if on_bus else f"m{len(self._prefixes)}_{name}"
        prefix = self._prefixes.setdefault(memory, prefix)
        port = self._ports.setdefault((memory, _side(node)), Port(memory, prefix, {}, {}))
        if isinstance(memory, Ram):
            port.requests |= {f"ce{node.unit}": 1, f"address{node.unit}": memory.address_bits}
            if node.op == "store":
                port.requests |= {f"we{node.unit}": 1, f"d{node.unit}": memory.width}
            else:
                port.responses[f"q{node.unit}"] = memory.width
        elif node.op == "put":
            port.requests, port.responses = {"write": 1, "din": memory.width}, {"full_n": 1}
        else:
            port.requests, port.responses = {"read": 1}, {"empty_n": 1, "dout": memory.width}
        return port

    def instance(self, memory: Ram | Fifo) -> list[str]:
        ports = [port for port in self._ports.values() if port.memory is memory]
        wired = {name: p.signal(name) for p in ports for name in p.requests | p.responses}
        settings: dict[str, object] = {"WIDTH": memory.width, "DEPTH": memory.depth}
        if isinstance(memory, Fifo):
            idle = {"write": "1'b0", "din": literal(memory.width, 0), "read": "1'b0"}
            connections = {"clk": "clk", "rst": "rst"} | idle | wired
            return text.instance("pq_fifo", self._prefixes[memory], settings, connections)
        inputs = {"ce": 1, "we": 1, "address": memory.address_bits, "d": memory.width}
        idle = {f"{name}{p}": literal(bits, 0) for p in (0, 1) for name, bits in inputs.items()}
        settings["ADDR_WIDTH"] = memory.address_bits
        settings["STYLE"] = '"lutram"' if memory.style == "srl" else f'"{memory.style}"'
        for key, name in (("READS", "q"), ("WRITES", "we")):
            settings[key] = literal(2, sum(1 << p for p in (0, 1) if f"{name}{p}" in wired))
        connections = {"clk": "clk"} | idle | wired
        return text.instance("pq_ram", self._prefixes[memory], settings, connections)


def _side(node: Node) -> object:
    return node.unit if isinstance(node.memory, Ram) else node.op


def rom_bits(rom: Rom) -> int:
    return max(max(rom.words).bit_length(), 1)


def rom_module(name: str, rom: Rom, ports: int) -> str:
    bits, words = rom_bits(rom), rom.words
    # Filled up, so that any address reads a word of the table, as the widths assume.
    words += words[-1:] * ((1 << rom.address_bits) - len(words))
    style = f'(* rom_style = "{_ROM_STYLES[rom.style]}" *) ' if rom.style in _ROM_STYLES else ""
    body = [f"{style}{declare('reg', bits, 'words')} [0:{len(words) - 1}];", "initial begin"]
    body += [f"  words[{index}] = {literal(bits, word)};" for index, word in enumerate(words)]
    body.append("end")
    signals = ["input clk"]
    for p in range(ports):
        signals += [f"input ce{p}", declare("input", rom.address_bits, f"address{p}")]
        signals.append(declare("output reg", bits, f"q{p}"))
        body.append(f"always @(posedge clk) if (ce{p}) q{p} <= words[address{p}];")
    return text.module(name, f"The table {identifier(rom.name)}.", signals, body)
