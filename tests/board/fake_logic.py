"""The programmable logic and the memory of the fake board, with simulated IPs in it."""

import functools
import mmap
from dataclasses import dataclass, field

import fake_overlay
import numpy as np

from pqflow.build.knobs import kernel_of
from pqflow.device import open_kernel
from pqflow.device.base import CONTROL, IDLE, START
from pqfpga.backends.ips import IPS
from pqfpga.families import SCHEMES
from pqfpga.runtime.interface import IDENTIFY
from pqfpga.runtime.registers import words_for
from pqplatform.overlay import OverlayIp

# Bit 31 of the low word is set too, for a driver that would take it for a sign.
FIRST_ADDRESS = 0x8_8000_0000
PAGE_BYTES = 4096
# What memory holds before anyone writes to it.
RESIDUE = 0xDEAD_BEEF_DEAD_BEEF
MAX_CYCLES = 10**9
# The IP and selector of each call that ignores `key`, which then holds whatever it did before.
KEYLESS = {
    (choice.ip.name, choice.parameter_set)
    for scheme in SCHEMES.values()
    for operation in scheme.operations.values()
    for choice in operation.choices
    if choice.key_bytes is None
}


class ChipHang(BaseException):
    """On a board the processor would stop here, so no driver may catch it."""


@dataclass(eq=False)
class Block:
    """One allocation. The processor sees `cached` and the IPs see `dram`, until a sync."""

    address: int
    mapped_at: int  # in this process
    cached: np.ndarray
    dram: np.ndarray
    freed: bool = False


@dataclass
class Memory:
    blocks: list[Block] = field(default_factory=list)

    def allocate(self, size, cacheable):
        last = self.blocks[-1] if self.blocks else None
        address = last.address + last.dram.nbytes + PAGE_BYTES if last else FIRST_ADDRESS
        # Whole pages, which a forked child shares, as it does XRT's.
        cached = np.frombuffer(mmap.mmap(-1, -(-size // PAGE_BYTES) * PAGE_BYTES), np.uint64)
        cached.fill(RESIDUE)
        dram = cached.copy() if cacheable else cached
        self.blocks.append(Block(address, cached.ctypes.data, cached, dram))
        return self.blocks[-1]

    def block_at(self, address):
        for block in self.blocks:
            if 0 <= address - block.address < block.dram.nbytes and not block.freed:
                return block
        raise ChipHang(f"an IP followed {address:#x}, which is no buffer")


@functools.cache
def _simulator(backend, cell_name, top, knobs):
    """Opened once, since an IP depends on no earlier call."""
    return open_kernel(kernel_of(OverlayIp(top, 1, dict(knobs))), backend, progress=False)


class Cell:
    """An IP behind the registers of the .hwh. It runs, whole, when it has been polled enough."""

    def __init__(self, board, description, register_shift):
        self._board = board
        self.name, self.top = description["name"], description["top"]
        # A test may put another IP in its place.
        self._inside = description.get("inside", self.top)
        self._knobs = tuple(description.get("knobs", {}).items())
        self._ip = next(ip for ip in IPS if ip.name == self.top)
        own = self._offsets = fake_overlay.registers_of(self.top)
        shifted = fake_overlay.registers_of(self.top, register_shift)
        self._own_offsets = {shifted[name]: own[name] for name in own}
        self.registers = dict.fromkeys(own.values(), 0)
        # From the start bit to done: the block of each buffer, by name. The identify call has none.
        self.blocks = None
        self.polls = 0

    @property
    def _simulator(self):
        return _simulator(self._board.ips, self.name, self._inside, self._knobs)

    def argument(self, name):
        return self.registers[self._offsets[name]]

    def pointer(self, name):
        return self.argument(f"{name}_2") << 32 | self.argument(f"{name}_1")

    def buffer(self, name):
        """The words of memory that a pointer and its length give the IP."""
        if name == "key":
            count = words_for(self.argument("key_bytes"))
        else:
            count = self.argument({"jobs": "job_words", "results": "result_words"}[name])
        block = self._board.memory.block_at(self.pointer(name))
        first, misalignment = divmod(self.pointer(name) - block.address, 8)
        if misalignment or first + count > block.dram.size:
            raise ChipHang(f"{self.name} was sent astray by its {name}")
        return block.dram[first : first + count]

    def write(self, offset, value):
        offset = self._own(offset)
        assert self.blocks is None, f"{self.name} was written to while it ran"
        self.registers[offset] = value
        if offset == CONTROL and value & START:
            self.polls = 0
            selector = self.argument(self._ip.selector)
            ignored = {"key"} if (self._ip.name, selector) in KEYLESS else set()
            self.blocks = {
                argument.name: self._board.memory.block_at(self.pointer(argument.name))
                for argument in self._ip.arguments
                if argument.is_buffer and selector != IDENTIFY and argument.name not in ignored
            }
            self._board.on_start(self)

    def read(self, offset):
        offset = self._own(offset)
        if offset == CONTROL and self.blocks is not None:
            self.polls += 1
            if self._board.is_busy(self):
                return 0
            self._run()
        elif offset == CONTROL and self._board.is_left_running(self):
            return 0
        elif offset == CONTROL and not self.polls:
            return IDLE  # so that an IP that is never started is never built
        return self._simulator.read(offset)

    def _run(self):
        simulator, mapped = self._simulator, []
        for argument in self._ip.arguments:
            if argument.is_buffer:
                # The simulators want every pointer mapped, even one that is not followed.
                is_followed = argument.name in self.blocks
                words = self.buffer(argument.name) if is_followed else np.zeros(1, np.uint64)
                mapped.append(simulator.map(words, writable=argument.writable))
                simulator.write(argument.offset, mapped[-1] & 0xFFFF_FFFF)
                simulator.write(argument.offset + 4, mapped[-1] >> 32)
            else:
                simulator.write(argument.offset, self.registers[argument.offset])
        simulator.write(CONTROL, START)
        simulator.run(MAX_CYCLES)
        for address in mapped:
            simulator.unmap(address)
        self.blocks = None

    def _own(self, offset):
        assert offset in self._own_offsets, f"{self.name} has no register at {offset:#x}"
        return self._own_offsets[offset]


class Identifier:
    def __init__(self, design_id):
        self._design_id = design_id

    def read(self, offset):
        return self._design_id if offset == 8 else 0


class ShutdownManager:
    """It stands between a busy AXI master and the PS."""

    def __init__(self):
        self.is_shut_down = False

    def read(self, offset):
        return 0xF * self.is_shut_down

    def write(self, offset, value):
        self.is_shut_down = (offset, value) == (0, 1)


class Logic:
    """What one download put into the FPGA."""

    def __init__(self, board, design):
        shift = design.get("register_shift", 0)
        self.cells = {cell["address"]: Cell(board, cell, shift) for cell in design["cells"]}
        self._slaves = dict(self.cells)
        if design["design_id"]:
            self._slaves[fake_overlay.DESIGN_ID_ADDRESS] = Identifier(design["design_id"])
        self.manager = ShutdownManager() if design.get("has_busy_master") else None
        if self.manager:
            self._slaves[fake_overlay.SHUTDOWN_ADDRESS] = self.manager

    def decode(self, address):
        offset = address % fake_overlay.CELL_BYTES
        if address - offset not in self._slaves:
            raise ChipHang(f"nothing answers at {address:#x}")
        return self._slaves[address - offset], offset
