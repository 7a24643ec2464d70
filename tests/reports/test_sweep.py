"""`run_test.py --sweep`."""

import json
import re
from pathlib import Path

import pytest

from pqflow import paths
from pqflow.build.kernel import project_tops
from pqflow.build.knobs import knob_names
from pqflow.cli import main
from pqflow.reports import store, sweeps
from pqflow.sweep import settings
from tests.sweeps.local_cluster import build_folder

HERE = Path(__file__).parent
LANES = ["-t", "lanes", "--src", str(HERE / "lanes.cpp"), "--tb", str(HERE / "lanes_tb.cpp")]
MANY = ",".join(map(str, range(129)))


@pytest.fixture(autouse=True)
def own_build_folder(tmp_path, monkeypatch):
    """No saved point may stand in for the work that is tested."""
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(build_folder(tmp_path / "build")))


def test_named_knobs_give_every_combination_once():
    assert settings.grid({"A": [1, 2, 1], "B": [8]}) == [{"A": 1, "B": 8}, {"A": 2, "B": 8}]


def test_by_default_only_knobs_of_parallelism_are_swept():
    assert settings.one_at_a_time(knob_names("fft")) == [{"FFT_STAGES": n} for n in (1, 2, 4)]
    swept = {
        name for point in settings.one_at_a_time(knob_names("falcon_keygen")) for name in point
    }
    assert "SOLVER_LOG_LANES" in swept
    assert "KEYGEN_CANDIDATES" in set(knob_names("falcon_keygen")) - swept


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["-t", "fft", "--sweep", "STAGES=1,2"],
            "there is no knob STAGES; the knobs are DOUBLE_CYCLES, FFT_STAGES",
        ),
        (["-t", "keccak", "--sweep"], "keccak has no knob to sweep by default"),
        (["-t", "falcon", "--sweep"], "--sweep goes with one IP"),
        (["-t", "fft", "--sweep", f"FFT_STAGES={MANY}", "--clock", "100,250"], "limit is 256"),
        (["-t", "fft", "--sweep", "--clock", "100,300"], "models clocks up to 250 MHz"),
        ([*LANES[:4], "--sweep", "LANES=1"], "needs --tb"),
        ([*LANES, "--sweep", "LANES=3"], "no point of the sweep of lanes could be built"),
    ],
)
def test_a_sweep_that_cannot_work_says_why(arguments, message, capsys):
    assert main(arguments) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("text", ["FFT_STAGES", "FFT_STAGES=1,", "FFT_STAGES=1;2", "=1"])
def test_malformed_values_are_a_mistake_of_usage(text, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["-t", "fft", "--sweep", text])
    assert "is not NAME=N,N" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-t fft --jobs 2", "--jobs goes with --sweep or -v 1"),
        ("--report --scheduler 127.0.0.1:1", "--scheduler goes with --sweep or -v 1"),
        ("-t fft --sweep --jobs 2 --scheduler 127.0.0.1:1", "--jobs does not go with"),
        ("-t fft --sweep --jobs 0", "not a whole number from 1 up"),
        ("-t fft --sweep --scheduler=", "is not an address"),
        ("-t fft --sweep --scheduler 127.0.0.1:65536", "is not an address"),
        ("-t fft --measure cycles", "--measure goes with --sweep"),
        ("-t fft --sweep --measure power", "is not a list of cycles, area, vivado"),
        ("-t fft --sweep --measure area,vivado", "name one of them"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(line, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(line.split())
    assert message in capsys.readouterr().err


def test_the_manual_lists_every_knob_with_its_tops_and_default():
    page = (paths.PROJECT / "docs" / "sweeps.md").read_text()
    rows = re.findall(r"^\| `([A-Z_]+)` \| (.*?) \| (.*?) \|", page, re.MULTILINE)
    tops = {}
    for top in project_tops():
        for name in knob_names(top):
            tops.setdefault(name, []).append(f"`{top}`")
    assert {name: listed for name, listed, _ in rows} == {n: ", ".join(t) for n, t in tops.items()}
    source = "".join(file.read_text() for file in paths.HLS.rglob("*.hpp"))
    for name, _, values in rows:
        (default,) = re.findall(rf"#define PQFPGA_{name} (.*)", source)
        if not default.isdigit():
            (default,) = re.findall(rf"\b{default.rpartition('::')[2]} = (\d+);", source)
        assert f"**{default}**" in values, name


@pytest.mark.slow
def test_more_lanes_take_fewer_cycles_and_more_multipliers(capsys):
    assert main([*LANES, "--sweep", "LANES=1,3,4"]) == 0
    folder = store.reports_dir() / "open" / "zcu104-250" / "sweeps"
    one, refused, four = json.loads((folder / "lanes.json").read_text())["points"]
    assert 256 < one["cycles"] < 300
    assert 64 < four["cycles"] < 110
    assert (one["dsp"], four["dsp"]) == (1, 4)
    assert "the lanes must divide 256" in refused["error"]
    assert f"| LANES=4 | {four['cycles']} | {four['lut']:,} |" in (folder / "lanes.md").read_text()
    plot = (folder / "lanes.svg").read_text()
    assert ("LANES=4" in plot, "LANES=3" in plot, "Area by Yosys" in plot) == (True, False, True)
    assert "Verilator" in capsys.readouterr().out
    assert store.load_reports() == []

    with_area = (folder / "lanes.json").read_text()
    assert main([*LANES, "--sweep", "LANES=4", "--measure", "cycles"]) == 0
    assert (folder / "lanes.json").read_text() == with_area
    (quick,) = json.loads((folder / "lanes-cycles.json").read_text())["points"]
    assert (quick["cycles"], quick["lut"]) == (four["cycles"], None)


@pytest.mark.slow
def test_clocks_alone_give_times_and_kinds_of_call_and_a_missed_ii_its_figures(tmp_path):
    (tmp_path / "carried.cpp").write_text(
        "double carried(double x, int n) {\n  double sum = 0;\n"
        "  for (int i = 0; i < n; i++) {\n#pragma HLS pipeline II = 1\n    sum += x;\n  }\n"
        "  return sum;\n}\n"
    )
    (tmp_path / "bench.cpp").write_text(
        "double carried(double, int);\n"
        "int main() { return carried(1, 50) + carried(1, 50) + carried(1, 2) != 102; }\n"
    )
    own = ["--src", str(tmp_path / "carried.cpp"), "--tb", str(tmp_path / "bench.cpp")]
    assert main(["-t", "carried", *own, "--sweep", "--clock", "100,250", "--measure=cycles"]) == 0
    (result,) = sweeps.load_sweeps()
    slow, fast = result["points"]
    assert slow["cycles"] < fast["cycles"]  # an addition takes fewer cycles at a slower clock
    points, kinds = sweeps.tables(result)
    assert [row[1:4] for row in points.rows] == [
        ["100", f"{slow['cycles']:,}", f"{slow['cycles'] / 100:.3f}"],
        ["250", f"{fast['cycles']:,}", f"{fast['cycles'] / 250:.3f}"],
    ]
    assert all("II=1 is missed" in row[-1] for row in points.rows)
    assert [(row[0], "n=50" in row[1], row[2], row[-1]) for row in kinds.rows[:2]] == [
        ("100 MHz", True, "2", f"{slow['calls'][0]:,}"),
        ("100 MHz", False, "1", f"{slow['calls'][2]:,}"),
    ]


def test_a_dry_run_lists_the_points_and_checks_their_knobs(capsys):
    dry = ["-t", "fft", "--dry-run", "--clock", "100,250", "--sweep"]
    assert main([*dry, "FFT_STAGES=1,2"]) == 0
    assert "4 points: FFT_STAGES=1" in capsys.readouterr().out
    assert main([*dry, "FFT_STAGSE=1,2"]) == 1
    assert "no knob FFT_STAGSE" in capsys.readouterr().err
