"""A process that loses its place among the vectors is stopped in C simulation."""

import pytest

from pqflow.build import bench
from pqflow.build.kernel import project_bench
from pqflow.errors import BenchError
from tests.mldsa.faults import MISREAD_HEADERS
from tests.support.planted import broken_kernel

TOP = "mldsa_expand_privkey"


@pytest.mark.parametrize("claim", MISREAD_HEADERS)
def test_a_misread_header_ends_the_bench(claim, capfd):
    with pytest.raises(BenchError, match="Aborted"):
        bench.run_csim(broken_kernel(TOP, MISREAD_HEADERS[claim]), project_bench(TOP))
    assert claim in "".join(capfd.readouterr())
