"""The blocks that HAETAE's IPs share, against the plain model."""

import runpy
from pathlib import Path

import pytest

from pqflow import paths
from pqflow.build import bench, hardware, native, tools
from pqflow.build.kernel import Kernel

HERE = Path(__file__).parent
CHAIN = Kernel(HERE / "commit_chain.cpp", "commit_chain", [paths.HLS])
CHAIN_BENCH = HERE / "commit_chain_tb.cpp"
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
    program = native.link([native.compile_object(CHAIN, HERE / "blocks.cpp", progress=False)])
    assert tools.Tool(program).run(check) == "passed\n"


def test_the_blocks_in_a_chain():
    bench.run_csim(CHAIN, CHAIN_BENCH, progress=False)  # raises unless the bench passes


@pytest.mark.full
@pytest.mark.parametrize("stall_seed", [None, 1])
def test_the_chain_in_rtl(stall_seed):
    design = hardware.compile_kernel(CHAIN, progress=False)
    bench.run_cosim(CHAIN, CHAIN_BENCH, design, stall_seed=stall_seed, progress=False)


def test_the_tables_are_the_scripts():
    script = runpy.run_path(str(paths.PROJECT / "scripts" / "make_haetae_tables.py"))
    assert script["HEADER"].read_text() == script["render"](), "run scripts/make_haetae_tables.py"
