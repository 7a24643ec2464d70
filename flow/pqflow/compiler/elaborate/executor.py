"""Walk the IR of the top function and of all that it calls, building modules on the way."""

from __future__ import annotations

from contextlib import nullcontext
from functools import partial

from pqflow.compiler.elaborate.boundary import Boundary, reachable
from pqflow.compiler.elaborate.builder import Builder
from pqflow.compiler.elaborate.instructions import Frame, Instructions
from pqflow.compiler.elaborate.loops import Exit, Guess, Outcome, build_branch, build_loop
from pqflow.compiler.elaborate.memory import Memory
from pqflow.compiler.elaborate.state import State, carry, join
from pqflow.compiler.elaborate.structure import Structure, is_stream_method
from pqflow.compiler.elaborate.variables import Pointer, Register, Value
from pqflow.compiler.errors import CompileError, UnsupportedError
from pqflow.compiler.front.ir import Function, Instruction, Operand
from pqflow.compiler.front.parser import Program
from pqflow.compiler.front.regions import Region
from pqflow.compiler.front.types import Scalar
from pqflow.compiler.graph import Bus, Calls, Item, Loop, Module

MAX_UNROLL = 4096
MAX_UNROLLED_EXITS = 256  # exit tests that stay in the hardware
_RETURN = ""  # the label that a `ret` jumps to
_RETURNED = Register("returned", 64)


class Executor:
    def __init__(self, program: Program) -> None:
        self.build = Builder()
        self.bus = Bus()
        self.memory = Memory(self.build, self.bus)
        self._program = program
        self._structure = Structure(program)
        self._instructions = Instructions(program, self.build, self.memory)
        self._guesses: dict[object, Guess] = {}
        self._active: list[Function] = []
        self._module = Module("", "")
        self._sequence: list[Item] = []
        self._in_pipeline = False

    def restart(self) -> None:
        """Forget a run that was broken off, but not what it learnt of the variables."""
        self._active.clear()
        self._in_pipeline = False

    def open_module(self, function: Function) -> Module:
        module = Module(
            function.name, function.where, self._structure.regions(function).has("dataflow")
        )
        self.build.open = [self.build.new_segment(0, None)]
        module.body.append(self.build.segment)
        self._module, self._sequence = module, module.body
        return module

    def run_module(
        self, function: Function, context: tuple[object, ...], state: State, arguments: list[Value]
    ) -> Value | None:
        """Fill the module that was opened last."""
        return self._run_function(Frame(function, self._module, context), state, arguments)

    # Functions

    def _run_function(self, frame: Frame, state: State, arguments: list[Value]) -> Value | None:
        """Run a body in place, updating `state`."""
        function, region = frame.function, self._structure.regions(frame.function)
        if function in self._active:
            raise UnsupportedError(f"recursion through '{function.name}' is not supported")
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            frame.values[str(parameter.value)] = argument
        self._active.append(function)
        exits = self._run_region(frame, region, State(state.path, state.values)).exits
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

    def _call(self, frame: Frame, state: State, call: Instruction) -> Value | None:
        function = self._program.function(call.detail)
        if not function:
            return self._instructions.execute(frame, state, call)
        arguments = self._instructions.arguments(frame, call)
        context = (*frame.context, call)
        if self._in_pipeline or self._structure.is_inlined(
            function, by_dataflow=self._module.is_dataflow
        ):
            where = self.build.where if is_stream_method(function) else ""
            return self._run_function(
                Frame(function, self._module, context, where=where), state, arguments
            )
        outer = any(isinstance(a, Pointer) and a.variable not in frame.variables for a in arguments)
        return self._instantiate(function, context, state, arguments, takes_outer_variable=outer)

    def _instantiate(
        self,
        function: Function,
        context: tuple[object, ...],
        state: State,
        arguments: list[Value],
        *,
        takes_outer_variable: bool,
    ) -> Value | None:
        """Make a module for this call. Registers that it can reach are copied in and out."""
        build, caller, sequence = self.build, self._module, self._sequence
        guard, open_segments = build.all_of(state.path), build.open
        if caller.is_dataflow and guard is not build.true:
            raise UnsupportedError("a process of a dataflow function cannot be conditional")
        module = self.open_module(function)
        module.takes_outer_variable = takes_outer_variable
        boundary = Boundary(build, module)
        into = boundary.parameter
        given = {r: carry(state.values[r], into) for r in reachable(state, arguments)}
        inner = State((), dict(given))
        statics = self.memory.statics
        with statics.in_process(context, module, inner) if caller.is_dataflow else nullcontext():
            result = self.run_module(function, context, inner, [carry(a, into) for a in arguments])

        self._module, self._sequence, build.open = caller, sequence, open_segments
        if not (caller.is_dataflow and len(sequence) > 1):
            sequence += [Calls(guard), build.new_segment(build.segment.depth, build.segment.loop)]
        calls, after = sequence[-2:]
        assert isinstance(calls, Calls) and not isinstance(after, Loop | Calls)
        calls.modules.append(module)
        if not caller.is_dataflow:
            build.open[-1] = after
        out_of = partial(boundary.result, after)
        for register, value in inner.values.items():
            if value is not given.get(register):
                state.values[register] = carry(value, out_of)
        return None if result is None else carry(result, out_of)

    # Control flow

    def _run_region(self, frame: Frame, region: Region, entry: State) -> Outcome:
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

    def _repeat(self, frame: Frame, region: Region, state: State, times: int) -> Outcome:
        outcome, context = Outcome(state), frame.context
        for iteration in range(times):
            if not outcome.again or len(outcome.exits) > MAX_UNROLLED_EXITS:
                break
            frame.context = (*context, region, iteration)
            this = self._run_region(frame, region, outcome.again)
            outcome = Outcome(this.again, outcome.exits + this.exits)
        frame.context = context
        return outcome

    def _run_body(
        self, frame: Frame, region: Region, times: int, loop: Loop, state: State
    ) -> Outcome:
        sequence = self._sequence
        self._sequence, self._in_pipeline = loop.body, loop.ii > 0
        outcome = self._repeat(frame, region, state, times)
        self._sequence, self._in_pipeline = sequence, False
        return outcome

    def _run_branch(
        self, frame: Frame, region: Region, condition: Operand, entry: State
    ) -> list[Exit]:
        """Like Vitis's, the state machine steps round slow operators that are not needed."""
        blocks = [frame.function.blocks[part] for part in region.parts if isinstance(part, str)]
        if (
            self._in_pipeline
            or self._module.is_dataflow
            or self._instructions.node(frame, condition).op == "const"
            or not self._structure.has_double_operation(blocks, set())
        ):
            return self._run_region(frame, region, entry).exits
        run_body = partial(self._run_body, frame, region, 1)
        return build_branch(self.build, self.bus, self._sequence, entry, run_body)

    def _run_loop(self, frame: Frame, region: Region, entry: State) -> list[Exit]:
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
                f" {MAX_UNROLL} trips, and at most {MAX_UNROLLED_EXITS} ways out"
            )
        return outcome.exits

    def _run_block(self, frame: Frame, label: str, state: State) -> list[Exit]:
        build = self.build
        *body, last = frame.function.blocks[label]
        try:
            for instruction in body:
                build.where = frame.where or instruction.where
                run = self._call if instruction.opcode == "call" else self._instructions.execute
                value = run(frame, state, instruction)
                if value is not None:
                    frame.values[instruction.result] = value
            build.where = frame.where or last.where
            exits = []
            for target, taken in self._branch(frame, state, last):
                self._instructions.follow_edge(frame, taken, label, target)
                exits.append(Exit(target, taken, build.segment, len(build.segment.effects)))
        except UnsupportedError as cause:
            raise CompileError(f"{build.where}: {cause}") from None
        return exits

    def _branch(self, frame: Frame, state: State, last: Instruction) -> list[tuple[str, State]]:
        build = self.build
        if last.opcode == "unsupported":
            raise UnsupportedError(last.detail)
        if last.opcode == "ret":
            if last.operands:
                state.values[_RETURNED] = self._instructions.value(frame, last.operands[0])
            return [(_RETURN, state)]
        if not last.operands:
            return [(target, state) for target in last.labels]
        key, *cases = (self._instructions.node(frame, operand) for operand in last.operands)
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
