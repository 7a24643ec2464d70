"""What the tests of HAETAE's kernels share: their devices, and the programs beside them."""

from pathlib import Path

import pytest

from pqflow.build import native, tools
from pqflow.build.kernel import project_kernel
from pqflow.device import open_device
from tests.haetae.profile import HAETAE

each_mode = pytest.mark.parametrize("mode", HAETAE.schemes)
# For a fixture of device_fixture. host/test_shipped_builds.py has the rest on the RTL, with stalls.
on_the_rtl_too = pytest.mark.parametrize(
    "device", ["csim", pytest.param("rtl", marks=pytest.mark.slow)], indirect=True
)


def device_fixture(top):
    """The C model, unless a test says otherwise."""

    @pytest.fixture(scope="module")
    def device(request):
        with open_device(top, getattr(request, "param", "csim"), progress=False) as opened:
            yield opened

    return device


def program_of(top, source):
    """A program beside this file, compiled as that top is."""
    path = Path(__file__).with_name(source)
    built = native.compile_object(project_kernel(top), path, progress=False)
    return tools.Tool(native.link([built]))


def named_check(top, source, check):
    """What such a program prints for one of its checks."""
    return program_of(top, source).run(check)
