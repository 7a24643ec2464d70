"""Values that cross into and out of a module. A constant crosses as itself."""

from pqflow.compiler.elaborate.builder import Builder
from pqflow.compiler.elaborate.state import State
from pqflow.compiler.elaborate.variables import Pointer, Register, Value, Variable
from pqflow.compiler.graph import Module, Node, Segment


class Boundary:
    def __init__(self, build: Builder, module: Module) -> None:
        """The builder must be in the module's first segment."""
        self._build, self._module, self._first = build, module, build.segment
        self._inside: dict[Node, Node] = {}
        self._outside: dict[Node, Node] = {}

    def parameter(self, node: Node) -> Node:
        if node.op != "const" and node not in self._inside:
            self._module.parameters.append(self._cross("parameter", node, self._first))
            self._pair(outside=node, inside=self._module.parameters[-1])
        return self._inside.get(node, node)

    def result(self, after: Segment, node: Node) -> Node:
        """`after` is the caller's segment that follows the call."""
        if node.op != "const" and node not in self._outside:
            self._module.results.append(self._cross("result", node, after))
            self._pair(outside=self._module.results[-1], inside=node)
        return self._outside.get(node, node)

    def _cross(self, op: str, node: Node, home: Segment) -> Node:
        crossed = self._build.fresh(op, node.facts, home, node)
        crossed.name = node.source.name
        return crossed

    def _pair(self, *, outside: Node, inside: Node) -> None:
        self._inside[outside], self._outside[inside] = inside, outside


def reachable(state: State, arguments: list[Value]) -> list[Register]:
    """The registers that a callee can name: statics, and those behind its pointers."""
    variables: set[Variable | None] = set()
    pointers = arguments
    found: list[Register] = []
    while True:
        variables |= {pointer.variable for pointer in pointers if isinstance(pointer, Pointer)}
        now = [
            register
            for register in state.values
            if register.variable
            and (register.variable.image is not None or register.variable in variables)
        ]
        if len(now) == len(found):
            return found
        found, pointers = now, [state.values[register] for register in now]
