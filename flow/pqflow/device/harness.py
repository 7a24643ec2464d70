"""The entry points of sim/harness.hpp, through ctypes."""

import ctypes
import functools
from ctypes import POINTER, c_bool, c_char_p, c_uint32, c_uint64, c_void_p
from pathlib import Path

from pqflow.device import loading
from pqflow.errors import DeviceError
from pqplatform.forking import no_fork

_PROTOTYPES: dict[str, tuple[type | None, list[type]]] = {
    "pq_open_system": (c_void_p, [c_bool, c_uint64]),
    "pq_close_system": (None, [c_void_p]),
    "pq_map": (None, [c_void_p, c_uint64, c_void_p, c_uint64, c_bool]),
    "pq_unmap": (None, [c_void_p, c_uint64]),
    "pq_open": (c_char_p, [c_void_p, c_void_p, POINTER(c_void_p)]),
    "pq_close": (None, [c_void_p]),
    "pq_reset": (c_char_p, [c_void_p]),
    "pq_write": (c_char_p, [c_void_p, c_uint32, c_uint32]),
    "pq_read": (c_char_p, [c_void_p, c_uint32, POINTER(c_uint32)]),
    "pq_run_until": (c_char_p, [c_void_p, c_uint64, POINTER(c_bool)]),
    "pq_cycles": (c_uint64, [c_void_p]),
    "pq_started_at": (c_uint64, [c_void_p]),
    "pq_new_design": (c_char_p, [c_bool, c_uint64, POINTER(c_void_p)]),
    "pq_signals": (c_char_p, [c_void_p]),
    "pq_settle": (c_char_p, [c_void_p]),
    "pq_record_switching": (c_char_p, [c_void_p, c_char_p]),
    "pq_switching": (c_void_p, [c_void_p, c_uint64, POINTER(c_uint64)]),
}


def load(path: Path) -> ctypes.CDLL:
    """One copy for all devices, which keep their state on the heap."""
    with no_fork:
        return _load_once(path)


@functools.cache
def _load_once(path: Path) -> ctypes.CDLL:
    library = loading.load_copy(path)
    for name, (result, parameters) in _PROTOTYPES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


def check(message: bytes | None) -> None:
    """Raise the message of an entry point that can fail."""
    if message is not None:
        raise DeviceError(message.decode(errors="replace"))
