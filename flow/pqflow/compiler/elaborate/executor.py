"""Walk the IR of the top function and of all that it calls, building modules on the way."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from functools import partial

from pqflow.compiler.elaborate import arithmetic
from pqflow.compiler.elaborate.builder import Builder
from pqflow.compiler.elaborate.loops import Exit, Guess, Outcome, build_branch, build_loop
from pqflow.compiler.elaborate.memory import Memory, index_pointer
from pqflow.compiler.elaborate.state import State, carry, join, select
from pqflow.compiler.elaborate.variables import Pointer, Register, Term, Value, Variable
from pqflow.compiler.errors import CompileError, UnsupportedError
from pqflow.compiler.front.ir import Function, Instruction, Operand
from pqflow.compiler.front.parser import Program
from pqflow.compiler.front.regions import Region, find_regions
from pqflow.compiler.front.types import Array, Scalar, Struct, Type
from pqflow.compiler.graph import OPERATORS, Bus, Calls, Item, Loop, Module, Node, Ram

MAX_UNROLL = 4096
_RETURN = ""  # the label that a `ret` jumps to
_RETURNED = Register("returned", 64)
_SLOW_OPCODES = ("fadd", "fsub", "fmul", "fdiv", "sitofp", "uitofp", "fptosi", "fptoui")
_HEAP = ("malloc", "calloc", "realloc", "free", "_Zn", "_Zd")


@dataclass(eq=False)
class _Frame:
    function: Function
    # The calls and unrolled iterations that lead here. It is the same each time a loop is rerun.
    context: tuple[object, ...]
    values: dict[str, Value] = field(default_factory=dict)
    phis: dict[str, Register] = field(default_factory=dict)
    variables: list[Variable] = field(default_factory=list)
    where: str = ""  # stands in for the lines of hls_stream.h


class Executor:
    def __init__(self, program: Program) -> None:
        self.build = Builder()
        self.bus = Bus()
        self.memory = Memory(self.build, self.bus)
        self._program = program
        self._regions: dict[Function, Region] = {}
        self._variables: dict[object, Variable] = {}
        self._phi_registers: dict[object, Register] = {}
        self._guesses: dict[object, Guess] = {}
        self._active: list[Function] = []
        self._module = Module("", "")
        self._sequence: list[Item] = []
        self._in_pipeline = False

    def regions(self, function: Function) -> Region:
        if function not in self._regions:
            self._regions[function] = find_regions(function)
        return self._regions[function]

    def open_module(self, function: Function) -> Module:
        module = Module(function.name, function.where, self.regions(function).has("dataflow"))
        self.build.open = [self.build.new_segment(0, None)]
        module.body.append(self.build.segment)
        self._module, self._sequence = module, module.body
        return module

    def run_module(
        self, function: Function, context: tuple[object, ...], state: State, arguments: list[Value]
    ) -> Value | None:
        """Fill the module that was opened last."""
        return self._run_function(_Frame(function, context), state, arguments)

    # Functions

    def _run_function(self, frame: _Frame, state: State, arguments: list[Value]) -> Value | None:
        """Run a body in place, updating `state`."""
        function, region = frame.function, self.regions(frame.function)
        if function in self._active:
            raise UnsupportedError(f"recursion through '{function.name}' is not supported")
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            frame.values[str(parameter.value)] = argument
        self._active.append(function)
        was_in_pipeline, self._in_pipeline = (
            self._in_pipeline,
            self._in_pipeline or region.has("pipeline"),
        )
        exits = self._run_region(frame, region, State(state.path, state.values)).exits
        self._in_pipeline = was_in_pipeline
        self._active.pop()
        if exits:
            state.values = join(self.build, [way.state for way in exits]).values
        for variable in frame.variables:
            for register in variable.registers.values():
                state.values.pop(register, None)
        for register in frame.phis.values():
            state.values.pop(register, None)
        result = state.values.pop(_RETURNED, None)
        if result is None and isinstance(function.returns, Scalar):
            return self.build.const(function.returns.bits, 0)  # it never returns
        return result

    def _has_loop(self, function: Function, seen: set[Function]) -> bool:
        region = self.regions(function)
        if not region.has("pipeline") and any(not loop.fully_unrolled for loop in region.loops()):
            return True
        seen.add(function)
        symbols = (i.detail for b in function.blocks.values() for i in b if i.opcode == "call")
        callees = [callee for symbol in symbols if (callee := self._program.function(symbol))]
        return any(
            callee not in seen
            and self.regions(callee).has("inline")
            and self._has_loop(callee, seen)
            for callee in callees
        )

    def _is_inlined(self, function: Function) -> bool:
        region = self.regions(function)
        if self._in_pipeline or region.has("inline") or _is_stream_method(function):
            return True
        if "inline" in region.pragmas or region.has("dataflow") or self._module.is_dataflow:
            return False
        return not self._has_loop(function, set())

    def _call(self, frame: _Frame, state: State, call: Instruction) -> Value | None:
        arguments = [self._value(frame, operand) for operand in call.operands]
        function = self._program.function(call.detail)
        if not function:
            return self._builtin(state, call.detail, arguments)
        context = (*frame.context, call)
        if self._is_inlined(function):
            where = self.build.where if _is_stream_method(function) else ""
            return self._run_function(_Frame(function, context, where=where), state, arguments)
        return self._instantiate(function, context, state, arguments)

    def _instantiate(
        self, function: Function, context: tuple[object, ...], state: State, arguments: list[Value]
    ) -> Value | None:
        """Make a module for this call. Registers that it can reach are copied in and out."""
        build, caller, sequence = self.build, self._module, self._sequence
        guard, open_segments = build.all_of(state.path), build.open
        if caller.is_dataflow and guard is not build.true:
            raise UnsupportedError("a process of a dataflow function cannot be conditional")
        module = self.open_module(function)
        crossed: dict[Node, Node] = {}

        def into(node: Node) -> Node:
            if node.op != "const" and node not in crossed:
                crossed[node] = build.fresh("parameter", node.facts, build.segment, node)
                crossed[node].name = node.source.name
                module.parameters.append(crossed[node])
            return crossed.get(node, node)

        given = {r: carry(state.values[r], into) for r in _reachable(state, arguments)}
        inner = State((), dict(given))
        result = self.run_module(function, context, inner, [carry(a, into) for a in arguments])

        self._module, self._sequence, build.open = caller, sequence, open_segments
        if not (caller.is_dataflow and len(sequence) > 1):
            sequence += [Calls(guard), build.new_segment(build.segment.depth, build.segment.loop)]
        calls, after = sequence[-2:]
        assert isinstance(calls, Calls) and not isinstance(after, Loop | Calls)
        calls.modules.append(module)
        if not caller.is_dataflow:
            build.open[-1] = after
        returned = {inside: outside for outside, inside in crossed.items()}

        def out_of(node: Node) -> Node:
            if node.op != "const" and node not in returned:
                returned[node] = build.fresh("result", node.facts, after, node)
                returned[node].name = node.source.name
                module.results.append(returned[node])
            return returned.get(node, node)

        for register, value in inner.values.items():
            if value is not given.get(register):
                state.values[register] = carry(value, out_of)
        return None if result is None else carry(result, out_of)

    def _builtin(self, state: State, symbol: str, arguments: list[Value]) -> Value | None:
        name = symbol.removeprefix("llvm.").split(".")[0]
        pointers = [argument for argument in arguments if isinstance(argument, Pointer)]
        nodes = [argument for argument in arguments if isinstance(argument, Node)]
        if name == "sqrt":
            return self.build.floating("dsqrt", *nodes)
        if name == "fabs":
            return self.build.by("and", nodes[0], ~arithmetic.SIGN)
        if name == "pqflow_stream_read":
            self.memory.read_stream(state, *pointers)
        elif name == "pqflow_stream_write":
            self.memory.write_stream(state, *pointers)
        elif name == "pqflow_stream_depth":
            for member in pointers[0].target.members_at(pointers[0].offset, 0, False)[0]:
                member.stream_depth = max(member.stream_depth, nodes[0].facts.ones)
        elif name in ("memcpy", "memmove", "memset"):
            size = nodes[name == "memset"].constant
            if size is None:
                raise UnsupportedError(f"{name} needs a constant size")
            if name == "memset":
                self.memory.fill(state, pointers[0], nodes[0], size)
            else:
                self.memory.copy(state, pointers[0], pointers[1], size)
        elif symbol.startswith(_HEAP):
            raise UnsupportedError("the heap is not supported")
        elif name == "stacksave":
            raise UnsupportedError("an array needs a size that is known at compile time")
        else:
            raise UnsupportedError(f"'{symbol}' has no definition and no operator")
        return None

    # Control flow

    def _run_region(self, frame: _Frame, region: Region, entry: State) -> Outcome:
        """One pass through a function's or a loop's body."""
        build, outcome = self.build, Outcome()
        waiting: dict[str, list[State]] = {region.header: [entry]}
        for part in region.parts:
            label = part.header if isinstance(part, Region) else part
            if label not in waiting:
                continue
            state = join(build, waiting.pop(label))
            if not isinstance(part, Region):
                exits = self._run_block(frame, label, state)
            elif part.condition:
                exits = self._run_branch(frame, part, part.condition, state)
            else:
                exits = self._run_loop(frame, part, state)
            for way in exits:
                if way.target in region.blocks:
                    waiting.setdefault(way.target, []).append(way.state)
                else:
                    outcome.exits.append(way)
        if region.header in waiting:
            outcome.again = join(build, waiting[region.header])
        return outcome

    def _repeat(self, frame: _Frame, region: Region, state: State, times: int) -> Outcome:
        outcome, context = Outcome(state), frame.context
        for iteration in range(times):
            if not outcome.again:
                break
            frame.context = (*context, region, iteration)
            this = self._run_region(frame, region, outcome.again)
            outcome = Outcome(this.again, outcome.exits + this.exits)
        frame.context = context
        return outcome

    def _run_body(
        self, frame: _Frame, region: Region, times: int, loop: Loop, state: State
    ) -> Outcome:
        sequence = self._sequence
        self._sequence, self._in_pipeline = loop.body, loop.ii > 0
        outcome = self._repeat(frame, region, state, times)
        self._sequence, self._in_pipeline = sequence, False
        return outcome

    def _run_branch(
        self, frame: _Frame, region: Region, condition: Operand, entry: State
    ) -> list[Exit]:
        """Vitis's state machine steps round slow operators that are not needed, and so does ours."""
        blocks = [frame.function.blocks[part] for part in region.parts if isinstance(part, str)]
        if (
            self._in_pipeline
            or self._module.is_dataflow
            or self._node(frame, condition).op == "const"
            or not self._has_double_operation(blocks, set())
        ):
            return self._run_region(frame, region, entry).exits
        run_body = partial(self._run_body, frame, region, 1)
        return build_branch(self.build, self.bus, self._sequence, entry, run_body)

    def _has_double_operation(self, blocks: list[list[Instruction]], seen: set[Function]) -> bool:
        for instruction in itertools.chain(*blocks):
            if instruction.opcode in _SLOW_OPCODES or instruction.detail == "sqrt":
                return True
            callee = self._program.function(instruction.detail)
            if callee and callee not in seen and self._is_inlined(callee):
                seen.add(callee)
                if self._has_double_operation(list(callee.blocks.values()), seen):
                    return True
        return False

    def _run_loop(self, frame: _Frame, region: Region, entry: State) -> list[Exit]:
        if region.has("dataflow"):
            raise CompileError(f"{region.where}: dataflow in a loop; put the body in a function")
        if not (region.fully_unrolled or self._in_pipeline):
            if self._module.is_dataflow:
                raise CompileError(
                    f"{region.where}: a loop in a dataflow function must be unrolled"
                )
            factor = region.pragmas["unroll"].numbers["factor"] if region.has("unroll") else 1
            run_body = partial(self._run_body, frame, region, factor)
            guess = self._guesses.setdefault((*frame.context, region), {})
            exits = build_loop(self.build, self.bus, self._sequence, region, entry, guess, run_body)
            if exits is not None:
                return exits
        outcome = self._repeat(frame, region, entry, MAX_UNROLL + 1)
        if outcome.again:
            raise CompileError(
                f"{region.where}: to be unrolled, a loop needs a constant bound of at most"
                f" {MAX_UNROLL} trips"
            )
        return outcome.exits

    def _run_block(self, frame: _Frame, label: str, state: State) -> list[Exit]:
        build = self.build
        *body, last = frame.function.blocks[label]
        try:
            for instruction in body:
                build.where = frame.where or instruction.where
                value = self._execute(frame, state, instruction)
                if value is not None:
                    frame.values[instruction.result] = value
            build.where = frame.where or last.where
            exits = []
            for target, taken in self._branch(frame, state, last):
                self._set_phis(frame, taken, label, target)
                exits.append(Exit(target, taken, build.segment, len(build.segment.effects)))
        except UnsupportedError as cause:
            raise CompileError(f"{build.where}: {cause}") from None
        return exits

    def _branch(self, frame: _Frame, state: State, last: Instruction) -> list[tuple[str, State]]:
        build = self.build
        if last.opcode == "unsupported":
            raise UnsupportedError(last.detail)
        if last.opcode == "ret":
            if last.operands:
                state.values[_RETURNED] = self._value(frame, last.operands[0])
            return [(_RETURN, state)]
        if not last.operands:
            return [(target, state) for target in last.labels]
        key, *cases = (self._node(frame, operand) for operand in last.operands)
        if last.opcode == "br":
            if key.op == "const":
                return [(last.labels[0 if key.constant else 1], state)]
            tests, otherwise = [(last.labels[0], key)], last.labels[1]
        else:
            matches = [build.binary("eq", key, case) for case in cases]
            tests, otherwise = list(zip(last.labels[1:], matches, strict=True)), last.labels[0]
        ways = []
        for target, test in tests:
            if taken := state.branch(build, test):
                ways.append((target, taken))
            if not (rest := state.branch(build, build.invert(test))):
                return ways
            state = rest
        return [*ways, (otherwise, state)]

    def _set_phis(self, frame: _Frame, state: State, source: str, target: str) -> None:
        """A phi is a variable that each edge into its block assigns."""
        block = frame.function.blocks.get(target, [])
        for phi in itertools.takewhile(lambda instruction: instruction.opcode == "phi", block):
            register = Register(phi.result[1:], _scalar(phi.type).bits)
            frame.phis[phi.result] = register = self._phi_registers.setdefault(phi, register)
            state.values[register] = self._value(frame, phi.operands[phi.labels.index(source)])

    # Instructions

    def _execute(self, frame: _Frame, state: State, instruction: Instruction) -> Value | None:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode == "load":
            pointer = self._pointer(frame, operands[0])
            return self.memory.load(state, pointer, _scalar(instruction.type))
        if opcode == "store":
            value, pointer = self._value(frame, operands[0]), self._pointer(frame, operands[1])
            self.memory.store(state, pointer, _scalar(operands[0].type), value)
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
            return self._call(frame, state, instruction)
        if opcode == "phi":
            return state.values.pop(frame.phis[instruction.result])
        if opcode == "pragma":
            self._pragma(frame, state, instruction)
            return None
        if opcode == "unsupported":
            # An alloca has no line of its own; the first use of the variable is reported instead.
            if instruction.result and self.build.where == frame.function.where:
                self._report_at_first_use(frame.function, instruction)
            raise UnsupportedError(instruction.detail)
        if opcode == "select":
            a, b = (self._value(frame, operand) for operand in operands[1:])
            return select(self.build, self._node(frame, operands[0]), a, b)
        if opcode == "icmp" and _scalar(instruction.type).is_pointer:
            a, b = (self._pointer(frame, operand) for operand in operands)
            if a.target is not b.target or a.terms != b.terms:
                raise UnsupportedError("comparing pointers is not supported")
            nodes = [self.build.const(64, pointer.offset) for pointer in (a, b)]
        else:
            nodes = [self._node(frame, operand) for operand in operands]
        return arithmetic.evaluate(self.build, instruction, nodes)

    def _report_at_first_use(self, function: Function, declaration: Instruction) -> None:
        for instruction in itertools.chain(*function.blocks.values()):
            if instruction.detail == declaration.detail and instruction.where != function.where:
                self.build.where = instruction.where
                return

    def _pragma(self, frame: _Frame, state: State, instruction: Instruction) -> None:
        pragma = instruction.pragma
        assert pragma
        if pragma.kind == "allocation":
            operator = pragma.words["instances"].replace("dsub", "dadd")
            if operator not in OPERATORS:
                raise UnsupportedError(f"no operator is called '{operator}'")
            self._module.limits[operator] = pragma.numbers["limit"]
        if not instruction.operands:
            return
        kind, size = (self._node(frame, operand).facts.ones for operand in instruction.operands[:2])
        pointer: Value = self._pointer(frame, instruction.operands[2])
        if kind == 2 and isinstance(pointer, Pointer):
            pointer = self.memory.load(state, pointer, Scalar(64, is_pointer=True))
        assert isinstance(pointer, Pointer)
        variable = pointer.target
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
        self.build.segment.promises.append((rams, pragma))

    def _address(self, frame: _Frame, instruction: Instruction) -> Pointer:
        pointer = self._pointer(frame, instruction.operands[0])
        kind: Type = Array(instruction.type, 0)
        for operand in instruction.operands[1:]:
            index = self.build.resize(self._node(frame, operand), 64, signed=True)
            if isinstance(kind, Struct):
                pointer = pointer.moved(kind.offsets[index.facts.ones])
                kind = kind.members[index.facts.ones]
            else:
                assert isinstance(kind, Array)
                pointer = index_pointer(pointer, Term(index, kind.element.size, kind.count or None))
                kind = kind.element
        return pointer

    def _value(self, frame: _Frame, operand: Operand) -> Value:
        value = operand.value
        if isinstance(value, Instruction):
            return self._address(frame, value)
        if isinstance(value, int):
            return self.build.const(_scalar(operand.type).bits, value)
        if value[0] == "%":
            return frame.values[value]
        if value not in self._variables:
            found = self._program.variable(value[1:])
            self._variables[value] = Variable(found.name, found.type, found.image, found.constant)
        return Pointer(self._variables[value])

    def _node(self, frame: _Frame, operand: Operand) -> Node:
        if not isinstance(value := self._value(frame, operand), Node):
            raise UnsupportedError("a pointer is used as data")
        return value

    def _pointer(self, frame: _Frame, operand: Operand) -> Pointer:
        value = self._value(frame, operand)
        return value if isinstance(value, Pointer) else Pointer(None)


def _scalar(kind: Type) -> Scalar:
    if not isinstance(kind, Scalar):
        raise UnsupportedError("a struct in a register is not supported")
    return kind


def _is_stream_method(function: Function) -> bool:
    return function.symbol.startswith("_ZN3hls6stream")


def _reachable(state: State, arguments: list[Value]) -> list[Register]:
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
