"""An RTL device whose every register and RAM word can be listed, read, flipped and watched."""

import ctypes
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pqflow.build import hardware
from pqflow.build.kernel import Kernel
from pqflow.compiler import Design
from pqflow.device.harness import check
from pqflow.device.rtl import RtlDevice, RtlSystem, arguments_of
from pqflow.device.storage import stored_signals
from pqflow.errors import DeviceError

# The function of the storage outside the kernel: the AXI master and the control registers.
INTERFACES = "(bus interfaces)"


@dataclass(frozen=True)
class Storage:
    """A register or a memory."""

    name: str  # its path from the top module
    # "array" and "static" are the source's variables, in a RAM and in a register. The top
    # function's result is a static too. A "buffer" is the RAM of a FIFO.
    kind: Literal["array", "static", "buffer", "register"]
    function: str  # whose module holds it, without template arguments
    bits: int
    words: int

    @property
    def is_ram(self) -> bool:
        return self.kind in ("array", "buffer")


class InstrumentedDevice(RtlDevice):
    """It runs cycle for cycle as the ordinary simulator does, but slower. ROMs are not listed."""

    def __init__(self, design: Design, library: Path, stall_seed: int | None) -> None:
        system = RtlSystem(library, stall_seed)
        super().__init__(library, arguments_of(design), design.return_offset, system)
        self._functions = {p.scope: p.name for p in design.outline.walk() if p.kind == "function"}
        self._statics = {name for part in design.outline.walk() for name in part.statics}
        self._rams = set(re.findall(r"^\s*pq_ram #.*\) (\w+) \($", design.verilog, re.M))
        self._groups: list[str] = []
        self._bytes: dict[Storage, NDArray[np.uint8]] = {}
        for line in self._harness.pq_signals(self._design).decode().splitlines():
            name, *numbers = line.split()
            address, bits, word_bytes, words = map(int, numbers)
            view = np.ctypeslib.as_array(
                (ctypes.c_uint8 * word_bytes * words).from_address(address)
            )
            self._bytes[self._describe(name, bits, words)] = view

    def _describe(self, name: str, bits: int, words: int) -> Storage:
        scope = name
        while scope and scope not in self._functions:
            scope = scope.rpartition(".")[0]
        function = self._functions.get(scope, INTERFACES).partition("<")[0]
        *path, last = name.split(".")
        if last == "memory":
            return Storage(
                name, "array" if path[-1] in self._rams else "buffer", function, bits, words
            )
        kind: Literal["static", "register"] = "static" if name in self._statics else "register"
        return Storage(name, kind, function, bits, words)

    @property
    def storage(self) -> list[Storage]:
        return list(self._bytes)

    def contents(self, storage: Storage) -> NDArray[np.uint8]:
        """A copy, with a row of little-endian bytes for each word."""
        return self._view(storage).copy()

    def flip(self, storage: Storage, word: int, bit: int) -> None:
        """Invert one stored bit between two clock edges."""
        view = self._view(storage)
        if not (0 <= word < storage.words and 0 <= bit < storage.bits):
            raise DeviceError(f"{storage.name} has no bit {bit} of word {word}")
        view[word, bit // 8] ^= 1 << bit % 8
        check(self._harness.pq_settle(self._design))

    def advance(self, cycle: int) -> bool:
        """Clock a started run up to that cycle, and pause it. False if it was done before."""
        self._check_started()
        return not self._run_until(cycle)

    def record_switching(self, groups: Mapping[str, Sequence[Storage]]) -> None:
        """From now on, count the bits of each group that change in each cycle."""
        self._check_open()
        text = "".join(" ".join(s.name for s in group) + "\n" for group in groups.values())
        self._groups = []
        check(self._harness.pq_record_switching(self._design, text.encode()))
        self._groups = list(groups)

    def switching(self) -> dict[str, NDArray[np.uint32]]:
        """The counts so far, without the cycles in which a group was still."""
        self._check_open()
        traces, length = {}, ctypes.c_uint64()
        for index, name in enumerate(self._groups):
            address = self._harness.pq_switching(self._design, index, ctypes.byref(length))
            traces[name] = np.frombuffer(ctypes.string_at(address, 4 * length.value), np.uint32)
        return traces

    def _view(self, storage: Storage) -> NDArray[np.uint8]:
        self._check_open()
        if storage not in self._bytes:
            raise DeviceError(f"this design has no {storage.name}")
        return self._bytes[storage]


def open_instrumented(
    kernel: Kernel,
    *,
    clock_mhz: float = 250,
    strict: bool = False,
    stall_seed: int | None = None,
    progress: bool = True,
) -> InstrumentedDevice:
    """As open_kernel on "rtl". The simulator is a build of its own."""
    design = hardware.compile_kernel(kernel, clock_mhz=clock_mhz, strict=strict, progress=progress)
    hardware.warn_of_misses(kernel.top, design)
    texts = [design.verilog, *(file.read_text(encoding="utf-8") for file in design.library)]
    # Under PQ_SIM the top module has a deadlock monitor, which is no part of the hardware.
    hardware_only = re.sub(r"`ifdef PQ_SIM.*?`endif", "", "\n".join(texts), flags=re.S)
    exposed = list(stored_signals(hardware_only))
    library = hardware.simulator(kernel.top, design, exposed=exposed, progress=progress)
    return InstrumentedDevice(design, library, stall_seed)
