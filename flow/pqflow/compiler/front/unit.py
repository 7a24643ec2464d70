"""Read one source file's IR, in LLVM 19's textual form."""

from __future__ import annotations

import re
import struct

from pqflow.compiler.errors import CompileError, UnsupportedError
from pqflow.compiler.front import types
from pqflow.compiler.front.clang import Translation
from pqflow.compiler.front.ir import Function, Global, Instruction, Operand
from pqflow.compiler.front.types import Array, Scalar, Struct, Type

_TOKEN = re.compile(r'[%@c]?"[^"]*"|[%@!#]?[-\w.$+]+|<\{|\}>|\S')
_SYMBOL = r'("[^"]*"|[-\w.$]+)'
_PRIVATE = "#"  # which no symbol of clang's has
_BINARY = {
    *("add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr"),
    *("and", "or", "xor", "fadd", "fsub", "fmul", "fdiv"),
}
_CASTS = {"zext", "sext", "trunc", "sitofp", "uitofp", "fptosi", "fptoui", "bitcast"}
_FLAGS = {"nsw", "nuw", "exact", "inbounds", "nusw", "volatile", "disjoint", "nneg"}
_LITERALS = {"true": 1, "false": 0, "undef": 0, "poison": 0, "zeroinitializer": 0}
_FOREIGN_TYPES = {"float", "half", "bfloat", "fp128", "x86_fp80", "<"}
_TYPE_START = re.compile(r"i\d+$|double$|ptr$|void$|%|\[|\{|<")
_VALUE_START = re.compile(r"[-%@\d]|getelementptr$|null$|\w+toptr$|ptrto|" + "$|".join(_LITERALS))
_REASONS = {
    "ptrtoint": "a pointer is used as an integer",
    "inttoptr": "an integer is used as a pointer",
    "null": "null pointers are not supported",
    "fptrunc": "type 'float' is not supported",
    "fpext": "type 'float' is not supported",
    "indirectbr": "a computed goto is not supported",
}


class Unit:
    """Its static names are given its number, so that no other file has them."""

    def __init__(self, translation: Translation, number: int) -> None:
        text = translation.ir
        self.source, self.pragmas = translation.source, translation.pragmas
        self._type_texts = dict(re.findall(rf"^%{_SYMBOL} = type (.*)$", text, re.M))
        self._metadata = dict(re.findall(r"^!(\d+) = (.*)$", text, re.M))
        self._types: dict[str, Type] = {}
        self._places: dict[str, str] = {}
        self._number = number
        self.renamed: dict[str, str] = {}
        # The text of each definition, by its symbol.
        self.functions: dict[str, str] = {}
        self.variables: dict[str, str] = {}
        self.shared: set[str] = set()  # inline functions and the like: any file's copy will do
        self.declared_variables: set[str] = set()
        for found in re.finditer(rf"^define (\S+) [^@\n]*@{_SYMBOL}\(.*?^}}$", text, re.M | re.S):
            self.functions[self._define(found[2], linkage=found[1])] = found[0]
        for symbol, rest in re.findall(rf"^@{_SYMBOL} = (.*)$", text, re.M):
            linkage = rest.partition(" ")[0]
            if linkage == "external":
                self.declared_variables.add(symbol)
            elif alias := re.match(rf"[\w ]*\balias .*@{_SYMBOL}$", rest):  # of a constructor
                body = self.functions.get(self.renamed.get(alias[1], alias[1]))
                if body:
                    self.functions[self._define(symbol, linkage)] = body
            elif linkage != "appending":  # LLVM's own lists
                self.variables[self._define(symbol, linkage)] = rest
        for symbol in self.functions:
            if symbol.startswith("__cxx_global_var_init"):
                where = next(i.where for b in self.function(symbol).blocks.values() for i in b)
                raise CompileError(f"{where}: a global needs a constant initialiser")

    def _define(self, symbol: str, linkage: str) -> str:
        if linkage in ("internal", "private"):
            self.renamed[symbol] = f"{symbol}{_PRIVATE}{self._number}"
        elif linkage.startswith(("linkonce", "weak", "available_externally")):
            self.shared.add(symbol)
        return self.renamed.get(symbol, symbol)

    @staticmethod
    def is_private(symbol: str) -> bool:
        return _PRIVATE in symbol

    def place_of(self, symbol: str) -> str:
        """A variable has no line in the IR."""
        return self._place(self.functions.get(symbol, "")) or str(self.source)

    def variable(self, symbol: str) -> Global:
        tokens = _Tokens(self, self.variables[symbol])
        while (word := tokens.take()) not in ("global", "constant"):
            pass
        kind = tokens.type()
        return Global(source_name(symbol), kind, word == "constant", tokens.image(kind))

    def named_type(self, name: str) -> Type:
        if name not in self._types:
            body = _Tokens(self, self._type_texts[name]).type()
            assert isinstance(body, Struct)
            self._types[name] = Struct(body.members, body.packed, name.strip('"'))
        return self._types[name]

    def _place(self, line: str) -> str | None:
        """The "file:line" of a line of IR."""
        found = re.search(r"!dbg !(\d+)", line)
        if not found:
            return None
        if found[1] not in self._places:
            node = self._metadata[found[1]]
            number = re.search(r"\bline: (\d+)", node)
            if not number or number[1] == "0":
                return None
            while not (file := re.search(r"\bfile: !(\d+)", node)):
                node = self._metadata[re.findall(r"\bscope: !(\d+)", node)[0]]
            name = re.findall(r'filename: "([^"]*)"', self._metadata[file[1]])[0]
            self._places[found[1]] = f"{_string(name).decode(errors='replace')}:{number[1]}"
        return self._places[found[1]]

    def function(self, symbol: str) -> Function:
        # Only a switch spans lines.
        text = re.sub(r"\n(    | *(?=\]))", " ", self.functions[symbol])
        header, *lines = text.split("\n")[:-1]
        where = start = self._place(header) or symbol
        scope = self._metadata.get("".join(re.findall(r"!dbg !(\d+)", header)), "")
        name = "".join(re.findall(r'\(name: "([^"]*)"', scope)) or symbol.partition(_PRIVATE)[0]
        try:
            tokens = _Tokens(self, header)
            returns, _, parameters = tokens.signature()
        except UnsupportedError as cause:
            raise CompileError(f"{where}: {cause}") from None
        blocks: dict[str, list[Instruction]] = {}
        block: list[Instruction] = []
        for line in lines:
            if line.startswith(" "):
                where = self._place(line) or where
                block.append(_Tokens(self, line).instruction(where))
            elif line:
                block = blocks[line.split(":")[0]] = []
        return Function(symbol, name, start, returns, parameters, blocks)


def _string(text: str) -> bytes:
    def byte(escape: re.Match[bytes]) -> bytes:
        return b"\\" if escape[1] == b"\\" else bytes.fromhex(escape[1].decode())

    return re.sub(rb"\\(\\|[0-9A-F]{2})", byte, text.encode())


def source_name(symbol: str) -> str:
    """The last identifier in a mangled name."""
    symbol = symbol.partition(_PRIVATE)[0]
    name, position = symbol.strip('"').split(".")[-1], 0
    while symbol.startswith("_Z") and (length := re.compile(r"\d+").search(symbol, position)):
        part = symbol[length.end() : length.end() + int(length[0])]
        whole = len(part) == int(length[0]) and part.isidentifier()
        literal = re.search(r"L[a-z]$|[ST]$", symbol[position : length.start()])
        position = length.end()
        if whole and not literal:
            name, position = part, position + len(part)
    return name


class _Tokens:
    def __init__(self, unit: Unit, text: str) -> None:
        self._unit = unit
        self._rest = _TOKEN.findall(text)[::-1]

    def peek(self) -> str:
        return str(self._rest[-1]) if self._rest else ""

    def take(self) -> str:
        return str(self._rest.pop())

    def accept(self, word: str) -> bool:
        return self.peek() == word and bool(self.take())

    def _linked(self, word: str) -> str:
        return self._unit.renamed.get(word[1:], word[1:])

    def _skip_attribute(self) -> None:
        word = self.take()
        if word == "align":
            self.take()
        elif self.accept("("):
            while not self.accept(")"):
                self._skip_attribute()

    def type(self) -> Type:
        word = self.take()
        if word in ("{", "<{"):
            members = []
            while not (self.accept("}") or self.accept("}>")):
                members.append(self.type())
                self.accept(",")
            return Struct(tuple(members), word == "<{")
        if word == "[":
            count, _ = int(self.take()), self.take()
            element, _ = self.type(), self.take()
            return Array(element, count)
        if word.startswith("%"):
            return self._unit.named_type(word[1:])
        if word in ("i1", "i8", "i16", "i32", "i64"):
            return Scalar(int(word[1:]))
        simple: dict[str, Type] = {"ptr": types.POINTER, "double": types.DOUBLE, "void": types.VOID}
        if word not in simple:
            raise UnsupportedError(f"type '{'vector' if word == '<' else word}' is not supported")
        return simple[word]

    def value(self, kind: Type) -> int | str | Instruction:
        word = self.take()
        if word[0] == "%":
            return word
        if word[0] == "@":
            return f"@{self._linked(word)}"
        if word in _LITERALS:
            return _LITERALS[word]
        if word == "getelementptr":
            while not self.accept("("):
                self.take()
            address = Instruction(word, "", type=self.type(), operands=self._more_operands())
            self.take()
            return address
        if word[0] not in "-0123456789":
            raise UnsupportedError(_REASONS.get(word, f"'{word}' is not supported"))
        if word.startswith("0x"):
            return int(word, 16)
        if kind == types.DOUBLE:
            return int.from_bytes(struct.pack("<d", float(word)), "little")
        return int(word)

    def operand(self) -> Operand:
        kind, by_value = self.type(), None
        while not _VALUE_START.match(self.peek()):
            if self.accept("byval"):
                _, by_value, _ = self.take(), self.type(), self.take()
            else:
                self._skip_attribute()
        return Operand(kind, self.value(kind), by_value)

    def _more_operands(self) -> list[Operand]:
        operands = []
        while self.accept(",") and self.peek()[0] != "!" and self.peek() != "align":
            operands.append(self.operand())
        return operands

    def image(self, kind: Type) -> bytes:
        """The bytes of a constant."""
        if self.peek() in ("zeroinitializer", "undef", "poison"):
            self.take()
            return bytes(kind.size)
        if isinstance(kind, Scalar):
            value = self.value(kind)
            if not isinstance(value, int):
                raise UnsupportedError("a static pointer is not supported")
            return (value % (1 << kind.bits)).to_bytes(kind.size, "little")
        if (opening := self.take()).startswith('c"'):
            return _string(opening[2:-1])
        image = bytearray()
        for index in range(kind.count if isinstance(kind, Array) else len(kind.members)):
            if isinstance(kind, Struct):
                image += bytes(kind.offsets[index] - len(image))
            image += self.image(self.type())
            self.accept(",")
        self.take()
        return bytes(image.ljust(kind.size, b"\0"))

    def signature(self) -> tuple[Type, str, list[Operand]]:
        """The result type, symbol and arguments of a definition or a call."""
        while not (_TYPE_START.match(self.peek()) or self.peek() in _FOREIGN_TYPES):
            self._skip_attribute()
        returns = self.type()
        while self.peek()[0] not in "%@":
            if self.take() == "asm":
                raise UnsupportedError("inline assembly is not supported")
        if (symbol := self.take())[0] == "%":
            raise UnsupportedError("function pointers and virtual calls are not supported")
        self.take()
        arguments = []
        while not self.accept(")"):
            if self.peek() == "...":
                raise UnsupportedError("variable arguments are not supported")
            arguments.append(self.operand())
            self.accept(",")
        return returns, self._linked(symbol), arguments

    def instruction(self, where: str) -> Instruction:
        made = Instruction("", where)
        if self.peek().startswith("%"):
            made.result, _ = self.take(), self.take()
        made.opcode = self.take()
        while self.peek() in _FLAGS:
            self.take()
        try:
            self._fill(made)
        except UnsupportedError as cause:
            # Reported only if it is reached, and then with the line of a use.
            made.opcode, made.detail = "unsupported", str(cause)
        return made

    def _fill(self, made: Instruction) -> None:
        opcode = made.opcode
        if opcode in _BINARY or opcode in ("icmp", "fcmp"):
            made.detail = "" if opcode in _BINARY else self.take()
            first, _ = self.operand(), self.take()
            made.type, made.operands = (
                first.type,
                [first, Operand(first.type, self.value(first.type))],
            )
        elif opcode in _CASTS:
            made.operands, _, made.type = [self.operand()], self.take(), self.type()
        elif opcode in ("alloca", "load", "getelementptr"):
            made.type, made.operands = self.type(), self._more_operands()
            if opcode == "alloca" and made.operands:
                raise UnsupportedError("an array needs a size that is known at compile time")
        elif opcode in ("store", "select", "fneg"):
            made.operands = [self.operand(), *self._more_operands()]
        elif opcode == "ret":
            made.operands = [] if self.peek() == "void" else [self.operand()]
        elif opcode == "call":
            self._fill_call(made)
        elif opcode == "phi":
            made.type = self.type()
            while self.accept("["):
                made.operands.append(Operand(made.type, self.value(made.type)))
                _, label, _, _ = self.take(), self.take(), self.take(), self.accept(",")
                made.labels.append(label[1:])
        elif opcode in ("br", "switch"):
            while self._rest and not self.peek().startswith("!"):
                if self.accept("label"):
                    made.labels.append(self.take()[1:])
                elif not (self.accept(",") or self.accept("[") or self.accept("]")):
                    made.operands.append(self.operand())
        elif opcode != "unreachable":
            raise UnsupportedError(_REASONS.get(opcode, f"'{opcode}' is not supported"))

    def _fill_call(self, made: Instruction) -> None:
        made.type, made.detail, made.operands = self.signature()
        if made.detail == "pqflow_pragma":
            index, *numbers = (o.value for o in made.operands if isinstance(o.value, int))
            pragma = self._unit.pragmas[index]
            count = len(pragma.expressions)
            made.opcode, made.pragma = "pragma", pragma.evaluated(numbers[:count])
            made.operands = made.operands[1 + count :]
