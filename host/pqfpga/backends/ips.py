"""Every IP that the package can drive."""

from collections.abc import Collection

from .. import families
from ..runtime.registers import Ip

_SCHEMES = families.SCHEMES.values()
_OPERATIONS = [operation for scheme in _SCHEMES for operation in scheme.operations.values()]

IPS = tuple(dict.fromkeys(ip for scheme in _SCHEMES for ip in (*scheme.ips, *scheme.stand_ins)))


def served_by(ip_names: Collection[str]) -> set[str]:
    """Those IPs, and each that one of them stands in for."""
    return {*ip_names, *(each.ip.name for each in _OPERATIONS if each.among(ip_names))}


def longest_job(ip: Ip) -> int:
    """The most cycles to wait for any one of its jobs."""
    return max(each.max_cycles_per_job for each in _OPERATIONS if each.among([ip.name]))
