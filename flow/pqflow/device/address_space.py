"""The buffers that simulated devices can reach, by device address."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pqflow.errors import DeviceError
from pqplatform.forking import no_fork

Words = NDArray[np.uint64]

# Where a Zynq UltraScale+ has its upper DDR: an IP that drops the high address word fails here.
_FIRST_ADDRESS = 0x8_0000_0000
_PAGE_BYTES = 4096
_GAP_BYTES = 1 << 20


@dataclass(frozen=True)
class Buffer:
    words: Words
    writable: bool


class AddressSpace:
    """Threads may share it."""

    def __init__(self) -> None:
        self._buffers: dict[int, Buffer] = {}
        self._next_address = _FIRST_ADDRESS

    def map(self, array: Words, *, writable: bool) -> int:
        if not isinstance(array, np.ndarray) or array.dtype != np.uint64 or array.ndim != 1:
            raise DeviceError("a buffer must be a one-dimensional numpy array of uint64")
        if not (array.flags.c_contiguous and array.flags.aligned):
            raise DeviceError("a buffer must be contiguous and aligned to 8 bytes")
        if writable and not array.flags.writeable:
            raise DeviceError("a read-only array cannot be mapped as writable")
        with no_fork:
            # Addresses are never reused and lie well apart, so that a stray one reaches no buffer.
            address = self._next_address
            self._next_address += array.nbytes // _PAGE_BYTES * _PAGE_BYTES + _GAP_BYTES
            self._buffers[address] = Buffer(array, writable)
        return address

    def unmap(self, address: int) -> None:
        with no_fork:
            del self._buffers[address]

    def buffers(self) -> dict[int, Buffer]:
        with no_fork:
            return dict(self._buffers)
