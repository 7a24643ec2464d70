"""Single instructions, other than branches and calls of the program's own functions."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field

from pqflow.compiler.elaborate import arithmetic
from pqflow.compiler.elaborate.builder import Builder
from pqflow.compiler.elaborate.memory import Memory, bind_product, index_pointer
from pqflow.compiler.elaborate.pointers import positions
from pqflow.compiler.elaborate.state import State, select
from pqflow.compiler.elaborate.variables import Field, Pointer, Register, Term, Value, Variable
from pqflow.compiler.errors import UnsupportedError
from pqflow.compiler.front.ir import Function, Instruction, Operand
from pqflow.compiler.front.parser import Program
from pqflow.compiler.front.types import Array, Scalar, Struct, Type
from pqflow.compiler.graph import OPERATORS, Module, Node, Ram

_HEAP = ("malloc", "calloc", "realloc", "free", "_Zn", "_Zd")


@dataclass(eq=False)
class Frame:
    """One run of a function's body."""

    function: Function
    module: Module
    # The calls and unrolled iterations that lead here. It is the same each time a loop is rerun.
    context: tuple[object, ...]
    values: dict[str, Value] = field(default_factory=dict)
    phis: dict[str, Register] = field(default_factory=dict)
    variables: list[Variable] = field(default_factory=list)
    where: str = ""  # stands in for the lines of hls_stream.h


class Instructions:
    def __init__(self, program: Program, build: Builder, memory: Memory) -> None:
        self._program, self._build, self._memory = program, build, memory
        self._variables: dict[object, Variable] = {}
        self._phis: dict[Instruction, Register] = {}

    def arguments(self, frame: Frame, call: Instruction) -> list[Value]:
        return [self.value(frame, operand) for operand in call.operands]

    def follow_edge(self, frame: Frame, state: State, source: str, target: str) -> None:
        """A phi is a variable that each edge into its block assigns."""
        for phi in frame.function.blocks.get(target, ()):
            if phi.opcode != "phi":
                break
            register = Register(phi.result[1:], _scalar(phi.type).bits)
            frame.phis[phi.result] = register = self._phis.setdefault(phi, register)
            state.values[register] = self.value(frame, phi.operands[phi.labels.index(source)])

    def execute(self, frame: Frame, state: State, instruction: Instruction) -> Value | None:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode == "load":
            pointer = self._pointer(frame, operands[0])
            return self._memory.load(state, pointer, _scalar(instruction.type))
        if opcode == "store":
            value, pointer = self.value(frame, operands[0]), self._pointer(frame, operands[1])
            self._memory.store(state, pointer, _scalar(operands[0].type), value)
            return None
        if opcode == "getelementptr":
            return self._address(frame, instruction)
        if opcode == "alloca":
            key = (*frame.context, instruction)
            if key not in self._variables:
                name = instruction.result[1:].removesuffix(".addr")
                self._variables[key] = Variable(name, instruction.type)
            frame.variables.append(self._variables[key])
            return Pointer(self._variables[key])
        if opcode == "call":
            return self._builtin(state, instruction.detail, self.arguments(frame, instruction))
        if opcode == "phi":
            return state.values.pop(frame.phis[instruction.result])
        if opcode == "pragma":
            self._pragma(frame, state, instruction)
            return None
        if opcode == "unsupported":
            # An alloca has no line of its own; the first use of the variable is reported instead.
            if instruction.result and self._build.where == frame.function.where:
                self._report_at_first_use(frame.function, instruction)
            raise UnsupportedError(instruction.detail)
        if opcode == "select":
            a, b = (self.value(frame, operand) for operand in operands[1:])
            return select(self._build, self.node(frame, operands[0]), a, b)
        if opcode == "icmp" and _scalar(instruction.type).is_pointer:
            a, b = (self._pointer(frame, operand) for operand in operands)
            if a.target is not b.target:
                raise UnsupportedError("comparing pointers into two arrays is not supported")
            nodes = positions(self._build, a, b)
        else:
            nodes = [self.node(frame, operand) for operand in operands]
        return arithmetic.evaluate(self._build, instruction, nodes)

    def _report_at_first_use(self, function: Function, declaration: Instruction) -> None:
        for instruction in itertools.chain(*function.blocks.values()):
            if instruction.detail == declaration.detail and instruction.where != function.where:
                self._build.where = instruction.where
                return

    def _pragma(self, frame: Frame, state: State, instruction: Instruction) -> None:
        pragma = instruction.pragma
        assert pragma
        if pragma.kind == "allocation":
            operator = pragma.words["instances"].replace("dsub", "dadd")
            if operator not in OPERATORS:
                raise UnsupportedError(f"no operator is called '{operator}'")
            frame.module.limits[operator] = pragma.numbers["limit"]
        if not instruction.operands:
            return
        kind, size = (self.node(frame, operand).facts.ones for operand in instruction.operands[:2])
        pointer: Value = self._pointer(frame, instruction.operands[2])
        if kind == 2 and isinstance(pointer, Pointer):
            pointer = self._memory.load(state, pointer, Scalar(64, is_pointer=True))
        assert isinstance(pointer, Pointer)
        variable = pointer.target
        if pragma.kind == "bind_op":
            # Vitis counts a core's registers. Our latency also has the one that takes its result.
            variable.product_cycles = pragma.numbers["latency"] + 1
            for register in variable.registers.values():
                bind_product(variable, state.values.get(register))
            return
        members, outer = variable.members_at(pointer.offset, size, kind != 0)
        if pragma.kind != "dependence":
            variable.apply(pragma, members, outer)
            return
        rams = [
            bank
            for member in members
            for index in itertools.product(*(range(banks) for _, banks in member.partition))
            if isinstance(bank := variable.bank(member, index), Ram)
        ]
        self._build.segment.promises.append((rams, pragma))
        if any(_chooses_bank(term, member) for term in pointer.terms for member in members):
            self._build.segment.warnings.append(
                f"{pragma.where}: Vitis may lose this pragma, since it names a bank of"
                f" '{variable.name}' that is chosen at run time; name the whole array"
            )

    def _address(self, frame: Frame, instruction: Instruction) -> Pointer:
        pointer = self._pointer(frame, instruction.operands[0])
        kind: Type = Array(instruction.type, 0)
        for operand in instruction.operands[1:]:
            index = self._build.resize(self.node(frame, operand), 64, signed=True)
            if isinstance(kind, Struct):
                pointer = pointer.moved(kind.offsets[index.facts.ones])
                kind = kind.members[index.facts.ones]
            else:
                assert isinstance(kind, Array)
                pointer = index_pointer(pointer, Term(index, kind.element.size, kind.count or None))
                kind = kind.element
        return pointer

    def value(self, frame: Frame, operand: Operand) -> Value:
        value = operand.value
        if isinstance(value, str) and value[0] == "%":
            return frame.values[value]
        if isinstance(value, int):
            return self._build.const(_scalar(operand.type).bits, value)
        if isinstance(value, Instruction):
            return self._address(frame, value)
        if value not in self._variables:
            found = self._program.variable(value[1:])
            is_table = isinstance(found.type, Array) and any(found.image)
            self._variables[value] = Variable(
                found.name, found.type, found.image, found.constant or is_table, not found.constant
            )
        return Pointer(self._variables[value])

    def node(self, frame: Frame, operand: Operand) -> Node:
        if not isinstance(value := self.value(frame, operand), Node):
            raise UnsupportedError("a pointer is used as data")
        return value

    def _pointer(self, frame: Frame, operand: Operand) -> Pointer:
        value = self.value(frame, operand)
        return value if isinstance(value, Pointer) else Pointer(None)

    def _builtin(self, state: State, symbol: str, arguments: list[Value]) -> Value | None:
        name = symbol.removeprefix("llvm.").split(".")[0]
        pointers = [argument for argument in arguments if isinstance(argument, Pointer)]
        nodes = [argument for argument in arguments if isinstance(argument, Node)]
        if name == "sqrt":
            return self._build.floating("dsqrt", *nodes)
        if name == "fabs":
            return self._build.by("and", nodes[0], ~arithmetic.SIGN)
        if name == "pqflow_stream_read":
            self._memory.read_stream(state, *pointers)
        elif name == "pqflow_stream_write":
            self._memory.write_stream(state, *pointers)
        elif name == "pqflow_stream_depth":
            for member in pointers[0].target.members_at(pointers[0].offset, 0, False)[0]:
                member.stream_depth = max(member.stream_depth, nodes[0].facts.ones)
        elif name in ("memcpy", "memmove", "memset"):
            size = nodes[name == "memset"].constant
            if size is None:
                raise UnsupportedError(f"{name} needs a constant size")
            if name == "memset":
                self._memory.fill(state, pointers[0], nodes[0], size)
            else:
                self._memory.copy(state, pointers[0], pointers[1], size)
        elif symbol.startswith(_HEAP):
            raise UnsupportedError("the heap is not supported")
        else:
            raise UnsupportedError(f"'{symbol}' has no definition and no operator")
        return None


def _chooses_bank(term: Term, member: Field) -> bool:
    dimensions = zip(member.strides, member.counts, member.partition, strict=True)
    # A step over the whole of a dimension belongs to one outside it.
    return any(
        banks > 1 and term.stride % stride == 0 and term.stride % (stride * count) != 0
        for stride, count, (_, banks) in dimensions
    )


def _scalar(kind: Type) -> Scalar:
    if not isinstance(kind, Scalar):
        raise UnsupportedError("a struct in a register is not supported")
    return kind
