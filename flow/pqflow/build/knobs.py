"""From an overlay's definition to kernels: its tops and knobs, checked against the C++."""

import dataclasses
import os
import re

from pqflow.build.includes import code_of
from pqflow.build.kernel import Kernel, project_kernel
from pqflow.errors import FlowError
from pqplatform.overlay import Overlay, OverlayError, OverlayIp, load_overlay, locate

# The knob NAME is the macro PQFPGA_NAME, to which the kernel gives a default under #ifndef.
_PREFIX = "PQFPGA_"
_DEFAULT = re.compile(rf"^#ifndef {_PREFIX}(\w+)\s+#define {_PREFIX}\1 +\S", re.M)


def knob_names(top: str) -> list[str]:
    return declared_knobs(project_kernel(top))


def declared_knobs(kernel: Kernel) -> list[str]:
    """Those of its sources, and of the headers that they include."""
    return sorted(set(_DEFAULT.findall(code_of(kernel.sources, kernel.include_dirs))))


def kernel_of(ip: OverlayIp) -> Kernel:
    known = knob_names(ip.top) if ip.knobs else []
    for knob in ip.knobs:
        if knob not in known:
            raise FlowError(f"{ip.top} has no knob {knob!r}; it has {', '.join(known) or 'none'}")
    defines = tuple(f"{_PREFIX}{name}={value}" for name, value in sorted(ip.knobs.items()))
    return dataclasses.replace(project_kernel(ip.top), defines=defines)


def buildable_overlay(name_or_path: str | os.PathLike[str]) -> Overlay:
    """The definition, if the kernels have every top and knob that it names."""
    try:
        overlay = load_overlay(name_or_path)
        for ip in overlay.ips:
            kernel_of(ip)
    except OverlayError as error:
        raise FlowError(str(error)) from None
    except FlowError as error:
        raise FlowError(f"{locate(name_or_path)}: {error}") from None
    return overlay
