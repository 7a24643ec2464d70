"""The part of LLVM IR that clang emits for the subset at -O0."""

from __future__ import annotations

from dataclasses import dataclass, field

from pqflow.compiler.front.pragmas import Pragma
from pqflow.compiler.front.types import VOID, Type


@dataclass(frozen=True)
class Operand:
    """`value` is a number's bits, "%local", "@global", or a constant address expression."""

    type: Type
    value: int | str | Instruction
    by_value: Type | None = None  # of an argument: the callee owns a copy of this type


@dataclass(eq=False)
class Instruction:
    opcode: str
    where: str
    result: str = ""
    type: Type = VOID  # of the result; for alloca and getelementptr, of what it addresses
    operands: list[Operand] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # targets of a branch, sources of a phi
    detail: str = ""  # a comparison's predicate, a callee's symbol, or why it is unsupported
    pragma: Pragma | None = None


@dataclass(eq=False)
class Function:
    symbol: str
    name: str
    where: str
    returns: Type
    parameters: list[Operand]
    blocks: dict[str, list[Instruction]]  # the entry block first


@dataclass(eq=False)
class Global:
    name: str
    type: Type
    constant: bool
    image: bytes
