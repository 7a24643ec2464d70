"""Choose which of a module's equal operators runs each node, for small operand multiplexers."""

from collections import Counter, defaultdict

from pqflow.compiler.graph import OPERATORS, Module, Node
from pqflow.compiler.schedule.costs import Operator, operator
from pqflow.compiler.timing import Clock

_COMMUTATIVE = ("dadd", "dmul")


def bind_operators(module: Module, built: Counter[Operator], clock: Clock) -> None:
    """Prefer the operator, and the operand order, that has the node's sources wired already."""
    wired: dict[tuple[Operator, int], set[tuple[int, object]]] = defaultdict(set)
    for segment in module.segments():
        taken: set[tuple[Operator, int, int]] = set()
        nodes = [node for node in segment.nodes if node.op in OPERATORS]
        for node in sorted(nodes, key=lambda node: node.cycle):
            kind = operator(node, clock)
            slot = node.cycle % segment.ii if segment.ii else node.cycle
            choices = []
            for args in (node.args, node.args[::-1]) if node.op in _COMMUTATIVE else (node.args,):
                inputs = {(side, _signal(arg, node, clock)) for side, arg in enumerate(args)}
                for unit in range(built[kind]):
                    if (kind, slot, unit) not in taken:
                        cost = (len(inputs - wired[kind, unit]), len(wired[kind, unit]))
                        choices.append((cost, unit, args, inputs))
            _, node.unit, node.args, inputs = min(choices, key=lambda choice: choice[0])
            wired[kind, node.unit] |= inputs
            taken.add((kind, slot, node.unit))


def _signal(value: Node, user: Node, clock: Clock) -> object:
    """Equal for two operands that are read from the same wires."""
    if value.op == "xor" and value.args[1].op == "const":  # a negation changes only the sign
        value = value.args[0]
    if not user.home or value.home is not user.home:
        return value
    late = user.cycle - value.ready
    if not late and value.op in OPERATORS:
        return operator(value, clock), value.unit
    return value, -(-late // user.home.ii) if user.home.ii else late > 0
