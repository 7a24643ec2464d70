"""An Accelerator's use of the board: which design to run on, and loading it for libpqfpga.

The library takes the lock, runs the IPs, and comes back here only when something has changed.
"""

import os
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...errors import AcceleratorError
from ...native import core_type
from ...native.hosts import BusModel, Mapped, Need
from ..fabric import Fabric, missing_ip
from . import designs, handover, runtime
from .buffers import BufferPool
from .designs import Design
from .loaded import LoadedDesign

# That of C programs too. Only root writes to /run, and only root can use PYNQ.
LOCK = Path("/run/pqfpga.lock")
# Where the tests put a model of what lies behind the registers and the caches.
BUS_MODEL: BusModel | None = None


class _Logic:
    """The process's one view of the programmable logic. Only the lock's holder changes it."""

    def __init__(self) -> None:
        self.process = os.getpid()
        self.loaded: LoadedDesign | None = None
        # It goes with the last open Accelerator.
        self._pool: weakref.ref[BufferPool] | None = None
        # Those that an IP may yet write, or that are a parent's, are never freed.
        self.kept_pools: set[BufferPool] = set()

    def pool(self) -> BufferPool:
        pool = (self._pool and self._pool()) or BufferPool()
        self._pool = weakref.ref(pool)
        return pool


_logic = _Logic()


def open_fabric(scheme: str, overlay: str | os.PathLike[str] | None, download: bool) -> Fabric:
    board = Board(overlay, download)
    return Fabric(core_type().on_board(scheme, board, LOCK, BUS_MODEL), board)


def forget_download() -> None:
    """A process that has loaded no overlay will then download one, and not attach."""
    with suppress(OSError):  # without root, taking the lock gives the error
        _note().unlink()


def _note() -> Path:
    return LOCK.with_name(f"{LOCK.name}.loaded")


class Board:
    """The library's Loader. Any number of them, in any number of processes, take turns."""

    def __init__(self, overlay: str | os.PathLike[str] | None, download: bool) -> None:
        self._download = download
        self._bit = None if overlay is None else designs.locate(overlay)
        # The design last used, or at first the one that was asked for.
        self._design = None if self._bit is None else designs.read_design(self._bit)
        self._loaded: LoadedDesign | None = None
        self._pool = _logic.pool()
        self.clock_mhz: float | None = None

    @property
    def overlay(self) -> str | None:
        return None if self._design is None else self._design.name

    def load(self, need: Need) -> Mapped:
        if os.getpid() != _logic.process:
            raise AcceleratorError(
                "a forked process cannot share its parent's buffers; "
                'start it with multiprocessing\'s "spawn" method'
            )
        if need.must_reset:
            return self._reset(need)
        loaded = _logic.loaded
        if loaded and self._accepts(loaded.design, need.ip_names) and not loaded.fault():
            return self._map(loaded)
        design = self._choose(need.ip_names)
        if not self._download:
            return self._attach(design)
        if handover.holds(_note(), design):
            with suppress(AcceleratorError):  # a download may cure it
                return self._take_over(design)
        return self._program(design, need)

    def buffer(self, index: int, size: int) -> tuple[int, int]:
        start, address = self._pool.buffer(index, size)
        if self._loaded is not None:
            self._loaded.require_reach(address, size)
        return start, address

    def wipe_buffers(self) -> None:
        self._pool.wipe()

    def release(self, is_suspect: bool) -> None:
        """The overlay stays loaded, for the next Accelerator."""
        if is_suspect or os.getpid() != _logic.process:
            _logic.kept_pools.add(self._pool)
        self._pool = BufferPool()

    def _map(
        self, loaded: LoadedDesign, *, was_downloaded: bool = False, is_suspect: bool = False
    ) -> Mapped:
        _logic.loaded = loaded
        self._loaded, self._design, self.clock_mhz = loaded, loaded.design, loaded.clock_mhz
        return Mapped(
            loaded.cells(),
            loaded.clock_mhz,
            runtime.record_file(),
            loaded.watched_registers(),
            was_downloaded,
            is_suspect,
        )

    def _reset(self, need: Need) -> Mapped:
        if not self._download or self._design is None:
            raise AcceleratorError(
                f"{need.ip_names[0]} is stuck, and download=False forbids the reload that resets it"
            )
        return self._program(designs.read_design(self._design.bit), need)

    def _attach(self, design: Design) -> Mapped:
        _logic.loaded = None
        return self._map_found(LoadedDesign(design, runtime.attach(design.bit)))

    def _take_over(self, design: Design) -> Mapped:
        """Attach to what an earlier process has downloaded."""
        _logic.loaded = None
        loaded = LoadedDesign(design, runtime.attach(design.bit))
        # Again, since PYNQ has taken seconds, and the bus comes next.
        if not handover.holds(_note(), design):
            raise AcceleratorError(f"{design.bit} may have been replaced")
        return self._map_found(loaded)

    def _map_found(self, loaded: LoadedDesign) -> Mapped:
        loaded.require_sound()
        # Whoever used it last may have died in a call.
        return self._map(loaded, is_suspect=True)

    def _program(self, design: Design, need: Need) -> Mapped:
        _logic.loaded = None
        forget_download()
        if not need.is_suspect:
            self._pool.free()  # XRT may refuse a download while buffers exist
        times = handover.manager_times()
        overlay = runtime.download(design.bit, design.handoff.clock_mhz)
        # Nothing writes to them any more.
        self._pool.wipe()
        _logic.kept_pools.discard(self._pool)
        loaded = LoadedDesign(design, overlay)
        loaded.require_sound()
        handover.write(_note(), design, times)
        return self._map(loaded, was_downloaded=True)

    def _accepts(self, design: Design, ip_names: Sequence[str]) -> bool:
        if self._bit not in (None, design.bit) or not set(ip_names) <= design.served:
            return False
        # A new Accelerator notices a rebuilt overlay; one at work keeps its design.
        return design is self._design or design.is_on_disk()

    def _choose(self, ip_names: Sequence[str]) -> Design:
        if not self._download:
            design = self._already_loaded()
        elif self._bit is None:
            design = designs.shipped_design_with(ip_names)
        else:
            design = designs.read_design(self._bit)
        for name in ip_names:
            if name not in design.served:
                raise missing_ip(design.name, name, design.ip_names)
        return design

    def _already_loaded(self) -> Design:
        record = runtime.last_download()
        if record is None:
            raise AcceleratorError("download=False, but PYNQ knows of no loaded overlay")
        design = designs.read_design(self._bit or record.bit)
        if runtime.digest_of(design.bit) != record.digest:
            raise AcceleratorError(
                f"download=False, but {design.bit} is not the bitstream "
                f"that PYNQ loaded from {record.bit}"
            )
        return design
