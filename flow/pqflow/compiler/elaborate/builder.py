"""Make nodes: fold constants, simplify, share equal ones, and hoist the invariant out of loops."""

from __future__ import annotations

import itertools
import math
import struct
from collections.abc import Sequence
from functools import lru_cache

from pqflow.compiler import facts
from pqflow.compiler.facts import Facts, mask, to_signed
from pqflow.compiler.graph import Fifo, Loop, Node, Ram, Rom, Segment

_COMMUTATIVE = ("add", "mul", "and", "or", "xor", "eq", "dadd", "dmul")
_facts_of = lru_cache(facts.REMEMBERED)(facts.of_operation)


class Builder:
    def __init__(self) -> None:
        self._ids = itertools.count()
        self._shared: dict[tuple[object, ...], Node] = {}
        # The segment being filled at each loop depth of the current module.
        self.open: list[Segment] = []
        self.where = ""
        self.false, self.true = self.const(1, 0), self.const(1, 1)

    @property
    def segment(self) -> Segment:
        return self.open[-1]

    def new_segment(self, depth: int, loop: Loop | None) -> Segment:
        return Segment(next(self._ids), depth, loop)

    def fresh(self, op: str, known: Facts, home: Segment | None, *args: Node) -> Node:
        """A node that is shared with no other."""
        return Node(op, known.width, args, known, home, next(self._ids), self.where)

    def effect(self, op: str, memory: Ram | Fifo, *args: Node, port: str = "") -> Node:
        node = self.fresh(op, facts.unknown(memory.width), self.segment, *args)
        node.memory, node.port, node.name = memory, port, memory.name
        self.segment.effects.append(node)
        return node

    def const(self, width: int, value: int) -> Node:
        key = (width, value & mask(width))
        if (node := self._shared.get(key)) is None:
            node = self._shared[key] = self.fresh("const", facts.exactly(*key), None)
        return node

    def _pure(self, op: str, known: Facts, args: Sequence[Node], rom: Rom | None = None) -> Node:
        if (value := known.value) is not None:
            return self.const(known.width, value)
        if shared := self._shared.get((op, known.width, rom, None, *args)):
            return shared
        if not any(arg.home for arg in args):  # constants that were not folded, such as 1.0 / 0.0
            return self.fresh(op, known, self.segment, *args)
        # A branch may be skipped, so what it computes is shared only within it.
        branches = [s for s in self.open if s.loop and s.loop.is_branch]
        for scope in (None, *(branch.loop for branch in branches)):
            key = (op, known.width, rom, scope, *args)
            if key in self._shared:
                return self._shared[key]
        node = self._shared[key] = self.fresh(op, known, None, *args)
        homes = [arg.home for arg in args if arg.home]
        if not node.is_view:
            homes.append(self.open[max(segment.depth for segment in homes + branches)])
        node.home, node.memory = max(homes, key=lambda home: home.order), rom
        return node

    def _make(self, op: str, width: int, *args: Node) -> Node:
        return self._pure(op, _facts_of(op, width, tuple([arg.facts for arg in args])), args)

    def lookup(self, rom: Rom, address: Node) -> Node:
        known = facts.exactly(rom.width, rom.words[0])
        for word in set(rom.words):
            known = facts.either(known, facts.exactly(rom.width, word))
        return self._pure("rom", known, [address], rom)

    def resize(self, a: Node, width: int, signed: bool = False) -> Node:
        if width == a.width:
            return a
        if width < a.width:
            if a.op in ("zext", "sext", "trunc"):
                return self.resize(a.args[0], width, a.op == "sext")
            return self._make("trunc", width, a)
        if a.op == "zext" or (a.op == "sext" and signed):
            return self._make(a.op, width, a.args[0])
        return self._make("sext" if signed and a.facts.low < 0 else "zext", width, a)

    def field(self, a: Node, low: int, width: int) -> Node:
        """Bits of a stream's item. Unlike a view, a field is delayed without the rest of it."""
        return a if width == a.width else self._make("field", width, self.by("lshr", a, low))

    def by(self, op: str, a: Node, value: int) -> Node:
        return self.binary(op, a, self.const(a.width, value))

    def binary(self, op: str, a: Node, b: Node) -> Node:
        if a.op != "const" or b.op != "const":
            return self._simplest(op, a, b)
        # Most operations of an unrolled loop are on constants, and come again in each run.
        if (folded := self._shared.get((op, a, b))) is None:
            folded = self._simplest(op, a, b)
            if folded.op == "const":
                self._shared[op, a, b] = folded
        return folded

    def _simplest(self, op: str, a: Node, b: Node) -> Node:
        if op in _COMMUTATIVE and (a.op == "const", a.id) > (b.op == "const", b.id):
            a, b = b, a
        simpler = self._with_constant(op, a, b.facts.ones) if b.op == "const" else None
        if simpler := simpler or self._identity(op, a, b):
            return simpler
        return self._make(op, 1 if op in ("eq", "ult", "slt") else a.width, a, b)

    def _identity(self, op: str, a: Node, b: Node) -> Node | None:
        if a is b and op in ("and", "or"):
            return a
        if a is b and op in ("sub", "xor"):
            return self.const(a.width, 0)
        if a is b and op in ("eq", "ult", "slt"):
            return self.const(1, op == "eq")
        if op == "add" and not a.facts.maybe_ones & b.facts.maybe_ones:
            return self.binary("or", a, b)
        if op in ("and", "or") and a.width == 1 and (_inverts(a, b) or _inverts(b, a)):
            return self.const(1, op == "or")
        are_flags = a.op == b.op == "zext" and a.args[0].width == b.args[0].width == 1
        if are_flags and op in ("and", "or", "xor"):
            return self.resize(self.binary(op, a.args[0], b.args[0]), a.width)
        return None

    def _with_constant(self, op: str, a: Node, value: int) -> Node | None:
        if a.op == "const":
            return None
        if value == 0 and op in ("add", "sub", "or", "xor", "shl", "lshr", "ashr"):
            return a
        if op in ("shl", "lshr", "ashr") and value >= a.width:
            return self.const(a.width, 0)  # undefined in C++, so it is not used
        if op == "sub":
            return self.by("add", a, -value)
        if op == a.op and op in ("add", "xor") and (inner := a.args[1].constant) is not None:
            return self.by(op, a.args[0], inner + value if op == "add" else inner ^ value)
        if op == "and" and not a.facts.maybe_ones & ~value:
            return a
        if op == "eq" and a.facts.maybe_ones == 1 and value <= 1:
            bit = self.resize(a, 1)
            return bit if value else self.invert(bit)
        if op == "mul":
            return self._shifts_for_product(a, to_signed(value, a.width))
        if op in ("udiv", "urem") and value.bit_count() == 1:
            if op == "udiv":
                return self.by("lshr", a, value.bit_length() - 1)
            return self.by("and", a, value - 1)
        return None

    def _shifts_for_product(self, a: Node, factor: int) -> Node | None:
        if factor == 0:
            return self.const(a.width, 0)
        lowest = factor & -factor
        low_part = self.by("shl", a, lowest.bit_length() - 1)
        for op, rest in (("add", factor - lowest), ("sub", factor + lowest)):
            if rest == 0:
                return self.binary(op, self.const(a.width, 0), low_part)
            if rest > 0 and rest.bit_count() == 1:
                return self.binary(op, self.by("shl", a, rest.bit_length() - 1), low_part)
        return None

    def sum_of(self, width: int, constant: int, terms: Sequence[tuple[Node, int]]) -> Node:
        """The constant, plus each node times its factor."""
        total = self.const(width, 0)
        for index, factor in terms:
            total = self.binary("add", total, self.by("mul", self.resize(index, width), factor))
        return self.by("add", total, constant)

    def invert(self, a: Node) -> Node:
        return self.by("xor", a, -1)

    def all_of(self, conditions: Sequence[Node]) -> Node:
        result = self.true
        for condition in conditions:
            result = self.binary("and", result, condition)
        return result

    def select(self, condition: Node, a: Node, b: Node) -> Node:
        if condition.op == "const":
            return a if condition.constant else b
        if condition.op == "xor" and condition.args[1] is self.true:
            return self.select(condition.args[0], b, a)
        if a.op == "select" and a.args[0] is condition:
            a = a.args[1]
        if b.op == "select" and b.args[0] is condition:
            b = b.args[2]
        if a is b:
            return a
        if a.width > 1 and a.facts.maybe_ones | b.facts.maybe_ones == 1:
            return self.resize(
                self.select(condition, self.resize(a, 1), self.resize(b, 1)), a.width
            )
        if a.width == 1 and b.op == "const":
            op, gate = ("or", self.invert(condition)) if b.constant else ("and", condition)
            return self.binary(op, gate, a)
        if a.width == 1 and a.op == "const":
            op, gate = ("or", condition) if a.constant else ("and", self.invert(condition))
            return self.binary(op, gate, b)
        return self._make("select", a.width, condition, a, b)

    def choose(self, key: Node, values: dict[int, Node], bit: int | None = None) -> Node:
        """values[key] as a tree of selects. A key that is missing gives any of the values."""
        if len(values) == 1:
            return next(iter(values.values()))
        bit = max(values).bit_length() - 1 if bit is None else bit
        halves = [{k: v for k, v in values.items() if k >> bit & 1 == side} for side in (1, 0)]
        chosen = [self.choose(key, half, bit - 1) for half in halves if half]
        return self.select(self.resize(self.by("lshr", key, bit), 1), chosen[0], chosen[-1])

    def floating(self, op: str, *args: Node) -> Node:
        if all(arg.op == "const" for arg in args):
            folded = _fold_floating(op, [arg.facts.ones for arg in args])
            if folded is not None:
                return self.const(64, folded)
        if op in _COMMUTATIVE:
            args = tuple(sorted(args, key=lambda arg: arg.id))
        return self._make(op, 4 if op == "dcmp" else 64, *args)

    def substitute(self, node: Node, replacements: dict[Node, Node]) -> Node:
        """An integer expression again, with some of its leaves replaced."""
        if node in replacements:
            return replacements[node]
        if node.op in ("zext", "sext", "trunc"):
            inner = self.substitute(node.args[0], replacements)
            return self.resize(inner, node.width, node.op == "sext")
        if node.op in ("add", "sub", "mul", "or", "shl", "lshr"):
            return self.binary(node.op, *(self.substitute(a, replacements) for a in node.args))
        return node


def _inverts(a: Node, b: Node) -> bool:
    return a.op == "xor" and a.args[0] is b and a.args[1].constant == 1


def _fold_floating(op: str, patterns: list[int]) -> int | None:
    a, b = (struct.unpack("<d", struct.pack("<Q", patterns[index]))[0] for index in (0, -1))
    if op == "dtosi":
        return int(a) if abs(a) < 2.0**63 else None
    if op == "sitod":
        value = float(to_signed(patterns[0], 64))
    elif op in ("dadd", "dmul"):
        value = a + b if op == "dadd" else a * b
    elif op == "ddiv" and b:
        value = a / b
    elif op == "dsqrt" and a >= 0:
        value = math.sqrt(a)
    else:
        return None
    return int.from_bytes(struct.pack("<d", value), "little")
