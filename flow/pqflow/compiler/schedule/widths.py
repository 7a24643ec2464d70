"""How many bits each node needs: no more than its range holds, and no more than are used.

A node that nothing uses gets none, which is how dead code goes.
"""

from collections import Counter
from collections.abc import Iterator

from pqflow.compiler import facts
from pqflow.compiler.facts import Facts
from pqflow.compiler.graph import CROSSINGS, EFFECTS, Calls, Kernel, Loop, Node, Ram, Rom, Segment

# A phi whose facts are still growing after this many rounds is taken to hold anything.
_PATIENCE = 4
_LOW_BITS_SUFFICE = {
    *("zext", "sext", "trunc", "field", "add", "sub", "mul", "and", "or", "xor"),
    *("select", "phi", "static", *CROSSINGS),
}


def assign_widths(kernel: Kernel) -> None:
    """Set `bits` of every node, and list the live ones in their segments."""
    roots = list(_roots(kernel))
    nodes = _reachable(roots)
    _refine_facts(nodes)
    pending = [(root, 0 if root.op in EFFECTS else root.width) for root in roots]
    for root in roots:
        pending += _demands(root) if root.op in EFFECTS else ()
    while pending:
        node, bits = pending.pop()
        bits = min(bits, node.width if node.is_view else node.facts.bits)
        if bits > node.bits and node.facts.value is None:
            node.bits = bits
            pending += _demands(node)
    for node in nodes:
        if node.home and not node.is_view and is_live(node):
            node.home.nodes.append(node)


def is_live(node: Node) -> bool:
    return node.bits > 0 or node.op in ("store", "get", "put")


def comparison_bits(node: Node) -> int:
    """The width at which both operands of a comparison keep their values."""
    a, b = (arg.facts for arg in node.args)
    if a.low >= 0 and b.low >= 0:
        return max(a.unsigned_bits, b.unsigned_bits)
    return max(a.signed_bits, b.signed_bits)


def _roots(kernel: Kernel) -> Iterator[Node]:
    if kernel.returned:
        yield kernel.returned
    for module in kernel.core.family():
        for item in module.items():
            if isinstance(item, Segment):
                yield from (node for node in item.effects if node.op != "load")
            if isinstance(item, Loop | Calls):
                yield item.guard
            if isinstance(item, Loop):
                yield item.leave


def _inputs(node: Node) -> tuple[Node, ...]:
    return (*node.args, node.next) if node.next else node.args


def _reachable(roots: list[Node]) -> list[Node]:
    found, pending = set(roots), list(roots)
    while pending:
        node = pending.pop()
        for other in (*_inputs(node), *(node.bound[:1] if node.bound else ())):
            if other not in found:
                found.add(other)
                pending.append(other)
    return sorted(found, key=lambda node: node.id)


def _demands(node: Node) -> list[tuple[Node, int]]:
    if node.op in _LOW_BITS_SUFFICE:
        return [(arg, node.bits) for arg in _inputs(node)]
    if node.is_view:
        amount = node.args[1].facts.ones
        return [(node.args[0], node.bits + (-amount if node.op == "shl" else amount))]
    demands = [(arg, arg.width) for arg in node.args]
    if node.op == "shl":
        demands[0] = (node.args[0], node.bits)
    if isinstance(node.memory, Ram | Rom):
        address = 0 if node.op == "rom" else 1
        demands[address] = (node.args[address], node.memory.address_bits)
    return demands


def _refine_facts(nodes: list[Node]) -> None:
    """Start each phi from its initial value and grow it to a fixed point, then shrink again."""
    safe = {node: node.facts for node in nodes if node.op == "phi"}
    changes: Counter[Node] = Counter()

    def sweep(first: bool, widen: bool) -> set[Node]:
        now: set[Node] = set()
        for node in nodes:
            if node in safe:
                given_up = widen and changes[node] > _PATIENCE
                new = safe[node] if given_up else _phi_facts(node, safe[node], first)
            elif node.op in ("rom", "static", *EFFECTS) or not now.intersection(node.args):
                continue
            elif node.op in CROSSINGS:
                new = node.args[0].facts
            else:
                new = facts.of_operation(node.op, node.width, [arg.facts for arg in node.args])
            if new != node.facts:
                node.facts = new
                now.add(node)
                changes[node] += 1
        return now

    sweep(first=True, widen=True)
    while sweep(first=False, widen=True):
        pass
    for _ in range(2):
        sweep(first=False, widen=False)


def _phi_facts(phi: Node, safe: Facts, first: bool) -> Facts:
    initial = phi.args[0].facts
    if phi.bound and initial.low >= 0 and phi.bound[0].facts.low >= 0:
        end, by = phi.bound
        span = (initial.low, max(initial.high, end.facts.high - 1 + by))
        return facts.known(phi.width, safe.zeros, safe.ones, span)
    both = initial if first or not phi.next else facts.either(initial, phi.next.facts)
    return facts.known(phi.width, both.zeros | safe.zeros, both.ones | safe.ones, both[3:])
