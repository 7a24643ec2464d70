"""Static scalars, and the module whose registers keep each from call to call.

That is the innermost dataflow process that holds all its uses, or else the top. Were it kept any
further out, it would be an output of that process, and its region would wait for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from pqflow.compiler import facts
from pqflow.compiler.elaborate.builder import Builder
from pqflow.compiler.elaborate.state import State
from pqflow.compiler.elaborate.variables import Register
from pqflow.compiler.graph import Module, Node

# The calls of the processes that enclose some code, outermost first.
Nest = tuple[object, ...]


class Statics:
    """A run learns the homes, and uses those that the run before it learnt."""

    def __init__(self, build: Builder) -> None:
        self._build = build
        self._nest: Nest = ()
        self._learnt: dict[Register, Nest] = {}
        self._homes: dict[Register, Nest] = {}

    def begin_run(self) -> None:
        self._nest, self._homes = (), dict(self._learnt)

    def are_settled(self) -> bool:
        return self._homes == self._learnt

    def note_use(self, register: Register) -> None:
        if register.variable and register.variable.image is not None:
            pairs = zip(self._learnt.get(register, self._nest), self._nest, strict=False)
            self._learnt[register] = tuple(a for a, _ in takewhile(lambda p: p[0] == p[1], pairs))

    @contextmanager
    def in_process(self, call: object, module: Module, state: State) -> Iterator[None]:
        outer, self._nest = self._nest, (*self._nest, call)
        with self.kept_by(module, state):
            yield
        self._nest = outer

    @contextmanager
    def kept_by(self, module: Module, state: State) -> Iterator[None]:
        """While the module's body runs, `state` has the statics that are at home there."""
        build, own = self._build, {}
        for register in (r for r, home in self._homes.items() if home == self._nest):
            assert register.variable and register.variable.image
            image = register.variable.image[register.offset :][: register.width // 8]
            initial = build.const(register.width, int.from_bytes(image, "little"))
            node = build.fresh("static", facts.unknown(register.width), build.segment, initial)
            node.name = register.name
            state.values[register] = own[register] = node
        module.statics += own.values()
        yield
        for register, node in own.items():
            last = state.values.pop(register)
            node.next = last if isinstance(last, Node) else node
