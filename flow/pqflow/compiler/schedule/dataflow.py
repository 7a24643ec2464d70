"""Check that a dataflow function is in Vitis's canonical form, and order its processes."""

from pqflow.compiler.errors import CompileError
from pqflow.compiler.graph import Calls, Fifo, Module, Node, Ram
from pqflow.compiler.schedule.widths import is_live


def order_processes(module: Module) -> None:
    for segment in module.segments():
        for node in filter(is_live, segment.effects):
            raise CompileError(
                f"{node.where}: a dataflow function cannot access '{node.name}' itself"
            )
    for calls in module.body:
        if isinstance(calls, Calls):
            _order_by_scalars(module, calls)
            _order_by_memories(calls)


def _order_by_scalars(module: Module, calls: Calls) -> None:
    makers = {result: process for process in calls.modules for result in process.results}
    for process in calls.modules:
        waits = calls.waits_for[process] = []
        for source in (p.args[0].source for p in process.parameters if p.bits):
            if source in makers:
                waits.append(makers[source])
            elif source.home is module.body[-1]:
                raise CompileError(
                    f"{source.where}: a dataflow function cannot compute with a process's result"
                )


def _order_by_memories(calls: Calls) -> None:
    users: dict[object, dict[Module, list[Node]]] = {}
    for process in calls.modules:
        for segment in (s for module in process.family() for s in module.segments()):
            for node in filter(is_live, segment.effects):
                # A FIFO's two ends belong to different processes; a RAM has one end.
                is_fifo = isinstance(node.memory, Fifo)
                end: object = (node.memory, node.op) if is_fifo else node.memory
                users.setdefault(end, {}).setdefault(process, []).append(node)
    for end, accesses in users.items():
        if len(accesses) == 1:
            continue
        nodes = [node for found in accesses.values() for node in found]
        names = " and ".join(process.name for process in accesses)
        last = nodes[-1]
        if not isinstance(end, Ram):
            what = "the bus" if last.port else f"stream '{last.name}'"
            raise CompileError(f"{last.where}: processes {names} use the same end of {what}")
        if len(accesses) > 2 or all(node.op == "load" for node in nodes):
            raise CompileError(
                f"{last.where}: processes {names} share '{end.name}', which must have one"
                " writer and one reader"
            )
        first, second = accesses
        calls.waits_for[second].append(first)
