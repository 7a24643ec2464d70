"""The blocks that HAETAE's IPs share, against the plain model."""

import runpy

import pytest

from pqflow import paths
from tests.haetae.kernels.support import named_check

CHECKS = (
    "model",
    "parameters",
    "rounding",
    "transforms",
    "uniform",
    "starved_uniform",
    "mu",
    "challenge",
    "packing",
)


@pytest.mark.parametrize("check", CHECKS)
def test_blocks(check):
    assert named_check("haetae_verify", "blocks.cpp", check) == "passed\n"


def test_the_tables_are_the_scripts():
    script = runpy.run_path(str(paths.PROJECT / "scripts" / "make_haetae_tables.py"))
    assert script["HEADER"].read_text() == script["render"](), "run scripts/make_haetae_tables.py"
