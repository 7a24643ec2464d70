"""The part of C++ that kernels keep to."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from source_rules.syntax import CALLS, FUNCTIONS, LOOPS, Node, Unit, Violation

_LITERAL = re.compile(r"""(?<!\w)'(?:\\.|[^'\\])+'|"(?:\\.|[^"\\])*\"""")
# Keywords and number suffixes mean the same wherever they stand, so the text is enough for these.
_LOOSE_TYPE = re.compile(
    r"\b(?:char|short|int|long|signed|unsigned|float|size_t|ptrdiff_t|u?intptr_t|__u?int128(?:_t)?"
    r"|_BitInt|_ExtInt|ap_u?(?:int|fixed)|\d\w*?(?<![lL])[lL][uU]?|\d+\.\d*(?:[eE][-+]?\d+)?[fF])\b"
)
# Vitis's other mathematical functions may be a few units off in the last place.
_EXACT_FUNCTIONS = ("sqrt", "fabs")
_REAL_HEADERS = ("real.hpp", "real_fixed.hpp")

_FORBIDDEN_KINDS = {
    "CXXConstCastExpr": ("pointer-cast", "const_cast"),
    "CXXDeleteExpr": ("heap", "delete"),
    "CXXNewExpr": ("heap", "new"),
    "CXXNullPtrLiteralExpr": ("null", "nullptr"),
    "GotoStmt": ("goto", "goto"),
    "IndirectGotoStmt": ("goto", "goto"),
}
_FORBIDDEN_CASTS = {
    "BaseToDerived": ("pointer-cast", "a cast to a derived class"),
    "BitCast": ("pointer-cast", "a cast between pointer types"),
    "IntegralToPointer": ("pointer-cast", "a cast from an integer to a pointer"),
    "LValueBitCast": ("pointer-cast", "a cast between reference types"),
    "NullToPointer": ("null", "a null pointer"),
    "PointerToBoolean": ("null", "a test for a null pointer"),
    "PointerToIntegral": ("pointer-cast", "a cast from a pointer to an integer"),
}


def types(unit: Unit) -> Iterator[Violation]:
    for file, number, text, is_ours in unit.lines:
        code = _LITERAL.sub("", text) if is_ours else ""
        for word in _LOOSE_TYPE.findall(code):
            yield Violation(file, number, "type", f"'{word}': use a fixed-width integer or Real")
        if re.search(r"\bdouble\b", code) and Path(file).name not in _REAL_HEADERS:
            yield Violation(file, number, "real", "'double' outside fft/real.hpp: use Real")


def constructs(unit: Unit) -> Iterator[Violation]:
    for node in unit.nodes:
        found = _FORBIDDEN_KINDS.get(node.kind) or _FORBIDDEN_CASTS.get(node["castKind"])
        if node["virtual"]:
            found = ("function-pointer", "a virtual function")
        elif node.kind == "DeclRefExpr" and _is_function_value(node):
            found = ("function-pointer", "a function that is named but not called")
        elif node.kind in ("VarDecl", "ParmVarDecl", "FieldDecl") and node.type.count("*") > 1:
            found = ("pointer-to-pointer", "a pointer to a pointer")
        if found and unit.is_ours(node):
            yield unit.violation(node, found[0], f"{found[1]} is not allowed in a kernel")


def _is_function_value(name: Node) -> bool:
    if name["referencedDecl"]["kind"] not in FUNCTIONS:
        return False
    while name.parent and name.parent.kind in ("ImplicitCastExpr", "ParenExpr"):
        name = name.parent
    return not (name.parent and name.parent.kind in CALLS and name.parent.children[0] is name)


def calls(unit: Unit) -> Iterator[Violation]:
    for function in unit.reached(unit.top):
        if not unit.is_ours(function) or function["isImplicit"]:
            continue
        for callee in unit.callees(function):
            is_external = callee.kind == "FunctionDecl" and not (
                callee.body and unit.is_ours(callee)
            )
            if is_external and callee["name"] not in _EXACT_FUNCTIONS:
                message = (
                    f"'{function['name']}' calls '{callee['name']}', and a kernel has no library"
                )
                yield unit.violation(function, "library", message)
        if any(function in unit.reached(callee) for callee in unit.callees(function)):
            yield unit.violation(function, "recursion", f"'{function['name']}' calls itself")


def loops(unit: Unit) -> Iterator[Violation]:
    """Reports name a loop by its label. One in a constexpr function cannot have any."""
    for function in unit.functions:
        for node in () if function["constexpr"] else function.walk():
            if node.kind in LOOPS and node.parent and node.parent.kind != "LabelStmt":
                yield unit.violation(node, "label", "a loop needs a label")


def statics(unit: Unit) -> Iterator[Violation]:
    """Vitis 2022.1 has left bits of such an object at zero. clang itself refuses a global one."""
    guarded = set(re.findall(r"^@_ZGV(\w+)", unit.ir, re.MULTILINE))
    for node in unit.nodes:
        if node.kind == "VarDecl" and (node["mangledName"] or "").removeprefix("_Z") in guarded:
            message = f"static '{node['name']}' is initialised at run time"
            yield unit.violation(node, "static", message)


def engines(unit: Unit) -> Iterator[Violation]:
    """Vitis may clone a function for each call, and the operators on doubles are the large ones."""
    sites = Counter(
        callee
        for function in unit.reached(unit.top)
        for node in function.run_time()
        if (callee := unit.callee(node))
    )
    for function, count in sites.items():
        apart = any("off" in pragma.words for pragma in unit.pragmas(function.body, "inline"))
        if count > 1 and apart and any(map(_has_real_operator, unit.reached(function))):
            message = f"'{function['name']}' has operators on doubles, and {count} call sites"
            yield unit.violation(function, "engine", message)


def _has_real_operator(function: Node) -> bool:
    return any(
        node.kind in ("BinaryOperator", "CompoundAssignOperator")
        and node["opcode"][0] in "+-*/"
        and node.type == "double"
        for node in function.run_time()
    )


def pragma_lines(unit: Unit) -> Iterator[Violation]:
    for node in unit.nodes:
        if not (pragma := unit.pragma(node)):
            continue
        file, number, _, _ = unit.line(node)
        *before, written = map(str.strip, Path(file).read_text("utf-8").split("\n")[:number])
        if not written.startswith("#"):
            yield unit.violation(node, "pragma", "write the pragma out, not through a macro")
        elif pragma.kind == "dependence":
            # One reason may stand for several pragmas in a row.
            above = next(line for line in reversed(before) if "HLS dependence" not in line)
            if not above.startswith("//"):
                yield unit.violation(node, "reason", "a comment above must say why this holds")
        elif pragma.kind == "stream" and not any(line.startswith("//") for line in before[-2:]):
            yield unit.violation(node, "reason", "a comment above the stream must say why so deep")


RULES = (types, constructs, calls, loops, statics, engines, pragma_lines)
