"""Every module is Verilog-2005 and free of Verilator's warnings, in its unusual shapes too."""

import pytest

from pqflow import paths
from pqflow.build import tools
from tests.rtl.rtl_build import LIBRARY

SHAPES = [file.stem for file in LIBRARY] + [
    "pq_dadd LATENCY=5",
    "pq_dmul LATENCY=5",
    "pq_sitod LATENCY=3",
    "pq_dtosi LATENCY=2",
    "pq_mul A_WIDTH=65 B_WIDTH=1 Y_WIDTH=64 LATENCY=1",
    "pq_udiv WIDTH=1",
    "pq_ram DEPTH=1 ADDR_WIDTH=1",
    "pq_fifo DEPTH=1",
    "pq_fifo DEPTH=3",
    "pq_axi_master READS=0 WRITES=0",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_no_warnings(shape):
    module, *parameters = shape.split()
    flags = ["--lint-only", "-Wall", "--default-language", "1364-2005", "-y", paths.RTL]
    flags += [f"-G{parameter}" for parameter in parameters]
    # A warning makes Verilator fail, and `run` then raises with its text.
    assert "%Warning" not in tools.verilator().run(*flags, paths.RTL / f"{module}.v")
