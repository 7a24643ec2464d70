"""The state of symbolic execution on one path, and the joining of paths."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pqflow.compiler.elaborate.builder import Builder
from pqflow.compiler.elaborate.variables import Pointer, Register, Term, Value
from pqflow.compiler.graph import Node


@dataclass(eq=False)
class State:
    # The branch conditions taken since the start of the innermost loop or module.
    path: tuple[Node, ...]
    values: dict[Register, Value]

    def branch(self, build: Builder, condition: Node) -> State | None:
        """The state where the condition holds; None if it never does."""
        if condition is build.false or build.invert(condition) in self.path:
            return None
        settled = condition is build.true or condition in self.path
        return State(self.path if settled else (*self.path, condition), dict(self.values))


def join(build: Builder, states: list[State]) -> State:
    """Join the paths that parted last first, so that each select tests only its own branch."""
    if len(states) == 1:
        return states[0]
    states = sorted(states, key=lambda state: [node.id for node in state.path])
    while len(states) > 1:
        shared = [shared_length(a.path, b.path) for a, b in pairwise(states)]
        at = shared.index(max(shared))
        states[at : at + 2] = [_join_two(build, states[at], states[at + 1], shared[at])]
    return states[0]


def shared_length(a: Sequence[object], b: Sequence[object]) -> int:
    """How many items the two begin with in common."""
    pairs = list(zip(a, b, strict=False))
    return next((index for index, (x, y) in enumerate(pairs) if x != y), len(pairs))


def _join_two(build: Builder, a: State, b: State, shared: int) -> State:
    in_a, in_b = build.all_of(a.path[shared:]), build.all_of(b.path[shared:])
    reached = build.binary("or", in_a, in_b)
    parted_here = shared < min(len(a.path), len(b.path))
    if parted_here and a.path[shared] is build.invert(b.path[shared]):
        in_a = a.path[shared]
    values = b.values | a.values
    for register, other in b.values.items():
        if values[register] is not other:
            values[register] = select(build, in_a, values[register], other)
    return State(a.path[:shared] + (() if reached is build.true else (reached,)), values)


def select(build: Builder, condition: Node, a: Value, b: Value) -> Value:
    if isinstance(a, Node) and isinstance(b, Node):
        return build.select(condition, a, b)
    if a == b or condition.op == "const":
        return b if condition is build.false else a
    if not (isinstance(a, Pointer) and isinstance(b, Pointer) and a.variable is b.variable):
        return Pointer(None)
    zero, one = build.const(64, 0), build.const(64, 1)
    base, shared = min(a.offset, b.offset), shared_length(a.terms, b.terms)
    terms = list(a.terms[:shared])
    for pointer, chosen in ((a, condition), (b, build.invert(condition))):
        extra = [Term(one, pointer.offset - base)] if pointer.offset > base else []
        for term in (*pointer.terms[shared:], *extra):
            terms.append(Term(build.select(chosen, term.index, zero), term.stride))
    return Pointer(a.variable, base, tuple(terms))


def carry(value: Value, across: Callable[[Node], Node]) -> Value:
    """Take a value over the boundary of a loop or a module."""
    if isinstance(value, Node):
        return across(value)
    if not value.terms:
        return value
    return replace(value, terms=tuple(replace(t, index=across(t.index)) for t in value.terms))
