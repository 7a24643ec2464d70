"""Regenerate the drivers' constants and the tables of docs/ip.md from the IPs' headers.

With --check nothing is written, and the exit status is 1 if a file is out of date.
"""

import argparse
import re
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
COMMON = ROOT / "hls/common/interface.hpp"
# A family of schemes is a folder of hls/ with a tops.hpp, and an interface.hpp beside it.
FAMILIES = sorted(path.parent.name for path in ROOT.glob("hls/*/tops.hpp"))
PACKAGE = ROOT / "host/pqfpga"
C_HEADER = ROOT / "host/c/pqfpga_interface.h"
DOCUMENT = ROOT / "docs/ip.md"

# Vitis HLS puts the return value first and the arguments after it in order. Each takes its
# 32-bit data registers and one more for control.
RETURN_OFFSET = 0x10
SCALAR_STRIDE = 8
POINTER_STRIDE = 12

PARAMETER = re.compile(r"(?:(?P<const>const )?uint64_t (?P<pointer>\*)|uint32_t )(?P<name>\w+)")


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


def render_argument(parameter: Parameter) -> str:
    flags = ", is_buffer=True" * parameter.is_buffer + ", writable=True" * parameter.writable
    return f'Argument("{parameter.name}", 0x{parameter.offset:02X}{flags})'


def render_enum(name: str, members: list[Named]) -> list[str]:
    return [
        "",
        "",
        f"class {name}(IntEnum):",
        *(f"    {m.name} = {m.literal}" for m in members),
        "",
    ]


def render_common_module(common: Interface) -> str:
    lines = [
        '"""Generated from hls/common/ by scripts/make_interface.py; do not edit."""',
        "",
        "from enum import IntEnum",
        *render_enum("Status", common.statuses),
        "",
        "STATUS_MEANINGS = {",
        *(f'    Status.{status.name}: "{status.comment}",' for status in common.statuses),
        "}",
        "",
        *(f"{constant.name} = {constant.literal}" for constant in common.constants),
    ]
    return "\n".join(lines) + "\n"


def render_family_module(family: str, interface: Interface) -> str:
    lines = [f'"""Generated from hls/{family}/ by scripts/make_interface.py; do not edit."""', ""]
    if interface.formats:
        lines += ["from enum import IntEnum", ""]
    lines += ["from ..driver import Argument, Ip", "from ..interface import INTERFACE_VERSION"]
    if interface.formats:
        lines += render_enum("Format", interface.formats)
    lines += ["", *(f"{constant.name} = {constant.literal}" for constant in interface.constants)]
    for name, parameters in interface.tops.items():
        lines += ["", f"{name.upper()} = Ip(", f'    name="{name}",']
        identity = f"IDENTITY_{name.removeprefix(f'{family}_').upper()} + INTERFACE_VERSION"
        lines += [f"    identity={identity},"]
        lines += [f"    return_offset=0x{RETURN_OFFSET:02X},", "    arguments=("]
        lines += [f"        {render_argument(parameter)}," for parameter in parameters]
        lines += ["    ),", ")"]
    return "\n".join(lines) + "\n"


def read_family(family: str, prefix: str = "") -> Interface:
    folder = ROOT / "hls" / family
    header = (folder / "interface.hpp").read_text("utf-8")
    return parse(prefix + header, (folder / "tops.hpp").read_text("utf-8"))


def register_offsets(tops: dict[str, list[Parameter]]) -> dict[str, int]:
    """The C driver has one offset for each name, whichever IP it calls."""
    offsets: dict[str, int] = {}
    for parameters in tops.values():
        for name, offset, _, _ in parameters:
            if offsets.setdefault(name, offset) != offset:
                raise ValueError(f"tops.hpp: {name} is not at the same offset in every IP")
    return offsets


def render_c_header(interface: Interface) -> str:
    values = {constant.name: constant.literal for constant in interface.constants}
    offsets = register_offsets(interface.tops)
    version = int(values["INTERFACE_VERSION"])
    common = {
        "REGISTER_RETURN": f"0x{RETURN_OFFSET:02X}u",
        "REGISTER_IDENTIFY": f"0x{offsets['logn']:02X}u",
        "IDENTIFY": f"{values.pop('IDENTIFY')}u",
    }
    falcon = {f"REGISTER_{name.upper()}": f"0x{offset:02X}u" for name, offset in offsets.items()}
    falcon |= {
        status.name: f"{status.literal}u // {status.comment}" for status in interface.statuses
    }
    falcon |= {f"FORMAT_{member.name}": f"{member.literal}u" for member in interface.formats}
    for name, value in values.items():
        if name.startswith("IDENTITY_"):
            falcon[name.replace("IDENTITY_", "IP_")] = f"0x{int(value, 0) + version:X}u"
        elif (stem := name.removesuffix("_512")) != name:
            falcon[f"{stem}(logn)"] = f"((logn) == 9 ? {value}u : {values[f'{stem}_1024']}u)"
        elif not name.endswith("_1024"):
            falcon[name] = f"{value}u"
    lines = [
        "// Generated from hls/falcon/ by scripts/make_interface.py; do not edit.",
        "// clang-format off",
        "#ifndef PQFPGA_INTERFACE_H",
        "#define PQFPGA_INTERFACE_H",
        "",
        *(f"#define PQFPGA_{name} {value}" for name, value in common.items()),
        "",
        *(f"#define PQFPGA_FALCON_{name} {value}" for name, value in falcon.items()),
        "",
        "#endif",
    ]
    return "\n".join(lines) + "\n"


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])


def register_table(tops: dict[str, list[Parameter]]) -> str:
    users: dict[Parameter, list[str]] = {}
    for name, parameters in tops.items():
        for parameter in parameters:
            users.setdefault(parameter, []).append(f"`{name}`")
    rows = [[f"0x{RETURN_OFFSET:02X}", "return value", "the call's status; read only", "all"]]
    for parameter, names in users.items():
        offsets, holds = f"0x{parameter.offset:02X}", "32-bit number"
        if parameter.is_buffer:
            offsets += f", 0x{parameter.offset + 4:02X}"
            holds = f"address of a buffer that the IP {'writes' if parameter.writable else 'reads'}"
        ips = "all" if len(names) == len(tops) else ", ".join(names)
        rows.append([offsets, f"`{parameter.name}`", holds, ips])
    return table(["offset", "argument", "holds", "IPs"], rows)


def render_tables(interface: Interface) -> dict[str, str]:
    """The generated tables of docs/ip.md, by the name in their marker."""
    values = {constant.name: constant.literal for constant in interface.constants}

    def rows(items: list[Named]) -> list[list[str]]:
        return [[item.literal, f"`{item.name}`", item.comment] for item in items]

    def fields(prefix: str) -> str:
        shifts = [c for c in interface.constants if re.fullmatch(rf"{prefix}_\w+_SHIFT", c.name)]
        named = [field._replace(name=field.name.split("_")[1]) for field in shifts]
        return table(["lowest bit", "field", "width and meaning"], rows(named))

    sized = [name.removesuffix("_512") for name in values if name.endswith("_512")]
    sizes = [[f"`{name}`", values[f"{name}_512"], values[f"{name}_1024"]] for name in sized]
    others = [
        [f"`{name}`", value]
        for name, value in values.items()
        if not name.endswith(("_SHIFT", "_512", "_1024"))
    ]
    return {
        "registers": register_table(interface.tops),
        "statuses": table(["code", "status", "meaning"], rows(interface.statuses)),
        "formats": table(["code", "format", "note"], rows(interface.formats)),
        "job header": fields("JOB"),
        "status word": fields("RESULT"),
        "sizes": table(["size", "n = 512", "n = 1024"], sizes),
        "constants": table(["constant", "value"], others),
    }


def render_document(document: str, interface: Interface) -> str:
    for name, text in render_tables(interface).items():
        before, marker, rest = document.partition(f"<!-- generated: {name} -->\n")
        _, end, after = rest.partition("<!-- end -->")
        if not end:
            raise ValueError(f"{DOCUMENT.name}: no markers for the table {name!r}")
        document = before + marker + text + end + after
    return document


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only report stale files")
    check = parser.parse_args().check
    common = COMMON.read_text("utf-8")
    interface = read_family("falcon", common)
    wanted = {
        PACKAGE / "interface.py": render_common_module(parse(common, "")),
        **{
            PACKAGE / family / "interface.py": render_family_module(family, read_family(family))
            for family in FAMILIES
        },
        C_HEADER: render_c_header(interface),
        DOCUMENT: render_document(DOCUMENT.read_text("utf-8"), interface),
    }
    stale = [
        path for path in wanted if not path.exists() or path.read_text("utf-8") != wanted[path]
    ]
    for path in stale:
        if not check:
            path.write_text(wanted[path], "utf-8")
        print(f"{path.relative_to(ROOT)}: {'out of date' if check else 'written'}")
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
