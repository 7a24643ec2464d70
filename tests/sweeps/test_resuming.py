"""Saved points, and --jobs."""

import os
import signal

import pytest

from pqflow.jobs import toolchain
from pqflow.reports import store, sweeps
from tests.sweeps.rig import has_ended, wait_until

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_ended_sweep_leaves_no_child_and_resumes(rig, ending):
    rig.hold(1)
    sweep = rig.start("LANES=1,2", "--jobs", 2)
    # The second point ends while the first is held, so the two run side by side.
    bench, _ = rig.wait_for(sweep, started=1, saved=1)
    sweep.send_signal(ending)
    output = sweep.communicate()[0]
    wait_until(lambda: has_ended(bench))
    assert sweep.returncode == (130 if ending == signal.SIGINT else -ending)
    assert ("[LANES=1] lanes: starting" in output, "Traceback" in output) == (True, False)

    rig.release(1)
    assert rig.run("LANES=1,2") == 0
    assert [len(rig.starts(lanes)) for lanes in (1, 2)] == [2, 1]
    one, two = rig.result()["points"]
    assert one["cycles"] > two["cycles"]


def test_a_lost_process_costs_only_its_point_and_no_earlier_sweep(rig):
    assert rig.run("LANES=4") == 0
    earlier = rig.result()
    rig.hold(1)
    sweep = rig.start("LANES=1,2", "--jobs", 2)
    bench, _ = rig.wait_for(sweep, started=1, saved=2)
    os.kill(os.getpgid(bench), signal.SIGKILL)
    output = sweep.communicate()[0]
    assert (sweep.returncode, "the sweep of lanes lacks LANES=1." in output) == (1, True), output
    wait_until(lambda: has_ended(bench))
    assert rig.run("LANES=3") == 1
    assert rig.result() == earlier


def test_an_edit_during_a_sweep_is_for_the_next_one(rig):
    rig.hold(1)
    sweep = rig.start("LANES=1,2")
    rig.wait_for(sweep, started=1, saved=0)
    rig.source.write_text(rig.source.read_text().replace("II = 1", "II = 2"))
    rig.release(1)
    assert sweep.wait() == 0
    before = rig.result()["points"][1]["cycles"]
    (old,) = sweeps.load_sweeps()
    for shown in (sweeps.table(old).caption, sweeps.chart(old)):
        assert "STALE" in shown
    assert rig.run("LANES=2") == 0
    assert "STALE" not in sweeps.table(*sweeps.load_sweeps()).caption
    assert rig.result()["points"][0]["cycles"] > 1.5 * before


def test_a_point_is_measured_again_after_any_change(rig, monkeypatch):
    header, data = rig.folder / "extra.h", rig.folder / "golden.dat"
    header.write_text("")
    data.write_text("1")
    rig.source.write_text(f'#include "extra.h"\n{rig.source.read_text()}')

    def is_measured(*more):
        before = len(rig.starts(4))
        assert rig.run("LANES=4", "--tb", data, *more) == 0
        return len(rig.starts(4)) > before

    assert (is_measured(), is_measured()) == (True, False)
    assert is_measured("--clock", 100)
    assert is_measured("--max-cycles", 1000)
    for file in (header, data):
        file.write_text("// 2\n")
        assert is_measured()
    monkeypatch.setitem(toolchain._RELEASES, "Verilator", lambda: "Verilator 99")
    assert (is_measured(), is_measured()) == (True, False)
    for record in rig.build.glob("sweep-points/*/point.json"):
        store.replace_file(record, record.read_text()[:40])
    assert is_measured()
