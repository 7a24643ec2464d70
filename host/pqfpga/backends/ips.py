"""Every IP that the package can drive, and the call that makes one identify itself."""

import numpy as np

from .. import families
from ..errors import AcceleratorError
from ..runtime.interface import IDENTIFY
from ..runtime.registers import Device, Ip, Values, run_ip

IPS = tuple(dict.fromkeys(ip for scheme in families.SCHEMES.values() for ip in scheme.ips))

_VERSION_MASK = 0xFF
_MAX_IDENTIFY_CYCLES = 10_000


def require_identity(device: Device, ip: Ip) -> None:
    """Refuse an instance of another IP, or of another version of the interface."""
    # Every length is zero, so not even a wrong IP has reason to follow a pointer.
    values: Values = {
        **{a.name: np.zeros(1, dtype=np.uint64) if a.is_buffer else 0 for a in ip.arguments},
        ip.selector: IDENTIFY,
    }
    answer = run_ip(device, ip, values, _MAX_IDENTIFY_CYCLES).status
    if answer == ip.identity:
        return
    if answer & ~_VERSION_MASK == ip.identity & ~_VERSION_MASK:
        raise AcceleratorError(
            f"{ip.name} has interface version {answer & _VERSION_MASK}, and this driver speaks "
            f"version {ip.identity & _VERSION_MASK}; build the overlay from this release"
        )
    raise AcceleratorError(
        f"{ip.name} answers the identify call with {answer:#010x}, not {ip.identity:#010x}"
    )
