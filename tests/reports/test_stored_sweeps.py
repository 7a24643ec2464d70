"""Reading stored sweeps, and their tables and charts."""

import json
from pathlib import Path

import pytest

from pqflow.reports import ReportError, store, sweeps

# As the first release wrote them, for --sweep LANES=1,3,4.
RELEASED = Path(__file__).with_name("lanes_sweep_0.1.0.json")
RELEASED_TABLE = RELEASED.with_suffix(".txt")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "reports_dir", lambda: tmp_path)
    file = tmp_path / "open" / "zcu104-250" / "sweeps" / "lanes.json"
    store.replace_file(file, RELEASED.read_bytes())
    return file


def test_a_sweep_of_the_first_release_opens_whole(stored):
    (result,) = sweeps.load_sweeps()
    for point, old in zip(
        result["points"], json.loads(RELEASED.read_text())["points"], strict=True
    ):
        assert old.items() <= point.items()
    assert sweeps.table(result).markdown() + "\n" == RELEASED_TABLE.read_text()
    assert sweeps.path_of(result) == stored
    plot = sweeps.chart(result)
    assert ("LANES=4" in plot, "LANES=3" in plot, "Yosys" in plot) == (True, False, True)


@pytest.mark.parametrize("points", [None, [3], [{"error": None}]])
def test_a_damaged_sweep_is_named(stored, points):
    store.write_json(stored, {**json.loads(RELEASED.read_text()), "points": points})
    with pytest.raises(ReportError, match=r"lanes\.json is not a sweep"):
        sweeps.load_sweeps()
