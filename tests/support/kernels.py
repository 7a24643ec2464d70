"""What the tests of a family's kernels share: their devices, and the programs beside them."""

import pytest

from pqflow.build import native, tools
from pqflow.build.kernel import project_kernel
from pqflow.device import open_device

# For a fixture of device_fixture.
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


def program_at(top, path):
    """That source, compiled as the top is."""
    built = native.compile_object(project_kernel(top), path, progress=False)
    return tools.Tool(native.link([built]))
