"""Post-quantum signatures on an FPGA accelerator, or on a simulation of one."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .backends import default_backend
    from .errors import AcceleratorError, SimulatorWarning
    from .runtime.expanded_key import ExpandedKey
    from .typed import Accelerator

__all__ = ["Accelerator", "AcceleratorError", "ExpandedKey", "SimulatorWarning", "default_backend"]

_MODULES = {
    "Accelerator": ".accelerator",
    "AcceleratorError": ".errors",
    "ExpandedKey": ".runtime.expanded_key",
    "SimulatorWarning": ".errors",
    "default_backend": ".backends",
}


def __getattr__(name: str) -> object:
    # On first use, so that the command is ready for a Ctrl-C before numpy loads.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
