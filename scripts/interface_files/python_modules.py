"""The Python driver's interface.py modules."""

from .headers import RETURN_OFFSET, Interface, Named, Parameter


def render_argument(parameter: Parameter) -> str:
    flags = ", is_buffer=True" * parameter.is_buffer + ", writable=True" * parameter.writable
    return f'Argument("{parameter.name}", 0x{parameter.offset:02X}{flags})'


def render_constant(constant: Named) -> str:
    # Hexadecimal digits as ruff formats them.
    return f"{constant.name} = {constant.literal.upper().replace('X', 'x')}"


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
        *map(render_constant, common.constants),
    ]
    return "\n".join(lines) + "\n"


def render_family_module(family: str, interface: Interface) -> str:
    lines = [f'"""Generated from hls/{family}/ by scripts/make_interface.py; do not edit."""', ""]
    if interface.formats:
        lines += ["from enum import IntEnum", ""]
    lines += [
        "from ..runtime.interface import INTERFACE_VERSION",
        "from ..runtime.registers import Argument, Ip",
    ]
    if interface.formats:
        lines += render_enum("Format", interface.formats)
    lines += ["", *map(render_constant, interface.constants)]
    for name, parameters in interface.tops.items():
        lines += ["", f"{name.upper()} = Ip(", f'    name="{name}",']
        identity = f"IDENTITY_{name.removeprefix(f'{family}_').upper()} + INTERFACE_VERSION"
        lines += [f"    identity={identity},"]
        lines += [f"    return_offset=0x{RETURN_OFFSET:02X},", "    arguments=("]
        lines += [f"        {render_argument(parameter)}," for parameter in parameters]
        lines += ["    ),", ")"]
    return "\n".join(lines) + "\n"
