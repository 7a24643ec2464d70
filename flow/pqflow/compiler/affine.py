"""Indices as sums of multiples, to tell which iterations touch the same address."""

from __future__ import annotations

from dataclasses import dataclass

from pqflow.compiler.facts import to_signed
from pqflow.compiler.graph import Loop, Node, Segment

# A narrower integer is likely to wrap round on purpose, so it is not taken apart.
_INDEX_BITS = 32
_RAM_SLACK = 8
RAM_REACH = 1 << (_INDEX_BITS - _RAM_SLACK)  # far more words than any RAM has


@dataclass(frozen=True)
class Affine:
    """constant + slope * iteration + the sum of coefficient * node."""

    constant: int
    slope: int
    terms: dict[Node, int]

    def times(self, factor: int) -> Affine:
        terms = {node: coefficient * factor for node, coefficient in self.terms.items()}
        return Affine(self.constant * factor, self.slope * factor, terms)

    def plus(self, other: Affine) -> Affine:
        terms = {n: self.terms.get(n, 0) + other.terms.get(n, 0) for n in self.terms | other.terms}
        terms = {node: coefficient for node, coefficient in terms.items() if coefficient}
        return Affine(self.constant + other.constant, self.slope + other.slope, terms)

    def is_invariant_in(self, segment: Segment) -> bool:
        """Whether only the slope tells one iteration of this loop body from the next."""
        return all(node.home is not segment for node in self.terms)


def step(phi: Node) -> int | None:
    """What every iteration adds to a counter."""
    node = phi.next
    if node and node.op == "or" and phi.facts.maybe_ones & node.args[1].facts.maybe_ones:
        return None
    if node and node.op in ("add", "or") and node.args[0] is phi and node.args[1].op == "const":
        return node.args[1].facts.low
    return None


def affine(node: Node, loop: Loop | None, slack: int = _RAM_SLACK, budget: int = 12) -> Affine:
    """A form that is right in the low 32 - `slack` bits.

    The operand of a right shift may have wrapped round, so each bit of shift spends one of `slack`.
    `budget` bounds the depth, since a shared expression is walked once for each use.
    """
    if node.constant is not None:
        return Affine(to_signed(node.constant, node.width), 0, {})
    whole = Affine(0, 0, {node: 1})
    if not budget or node.width < _INDEX_BITS:
        return whole

    def operand(index: int, shift: int = 0) -> Affine:
        return affine(node.args[index], loop, slack - shift, budget - 1)

    if node.op == "phi":
        by = step(node) if loop and node in loop.phis else None
        return operand(0).plus(Affine(0, by, {})) if by else whole
    if node.op in ("zext", "sext", "trunc"):
        return operand(0) if node.args[0].width >= _INDEX_BITS else whole
    if node.op not in ("add", "sub", "or", "mul", "shl", "lshr"):
        return whole
    a, b = node.args
    if node.op == "add" or (node.op == "or" and not a.facts.maybe_ones & b.facts.maybe_ones):
        return operand(0).plus(operand(1))
    if node.op == "sub":
        return operand(0).plus(operand(1).times(-1))
    if b.constant is None or node.op == "or":
        return whole
    if node.op != "lshr":
        return operand(0).times(b.facts.low if node.op == "mul" else 1 << b.constant)
    if b.constant > slack:
        return whole
    inner, divisor = operand(0, b.constant), 1 << b.constant
    if any(coefficient % divisor for coefficient in (inner.slope, *inner.terms.values())):
        return whole
    terms = {term: coefficient // divisor for term, coefficient in inner.terms.items()}
    return Affine(inner.constant // divisor, inner.slope // divisor, terms)


def never_equal(a: Node, b: Node) -> bool:
    """Whether two addresses of the same iteration are known to differ."""
    if a.facts.differs_from(b.facts):
        return True
    gap = affine(a, None).plus(affine(b, None).times(-1))
    return not gap.terms and gap.constant % RAM_REACH != 0
