"""The C driver's pqfpga_interface.h: what all IPs share, and then a section for each family."""

from .headers import RETURN_OFFSET, Headers, Interface


def common_macros(headers: Headers) -> dict[str, str]:
    offsets = {"return": RETURN_OFFSET} | {each.name: each.offset for each in headers.arguments}
    return {
        **{f"REGISTER_{name.upper()}": f"0x{offset:02X}u" for name, offset in offsets.items()},
        **{each.name: f"{each.literal}u // {each.comment}" for each in headers.common.statuses},
        **{each.name: f"{each.literal}u" for each in headers.common.constants},
    }


def choice(selector: str, values: dict[int, str]) -> str:
    """An expression for the value that the selector picks, which is the last if it picks none."""
    *others, (_, last) = values.items()
    # Parameter sets that go by logn are named after n.
    tests = (
        f"({selector}) == {number.bit_length() - 1 if selector == 'logn' else number} ? {value}u : "
        for number, value in others
    )
    return f"({''.join(tests)}{last}u)"


def family_macros(family: Interface, version: int) -> dict[str, str]:
    macros = {f"FORMAT_{member.name}": f"{member.literal}u" for member in family.formats}
    for name, literal, _ in family.plain_constants:
        if name.startswith("IDENTITY_"):
            macros[name.replace("IDENTITY_", "IP_")] = f"0x{int(literal, 0) + version:X}u"
        else:
            macros[name] = f"{literal}u"
    selector = family.selector.name
    for stem, values in family.sizes.items():
        macros[f"{stem}({selector})"] = choice(selector, values)
    return macros


def render_c_header(headers: Headers) -> str:
    version = next(
        int(c.literal) for c in headers.common.constants if c.name == "INTERFACE_VERSION"
    )
    sections = {"PQFPGA": common_macros(headers)}
    for name, family in headers.families.items():
        sections[f"PQFPGA_{name.upper()}"] = family_macros(family, version)
    lines = [
        "// Generated from hls/ by scripts/make_interface.py; do not edit.",
        "// clang-format off",
        "#ifndef PQFPGA_INTERFACE_H",
        "#define PQFPGA_INTERFACE_H",
    ]
    for prefix, macros in sections.items():
        lines += ["", *(f"#define {prefix}_{name} {value}" for name, value in macros.items())]
    return "\n".join([*lines, "", "#endif", ""])
