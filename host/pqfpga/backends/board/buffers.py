"""Physically contiguous buffers, kept between calls because allocating one is slow."""

from collections import defaultdict
from contextlib import ExitStack

import numpy as np
import pynq

from ...runtime.registers import WORD_BYTES, Words
from .runtime import reported

_PAGE_WORDS = 512


class Buffer:
    """The IPs' port does not snoop the processor's caches, so every transfer is synchronised."""

    def __init__(self, capacity: int) -> None:
        with reported(f"allocate {capacity * WORD_BYTES:,} bytes of contiguous (CMA) memory"):
            self._memory = pynq.allocate(capacity, dtype=np.uint64)
        # A plain view: each slice of PYNQ's own class runs Python code.
        self._words: Words = np.asarray(self._memory)
        self.capacity = capacity
        self.address = int(self._memory.device_address)
        self._used = 0

    def send(self, array: Words) -> None:
        self._used = len(array)
        self._words[: self._used] = array
        self._flush()

    def receive(self, array: Words) -> None:
        with reported("invalidate a buffer"):
            self._memory.invalidate()
        array[:] = self._words[: self._used]

    def wipe(self) -> None:
        self._words[: self._used] = 0
        self._flush()

    def _flush(self) -> None:
        with reported("flush a buffer"):
            self._memory.flush()


class BufferPool:
    """PYNQ frees a buffer with its last reference, so the pool decides when that happens."""

    def __init__(self) -> None:
        self._idle: defaultdict[int, list[Buffer]] = defaultdict(list)
        self._lent: list[Buffer] = []
        self._abandoned: list[Buffer] = []

    def lend(self, words: int) -> Buffer:
        # Powers of two keep the pool small, and PYNQ 3.1 synchronises a whole buffer at a time.
        capacity = max(_PAGE_WORDS, 1 << (words - 1).bit_length())
        idle = self._idle[capacity]
        self._lent.append(idle.pop() if idle else Buffer(capacity))
        return self._lent[-1]

    def take_back(self, *, reusable: bool) -> None:
        """Zero what was lent. A buffer that an IP may yet write is never reused, nor freed."""
        lent, self._lent = self._lent, []
        if not reusable:
            self._abandoned += lent
        # One flush that fails must not leave the other buffers as they are.
        with ExitStack() as wipes:
            for buffer in lent:
                wipes.callback(buffer.wipe)
        if reusable:
            for buffer in lent:
                self._idle[buffer.capacity].append(buffer)

    def free_idle(self) -> None:
        self._idle.clear()
