"""A Verilated design, driven through the entry points of sim/harness.hpp."""

import ctypes
import functools
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, byref, c_bool, c_char_p, c_uint32, c_uint64, c_void_p
from pathlib import Path

from pqflow.device.base import Argument, Device, Words
from pqflow.errors import DeviceError

# Python sees Ctrl-C only between calls. This many cycles take a fraction of a second.
_SLICE_CYCLES = 10_000

_PROTOTYPES: dict[str, tuple[type | None, list[type]]] = {
    "pq_open": (c_char_p, [c_bool, c_uint64, POINTER(c_void_p)]),
    "pq_close": (None, [c_void_p]),
    "pq_reset": (c_char_p, [c_void_p]),
    "pq_write": (c_char_p, [c_void_p, c_uint32, c_uint32]),
    "pq_read": (c_char_p, [c_void_p, c_uint32, POINTER(c_uint32)]),
    "pq_map": (None, [c_void_p, c_uint64, c_void_p, c_uint64, c_bool]),
    "pq_unmap": (None, [c_void_p, c_uint64]),
    "pq_run_until": (c_char_p, [c_void_p, c_uint64, POINTER(c_bool)]),
    "pq_cycles": (c_uint64, [c_void_p]),
}


@functools.cache
def _load(path: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(path))
    for name, (result, parameters) in _PROTOTYPES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


def _check(message: bytes | None) -> None:
    if message is not None:
        raise DeviceError(message.decode(errors="replace"))


class RtlDevice(Device):
    def __init__(
        self,
        library: Path,
        arguments: Sequence[Argument],
        return_offset: int | None,
        stall_seed: int | None,
    ) -> None:
        super().__init__(arguments, return_offset)
        if stall_seed is not None and not 0 <= stall_seed < 1 << 64:
            raise DeviceError(f"a stall seed must be from 0 to 2^64 - 1, not {stall_seed}")
        self._library = _load(library)
        self._simulator = c_void_p()
        seeded = stall_seed is not None
        _check(self._library.pq_open(seeded, stall_seed or 0, byref(self._simulator)))
        self._free = weakref.finalize(self, self._library.pq_close, self._simulator)
        self._free.atexit = False  # a daemon thread may still be clocking it

    def map(self, array: Words, *, writable: bool) -> int:
        address = super().map(array, writable=writable)
        self._library.pq_map(self._simulator, address, array.ctypes.data, array.size, writable)
        return address

    def unmap(self, address: int) -> None:
        super().unmap(address)
        self._library.pq_unmap(self._simulator, address)

    @contextmanager
    def _reset_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._started = False
            _check(self._library.pq_reset(self._simulator))
            raise

    def _write(self, offset: int, value: int) -> None:
        with self._reset_on_failure():
            _check(self._library.pq_write(self._simulator, offset, value))

    def _read(self, offset: int) -> int:
        value = c_uint32()
        with self._reset_on_failure():
            _check(self._library.pq_read(self._simulator, offset, byref(value)))
        return value.value

    def _run(self, max_cycles: int) -> int:
        done = c_bool()
        limit = 0
        with self._reset_on_failure():
            while not done:
                if limit >= max_cycles:
                    raise DeviceError(f"timeout: the IP is not done after {max_cycles:,} cycles")
                limit = min(limit + _SLICE_CYCLES, max_cycles)
                _check(self._library.pq_run_until(self._simulator, limit, byref(done)))
        return int(self._library.pq_cycles(self._simulator))

    def _release(self) -> None:
        self._free()
