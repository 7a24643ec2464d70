"""Small pieces of Verilog text."""

import re
from collections.abc import Iterable, Mapping, Sequence


def identifier(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")


def declare(kind: str, bits: int, name: str) -> str:
    return f"{kind} [{bits - 1}:0] {name}"


def literal(bits: int, value: int) -> str:
    return f"{bits}'h{value & ((1 << bits) - 1):x}"


def concatenate(parts: Sequence[str]) -> str:
    """The first part is the most significant."""
    return parts[0] if len(parts) == 1 else "{" + ", ".join(parts) + "}"


def any_of(terms: Iterable[str]) -> str:
    return " | ".join(terms) or "1'b0"


def one_hot(bits: int, choices: Sequence[tuple[str, str]]) -> str:
    """A multiplexer of (select, value), of which at most one is selected."""
    selects: dict[str, list[str]] = {}
    for select, value in choices:
        selects.setdefault(value, []).append(select)
    if len(selects) <= 1:
        return next(iter(selects), literal(bits, 0))
    return "\n    | ".join(f"({{{bits}{{{any_of(s)}}}}} & {v})" for v, s in selects.items())


def indent(lines: Iterable[str]) -> list[str]:
    return ["  " + line for line in lines]


def when(condition: str, lines: Sequence[str]) -> list[str]:
    return [f"if ({condition}) begin", *indent(lines), "end"] if lines else []


def instance(
    module: str, name: str, parameters: Mapping[str, object], ports: Mapping[str, str]
) -> list[str]:
    settings = ", ".join(f".{key}({value})" for key, value in parameters.items())
    connections = ",\n    ".join(f".{port}({signal})" for port, signal in ports.items())
    return [f"{module} {f'#({settings}) ' if settings else ''}{name} (", f"  {connections});"]


def module(name: str, comment: str, ports: Sequence[str], body: Iterable[str]) -> str:
    header = [f"// {comment}", f"module {name} (", "  " + ",\n  ".join(ports), ");"]
    return "\n".join([*header, *indent(body), "endmodule", ""])


def place(where: str) -> str:
    """A file's name and a line, without the folders, so that the text is the same anywhere."""
    return re.sub(r"[^\w.:+-]", "_", where.rsplit("/", 1)[-1], flags=re.ASCII)
