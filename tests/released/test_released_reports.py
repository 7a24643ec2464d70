"""The reports that release e8df08e wrote open in the page, in a comparison and in a rerun."""

import json
from pathlib import Path

import pytest

from pqflow import reports
from pqflow.area.estimate import Area
from pqflow.cli import main
from pqflow.reports import changes, runs, store, verdicts
from pqplatform.boards import Resources
from tests.reports.report_samples import BOARD, KERNEL, design_of, loop

HERE = Path(__file__).parent
PLACES = {
    "open-report.json": "reports/open/zcu104-250/scale.json",
    "report.json": "reports/vitis/zcu104-250/scale.json",
    "overlay-report.json": "reports/vitis/zcu104-300/mine.json",
    "profile.json": "profiles/lanes.json",
}


@pytest.fixture(autouse=True)
def build_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))
    for name, place in PLACES.items():
        store.replace_file(tmp_path / place, (HERE / name).read_bytes())


def test_the_page_has_them_all_and_leaves_them_as_they_were(tmp_path):
    assert main(["--report"]) == 0
    page = store.page_files()[1].read_text()
    for shown in (
        "| 2,210 (of all calls) | 1,500 | 1,900 | 12 | 1.5 | 0 | passed (Verilator 5.052, undated)",
        "| 4,310 (of all calls) | 1,800 | 2,100 | 11 | 1.5 | 1 |",
        "timing met at 250 MHz (Vivado 2023.2, undated)",
        "This older report has only the min, mean and max",
        "lanes: call 1 of 1, at an assumed 250 MHz, by Verilator, undated.",
    ):
        assert shown in page
    for name, place in PLACES.items():
        assert (tmp_path / place).read_bytes() == (HERE / name).read_bytes()


def test_they_are_compared_by_their_names(capsys):
    assert main(["--compare", "scale", "mine"]) == 0
    table = capsys.readouterr().out
    assert "| open | 250 | 1.5 | 0 | 12 | 1,900 | 1,500 | 2,210 |" in table
    assert "| vitis | 250 | 1.5 | 1 | 11 | 2,100 | 1,800 | 4,310 |" in table
    assert "Area by Vivado 2023.2, with timing met at 250 MHz." in table


def test_a_rerun_compares_with_one_and_keeps_its_cycles(tmp_path):
    path = tmp_path / PLACES["open-report.json"]
    old = runs.load(path)
    with verdicts.at_stake(path, KERNEL, "synthesis"):
        area = Area("Yosys 0.69", Resources(3000, 1900, 12, 1.5, 0), [])
        reports.write_open_report(KERNEL, BOARD, 250, design_of([loop("row", "columns", 2)]), area)
    new = runs.load(path)
    assert {
        "  files: that run did not record its source",
        "  II of row/columns: 1 -> 2",
        "  LUT: 1,500 -> 3,000 (+100.0%)",
    } < {*changes.describe(old, new.without(["simulation"]))}
    assert (new.simulation["max"], new.stale) == (
        2210,
        {"simulation": "its source was not recorded"},
    )
    written, released = (json.loads(each.read_text()) for each in (path, HERE / "open-report.json"))
    assert written["cosim"] is None and written.keys() > released.keys()
