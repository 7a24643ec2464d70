"""An Accelerator's use of the board: which design to run on, loading it, and recovery."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ...errors import AcceleratorError
from ...runtime import signals
from ...runtime.driver import missing_ip
from ...runtime.registers import Instances, Ip
from ..blank import run_blank_calls
from ..ips import IPS, require_identity
from . import designs, instance, lock, runtime
from .buffers import BufferPool
from .designs import Design
from .instance import Instance
from .loaded import LoadedDesign

# Signals wait for a start to end. This many of the slowest signatures take under a second.
MAX_JOBS = 512


class _Logic:
    """The process's one view of the programmable logic. Only the lock's holder touches it."""

    def __init__(self) -> None:
        self.process = os.getpid()
        self.pool = BufferPool()
        self.loaded: LoadedDesign | None = None
        # Set by a close() that found the pool in use.
        self.frees_after_turn = False

    def load(self, design: Design, *, download: bool) -> LoadedDesign:
        self.loaded = None
        if download:
            # XRT may refuse a download while buffers exist.
            self.pool.free_idle()
            overlay = runtime.download(design.bit, design.handoff.clock_mhz)
        else:
            overlay = runtime.attach(design.bit)
        loaded = LoadedDesign(design, overlay, self.pool)
        loaded.require_sound()
        if not download:
            # Whoever loaded it may have died in a call.
            loaded.uncleared.update(design.ip_names)
        self.loaded = loaded
        return loaded


_logic = _Logic()


class Board:
    """The driver's Fabric. Any number of them, in any number of processes, take turns."""

    max_jobs = MAX_JOBS

    def __init__(self, overlay: str | os.PathLike[str] | None, download: bool) -> None:
        self._download = download
        self._bit = None if overlay is None else designs.locate(overlay)
        # The design last used, or at first the one that was asked for.
        self._design = None if self._bit is None else designs.read_design(self._bit)
        self.clock_mhz: float | None = None

    @property
    def overlay(self) -> str | None:
        return None if self._design is None else self._design.name

    @contextmanager
    def claim(self, ip: Ip) -> Iterator[Instances]:
        with _turn():
            loaded = self._prepare(ip)
            if loaded.uncleared:
                self._clear_owed(loaded, ip)
                # Another IP's blank call may have ended in a reload.
                loaded = self._prepare(ip)
            self._design, self.clock_mhz = loaded.design, loaded.clock_mhz
            with signals.deferred():
                try:
                    with self._running(loaded, ip) as instances:
                        yield instances
                except BaseException:
                    self._clear_after_failure(loaded, ip)
                    raise

    def clear(self, ip: Ip, parameter_set: int) -> None:
        with _turn():
            loaded = _logic.loaded
            # A download has cleared whatever is no longer loaded.
            if loaded and ip.name in loaded.identified and not loaded.fault():
                self._clear_after_failure(loaded, ip, parameter_set)

    def close(self) -> None:
        """The overlay stays loaded, for the next Accelerator."""
        if os.getpid() == _logic.process:
            # No waiting: the turn may be that of a call which a signal handler has interrupted.
            _logic.frees_after_turn = True
            with suppress(AcceleratorError), lock.among_threads(seconds=0):
                _free_if_asked()

    @contextmanager
    def _running(self, loaded: LoadedDesign, ip: Ip) -> Iterator[Instances]:
        instances = loaded.instances[ip.name]
        try:
            yield Instances(_identified(loaded, ip), instances)
        finally:
            self._finish(loaded.design, instances)

    def _clear_owed(self, loaded: LoadedDesign, needed: Ip) -> None:
        """The fault of an IP that this call does not need is left for a call that does."""
        if needed.name in loaded.uncleared:
            self._clear(loaded, needed)
        for ip in IPS:
            if ip.name in loaded.uncleared:
                with suppress(AcceleratorError):
                    self._clear(loaded, ip)

    def _clear_after_failure(
        self, loaded: LoadedDesign, ip: Ip, parameter_set: int | None = None
    ) -> None:
        owes_every_set = ip.name in loaded.uncleared
        loaded.uncleared.add(ip.name)
        with suppress(AcceleratorError):
            self._clear(loaded, ip, None if owes_every_set else parameter_set)

    def _clear(self, loaded: LoadedDesign, ip: Ip, parameter_set: int | None = None) -> None:
        """An IP that is not idle goes on owing its blank calls."""
        now = time.monotonic()
        if loaded is _logic.loaded and all(i.becomes_idle(now) for i in loaded.instances[ip.name]):
            with signals.deferred(), self._running(loaded, ip) as instances:
                run_blank_calls(instances, parameter_set)
                loaded.uncleared.discard(ip.name)

    def _prepare(self, ip: Ip) -> LoadedDesign:
        """A sound design whose instances of the IP are idle."""
        loaded = _logic.loaded
        if loaded is None or not self._accepts(loaded.design, ip) or loaded.fault():
            loaded = _logic.load(self._choose(ip), download=self._download)
        # A process that was killed may have left the IP running.
        if not _become_idle(loaded.instances[ip.name]):
            if not self._download:
                raise AcceleratorError(
                    f"{ip.name} is stuck, and download=False forbids the reload that resets it"
                )
            loaded = _logic.load(self._choose(ip), download=True)
        return loaded

    def _accepts(self, design: Design, ip: Ip) -> bool:
        if self._bit not in (None, design.bit) or not design.handoff.instances(ip.name):
            return False
        # A new Accelerator notices a rebuilt overlay; one at work keeps its design.
        return design is self._design or design.is_on_disk()

    def _choose(self, ip: Ip) -> Design:
        if not self._download:
            design = self._already_loaded()
        elif self._bit is None:
            design = designs.shipped_design_with(ip.name)
        else:
            design = designs.read_design(self._bit)
        if ip.name not in design.ip_names:
            raise missing_ip(design.name, ip.name, design.ip_names)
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

    def _finish(self, design: Design, instances: Sequence[Instance]) -> None:
        """However the run ended, see that no IP still has the buffers, and zero them."""
        stopped = False
        try:
            stopped = _become_idle([each for each in instances if each.may_be_running])
            if not stopped and self._download:
                _logic.load(designs.read_design(design.bit), download=True)
                stopped = True
        finally:
            _logic.pool.take_back(reusable=stopped)


@contextmanager
def _turn() -> Iterator[None]:
    if os.getpid() != _logic.process:
        raise AcceleratorError(
            "a forked process cannot share its parent's buffers; "
            'start it with multiprocessing\'s "spawn" method'
        )
    with lock.exclusive():
        try:
            yield
        finally:
            _free_if_asked()


def _free_if_asked() -> None:
    if _logic.frees_after_turn:
        _logic.frees_after_turn = False
        _logic.pool.free_idle()


def _identified(loaded: LoadedDesign, ip: Ip) -> Ip:
    if ip.name not in loaded.identified:
        try:
            located = loaded.locate(ip)
            for each in loaded.instances[ip.name]:
                require_identity(each, located)
        except AcceleratorError as error:
            raise AcceleratorError(f"cannot use {loaded.design.bit}: {error}") from error
        loaded.identified[ip.name] = located
    return loaded.identified[ip.name]


def _become_idle(instances: Sequence[Instance]) -> bool:
    deadline = time.monotonic() + instance.GRACE_SECONDS
    return all(each.becomes_idle(deadline) for each in instances)
