"""--label, what a rerun prints, and --compare, through the command line."""

import csv
import io
from functools import partial

import pytest

from pqflow import paths, reports
from pqflow.area.estimate import Area
from pqflow.build import bench, hardware
from pqflow.build.bench import Call
from pqflow.build.kernel import Bench, Kernel
from pqflow.build.knobs import kernel_of
from pqflow.cli import main, open_stages, profile
from pqflow.device import open_kernel
from pqflow.device.instrumented import open_instrumented
from pqflow.errors import BenchError, MissingToolError, NoSuchCallError
from pqflow.reports import labels, provenance, runs, store, summary
from pqplatform.boards import Resources
from pqplatform.overlay import load_overlay
from tests.reports.report_samples import (
    BOARD,
    HOSTILE_LABELS,
    KERNEL,
    SAMPLES,
    design_of,
    write_open,
    write_vitis,
)

# Each instance of the loop reads four words of one RAM, and so misses its II unless that is split.
SOURCE = """
#include <stdint.h>
template <int K> uint32_t part(uint32_t n) {
  static uint32_t a[64];
  // PRAGMA
  uint32_t sum = 0;
fill:
  for (uint32_t i = 0; i < 64; i++) a[i] = (i ^ n) + K;
quads:
  for (uint32_t i = 0; i < 16; i++) {
#pragma HLS pipeline II = 1
    sum += a[4 * i] + a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3];
  }
  return sum;
}
#ifndef FIRST
#define FIRST 1
#endif
uint32_t total(uint32_t n) { return part<FIRST>(n) + part<7>(n) + part<8>(n); }
"""
SPLIT = "#pragma HLS array_partition variable = a type = cyclic factor = 4"


class Desk:
    """The real compiler. In place of Yosys and Verilator, which take seconds, figures follow II."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        self.write("")
        (folder / "tb.cpp").write_text("int main() {}\n")

    def write(self, pragma):
        (self.folder / "k.cpp").write_text(SOURCE.replace("// PRAGMA", pragma))

    def call(self, *arguments, status=0):
        self._capsys.readouterr()
        found = main(arguments)
        self.out, self.err = self._capsys.readouterr()
        assert found == status, self.err
        return self.out

    def run(self, options, *more, status=0):
        files = ("--src", str(self.folder / "k.cpp"), "--tb", str(self.folder / "tb.cpp"))
        start = ("-t", "total", "--flow", "open", "-c", "0", *files)
        return self.call(*start, *options.split(), *more, status=status)

    def rows(self, *names):
        return list(csv.DictReader(io.StringIO(self.call("--format", "csv", "--compare", *names))))

    def figures(self, *names):
        return [(row["lut"], row["cycles"]) for row in self.rows(*names)]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """One place for all the tests, so that they share their builds."""
    return tmp_path_factory.mktemp("sources")


@pytest.fixture
def desk(sources, tmp_path, monkeypatch, capsys):
    def interval(design):
        return max(loop.ii or 0 for loop in design.loops if loop.label == "quads")

    def cosimulate(kernel, _, design, *, max_cycles, **__):
        if max_cycles < 100:
            raise BenchError("too slow")
        ii = interval(design)
        return [Call(5, "n=0, returns 1"), Call(100 * ii, "n=1, returns 0"), Call(400 * ii, "n=4")]

    def estimate(_, design):
        return Area("Yosys 0.69", Resources(lut=2000 // interval(design), ff=30, bram36=1.5), [])

    (paths.build_dir() / "cache").mkdir(parents=True, exist_ok=True)
    (tmp_path / "cache").symlink_to(paths.build_dir() / "cache")
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))
    monkeypatch.setattr(bench, "run_cosim", cosimulate)
    monkeypatch.setattr(open_stages, "_estimate", estimate)
    monkeypatch.chdir(sources)
    return Desk(sources, capsys)


def test_a_rerun_says_what_changed_and_both_runs_stay(desk):
    assert "since" not in desk.run("-s 1 -o 1 --label base")
    assert "nothing has changed since the run of 2" in desk.run("-s 1 -o 1")
    desk.write(SPLIT)
    lines = [line.strip() for line in desk.run("-s 1 -o 1 --label split").splitlines()]
    assert {
        "files edited: k.cpp",
        "II of part<7>/quads: 2 -> 1",
        "cycles of n=1, returns 0: 200 -> 100 (-50.0%)",
        "LUT: 1,000 -> 2,000 (+100.0%)",
    } <= {*lines}
    assert not any(line.startswith(("cycles of n=0", "FF:")) for line in lines)
    assert "knob FIRST: default -> 2" in desk.run("-o 1 --knob FIRST=2")

    (desk.folder / "k.cpp").unlink()
    base, split = desk.rows("base", "split")
    assert desk.figures("base", "split") == [("1000", "800"), ("2000", "400")]
    assert base["source_digest"] != split["source_digest"] and not base["stale"]
    assert "k.cpp changed since" in desk.rows("total")[0]["stale"]


def test_a_rerun_names_a_new_tool(desk, monkeypatch):
    desk.run("-o 1")
    was = store.simulator()
    monkeypatch.setattr(store, "simulator", lambda: "Verilator 9")
    assert f"tool: {was} -> Verilator 9\n  no figure has changed" in desk.run("-o 1")


def test_a_missed_ii_gives_its_figures_and_one_warning_and_shows_everywhere(desk):
    output = desk.run("-s 1 -o 1 --label slow --report")
    assert output.count("warning") == output.count("II=1 is missed") == 1
    assert "II=1 is missed, with II=2" in desk.rows("slow")[0]["missed_ii"]
    assert "Misses its II: k.cpp:10: II=1 is missed, with II=2." in desk.call("--compare", "slow")
    assert "misses its II" in store.page_files()[0].read_text()


@pytest.mark.parametrize("start", [partial(open_kernel, backend="rtl"), open_instrumented])
def test_a_device_warns_of_a_missed_ii(desk, monkeypatch, start):
    def stop(*_, **__):
        raise MissingToolError

    monkeypatch.setattr(hardware, "simulator", stop)
    with pytest.warns(match="total: .*II=1 is missed"), pytest.raises(MissingToolError):
        start(Kernel(desk.folder / "k.cpp", "total"))


def test_either_stage_alone_is_kept_and_the_other_may_follow(desk):
    desk.run("-o 1 --label a")
    assert desk.figures("a") == [("", "800")] and store.load_reports() == []
    desk.write(SPLIT)
    desk.run("-s 1 --label b")
    assert desk.figures("b") == [("2000", "")], "the cycles of the other source are not b's"
    desk.run("-o 1 --label b")
    desk.write("")
    desk.run("-s 1 --label a")
    assert desk.figures("a", "b") == [("1000", "800"), ("2000", "400")]
    assert {run.label for run in labels.load_kept()} == {"a", "b"}


def test_a_label_used_again_loses_no_figure(desk):
    desk.run("-s 1 -o 1 --label x")
    assert "are now" not in desk.run("-s 1 -o 1 --label x")
    desk.write(SPLIT)
    assert "are now 'x~1'" in desk.run("-s 1 -o 1 --label x")
    failed = desk.run("-s 1 -o 1 --label x --max-cycles 9", status=1)
    assert "are now 'x~2'" in failed and "nothing has changed" not in failed
    assert desk.figures("x~1", "x~2", "x") == [("1000", "800"), ("2000", "400"), ("2000", "")]
    table = desk.call("--compare", "x", "x~1")
    assert "| FAILED |" in table and "FAILED in co-simulation: too slow." in table


def test_an_interrupted_run_keeps_what_it_had_measured(desk, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(bench, "run_cosim", interrupt)
    desk.run("-s 1 -o 1 --label a", status=130)
    (row,) = desk.rows("a")
    assert (row["lut"], row["failure"]) == ("1000", "co-simulation: it was interrupted")


@pytest.mark.parametrize("error", [NoSuchCallError.of(9, 3), MissingToolError("no Verilator")])
def test_a_wrong_call_number_or_a_missing_tool_is_no_failure_of_the_design(
    desk, monkeypatch, error
):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(profile, "profile_cycles", fail)
    desk.run("-s 1 -o 1 --report")
    desk.run("--profile 9", status=1)
    assert desk.figures("total") == [("1000", "800")]
    assert store.load_reports()[0]["cosim"]["passed"] and store.page_files()[0].exists()

    desk.run("-o 1 --max-cycles 9", status=1)
    monkeypatch.setattr(bench, "run_cosim", fail)
    desk.run("-o 1", status=1)
    assert desk.rows("total")[0]["failure"] == "co-simulation: too slow"


def test_both_flows_give_a_source_one_digest_and_the_older_is_marked_after_an_edit(desk):
    kernel = Kernel(desk.folder / "k.cpp", "total")
    reports.write_vitis_report(kernel, BOARD, 250, reports.read_synthesis(SAMPLES / "csynth.xml"))
    output = desk.run("-s 1")
    assert "side by side" in output and "STALE" not in output
    ours, theirs = desk.rows("total")
    assert ours["source_digest"] == theirs["source_digest"] != ""
    desk.write(SPLIT)
    assert "STALE: the figures by Vitis HLS 2023.2 are of another source" in desk.run("-s 1")


def test_an_overlay_is_not_summed_from_a_stale_report(desk):
    overlay = load_overlay("zcu104-signer")
    made = provenance.made_from([Kernel(desk.folder / "k.cpp", "total")])
    for ip in overlay.ips:
        area = Area("Yosys 0.69", Resources(lut=1), [])
        reports.write_open_report(kernel_of(ip), BOARD, 250, design_of(), area, made)
    assert overlay.name in [each["name"] for each in summary.collect()["estimated_overlays"]]
    desk.write(SPLIT)
    assert summary.collect()["estimated_overlays"] == []


def test_a_label_has_a_row_for_each_flow_and_clock_and_the_table_names_them(desk):
    for path in (write_open(), write_open(clock_mhz=100), write_vitis()):
        labels.keep(runs.load(path), "all")
    table = desk.call("--compare", "all")
    assert "scale at an assumed 100 or 250 MHz." in table
    assert "| Variant | Flow | MHz | BRAM | URAM | DSP | FF | LUT | Clock cycles |" in table
    assert "| all (1,2,3) | open | 100 | 1.5 | 0 | 12 | 1,900 | 1,500 | 2,210 |" in table
    assert "(1) Area estimated by Yosys 0.69." in table
    assert "(4) Area estimated by Vitis HLS 2023.2." in table
    assert "Vitis gives only the min, mean and max" in table
    chosen = desk.rows("all", "--kind", "n=0")
    assert [row["cycles"] for row in chosen] == ["90", "90", ""]


def test_the_kind_is_chosen_or_else_the_slowest_that_the_runs_share(desk):
    labels.keep(runs.load(write_open(calls=[Call(9, "n=10"), Call(7, "n=1"), Call(1, "n=0")])), "a")
    labels.keep(runs.load(write_open(calls=[Call(5, "n=2"), Call(4, "n=1"), Call(2, "n=0")])), "b")
    assert [(row["kind"], row["cycles"]) for row in desk.rows("a", "b")] == [
        ("n=1", "7"),
        ("n=1", "4"),
    ]
    assert [row["cycles"] for row in desk.rows("a", "--kind", " n = 1")] == ["7"]
    desk.call("--compare", "a", "--kind", "n=3", status=1)
    assert "they have 'n=10', 'n=1', 'n=0'" in desk.err and not desk.out


def test_only_the_table_goes_to_standard_output(desk):
    table = desk.run("-s 1 -o 1 --label a --compare a --format latex")
    assert table.startswith("\\begin{table}") and table.endswith("\\end{table}\n")
    assert "kept the run as 'a'" in desk.err


def test_labels_stay_text_and_stay_in_their_folder(desk, tmp_path):
    run = runs.load(write_open())
    for label in HOSTILE_LABELS:
        labels.keep(run, label)
    assert len([*tmp_path.glob("reports/labels/*/open/*/scale.json")]) == len(HOSTILE_LABELS)
    names = [f"--compare={label}" for label in HOSTILE_LABELS]
    shown = [row["label"] for row in desk.rows("scale", *names)][1:]
    assert shown == [f"'{each}" if each[0] in "=+-@" else each for each in HOSTILE_LABELS]
    assert desk.rows("cafe\N{COMBINING ACUTE ACCENT} 中 σ ð 🙂")
    desk.call("--report")
    assert "<script>" not in store.page_files()[0].read_text()


def test_each_source_and_a_data_folder_of_the_bench_count(desk):
    two = Kernel(desk.folder / "k.cpp", "total", more_sources=[KERNEL.source])
    assert str(KERNEL.source) in provenance.digest_sources(two)
    (data := desk.folder / "data/deep").mkdir(parents=True)
    (data / "golden.dat").write_text("1")
    made = provenance.made_from([KERNEL], Bench.of(desk.folder / "tb.cpp", data.parent))
    assert runs.why_stale(made) is None
    (data / "golden.dat").write_text("2")
    assert runs.why_stale(made) == "golden.dat changed since"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-c 0 -s 1 --format csv", "--format goes with --compare"),
        ("--label a", "--label keeps the figures of -s 1, -o 1 or -v 1"),
        ("-o 1 --label a --stall-seed 1", "does not go with --stall-seed"),
    ],
)
def test_an_option_that_can_do_nothing_is_refused(capsys, options, message):
    with pytest.raises(SystemExit, match="2"):
        main(options.split())
    assert message in capsys.readouterr().err


def test_an_unknown_label_is_refused(desk):
    desk.call("--compare", "nothing", status=1)
    assert "no run is called 'nothing'; --label NAME keeps one" in desk.err


@pytest.mark.parametrize("label", [" ", "a\nb", "x" * 101, "\udcff"], ids=ascii)
def test_what_cannot_be_a_label_is_refused(label):
    with pytest.raises(ValueError, match="a label"):
        labels.tidy(label)
