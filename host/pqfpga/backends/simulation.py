"""The rtl and csim back ends: IPs that the open flow builds and simulates."""

import importlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from pqflow.build import tools
from pqflow.build.knobs import buildable_overlay, kernel_of
from pqflow.device import DeviceGroup, open_device
from pqflow.errors import FlowError
from pqplatform.forking import no_fork
from pqplatform.overlay import Overlay

from ..errors import AcceleratorError
from ..runtime import forks
from ..runtime.driver import Fabric, missing_ip
from ..runtime.registers import Device, Instances, Ip, Words
from ..runtime.turns import Turns
from . import Kind
from .blank import run_blank_calls

# Builds an IP's instances, and puts their release on the stack.
Opener = Callable[[Ip, ExitStack], Instances]

# What the open flow schedules for when no overlay names a clock.
DEFAULT_CLOCK_MHZ = 250
# On csim a start is one function call, which Ctrl-C has to wait for. A job takes milliseconds.
MAX_CSIM_JOBS = 64

# In a forked child, the devices that other threads were running. Even closing one would take locks
# that nobody is left to release.
_abandoned: list[object] = []


@contextmanager
def _flow_errors() -> Iterator[None]:
    try:
        yield
    except FlowError as error:
        raise AcceleratorError(str(error)) from error


class SimulatedDevice:
    """One IP with a memory of its own. The flow's errors become the driver's."""

    def __init__(
        self,
        backend: Kind,
        ip_name: str,
        *,
        stall_seed: int | None = None,
        progress: bool = True,
    ) -> None:
        with _flow_errors():
            self._device = open_device(ip_name, backend, stall_seed=stall_seed, progress=progress)

    def write(self, offset: int, value: int) -> None:
        with _flow_errors():
            self._device.write(offset, value)

    def read(self, offset: int) -> int:
        with _flow_errors():
            return self._device.read(offset)

    def map(self, array: Words, *, writable: bool) -> int:
        with _flow_errors():
            return self._device.map(array, writable=writable)

    def unmap(self, address: int) -> None:
        with _flow_errors():
            self._device.unmap(address)

    def run(self, max_cycles: int) -> None:
        with _flow_errors():
            self._device.run(max_cycles)

    @property
    def cycles(self) -> int | None:
        return self._device.cycles

    def close(self) -> None:
        self._device.close()


class Simulation:
    """The driver's Fabric. It builds an IP on first use, and lets one thread at a time run it."""

    def __init__(
        self,
        opener: Opener,
        overlay: str | None = None,
        clock_mhz: float | None = None,
        max_jobs: int | None = None,
    ) -> None:
        self.overlay = overlay
        self.clock_mhz = clock_mhz
        self.max_jobs = max_jobs
        self._opener = opener
        self._opened: dict[str, Instances] = {}
        self._releases: defaultdict[str, ExitStack] = defaultdict(ExitStack)
        self._turns: dict[str, Turns] = {}
        forks.register(self)

    @contextmanager
    def claim(self, ip: Ip) -> Iterator[Instances]:
        with self._turns.setdefault(ip.name, Turns()).take(), _flow_errors():
            try:
                if ip.name not in self._opened:
                    self._opened[ip.name] = self._opener(ip, self._releases[ip.name])
                opened = self._opened[ip.name]
                yield Instances(ip, opened.devices, opened.wait)
            except BaseException:
                # The IP may have been left mid-run, by Ctrl-C for one.
                self._release_after_failure(ip.name)
                raise

    def clear(self, ip: Ip, parameter_set: int) -> None:
        if ip.name in self._opened:
            with self.claim(ip) as instances:
                run_blank_calls(instances, parameter_set)

    def after_fork(self) -> None:
        for ip_name, turns in list(self._turns.items()):
            if turns.is_another_threads():
                del self._turns[ip_name]
                _abandoned.extend(
                    held.pop(ip_name, None) for held in (self._opened, self._releases)
                )

    def close(self) -> None:
        for ip_name in list(self._opened):
            self._release(ip_name)

    def _release_after_failure(self, ip_name: str) -> None:
        opened = self._opened.get(ip_name)
        try:
            if opened and not opened.is_disposable:
                # It was reset, and a reset clears no RAM.
                with suppress(AcceleratorError, FlowError):
                    run_blank_calls(opened)
        finally:
            self._release(ip_name)

    def _release(self, ip_name: str) -> None:
        self._opened.pop(ip_name, None)
        self._releases[ip_name].close()


def alone(open_one: Callable[[str], SimulatedDevice]) -> Opener:
    """One instance of any IP."""

    def opener(ip: Ip, release: ExitStack) -> Instances:
        device = open_one(ip.name)
        release.callback(device.close)
        return Instances(ip, [device], is_disposable=True)

    return opener


def _open_in_overlay(kind: Kind, overlay: Overlay, ip: Ip, release: ExitStack) -> Instances:
    """A call runs one IP at a time, so only the instances of that IP contend for the memory."""
    entry = next((entry for entry in overlay.ips if entry.top == ip.name), None)
    if entry is None:
        raise missing_ip(overlay.name, ip.name, [entry.top for entry in overlay.ips])
    group = release.enter_context(DeviceGroup(kind, clock_mhz=overlay.clock_mhz))
    devices = [group.open(kernel_of(entry)) for _ in range(entry.count)]

    def wait(started: Sequence[Device], max_cycles: int) -> int | None:
        with _flow_errors():
            return group.run([device for device in devices if device in started], max_cycles)

    return Instances(ip, devices, wait, is_disposable=True)


def open_fabric(kind: Kind, overlay: str | os.PathLike[str] | None, download: bool) -> Fabric:
    if not download:
        raise ValueError(f"download=False attaches to a board; {kind} has nothing loaded")
    if kind == "rtl":
        # Now, since the flow would import it within a call, and without this lock.
        with no_fork:
            importlib.import_module("pqflow.build.hardware")
    max_jobs = MAX_CSIM_JOBS if kind == "csim" else None
    if overlay is None:
        clock_mhz = DEFAULT_CLOCK_MHZ if kind == "rtl" else None
        return Simulation(alone(partial(SimulatedDevice, kind)), None, clock_mhz, max_jobs)
    try:
        definition = buildable_overlay(overlay)
    except FlowError as error:
        raise ValueError(str(error)) from error
    return Simulation(
        partial(_open_in_overlay, kind, definition),
        definition.name,
        definition.clock_mhz if kind == "rtl" else None,
        max_jobs,
    )


def versions(kind: Kind) -> list[str]:
    finders = (tools.verilator, tools.clang, tools.cxx) if kind == "rtl" else (tools.cxx,)
    with _flow_errors():
        # What a tool prints in brackets is where it was built.
        return [re.sub(r" \(.*?\)", "", find_tool().version) for find_tool in finders]
