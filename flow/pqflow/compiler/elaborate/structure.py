"""What a function's text decides: whether it is inlined, and which branches stay branches."""

import itertools

from pqflow.compiler.front.ir import Function, Instruction
from pqflow.compiler.front.parser import Program
from pqflow.compiler.front.regions import Region, find_regions

_SLOW_OPCODES = ("fadd", "fsub", "fmul", "fdiv", "sitofp", "uitofp", "fptosi", "fptoui")


def is_stream_method(function: Function) -> bool:
    return function.symbol.startswith("_ZN3hls6stream")


class Structure:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._regions: dict[Function, Region] = {}

    def regions(self, function: Function) -> Region:
        if function not in self._regions:
            self._regions[function] = find_regions(function)
        return self._regions[function]

    def is_inlined(self, function: Function, *, by_dataflow: bool = False) -> bool:
        """For a call outside any pipeline; inside one, everything is inlined."""
        region = self.regions(function)
        if region.has("inline") or is_stream_method(function):
            return True
        if "inline" in region.pragmas or region.has("dataflow") or by_dataflow:
            return False
        return not self._has_loop(function, set())

    def has_double_operation(self, blocks: list[list[Instruction]], seen: set[Function]) -> bool:
        """In these blocks, or in what is inlined into them."""
        for instruction in itertools.chain(*blocks):
            if instruction.opcode in _SLOW_OPCODES or instruction.detail == "sqrt":
                return True
            callee = self._program.function(instruction.detail)
            if callee and callee not in seen and self.is_inlined(callee):
                seen.add(callee)
                if self.has_double_operation(list(callee.blocks.values()), seen):
                    return True
        return False

    def _has_loop(self, function: Function, seen: set[Function]) -> bool:
        if any(not loop.fully_unrolled for loop in self.regions(function).loops()):
            return True
        seen.add(function)
        for instruction in itertools.chain(*function.blocks.values()):
            callee = self._program.function(instruction.detail)
            inlined = callee and callee not in seen and self.regions(callee).has("inline")
            if callee and inlined and self._has_loop(callee, seen):
                return True
        return False
