"""Vitis's canonical form of a dataflow region. Vitis often only warns when it is broken."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from source_rules import access
from source_rules.access import Access
from source_rules.syntax import FUNCTIONS, Node, Unit, Violation

_HARMLESS_DECLARATIONS = ("StaticAssertDecl", "TypeAliasDecl", "TypedefDecl")


class Channel(NamedTuple):
    variable: Node
    subscripts: tuple[str, ...]  # each stream of an array is a channel of its own

    def __str__(self) -> str:
        return "".join([self.variable["name"], *(f"[{index}]" for index in self.subscripts)])


def regions(unit: Unit) -> Iterator[Violation]:
    for function in unit.functions:
        for block in function.walk():
            if block.kind != "CompoundStmt" or not unit.pragmas(block, "dataflow"):
                continue
            processes = [
                statement.bare
                for statement in block.children
                if statement.bare.kind == "CallExpr" and statement.type == "void"
            ]
            if block is not function.body:
                yield from _loop(unit, function, block)
            yield from _statements(unit, block, processes)
            yield from _channels(unit, block, processes)
            yield from _shared_statics(unit, processes)


def _is_constant(unit: Unit, expression: Node) -> bool:
    names = (node for node in expression.walk() if node.kind == "DeclRefExpr")
    return all(
        found and (found["constexpr"] or found.kind == "EnumConstantDecl")
        for found in map(unit.declaration, names)
    )


def _loop(unit: Unit, function: Node, body: Node) -> Iterator[Violation]:
    loop = body.parent
    assert loop and function.body
    statements = [s for s in function.body.children if not unit.pragma(s)]
    if loop.kind != "ForStmt" or statements not in ([loop], [loop.parent]):
        message = "a region is a function's body, or that of a for loop alone in its function"
        yield unit.violation(body, "dataflow-loop", message)
    elif not _counts_plainly(unit, loop):
        message = "the loop must count from 0 by 1, up to a constant or an argument"
        yield unit.violation(loop, "dataflow-loop", message)


def _counts_plainly(unit: Unit, loop: Node) -> bool:
    start, _, test, step, _ = loop.children
    if len(start.of_kind("VarDecl")) != 1 or test["opcode"] != "<" or step["opcode"] != "++":
        return False
    counter, bound = start.children[0], test.children[1].bare
    named = unit.declaration(bound)
    return (
        [value.bare["value"] for value in counter.children] == ["0"]
        and all(unit.declaration(part.children[0].bare) is counter for part in (test, step))
        and (_is_constant(unit, bound) or (named is not None and named.kind == "ParmVarDecl"))
    )


def _statements(unit: Unit, block: Node, processes: list[Node]) -> Iterator[Violation]:
    for statement in block.children:
        if statement.kind == "DeclStmt":
            for declaration in statement.children:
                if fault := _declaration_fault(unit, declaration):
                    yield unit.violation(declaration, "dataflow-declaration", fault)
        elif statement.bare not in processes and not unit.pragma(statement):
            message = "a region holds only declarations and calls to void functions"
            yield unit.violation(statement, "dataflow-statement", message)


def _is_stream(node: Node) -> bool:
    return node.type.startswith(("hls::stream<", "stream<"))


def _declaration_fault(unit: Unit, declaration: Node) -> str | None:
    if declaration.kind in _HARMLESS_DECLARATIONS or declaration["constexpr"]:
        return None
    if declaration["storageClass"]:
        return f"'{declaration['name']}' must not be static"
    if any(not _is_inert(unit, initialiser) for initialiser in declaration.children):
        return f"'{declaration['name']}' must have no initialiser or constructor"
    return None


def _is_inert(unit: Unit, initialiser: Node) -> bool:
    """Whether this only names a stream, or is the default constructor that does nothing."""
    initialiser = initialiser.bare
    if initialiser.kind != "CXXConstructExpr":
        return False
    if _is_stream(initialiser):
        return True
    name = re.sub(r"\s*[<\[].*", "", initialiser.type).rpartition("::")[2]
    records = [node for node in unit.nodes if node["definitionData"] and node["name"] == name]
    return not (initialiser.children or initialiser["zeroing"]) and all(
        record["definitionData"]["defaultCtor"].get("trivial") for record in records
    )


def _channel(unit: Unit, argument: Node) -> Channel | None:
    """The variable that an argument passes, or None if it computes something."""
    node = argument.bare
    if node.kind == "CXXConstructExpr" and len(node.children) == 1:  # a struct, by value
        return _channel(unit, node.children[0])
    if node.kind == "ArraySubscriptExpr" and _is_constant(unit, node.children[1]):
        whole, index = _channel(unit, node.children[0]), node.children[1].bare
        name = index["value"] or (index["referencedDecl"] or {}).get("name")
        return Channel(whole.variable, (*whole.subscripts, name)) if whole and name else None
    variable = unit.declaration(node) if node.kind == "DeclRefExpr" else None
    return Channel(variable, ()) if variable else None


def _elements(channel: Channel) -> list[Channel]:
    sizes = re.findall(r"\[(\d+)\]", channel.variable.type.rpartition(">")[2])
    indices = (map(str, range(int(size))) for size in sizes[len(channel.subscripts) :])
    return [Channel(channel.variable, channel.subscripts + rest) for rest in product(*indices)]


def _channels(unit: Unit, block: Node, processes: list[Node]) -> Iterator[Violation]:
    passed = []
    streams = set()
    for process in processes:
        for argument in process.children[1:]:
            if _is_constant(unit, argument):
                continue
            if not (channel := _channel(unit, argument)):
                message = "pass a variable or a constant, and compute inside the process"
                yield unit.violation(argument, "dataflow-argument", message)
                continue
            name = next(node for node in argument.walk() if node.kind == "DeclRefExpr")
            passed.append((channel, process, access.of_use(unit, name)))
            streams |= {channel} if _is_stream(argument) else set()
    # Where one process is given a stream of an array, another that is given the array uses each.
    parted = {stream.variable for stream in streams if stream.subscripts}
    uses: dict[Channel, dict[Node, Access]] = defaultdict(lambda: defaultdict(lambda: Access.NONE))
    for channel, process, kind in passed:
        for part in _elements(channel) if channel.variable in parted else [channel]:
            uses[part][process] |= kind
    for channel, accesses in uses.items():
        declared = channel.variable.parent
        is_local = declared is not None and declared.parent is block
        if fault := _channel_fault(channel, [*accesses.values()], is_local, channel in streams):
            yield unit.violation(channel.variable, "dataflow-channel", f"'{channel}' {fault}")


def _channel_fault(
    channel: Channel, accesses: list[Access], is_local: bool, is_stream: bool
) -> str | None:
    """`accesses` are those of the processes, in their order."""
    writers = [index for index, kind in enumerate(accesses) if kind & Access.WRITE]
    readers = [index for index, kind in enumerate(accesses) if kind & Access.READ]
    if len(writers) > 1:
        return "has more than one writer"
    if is_local:
        # The writer of an array may read back what it wrote.
        others = readers if is_stream else [index for index in readers if index not in writers]
        if len(writers) != 1 or len(others) != 1:
            return "needs exactly one writer and one reader"
        return None if writers[0] < others[0] else "is read before it is written"
    if len(readers) > 1 and (is_stream or re.search(r"[*\[]", channel.variable.type)):
        return "has more than one reader"
    if writers and readers and readers[-1] > writers[0]:
        return "is an argument, so it must be read before it is written"
    return None


def _shared_statics(unit: Unit, processes: list[Node]) -> Iterator[Violation]:
    owners: dict[Node, Node] = {}
    for process in processes:
        callee = unit.callee(process)
        for code in (process, *(unit.reached(callee) if callee else ())):
            for variable in _statics_of(unit, code):
                if owners.setdefault(variable, process) is not process:
                    message = f"two processes share the static or global '{variable['name']}'"
                    yield unit.violation(variable, "dataflow-static", message)


def _statics_of(unit: Unit, code: Node) -> Iterator[Node]:
    for node in code.run_time():
        variable = unit.declaration(node) if node.kind == "DeclRefExpr" else None
        if not variable or variable.kind in FUNCTIONS or variable.type.startswith("const "):
            continue
        is_global = variable.parent is not None and variable.parent.kind != "DeclStmt"
        if variable.kind == "VarDecl" and (variable["storageClass"] or is_global):
            yield variable


RULES = (regions,)
