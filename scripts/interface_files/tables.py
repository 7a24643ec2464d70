"""The generated tables of docs/ip.md, each between a marker with its name and an end marker."""

from collections.abc import Iterable

import generated_blocks

from .headers import RETURN_OFFSET, Headers, Interface, Named, Parameter


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])


def numbered(headings: list[str], items: Iterable[Named]) -> str:
    return table(headings, ([item.literal, f"`{item.name}`", item.comment] for item in items))


def register_row(parameter: Parameter) -> list[str]:
    offsets, holds = f"0x{parameter.offset:02X}", "32-bit number"
    if parameter.is_buffer:
        offsets += f", 0x{parameter.offset + 4:02X}"
        holds = f"address of an {'output' if parameter.writable else 'input'} buffer"
    return [offsets, f"`{parameter.name}`", holds]


def register_table(headers: Headers) -> str:
    rows = [[f"0x{RETURN_OFFSET:02X}", "return value", "the call's status; read only"]]
    for parameter in headers.arguments:
        row = register_row(parameter)
        if parameter.name == "parameter_set":
            names = dict.fromkeys(f"`{each.selector.name}`" for each in headers.families.values())
            row[1:3] = " or ".join(names), "the parameter set"
        rows.append(row)
    return table(["offset", "argument", "holds"], rows)


def field_table(common: Interface, prefix: str) -> str:
    fields = (
        constant._replace(name=constant.name.split("_")[1])
        for constant in common.constants
        if constant.name.startswith(prefix) and constant.name.endswith("_SHIFT")
    )
    return numbered(["lowest bit", "field", "width and meaning"], fields)


def constant_list(interface: Interface) -> str:
    shown = (each for each in interface.plain_constants if not each.name.endswith("_SHIFT"))
    return "Constants: " + ",\n".join(f"`{each.name}` = {each.literal}" for each in shown) + "."


def size_table(family: Interface) -> str:
    numbers = next(iter(family.sizes.values()))
    rows = ([f"`{stem}`", *values.values()] for stem, values in family.sizes.items())
    return table(["size", *map(str, numbers)], rows)


def render_tables(headers: Headers) -> dict[str, str]:
    common = headers.common
    tables = {
        "registers": register_table(headers),
        "statuses": numbered(["code", "status", "meaning"], common.statuses),
        "job header": field_table(common, "JOB_"),
        "status word": field_table(common, "RESULT_"),
        "constants": constant_list(common),
    }
    for name, family in headers.families.items():
        tables[f"{name} constants"] = f"{size_table(family)}\n{constant_list(family)}"
        if family.formats:
            tables[f"{name} formats"] = numbered(["code", "format", "note"], family.formats)
    return tables


def render_document(document: str, headers: Headers) -> str:
    tables = render_tables(headers)
    for name in tables:
        opening, family = generated_blocks.opening(name), name.split()[0]
        if opening not in document and family in headers.families:
            # A new family gets a section at the end, for its author to add to.
            heading = "" if f"<!-- generated: {family} " in document else f"\n## {family}\n"
            document += f"{heading}\n{opening}\n{generated_blocks.END}\n"
    return generated_blocks.fill("ip.md", document, tables)
