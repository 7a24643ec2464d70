"""A kernel's syntax tree from clang, with its pragmas as statements."""

import bisect
import functools
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pqflow import paths
from pqflow.build import tools
from pqflow.build.kernel import Kernel
from pqflow.compiler.front import pragmas
from pqflow.errors import FlowError

# Its hls::stream has only the blocking accesses.
_INCLUDE = paths.PACKAGE / "compiler" / "include"
_LANGUAGE = ["-x", "c++", "--target=spir64", "-std=gnu++14", "-ffreestanding", "-fno-exceptions"]
_REFUSED = [
    *("-Werror=c++17-extensions", "-Werror=c++20-extensions", "-Werror=global-constructors"),
    *("-Werror=return-type", "-Werror=vla", "-Wno-unused-value", "-fconstexpr-steps=100000000"),
]
_LINE_MARKER = re.compile(r'# (\d+) "(.*)"(.*)')
_PRAGMA = re.compile(r"\s*#\s*pragma\s+HLS\b(.*)", re.IGNORECASE)
_MARKER = re.compile(r'"pragma (\d+)"')

FUNCTIONS = ("FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl")
CALLS = ("CallExpr", "CXXMemberCallExpr", "CXXOperatorCallExpr")
LOOPS = ("ForStmt", "WhileStmt", "DoStmt", "CXXForRangeStmt")
_WRAPPERS = (
    *("ConstantExpr", "CXXBindTemporaryExpr", "ExprWithCleanups", "ImplicitCastExpr"),
    *("MaterializeTemporaryExpr", "ParenExpr", "SubstNonTypeTemplateParmExpr"),
)


class Line(NamedTuple):
    file: str
    number: int
    text: str
    is_ours: bool  # not from a header that stands in for the tool's


class Violation(NamedTuple):
    file: str
    line: int
    rule: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message} [{self.rule}]"


class Node:
    """One of clang's nodes. Indexing gives its attributes, or None."""

    def __init__(self, fields: dict[str, Any], parent: "Node | None") -> None:
        self.kind: str = fields.get("kind", "")
        self.parent = parent
        self.children = [Node(child, self) for child in fields.pop("inner", ())]
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        return self._fields.get(name)

    @property
    def type(self) -> str:
        """With its outermost aliases resolved."""
        types = self["type"] or {}
        return str(types.get("desugaredQualType") or types.get("qualType", ""))

    @property
    def bare(self) -> "Node":
        """Without the parentheses and implicit steps around it."""
        return self.children[-1].bare if self.kind in _WRAPPERS else self

    def walk(self) -> Iterator["Node"]:
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.children)

    def run_time(self) -> Iterator["Node"]:
        """As `walk`, less what only the compiler evaluates."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += (
                child
                for child in reversed(node.children)
                if child.kind not in ("ConstantExpr", "StaticAssertDecl") and not child["constexpr"]
            )

    def of_kind(self, *kinds: str) -> list["Node"]:
        return [child for child in self.children if child.kind in kinds]

    @property
    def parameters(self) -> list["Node"]:
        return self.of_kind("ParmVarDecl")

    @property
    def body(self) -> "Node | None":
        return next(iter(self.of_kind("CompoundStmt")), None)


class Unit:
    """A kernel with all that it includes."""

    def __init__(self, kernel: Kernel) -> None:
        self.lines, self._pragmas, text = _preprocess(kernel)
        self._starts = [0, *(match.end() for match in re.finditer(b"\n", text))]
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch) / "unit.cpp"
            source.write_bytes(text)
            compile_unit = functools.partial(tools.clang().run, *_LANGUAGE, *_REFUSED, source)
            self.ir = compile_unit("-S", "-emit-llvm", "-o", "-")
            root = Node(
                json.loads(compile_unit("-fsyntax-only", "-Xclang", "-ast-dump=json")), None
            )
        self.nodes = list(root.walk())
        # A declaration that is printed again, as a reference, lacks its place.
        self._declarations = {
            n["id"]: n for n in self.nodes if n.kind.endswith("Decl") and n["loc"]
        }
        self._definitions = {
            node["mangledName"]: node
            for node in self.nodes
            if node.kind in FUNCTIONS and node["mangledName"] and node.body
        }
        tops = [function for function in self.functions if function["name"] == kernel.top]
        if not tops:
            raise FlowError(f"{kernel.source} does not define {kernel.top}")
        self.top = tops[0]

    @functools.cached_property
    def functions(self) -> list[Node]:
        """The kernel's own functions, a template's once for each instance."""
        return [f for f in self._definitions.values() if self.is_ours(f) and not f["isImplicit"]]

    def line(self, node: Node) -> Line:
        place = node["loc"] or (node["range"] or {}).get("begin") or {}
        if "offset" not in place:
            return self.line(node.parent) if node.parent else Line("", 0, "", False)
        return self.lines[bisect.bisect_right(self._starts, place["offset"]) - 1]

    def is_ours(self, node: Node) -> bool:
        return self.line(node).is_ours

    def violation(self, node: Node, rule: str, message: str) -> Violation:
        return Violation(*self.line(node)[:2], rule, message)

    def declaration(self, reference: Node) -> Node | None:
        """What a name or a member access refers to; of a function, its definition if it has one."""
        key = (reference["referencedDecl"] or {}).get("id") or reference["referencedMemberDecl"]
        found = self._declarations.get(key)
        return self._definitions.get(found["mangledName"], found) if found else None

    def callee(self, call: Node) -> Node | None:
        return self.declaration(call.children[0].bare) if call.kind in CALLS else None

    def reached(self, function: Node) -> list[Node]:
        """The function, and all that it calls at run time, however indirectly."""
        found = [function]
        for caller in found:
            found += (callee for callee in self.callees(caller) if callee not in found)
        return found

    def callees(self, function: Node) -> list[Node]:
        called = (self.callee(node) for node in function.run_time() if node.kind in CALLS)
        return list(dict.fromkeys(callee for callee in called if callee))

    def pragma(self, statement: Node) -> pragmas.Pragma | None:
        marker = statement.kind == "StringLiteral" and _MARKER.fullmatch(statement["value"])
        return self._pragmas[int(marker[1])] if marker else None

    def pragmas(self, block: Node | None, kind: str) -> list[pragmas.Pragma]:
        """Those of one kind that stand directly in a block."""
        found = (self.pragma(statement) for statement in (block.children if block else ()))
        return [pragma for pragma in found if pragma and pragma.kind == kind]


def _preprocess(kernel: Kernel) -> tuple[list[Line], list[pragmas.Pragma], bytes]:
    """Each line's origin, the pragmas, and the text with a numbered string for each pragma."""
    flags = [
        *("-E", "-nostdlibinc", f"-isystem{_INCLUDE}", "-D__SYNTHESIS__"),
        *(f"-I{folder}" for folder in kernel.include_dirs),
        *(f"-D{define}" for define in kernel.defines),
    ]
    texts = tools.clang().run(*_LANGUAGE, *flags, kernel.source).split("\n")
    lines: list[Line] = []
    found: list[pragmas.Pragma] = []
    file, number, is_ours = "", 0, False
    for index, text in enumerate(texts):
        marker = _LINE_MARKER.match(text)
        lines.append(Line(file, number, text, is_ours and not marker))
        number += 1
        if marker:
            # Flag 3 marks a system header.
            file, number, is_ours = marker[2], int(marker[1]), "3" not in marker[3]
        elif pragma := _PRAGMA.match(text):
            texts[index] = f'"pragma {len(found)}";'
            found.append(pragmas.parse(pragma[1], f"{file}:{number - 1}"))
    return lines, found, "\n".join(texts).encode()
