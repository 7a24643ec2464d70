"""What test_board_wheel.py runs on the boards' Python. Its arguments are a check and a scheme."""

import ctypes
import io
import mmap
import platform
import struct
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

from pqfpga import Accelerator, backends, families
from pqfpga.backends.fabric import Fabric, FixedPlace
from pqfpga.backends.simulation import Simulation
from pqfpga.native import core_type
from pqfpga.native.hosts import Cell, Mapped
from pqfpga.runtime.scheme import EXPAND
from pqplatform import paths

MESSAGES = [bytes([number]) * (33 * number) for number in range(6)]
VERDICTS = [True] * 5 + [False]


def sign_and_verify(accelerator, public, secret):
    signatures = accelerator.sign_many(secret, MESSAGES)
    assert list(accelerator.verify_many(public, [*MESSAGES[:5], b"!"], signatures)) == VERDICTS
    return signatures


def callers(scheme):
    """Prints a public key and signatures for the other processor to verify."""
    with Accelerator(scheme, backend="csim") as accelerator, ThreadPoolExecutor(6) as pool:
        public, secret = accelerator.keygen(seed=bytes(range(32)))
        others = [*MESSAGES[:5], b"!"]
        expands = EXPAND in families.find(scheme).operations
        with accelerator.expand_privkey(secret) if expands else nullcontext(secret) as key:
            signatures = sign_and_verify(accelerator, public, key)

            signed = list(pool.map(lambda message: accelerator.sign(key, message), MESSAGES))
            assert list(pool.map(accelerator.verify, [public] * 6, others, signed)) == VERDICTS

            futures = [accelerator.submit_sign(key, message) for message in MESSAGES]
            pairs = zip(others, futures, strict=True)
            futures = [accelerator.submit_verify(public, m, each.result()) for m, each in pairs]
            assert [future.result() for future in futures] == VERDICTS

            long = bytes(range(251)) * 1000
            streamed = accelerator.sign(key, io.BytesIO(long))
            assert accelerator.verify(public, io.BytesIO(long), streamed)
            assert not accelerator.verify(public, io.BytesIO(long[:-1]), streamed)
    print(public.hex())
    for message, signature in zip([*MESSAGES, long], [*signatures, streamed], strict=True):
        print(f"{message.hex()},{signature.hex()}")


def address_of(memory):
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


class PlainMemoryBoard:
    """A loader whose registers are plain memory, with a thread behind them that runs the kernels.

    So the library uses the processor's own barriers and cache instructions, and no model of them.
    """

    START, DONE_AND_IDLE, RETURN = 1, 6, 0x10
    # From 0x18 on: jobs, results, four scalars, the key and its length.
    ARGUMENTS = struct.Struct("<24xQ4xQ4xI4xI4xI4xI4xQ4xI")

    def __init__(self, record):
        self.record, self.ips, self.buffers, self.calls = record, {}, {}, 0
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        while True:
            for page, kernel in list(self.ips.values()):
                registers = (ctypes.c_uint32 * 32).from_buffer(page)
                if registers[0] == self.START:
                    values = (ctypes.c_uint64 * 8)(*self.ARGUMENTS.unpack_from(page))
                    assert kernel.pq_call(values, ctypes.byref(registers, self.RETURN)) == 0
                    self.calls += 1
                    registers[0] = self.DONE_AND_IDLE
            time.sleep(0.001)

    def load(self, need):
        for name in set(need.ip_names) - set(self.ips):
            page = mmap.mmap(-1, mmap.PAGESIZE)
            page[0] = self.DONE_AND_IDLE
            self.ips[name] = page, ctypes.CDLL(str(Simulation("csim").find(name)[0]))
        cells = [Cell(name, address_of(page), {}) for name, (page, _) in self.ips.items()]
        watched = [cells[0].registers + mmap.PAGESIZE - 4]
        # A slow clock, so that the library waits as long as an emulated kernel takes.
        return Mapped(cells, 0.01, self.record, watched, was_downloaded=True, is_suspect=False)

    def buffer(self, index, size):
        self.buffers[index] = mmap.mmap(-1, size)
        return (address_of(self.buffers[index]),) * 2

    def wipe_buffers(self):
        for buffer in self.buffers.values():
            buffer[:] = bytes(len(buffer))

    def release(self, is_suspect):
        assert not is_suspect


def board(scheme):
    with tempfile.TemporaryDirectory() as folder:
        (record := Path(folder, "record")).touch()
        loader = PlainMemoryBoard(record)
        fabric = Fabric(core_type().on_board(scheme, loader, Path(folder, "lock")), FixedPlace())
        backends.BACKENDS["board"] = backends.BACKENDS["board"]._replace(
            open_fabric=lambda *_: fabric
        )
        with Accelerator(scheme, backend="board") as accelerator:
            sign_and_verify(accelerator, *accelerator.keygen())
    print(loader.calls)


assert platform.machine() == "aarch64" and sys.version_info[:2] == (3, 10) and paths.INSTALLED
{"callers": callers, "board": board}[sys.argv[1]](sys.argv[2])
