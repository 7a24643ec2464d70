"""Post-quantum signatures on an FPGA accelerator, or on a simulation of one."""

from .accelerator import Accelerator
from .errors import AcceleratorError
from .expanded_key import ExpandedKey

__all__ = ["Accelerator", "AcceleratorError", "ExpandedKey"]
