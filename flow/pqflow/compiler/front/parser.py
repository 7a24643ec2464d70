"""The IR of a kernel's source files, linked. Each definition is parsed when first asked for."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from pqflow.compiler.errors import SourceError, UnsupportedError
from pqflow.compiler.front.clang import Translation
from pqflow.compiler.front.ir import Function, Global, Instruction
from pqflow.compiler.front.unit import Unit, source_name

# What the elaborator knows by name: intrinsics, our own, math.h's operators and the heap.
_BUILT_IN = re.compile(r"llvm\.|pqflow_|_Z[nd]|(sqrt|fabs|[mc]alloc|realloc|free)$")


class Program:
    def __init__(self, translations: Sequence[Translation]) -> None:
        self._units = [Unit(each, number) for number, each in enumerate(translations)]
        self._homes: dict[str, Unit] = {}
        self._functions: dict[str, Function] = {}
        for unit in self._units:
            for symbol in (*unit.functions, *unit.variables):
                first = self._homes.setdefault(symbol, unit)
                if first is unit or symbol in unit.shared:
                    continue
                if symbol not in first.shared:
                    raise SourceError(
                        f"'{source_name(symbol)}' is defined twice: "
                        f"in {first.place_of(symbol)} and in {unit.place_of(symbol)}"
                    )
                self._homes[symbol] = unit

    def function(self, symbol: str) -> Function | None:
        if symbol not in self._functions:
            unit = self._homes.get(symbol)
            if not unit or symbol not in unit.functions:
                return None
            function = self._functions[symbol] = unit.function(symbol)
            for call in chain(*function.blocks.values()):
                if call.opcode == "call" and call.detail not in unit.functions:
                    self._check_outside_call(call)
        return self._functions[symbol]

    def functions_named(self, name: str) -> list[Function]:
        """Without the static ones, if another is there."""
        candidates = (self.function(symbol) for symbol in self._homes if name in symbol)
        found = [function for function in candidates if function and function.name == name]
        return [f for f in found if not Unit.is_private(f.symbol)] or found

    def source_of(self, function: Function) -> Path:
        return self._homes[function.symbol].source

    def variable(self, symbol: str) -> Global:
        unit = self._homes.get(symbol)
        if unit and symbol in unit.variables:
            return unit.variable(symbol)
        if not unit and any(symbol in each.declared_variables for each in self._units):
            raise UnsupportedError(f"'{source_name(symbol)}' is declared but not defined")
        raise UnsupportedError("function pointers are not supported")

    def _check_outside_call(self, call: Instruction) -> None:
        """A fault is reported only if the call is reached, as the parser's are."""
        symbol = call.detail
        if callee := self.function(symbol):
            taken = [callee.returns, *(parameter.type for parameter in callee.parameters)]
            if taken == [call.type, *(operand.type for operand in call.operands)]:
                return
            cause = f"this call of '{callee.name}' does not match its definition at {callee.where}"
        elif _BUILT_IN.match(symbol):
            return
        elif namesakes := self.functions_named(source_name(symbol)):
            cause = (
                f"'{namesakes[0].name}' has no definition that this call can reach; the one at "
                f'{namesakes[0].where} is static, has other parameters, or needs extern "C"'
            )
        else:
            cause = f"'{source_name(symbol)}' has no definition in any source file"
        call.opcode, call.detail = "unsupported", cause
