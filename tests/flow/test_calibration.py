"""The open flow is within 4 % of Vitis or slower, and the docs' figures are today's."""

import pytest

from pqflow import paths
from scripts import calibrate, run_examples

pytestmark = pytest.mark.slow


def page(name):
    return (paths.HLS.parent / "docs" / name).read_text()


@pytest.mark.parametrize("case", calibrate.CASES, ids=lambda case: case.name)
def test_latency_does_not_flatter(case):
    assert calibrate.latency(case) >= (1 - calibrate.TOLERANCE) * case.latency
    if case.loop:
        assert calibrate.main_loop(case)[0] >= case.loop[0]
    assert calibrate.latency_row(case) in page("internals/calibration.md")


def test_the_script_rewrites_its_tables_and_keeps_the_prose(tmp_path, monkeypatch):
    copy = tmp_path / "calibration.md"
    copy.write_text(page(f"internals/{copy.name}"))
    monkeypatch.setattr(calibrate, "PAGE", copy)
    monkeypatch.setattr(calibrate, "latency", lambda case: 2 * case.latency)
    monkeypatch.setattr(calibrate, "main_loop", lambda _: (3, 4))
    monkeypatch.setattr(calibrate, "area", lambda case: case.area * 2)
    monkeypatch.setattr("sys.argv", ["calibrate.py"])
    calibrate.main()
    text = copy.read_text()
    assert "| 32 multiply-adds | 300 / 250 | 1,030 | 2,060 | +100.0% | 1, 6 | 3, 4 |" in text
    assert "| NTT | 7,278 / 14,556 | 4,016 / 8,032 | 30 / 60 | 2.5 / 5 |" in text
    assert text.endswith(page(f"internals/{copy.name}").rpartition("<!-- end -->")[2])


def test_a_bus_copy_is_as_deep_as_in_vitis():
    fft = next(case for case in calibrate.CASES if case.name == "fft")
    copies = [loop for loop in fft.design().loops if loop.label == "copy"]
    assert [(loop.ii, loop.depth) for loop in copies] == [(1, 3)] * 4


@pytest.mark.parametrize("example", run_examples.EXAMPLES, ids=lambda e: e.top + e.knob)
def test_example_passes_its_bench_in_the_stated_cycles(example):
    assert run_examples.cycles_cells(example) in page("internals/thesis-examples.md")
