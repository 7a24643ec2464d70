"""The driver on top of devices that a test has opened itself."""

from pqflow.device import open_device
from pqfpga import Accelerator, backends
from pqfpga.backends.simulation import Simulation
from pqfpga.runtime.registers import Instances


def fabric_with(top, device):
    """`device` stands for the IP `top`, and stays open. The other IPs are C models."""

    def opener(ip, release):
        if ip.name == top:
            return Instances(ip, [device])
        return Instances(ip, [release.enter_context(open_device(ip.name, "csim"))])

    return Simulation(opener)


def accelerator_with(monkeypatch, scheme, top, device):
    backend = backends.BACKENDS["rtl"]._replace(open_fabric=lambda *_: fabric_with(top, device))
    monkeypatch.setitem(backends.BACKENDS, "rtl", backend)
    return Accelerator(scheme, backend="rtl")
