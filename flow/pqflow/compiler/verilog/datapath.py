"""A module's values: the logic that computes each, and the registers that keep it for later.

Logic that reaches a port in its own cycle is a wire. The rest is computed inside the clocked block,
under its segment's enable, so that Verilator spends nothing on it while the segment is idle.
"""

from __future__ import annotations

from typing import NamedTuple

from pqflow.compiler.graph import Module, Node, Segment
from pqflow.compiler.schedule.widths import comparison_bits
from pqflow.compiler.verilog.text import concatenate, declare, identifier, literal, when

_INFIX = {"add": "+", "sub": "-", "and": "&", "or": "|", "xor": "^"}


class Moment(NamedTuple):
    """When a value is read, and whether by a wire or inside the clocked block."""

    segment: Segment | None  # None: after everything that computes it has ended
    cycle: int = 0
    by_wire: bool = True


AFTERWARDS = Moment(None)


class Datapath:
    def __init__(self, module: Module) -> None:
        self._segments = {segment: f"s{index}" for index, segment in enumerate(module.segments())}
        nodes = [node for segment in self._segments for node in segment.nodes]
        self._names = {
            node: f"n{index}_{identifier(node.name) or node.op}" for index, node in enumerate(nodes)
        }
        self._wires: set[Node] = set()
        # Read under their operator's name, so that a multiplexer sees two of them as one input.
        self._outputs: dict[Node, str] = {}
        self._delays: dict[Node, int] = {}  # how many registers follow a node
        self._captured: set[Node] = set()  # of a pipeline: its last iteration's value is kept
        self.declarations: list[str] = []
        self.assignments: list[str] = []

    def name(self, node: Node) -> str:
        return self._names[node]

    def prefix(self, segment: Segment) -> str:
        return self._segments[segment]

    def valid(self, segment: Segment, cycle: int) -> str:
        """High while that cycle of the segment runs."""
        return f"{self.prefix(segment)}_at[{cycle}]"

    def wire(self, bits: int, name: str, value: str | None = None) -> str:
        self.declarations.append(declare("wire", bits, name) + ";")
        if value is not None:
            self.assignments.append(f"assign {name} = {value};")
        return name

    def register(self, bits: int, name: str, initial: int | None = None) -> str:
        value = "" if initial is None else f" = {literal(bits, initial)}"
        self.declarations.append(f"{declare('reg', bits, name)}{value};")
        return name

    def drive(self, node: Node, signal: str, low: int = 0) -> None:
        """Take a node's value from the output of an operator or a memory."""
        if node.bits == 64 and node.op in ("dadd", "dmul"):
            self._outputs[node] = signal
        if node.bits:
            self.wire(node.bits, self.name(node), f"{signal}[{low + node.bits - 1}:{low}]")

    def read(self, node: Node, bits: int, moment: Moment, low: int = 0) -> str:
        """An expression for so many bits of a value from bit `low` on, within its width."""
        if (value := node.facts.value) is not None:
            return literal(bits, value >> low)
        if node.op == "final":
            return self.read(node.args[0], bits, Moment(None, 0, moment.by_wire), low)
        if node.is_view:
            return self._read_view(node, bits, moment, low)
        name = self._signal(node, moment)
        real = min(max(node.bits - low, 0), bits)
        parts = [name if real == node.bits else f"{name}[{low + real - 1}:{low}]"] if real else []
        sign = f"{name}[{node.bits - 1}]" if node.facts.low < 0 else None
        return concatenate(_extension(bits - real, sign) + parts)

    def _read_view(self, node: Node, bits: int, moment: Moment, low: int) -> str:
        inner, zeros = node.args[0], 0
        if node.op == "shl":
            amount = node.args[1].facts.ones
            zeros, low = min(max(amount - low, 0), bits), max(low - amount, 0)
        elif node.op in ("lshr", "ashr"):
            low += node.args[1].facts.ones
        real = min(max(inner.width - low, 0), bits - zeros)
        above, sign = bits - zeros - real, None
        if above and node.op in ("sext", "ashr"):
            sign = self.read(inner, 1, moment, inner.width - 1)
        middle = [self.read(inner, real, moment, low)] if real else []
        return concatenate(_extension(above, sign) + middle + _extension(zeros, None))

    def _signal(self, node: Node, moment: Moment) -> str:
        name, home = self.name(node), node.home
        assert home
        if node.op in ("parameter", "result", "static") or (node.op == "phi" and not home.ii):
            return name
        if home.ii and moment.segment is not home:
            if node.op == "phi" and not is_bypassed(node):
                return name  # the last iteration does not write it
            self._captured.add(node)
            return f"{name}_last"
        late = moment.cycle - _held_until(node) if moment.segment is home else 1
        if late <= 0:
            if moment.by_wire:
                self._wires.add(node)
            return self._outputs.get(node, name)
        stage = -(-late // home.ii) if home.ii else 1
        self._delays[node] = max(stage, self._delays.get(node, 0))
        return f"{name}_d{stage}"

    def compute(self, segment: Segment) -> list[str]:
        """The segment's logic. Call it after every read of a port or a register has been made."""
        statements = []
        for node in reversed(segment.nodes):
            as_wire = node in self._wires
            value = self._expression(node, Moment(segment, node.cycle, as_wire))
            if value and as_wire:
                self.wire(node.bits, self.name(node), value)
            elif value:
                statements.append(f"{self.register(node.bits, self.name(node))} = {value};")
        return statements[::-1]

    def keep(self, segment: Segment) -> list[str]:
        """The segment's registers. Call it after every segment has been computed."""
        enabled: dict[str, list[str]] = {}
        for node in segment.nodes:
            name, cycle = self.name(node), _held_until(node)
            enable = self.valid(segment, cycle)
            if node in self._captured:
                last = self.register(node.bits, f"{name}_last")
                enabled.setdefault(enable, []).append(f"{last} <= {name};")
            # A pipeline's delays move whether valid or not, so that they can be shift registers.
            if segment.ii:
                phase = f"{self.prefix(segment)}_phase[{cycle % segment.ii}]"
                enable = phase if segment.ii > 1 else ""
            for stage in range(self._delays.get(node, 0), 0, -1):
                target = self.register(node.bits, f"{name}_d{stage}")
                source = f"{name}_d{stage - 1}" if stage > 1 else name
                enabled.setdefault(enable, []).append(f"{target} <= {source};")
        always = enabled.pop("", [])
        return always + [line for enable, lines in enabled.items() for line in when(enable, lines)]

    def _expression(self, node: Node, moment: Moment) -> str | None:
        op, args = node.op, node.args

        def operand(index: int, bits: int = node.bits) -> str:
            return self.read(args[index], bits, moment)

        if op in _INFIX:
            return f"{operand(0)} {_INFIX[op]} {operand(1)}"
        if op == "field":
            return operand(0)
        if op == "select":
            return f"{operand(0, 1)} ? {operand(1)} : {operand(2)}"
        if op in ("eq", "ult", "slt"):
            a, b = (operand(index, comparison_bits(node)) for index in (0, 1))
            if op == "slt" and any(arg.facts.low < 0 for arg in args):
                return f"$signed({a}) < $signed({b})"
            return f"{a} {'==' if op == 'eq' else '<'} {b}"
        if op in ("shl", "lshr", "ashr"):
            # An amount beyond the width is undefined in C++, so its high bits are left out.
            amount = operand(1, min(args[1].facts.unsigned_bits, (node.width - 1).bit_length()))
            if op == "ashr":
                return f"$signed({operand(0, args[0].facts.signed_bits)}) >>> {amount}"
            if op == "lshr":
                return f"{operand(0, args[0].facts.unsigned_bits)} >> {amount}"
            return f"{operand(0)} << {amount}"
        return None


def is_bypassed(phi: Node) -> bool:
    """Whether an iteration needs the phi in the cycle in which the one before computes it."""
    return bool(phi.home and phi.home.ii and phi.write_cycle == phi.cycle + phi.home.ii)


def _held_until(node: Node) -> int:
    """The last cycle in which a node's own signal carries its value."""
    return node.write_cycle if node.op == "phi" and not is_bypassed(node) else node.ready


def _extension(bits: int, sign: str | None) -> list[str]:
    if not bits:
        return []
    return [f"{{{bits}{{{sign}}}}}" if sign else literal(bits, 0)]
