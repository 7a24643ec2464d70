"""What the headers in hls/ declare of the IPs' interface."""

import re
from pathlib import Path
from typing import NamedTuple

# Vitis HLS puts the return value first and the arguments after it in order. Each takes its
# 32-bit data registers and one more for control.
RETURN_OFFSET = 0x10
SCALAR_STRIDE = 8
POINTER_STRIDE = 12

PARAMETER = re.compile(r"(?:(?P<const>const )?uint64_t (?P<pointer>\*)|uint32_t )(?P<name>\w+)")
# A size that depends on the parameter set ends in the number in that set's name.
SIZE = re.compile(r"(?P<stem>\w+_BYTES)_(?P<number>\d+)")


class Named(NamedTuple):
    name: str
    literal: str
    comment: str


class Parameter(NamedTuple):
    name: str
    offset: int
    is_buffer: bool
    writable: bool


class Interface(NamedTuple):
    statuses: list[Named]
    formats: list[Named]
    constants: list[Named]
    tops: dict[str, list[Parameter]]

    @property
    def selector(self) -> Parameter:
        """The argument that chooses the parameter set."""
        return selector_of(next(iter(self.tops.values())))

    @property
    def sizes(self) -> dict[str, dict[int, str]]:
        """Each size by its stem, and then by the number of the parameter set."""
        sizes: dict[str, dict[int, str]] = {}
        for constant in self.constants:
            if match := SIZE.fullmatch(constant.name):
                sizes.setdefault(match["stem"], {})[int(match["number"])] = constant.literal
        if len({tuple(values) for values in sizes.values()}) > 1:
            raise ValueError(f"interface.hpp: {', '.join(sizes)} differ in their parameter sets")
        return sizes

    @property
    def plain_constants(self) -> list[Named]:
        return [constant for constant in self.constants if not SIZE.fullmatch(constant.name)]


class Headers(NamedTuple):
    common: Interface
    # By the name of the family's folder.
    families: dict[str, Interface]

    @property
    def arguments(self) -> dict[Parameter, list[str]]:
        """The tops that take each argument. Every selector is named `parameter_set` here."""
        takers: dict[Parameter, list[str]] = {}
        for family in self.families.values():
            for top, parameters in family.tops.items():
                selector = selector_of(parameters)
                for each in parameters:
                    neutral = each._replace(name="parameter_set") if each == selector else each
                    takers.setdefault(neutral, []).append(top)
        # The C driver has one offset for each name, whichever IP it calls.
        names = [parameter.name for parameter in takers]
        if moved := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"tops.hpp: not at one offset in every IP: {', '.join(moved)}")
        return takers


def selector_of(parameters: list[Parameter]) -> Parameter:
    return next(parameter for parameter in parameters if not parameter.is_buffer)


def parse_named(line: str, pattern: str) -> Named:
    match = re.fullmatch(pattern + r"\s*(?:// (.*))?", line.strip())
    if not match:
        raise ValueError(f"interface.hpp: cannot read the line {line.strip()!r}")
    return Named(match[1], match[2], match[3] or "")


def parse_enum(header: str, name: str) -> list[Named]:
    body = re.search(rf"^enum {name} : uint32_t {{\n(.*?)^}};", header, re.DOTALL | re.MULTILINE)
    if not body:
        return []
    lines = [line for line in body[1].splitlines() if line.strip()[:2] not in ("", "//")]
    return [parse_named(line, rf"{name.upper()}_(\w+) = (\d+),") for line in lines]


def parse_parameters(declarations: str) -> list[Parameter]:
    parameters = []
    offset = RETURN_OFFSET + SCALAR_STRIDE
    for declaration in declarations.split(","):
        match = PARAMETER.fullmatch(declaration.strip())
        if not match:
            raise ValueError(f"tops.hpp: cannot read the parameter {declaration.strip()!r}")
        is_buffer = bool(match["pointer"])
        writable = is_buffer and not match["const"]
        parameters.append(Parameter(match["name"], offset, is_buffer, writable))
        offset += POINTER_STRIDE if is_buffer else SCALAR_STRIDE
    return parameters


def parse(header: str, tops: str) -> Interface:
    constants = [
        parse_named(line, r"constexpr uint(?:32|64)_t (\w+) = (0x[0-9A-Fa-f]+|\d+);")
        for line in header.splitlines()
        if line.startswith("constexpr")
    ]
    functions = re.findall(r"^uint32_t (\w+)\((.*?)\);", tops, re.DOTALL | re.MULTILINE)
    return Interface(
        parse_enum(header, "Status"),
        parse_enum(header, "Format"),
        constants,
        {name: parse_parameters(declarations) for name, declarations in functions},
    )


def read_headers(hls: Path) -> Headers:
    """A family of schemes is a folder with a tops.hpp, and an interface.hpp beside it."""
    families = {
        tops.parent.name: parse(
            tops.with_name("interface.hpp").read_text("utf-8"), tops.read_text("utf-8")
        )
        for tops in sorted(hls.glob("*/tops.hpp"))
    }
    return Headers(parse((hls / "common/interface.hpp").read_text("utf-8"), ""), families)
