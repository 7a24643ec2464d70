"""An accelerator and a key pair of each scheme."""

import pytest

from pqfpga import Accelerator
from tests.support.families import profile_of, schemes


@pytest.fixture(scope="module", params=schemes())
def csim(request):
    """Of every scheme, unless a test narrows that with families.on_schemes."""
    with Accelerator(request.param, backend="csim") as accelerator:
        yield accelerator


@pytest.fixture(scope="module")
def key_pair(csim):
    profile, parameter_set = profile_of(csim.scheme)
    return csim.keygen(seed=profile.seed("the security tests' key", parameter_set))
