import pytest

from pqfpga import Accelerator
from tests.support.families import FAMILIES, family_of_scheme


@pytest.fixture(
    scope="module", params=[scheme for family in FAMILIES for scheme in family.schemes.values()]
)
def csim(request):
    """Of every scheme, unless a test narrows that with families.on_schemes."""
    with Accelerator(request.param, backend="csim") as accelerator:
        yield accelerator


@pytest.fixture(scope="module")
def key_pair(csim):
    return csim.keygen(seed=family_of_scheme(csim.scheme).seed("the security tests' key"))
