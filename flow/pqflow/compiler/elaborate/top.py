"""The top function: its arguments, their registers, and what it keeps from call to call."""

import contextlib

from pqflow.compiler import facts
from pqflow.compiler.elaborate.executor import Executor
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
from pqflow.compiler.front.pragmas import Pragma
from pqflow.compiler.front.types import VOID, Scalar
from pqflow.compiler.graph import FIRST_REGISTER, Argument, Kernel, Module, Node

_MAX_RUNS = 64
_BUNDLES = {"m_axi": "gmem", "s_axilite": "control"}


def elaborate(program: Program, function: Function) -> Kernel:
    if isinstance(function.returns, Scalar) and function.returns.is_pointer:
        raise CompileError(f"{function.where}: the top function cannot return a pointer")
    bus_pragmas = _bus_pragmas(function)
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
    return Kernel(core, executor.bus, arguments, returned, warnings)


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


def _bus_pragmas(function: Function) -> dict[str, Pragma]:
    """Check the interface pragmas, and return the m_axi one of each pointer that has one."""
    kinds = {str(parameter.value)[1:]: parameter.type for parameter in function.parameters}
    pointers = {n for n, kind in kinds.items() if isinstance(kind, Scalar) and kind.is_pointer}
    found: dict[str, dict[str, Pragma]] = {mode: {} for mode in _BUNDLES}
    for block in function.blocks.values():
        for pragma in (i.pragma for i in block if i.pragma and i.pragma.kind == "interface"):
            mode, port = pragma.words["mode"], pragma.words["port"]
            if port not in kinds and port != "return":
                raise CompileError(f"{pragma.where}: the top function has no argument '{port}'")
            if pragma.words.get("bundle", _BUNDLES[mode]) != _BUNDLES[mode]:
                raise CompileError(f"{pragma.where}: the one {mode} bundle is '{_BUNDLES[mode]}'")
            if mode == "m_axi" and port not in pointers:
                raise CompileError(f"{pragma.where}: '{port}' is not a pointer")
            found[mode][port] = pragma
    for port, pragma in found["s_axilite"].items():
        if port in pointers and port not in found["m_axi"]:
            raise CompileError(
                f"{pragma.where}: there are no output registers; '{port}' needs an m_axi pragma"
            )
    return found["m_axi"]
