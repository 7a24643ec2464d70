"""When a dataflow region is done.

Vitis takes a region's done from the processes at its ends, and not from all of them. So one in
the middle that works on after its last write, as it might to clear a RAM, outlasts the region.
Whether Vitis waits for one that only reads from outside is not known, so the slower way is taken.
"""

from pqflow.compiler.graph import Calls, Fifo, Module
from pqflow.compiler.verilog.memories import Memories


def unawaited_processes(module: Module, memories: Memories) -> set[Module]:
    """Those that feed another process, and reach nothing but the region's own streams."""
    streams = [port for port in memories.inside(module) if isinstance(port.memory, Fifo)]

    def is_in_the_middle(process: Module, calls: Calls) -> bool:
        ports = memories.exported(process)
        return (
            not calls.waits_for[process]
            and not process.takes_outer_variable
            and not any(result.bits for result in process.results)
            and all(port in streams for port in ports)
            and any("write" in port.requests for port in ports)
        )

    regions = (item for item in module.items() if isinstance(item, Calls) and len(item.modules) > 1)
    return {p for calls in regions for p in calls.modules if is_in_the_middle(p, calls)}
