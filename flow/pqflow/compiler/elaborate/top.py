"""The top function: its arguments, their registers, and what it keeps from call to call."""

import contextlib

from pqflow.compiler import facts
from pqflow.compiler.elaborate.executor import Executor
from pqflow.compiler.elaborate.interfaces import bundle_warnings, interface_pragmas
from pqflow.compiler.elaborate.state import State
from pqflow.compiler.elaborate.variables import (
    LayoutChanged,
    Pointer,
    Term,
    Value,
    Variable,
)
from pqflow.compiler.errors import CompileError
from pqflow.compiler.front.ir import Function
from pqflow.compiler.front.parser import Program
from pqflow.compiler.front.types import VOID, Scalar
from pqflow.compiler.graph import FIRST_REGISTER, Argument, Kernel, Module, Node

_MAX_RUNS = 64


def elaborate(program: Program, function: Function) -> Kernel:
    if isinstance(function.returns, Scalar) and function.returns.is_pointer:
        raise CompileError(f"{function.where}: the top function cannot return a pointer")
    interfaces = interface_pragmas(function)
    bus_pragmas = interfaces["m_axi"]
    executor = Executor(program)
    core, returned = _run_until_settled(executor, function)

    effects = [n for module in core.family() for s in module.segments() for n in s.effects]
    written = {node.port for node in effects if node.memory is executor.bus.w}
    arguments, offset = [], FIRST_REGISTER + (_register_bytes(returned) if returned else 0)
    for parameter, node in zip(function.parameters, core.parameters, strict=True):
        kind, name = parameter.type, node.name
        assert isinstance(kind, Scalar)
        depth = bus_pragmas[name].numbers.get("depth") if name in bus_pragmas else None
        arguments.append(
            Argument(
                name, offset, node.width, kind.is_pointer, depth, name in written, kind.is_double
            )
        )
        offset += _register_bytes(node)
    warnings = [
        f"{function.where}: '{argument.name}' has no m_axi pragma, and is put on the bus"
        for argument in arguments
        if argument.is_pointer and argument.name not in bus_pragmas
    ]
    return Kernel(core, executor.bus, arguments, returned, warnings + bundle_warnings(interfaces))


def _register_bytes(value: Node) -> int:
    """Vitis leaves a spare word after each."""
    return 12 if value.width > 32 else 8


def _run_until_settled(executor: Executor, function: Function) -> tuple[Module, Node | None]:
    """A run is repeated if it finds a static register, or a pragma that it needed earlier."""
    for _ in range(_MAX_RUNS):
        executor.memory.statics.begin_run()
        with contextlib.suppress(LayoutChanged):
            outcome = _run(executor, function)
            if executor.memory.statics.are_settled():
                return outcome
        executor.restart()
    raise CompileError(f"{executor.build.where}: this pragma contradicts another on its variable")


def _run(executor: Executor, function: Function) -> tuple[Module, Node | None]:
    build, core = executor.build, executor.open_module(function)
    arguments: list[Value] = []
    for parameter in function.parameters:
        kind, name = parameter.type, str(parameter.value)[1:]
        if parameter.by_value or not isinstance(kind, Scalar) or name == "agg.result":
            raise CompileError(f"{function.where}: the top function cannot take or return a struct")
        node = build.fresh("parameter", facts.unknown(kind.bits), build.segment)
        node.name = name
        core.parameters.append(node)
        if kind.is_pointer:
            by_byte = name in executor.memory.bus_access.byte_ports
            base = Term(node, 1) if by_byte else Term(build.by("lshr", node, 3), 8)
            arguments.append(Pointer(Variable(name, VOID, on_bus=True), 0, (base,)))
        else:
            arguments.append(node)

    state = State((), {})
    with executor.memory.statics.kept_by(core, state):
        returned = executor.run_module(function, (), state, arguments)
    if not isinstance(returned, Node):
        return core, None
    # The result is read after the statics have changed, so it is kept as one of them.
    zero = build.const(returned.width, 0)
    result = build.fresh("static", facts.unknown(returned.width), build.segment, zero)
    result.name, result.next = "result", returned
    core.statics.append(result)
    return core, result
