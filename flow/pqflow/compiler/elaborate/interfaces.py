"""The top function's interface pragmas. Whatever they name, it gets one bus and one slave."""

from pqflow.compiler.errors import CompileError, SourceError
from pqflow.compiler.front.ir import Function
from pqflow.compiler.front.pragmas import Pragma
from pqflow.compiler.front.types import Scalar

# By mode, and then by port.
Interfaces = dict[str, dict[str, Pragma]]

# For each mode: our one bundle, its port, and what Vitis's several would change.
_PORTS = {
    "m_axi": ("gmem", "m_axi_gmem", "which may take fewer cycles, and takes more area"),
    "s_axilite": ("control", "s_axi_control", "with other offsets and more area"),
}


def interface_pragmas(function: Function) -> Interfaces:
    kinds = {str(parameter.value)[1:]: parameter.type for parameter in function.parameters}
    pointers = {n for n, kind in kinds.items() if isinstance(kind, Scalar) and kind.is_pointer}
    found: Interfaces = {mode: {} for mode in _PORTS}
    for block in function.blocks.values():
        for pragma in (i.pragma for i in block if i.pragma and i.pragma.kind == "interface"):
            mode, port = pragma.words["mode"], pragma.words["port"]
            if port not in kinds and port != "return":
                raise SourceError(f"{pragma.where}: the top function has no argument '{port}'")
            if mode == "m_axi" and port not in pointers:
                raise CompileError(f"{pragma.where}: '{port}' is not a pointer")
            found[mode][port] = pragma
    for port, pragma in found["s_axilite"].items():
        if port in pointers and port not in found["m_axi"]:
            raise CompileError(
                f"{pragma.where}: there are no output registers; '{port}' needs an m_axi pragma"
            )
    return found


def bundle_warnings(interfaces: Interfaces) -> list[str]:
    """Where Vitis would make other ports."""
    warnings = []
    for mode, (ours, port, effect) in _PORTS.items():
        bundles: dict[str, Pragma] = {}
        for pragma in interfaces[mode].values():
            bundles.setdefault(pragma.words.get("bundle", ours), pragma)
        other = next((name for name in bundles if name != ours), None)
        if other is None:
            continue
        if len(bundles) == 1:
            text = f"the open flow names the port of the bundle {other} {port}"
        else:
            text = (
                f"the bundles {', '.join(bundles)} share the one port {port} in the open flow;"
                f" Vitis gives each its own, {effect}"
            )
        warnings.append(f"{bundles[other].where}: {text}")
    return warnings
