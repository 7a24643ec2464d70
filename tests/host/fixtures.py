"""Accelerators that the host's tests share, on Falcon unless they name another scheme."""

import functools

import pytest

from pqfpga import Accelerator
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.kat import rsp_store


@pytest.fixture(params=list(PARAMETER_SETS))
def params(request):
    return PARAMETER_SETS[request.param]


@pytest.fixture(params=["csim", "rtl"])
def backend(request):
    return request.param


@pytest.fixture(scope="session")
def accelerators():
    """accelerators(scheme, backend) is shared by all tests, so each also follows other calls."""
    opened = []

    @functools.cache
    def get(name, backend):
        opened.append(Accelerator(name, backend=backend))
        return opened[-1]

    yield get
    for accelerator in opened:
        accelerator.close()


@pytest.fixture
def acc(accelerators, params, backend):
    return accelerators(params.name, backend)


@pytest.fixture
def csim(accelerators, params):
    return accelerators(params.name, "csim")


@pytest.fixture
def record(params):
    """NIST's record 0, which the project stores."""
    return rsp_store.load_first_record(params.name)
