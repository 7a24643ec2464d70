"""Accelerators on devices that a test has opened, watches, or makes fail.

The library calls them as functions, one whole run at a time. See pqfpga/backends/functions.py.
"""

from contextlib import ExitStack
from typing import NamedTuple
from unittest import mock

import numpy as np

from pqflow.device import open_device
from pqfpga import Accelerator, backends, families
from pqfpga.backends import functions
from pqfpga.runtime.interface import SELECT_OWN_KEYS
from pqfpga.runtime.registers import Ip


def replace_backend(monkeypatch, name, open_devices):
    """From now on that back end's instances of an Ip are what `open_devices` gives for it."""

    def open_fabric(scheme, overlay, download):
        return functions.open_fabric(scheme, open_devices)

    replacement = backends.BACKENDS[name]._replace(open_fabric=open_fabric)
    monkeypatch.setitem(backends.BACKENDS, name, replacement)


def accelerator_on(scheme, open_devices):
    fabric = functions.open_fabric(scheme, open_devices)
    backend = backends.BACKENDS["csim"]._replace(open_fabric=lambda *_: fabric)
    with mock.patch.dict(backends.BACKENDS, csim=backend):
        return Accelerator(scheme, backend="csim")


def accelerator_with(scheme, top, device):
    """`device` stands for the IP `top`, and stays open. The other IPs are C models."""
    return accelerator_on(
        scheme, lambda ip: [device if ip.name == top else open_device(ip.name, "csim")]
    )


class Run(NamedTuple):
    """One start. Its arrays are the library's own memory: never touch them after close()."""

    ip: Ip
    instance: int
    role: str
    selector: int
    count: int
    jobs: np.ndarray
    results: np.ndarray
    key: np.ndarray | None
    key_bytes: int
    is_blank: bool

    def __repr__(self):
        return f"<{'blank ' * self.is_blank}{self.role} of {self.count} on {self.instance}>"


class Watch:
    """`acc` runs on C models, and each run is noted in `runs`.

    `before` and `after` are called around each that is not a blank call. They may raise, or change
    the results. If `after` gives a number, the IP returns that.
    """

    def __init__(self, scheme, instances=1, cycles=None):
        self.runs = []
        self.before = self.after = lambda run: None
        self._instances, self._cycles, self._opened = instances, cycles, ExitStack()
        self._roles = {
            (operation.ip.name, operation.parameter_set): role
            for each in families.family_of(scheme).schemes
            for role, operation in each.operations.items()
        }
        self.acc = accelerator_on(scheme, self.open_devices)

    def open_devices(self, ip):
        return [_Watched(self, ip, number) for number in range(self._instances)]

    def roles(self, *, blank=False):
        return [run.role for run in self.runs if run.is_blank == blank]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.acc.close()
        self._opened.close()


class _Watched:
    def __init__(self, watch, ip, number):
        self._watch, self._ip, self._number = watch, ip, number
        self._device = watch._opened.enter_context(open_device(ip.name, "csim"))
        self.cycles = watch._cycles

    def call(self, *values, max_cycles):
        jobs, results, selector, count, _, _, *keyed = values
        key, key_bytes = keyed if keyed and keyed[1] else (None, 0)
        role = self._watch._roles[self._ip.name, selector & ~SELECT_OWN_KEYS]
        is_blank = not jobs.any() and (key is None or not key.any())
        run = Run(
            self._ip, self._number, role, selector, count, jobs, results, key, key_bytes, is_blank
        )
        self._watch.runs.append(run)
        if not is_blank:
            self._watch.before(run)
        returned = self._device.call(*values, max_cycles=max_cycles)
        replaced = None if is_blank else self._watch.after(run)
        return replaced if isinstance(replaced, int) else returned
