"""Each build of an IP that a shipped overlay has, put on the RTL behind the back end "rtl"."""

from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import pytest

from pqflow.build.knobs import kernel_of
from pqflow.device import open_device, open_kernel
from pqflow.reports.summary import variant_of
from pqfpga.backends.fabric import missing_ip
from pqfpga.runtime.scheme import EXPAND, SIGN
from pqplatform.overlay import OverlayIp, shipped_overlays
from tests.support.devices import replace_backend
from tests.support.families import case
from tests.support.profile import Profile


class Build(NamedTuple):
    profile: Profile
    ip: OverlayIp
    clock_mhz: float  # the highest at which it is shipped

    @property
    def roles(self):
        return self.profile.roles_of(self.ip.top)

    @property
    def checked_operations(self):
        """Those of the known answers that use it. An expander is checked by signing."""
        return [SIGN if role == EXPAND else role for role in self.roles]


def shipped_builds(profile):
    overlays = sorted(shipped_overlays(), key=lambda overlay: overlay.clock_mhz)
    builds = {
        variant_of(ip): Build(profile, ip, overlay.clock_mhz)
        for overlay in overlays
        for ip in overlay.ips
    }
    return {name: build for name, build in sorted(builds.items()) if build.roles}


def each_shipped_build(profile):
    """With a steady memory, and with random stalls and random initial registers."""
    return pytest.mark.parametrize(
        ("build", "stall_seed"),
        [
            case(profile, build, seed, id=f"{name}-{kind}", marks=[pytest.mark.full])
            for name, build in shipped_builds(profile).items()
            for kind, seed in (("steady", None), ("stalls", 1))
        ],
    )


@contextmanager
def on_the_rtl(monkeypatch, build, stall_seed):
    """Any IP that the build does not serve as is a C model. It fails if the build never ran."""
    replaced = {build.profile.top(role) for role in build.roles}
    with ExitStack() as opened:
        kernel, options = kernel_of(build.ip), {"clock_mhz": build.clock_mhz, "progress": False}
        device = opened.enter_context(open_kernel(kernel, "rtl", stall_seed=stall_seed, **options))

        def open_devices(ip):
            if ip.name == build.ip.top:
                return [device]
            if ip.name in replaced or ip.name not in build.profile.tops:
                raise missing_ip("under test", ip.name, [build.ip.top])
            return [opened.enter_context(open_device(ip.name, "csim", progress=False))]

        replace_backend(monkeypatch, "rtl", open_devices)
        yield
        assert device.cycles
