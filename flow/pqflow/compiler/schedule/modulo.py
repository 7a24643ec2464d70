"""Schedule one segment: as soon as possible, chaining within a cycle, under ports and operators.

For a pipelined loop, ports and operators are counted modulo the II. Whatever an iteration gets too
early from the one before is pushed later, and the pass repeats until nothing moves. If something
keeps moving, a recurrence is longer than the II.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from pqflow.compiler import timing
from pqflow.compiler.graph import CROSSINGS, EFFECTS, OPERATORS, Fifo, Node, Ram, Rom, Segment
from pqflow.compiler.schedule.costs import Cost, Operator, operator
from pqflow.compiler.schedule.dependence import Order
from pqflow.compiler.timing import Clock

Time = tuple[int, float]  # a cycle, and ns into it
START: Time = (0, 0.0)

# The ports of each kind of RAM that can load and that can store, the preferred one first.
_PORTS: dict[str, dict[str, tuple[int, ...]]] = {
    "ram_1p": {"load": (0,), "store": (0,)},
    "ram_s2p": {"load": (1,), "store": (0,)},
    "ram_2p": {"load": (1, 0), "store": (0,)},
    "ram_t2p": {"load": (1, 0), "store": (0, 1)},
}


class Infeasible(Exception):
    """No schedule was found at this II; the text says what stands in the way."""


@dataclass
class Placement:
    cycles: dict[Node, int]
    results: dict[Node, Time]
    units: dict[Node, int]

    def time(self, node: Node) -> Time:
        """When a value is there; one from outside the segment is there from the start."""
        return self.results.get(node.source, START)

    @property
    def last_cycle(self) -> int:
        return max((cycle for cycle, _ in self.results.values()), default=0)


class Scheduler:
    def __init__(
        self, segment: Segment, costs: dict[Node, Cost], orders: list[Order], clock: Clock
    ) -> None:
        self._costs, self._clock = costs, clock
        passive = ("static", *CROSSINGS, *(() if segment.ii else ("phi",)))
        nodes = [node for node in segment.nodes if node.op not in passive]
        self._phis = [node for node in nodes if node.op == "phi"]
        self._carried = [order for order in orders if order.distance]
        self._after: dict[Node, list[Order]] = {node: [] for node in nodes}
        for order in orders:
            if not order.distance:
                self._after[order.second].append(order)
        self._inputs = {
            node: [
                arg.source for arg in node.args[node.op in EFFECTS :] if arg.source in self._after
            ]
            for node in nodes
        }
        self.operators = {node: operator(node, clock) for node in nodes if node.op in OPERATORS}
        self._nodes = self._by_urgency(nodes)

    def _by_urgency(self, nodes: list[Node]) -> list[Node]:
        """Longest path to the end first, which also puts every node after its operands."""
        before = {
            node: [arg.source for arg in node.args if arg.source in self._after]
            + [order.first for order in self._after[node]]
            for node in nodes
        }
        users = Counter(other for others in before.values() for other in others)
        height = dict.fromkeys(nodes, 0.0)
        free = [node for node in nodes if not users[node]]
        while free:
            node = free.pop()
            cost = self._costs[node]
            height[node] += cost.latency + (cost.before + 0.01) / self._clock.budget
            for other in before[node]:
                height[other] = max(height[other], height[node])
                users[other] -= 1
                free += [] if users[other] else [other]
        return sorted(nodes, key=lambda node: (-height[node], node.id))

    def registered_at(self, time: Time, delay: float = timing.SELECT) -> int:
        """The first cycle at whose end a register behind `delay` can take a value."""
        return time[0] + (time[1] + delay > self._clock.budget)

    def place_pipeline(self, ii: int, limits: dict[Operator, int], bypass: int) -> Placement:
        """A phi of up to `bypass` bits may take its value in the very cycle that computes it."""
        earliest: dict[Node, Time] = {}
        moves: Counter[Node] = Counter()
        causes: dict[Node, str] = {}
        for _ in range(2 * (len(self._phis) + len(self._carried)) + 8):
            placed = self.place(ii, limits, earliest)
            late: list[tuple[Node, Time]] = []
            for phi in self._phis:
                assert phi.next
                time = placed.time(phi.next)
                cycle = self.registered_at(time)
                ns = (time[1] if cycle == time[0] else 0.0) + timing.SELECT
                need = (cycle - ii, ns) if phi.bits <= bypass else (cycle - ii + 1, 0.0)
                if need > placed.results[phi]:
                    late.append((phi, need))
                    causes[phi] = f"'{phi.name}' is carried from one iteration to the next"
            for first, second, cycles, distance in self._carried:
                cycle = placed.cycles[first] + cycles - ii * distance
                if cycle > placed.cycles[second]:
                    late.append((second, (cycle, 0.0)))
                    causes[second] = _describe_wait(first, second)
            if not late:
                return placed
            for node, need in late:
                earliest[node] = max(need, earliest.get(node, START))
                moves[node] += 1
            if max(moves.values()) > 12 + len(self._phis) // 4:
                break
        raise Infeasible("; ".join(dict.fromkeys(causes[n] for n, _ in moves.most_common(2))))

    def place(self, ii: int, limits: dict[Operator, int], earliest: dict[Node, Time]) -> Placement:
        placed = Placement({}, {}, {})
        taken: set[tuple[object, int, int]] = set()
        for node in self._nodes:
            cost = self._costs[node]
            time = max(
                [earliest.get(node, START), *(placed.results[n] for n in self._inputs[node])]
            )
            cycle = self.registered_at(time, cost.before)
            if node.op in EFFECTS:
                # The predicate of a stream access also decides whether the module stalls.
                gate = cost.before if isinstance(node.memory, Fifo) else timing.CONTROL
                cycle = max(cycle, self.registered_at(placed.time(node.args[0]), gate))
            for order in self._after[node]:
                cycle = max(cycle, placed.cycles[order.first] + order.cycles)
            if node in self.operators or node.op in ("load", "store", "rom"):
                cycle, placed.units[node] = self._reserve(node, cycle, ii, limits, taken)
            start = time[1] if cycle == time[0] and not cost.latency else 0.0
            placed.cycles[node] = cycle
            placed.results[node] = (cycle + cost.latency, start + cost.after)
        return placed

    def _reserve(
        self,
        node: Node,
        first: int,
        ii: int,
        limits: dict[Operator, int],
        taken: set[tuple[object, int, int]],
    ) -> tuple[int, int]:
        """The first cycle from `first` on with a free port or operator, and which one it is."""
        resource: Ram | Rom | Fifo | Operator | None = node.memory
        units: tuple[int, ...] | range = range(len(self._nodes))  # a ROM is copied as needed
        if isinstance(node.memory, Ram):
            units = _PORTS[node.memory.kind][node.op]
        elif node in self.operators:
            resource = self.operators[node]
            units = range(limits.get(self.operators[node], len(self._nodes)))
        for cycle in range(first, first + (ii or len(self._nodes))):
            for unit in units:
                if (slot := (resource, cycle % ii if ii else cycle, unit)) not in taken:
                    taken.add(slot)
                    return cycle, unit
        if node.memory:
            raise Infeasible(f"'{node.memory.name}' has too few ports for {node.where}")
        raise Infeasible(f"the allocation limit leaves no {node.op} for {node.where}")


def _describe_wait(first: Node, second: Node) -> str:
    name = second.port or second.name
    if isinstance(second.memory, Fifo) and first.memory is second.memory:
        if first.port != second.port:
            return (
                f"'{name}' at {second.where} and '{first.port}' at {first.where} share the bus,"
                " which takes one read and one write a cycle; copy one to a local array"
            )
        return f"'{name}' is accessed more than once in an iteration, at {second.where}"
    return f"the access to '{name}' at {second.where} waits for an earlier one at {first.where}"
