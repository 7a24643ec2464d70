"""A kernel compiled for this computer, behind a model of its registers."""

import ctypes
import os
import weakref
from collections import defaultdict
from pathlib import Path

from pqflow.device import base, loading
from pqflow.device.address_space import AddressSpace
from pqflow.device.base import Argument, Device
from pqflow.errors import DeviceError


def _register_map(signature: str) -> tuple[list[Argument], int | None]:
    """The arguments and the offset of the result, from the letters of sim/csim.cpp."""
    return_offset = None if signature[0] == "v" else base.FIRST_DATA_REGISTER
    offset = base.FIRST_DATA_REGISTER + (0 if return_offset is None else 8)
    arguments = []
    for letter in signature[1:]:
        arguments.append(
            Argument(offset, 32 if letter == "i" else 64, letter in "rw", letter == "w")
        )
        offset = arguments[-1].end
    return arguments, return_offset


class CsimDevice(Device):
    """Checks where each pointer starts, but neither how far it is followed nor for how long."""

    def __init__(self, library: Path, memory: AddressSpace) -> None:
        self._library = loading.load_copy(library)
        self._unload = weakref.finalize(self, loading.unload, self._library)
        self._unload.atexit = False
        self._library.pq_signature.restype = ctypes.c_char_p
        super().__init__(*_register_map(self._library.pq_signature().decode()), memory)
        self._masks = {base.GLOBAL_INTERRUPT_ENABLE: 1, base.INTERRUPT_ENABLE: 3}
        self._masks |= {r: 0xFFFF_FFFF for argument in self.arguments for r in argument.registers}
        self._reset()

    def _reset(self) -> None:
        self._registers: defaultdict[int, int] = defaultdict(int, {base.CONTROL: base.IDLE})

    def _write(self, offset: int, value: int) -> None:
        if offset == base.CONTROL and value & base.START:
            self._registers[offset] = self._registers[offset] & ~base.IDLE | base.START
        elif offset == base.INTERRUPT_STATUS:
            self._registers[offset] ^= value & 3
        elif offset in self._masks:
            self._registers[offset] = value & self._masks[offset]

    def _read(self, offset: int) -> int:
        registers = self._registers
        if offset != base.CONTROL:
            return registers[offset]
        self._finish()  # for a driver that polls
        value = registers[offset]
        registers[offset] &= ~(base.DONE | base.READY)
        if registers[base.GLOBAL_INTERRUPT_ENABLE] and registers[base.INTERRUPT_STATUS]:
            value |= base.INTERRUPT
        return value

    def _run(self, max_cycles: int) -> None:
        self._finish()

    def _finish(self) -> None:
        """Make the call, if one is due."""
        registers = self._registers
        if not registers[base.CONTROL] & base.START:
            return
        try:
            result = self._call([self._value(argument) for argument in self.arguments])
        except BaseException:
            self.reset()
            raise
        if self.return_offset is not None:
            registers[self.return_offset] = result
        registers[base.CONTROL] = base.DONE | base.READY | base.IDLE
        registers[base.INTERRUPT_STATUS] |= registers[base.INTERRUPT_ENABLE]

    def _call(self, values: list[int]) -> int:
        result = ctypes.c_uint32()
        words = (ctypes.c_uint64 * len(values))(*values)
        if error := self._library.pq_call(words, ctypes.byref(result)):
            raise DeviceError(f"cannot make a stack for the kernel: {os.strerror(error)}")
        return result.value

    def _value(self, argument: Argument) -> int:
        value = sum(self._registers[r] << 32 * word for word, r in enumerate(argument.registers))
        if not argument.is_pointer:
            return value
        pointer = f"the pointer at {argument.offset:#x} ({value:#x})"
        if value % 8:
            raise DeviceError(f"{pointer} is not aligned to 8 bytes")
        for address, buffer in self._memory.buffers().items():
            if address <= value <= address + buffer.words.nbytes:
                if argument.written and not buffer.writable:
                    raise DeviceError(f"{pointer} is not const, but leads to a read-only buffer")
                return buffer.words.ctypes.data + value - address
        raise DeviceError(f"{pointer} is outside the mapped buffers")

    def _release(self) -> None:
        self._unload()
