"""The open flow is within 15 % of Vitis or slower, and the docs' figures are today's."""

import pytest

from pqflow import paths
from scripts import calibrate, run_examples

pytestmark = pytest.mark.slow


def page(name):
    return (paths.HLS.parent / "docs" / name).read_text()


@pytest.mark.parametrize("case", calibrate.CASES, ids=lambda case: case.name)
def test_latency_does_not_flatter(case):
    assert calibrate.latency(case) >= 0.85 * case.latency
    assert calibrate.latency_row(case) in page("calibration.md")


def test_a_bus_copy_is_as_deep_as_in_vitis():
    fft = next(case for case in calibrate.CASES if case.name == "fft")
    copies = [loop for loop in fft.design().loops if loop.label == "copy"]
    assert [(loop.ii, loop.depth) for loop in copies] == [(1, 3)] * 4


@pytest.mark.parametrize("example", run_examples.EXAMPLES, ids=lambda e: e.top + e.knob)
def test_example_passes_its_bench_in_the_stated_cycles(example):
    assert run_examples.cycles_cells(example) in page("extending.md")
