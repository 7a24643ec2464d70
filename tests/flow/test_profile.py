"""run_test.py --profile, on a kernel whose counts can be read off its source."""

import json
from pathlib import Path

import pytest

from pqflow import paths
from pqflow.build import bench, hardware
from pqflow.build.kernel import Bench, Kernel
from pqflow.cli import main
from pqflow.errors import FlowError, MissingToolError
from pqflow.profile import callgrind
from pqflow.profile.cycles import profile_cycles

SOURCE = Path(__file__).with_name("stages.cpp")
BENCH = Bench.of(SOURCE.with_name("stages_tb.cpp"))
KERNEL = Kernel(SOURCE, "stages")
COMMAND = ["-t", "stages", "--src", str(SOURCE), "--tb", str(BENCH.sources[0]), "--profile"]


def by_name(usage):
    return {usage.name: usage} | {n: u for part in usage.parts for n, u in by_name(part).items()}


def profile(**options):
    return profile_cycles(KERNEL, BENCH, hardware.compile_kernel(KERNEL), **options)


@pytest.mark.parametrize("seed", [None, 5])
@pytest.mark.parametrize(("call", "calls", "words"), [(1, 1, 40), (2, 1, 7), (None, 2, 47)])
def test_entries_and_trips_are_those_of_the_source(call, calls, words, seed):
    parts = by_name(profile(call=call, stall_seed=seed).top)
    counts = {name: (u.entries, u.trips, u.ii) for name, u in parts.items() if u.kind != "wait"}
    assert counts == {
        **dict.fromkeys(("stages", "load", "fetch", "store", "count_up"), (calls, None, None)),
        "fetch_words": (calls, words, 1),
        "store_words": (calls, words, 3),
        "rounds": (calls, 5 * calls, None),
        "sum": (5 * calls, None, None),
        "sum_words": (5 * calls, 5 * words, 1),
        "steps": (calls, 50 * calls, None),
    }


def test_cycles_follow_from_trips_and_stalls():
    result = profile(call=1)
    parts = by_name(result.top)
    # Outside the top function: two cycles to start it, and one to signal done.
    assert result.top.cycles == result.call_cycles[0] - 3
    assert parts["steps"].cycles == 51
    for loop in (parts[name] for name in ("fetch_words", "store_words", "sum_words")):
        assert loop.cycles - loop.stalls == loop.trips * loop.ii + loop.entries * (loop.depth + 1)
    assert parts["sum_words"].stalls == 0
    assert parts["store_words"].stalls == parts["empty stream words"].cycles > 40
    assert parts["bus read data"].cycles >= 40
    assert parts["full stream words"].cycles > 60  # the consumer takes three cycles a word


def test_probes_change_no_cycle():
    plain = bench.run_cosim(KERNEL, BENCH, hardware.compile_kernel(KERNEL), stall_seed=5)
    assert profile(stall_seed=5).call_cycles == [call.cycles for call in plain]


def test_a_call_that_the_bench_does_not_make_is_refused():
    with pytest.raises(FlowError, match="no call 3: the bench makes 2"):
        profile(call=3)


def test_without_valgrind_the_cycles_are_still_written(monkeypatch, capsys):
    def missing():
        raise MissingToolError("Valgrind is not on PATH")

    monkeypatch.setattr(callgrind, "find_valgrind", missing)
    assert main([*COMMAND, "2"]) == 0
    printed = capsys.readouterr().out
    assert "RTL cycles of call 2 of 2" in printed
    assert "No call tree of the C model: Valgrind is not on PATH" in printed
    written = json.loads((paths.build_dir() / "profiles" / "stages.json").read_text())
    assert (written["format"], written["call"], written["c_model"]) == (1, 2, None)
    assert written["rtl"]["parts"][1]["trips"] == 5


@pytest.mark.slow
@pytest.mark.parametrize(("call", "calls", "words"), [(["2"], 1, 7), ([], 2, 47)])
def test_the_call_tree_is_that_of_the_source(extra_tools, capsys, call, calls, words):
    extra_tools("valgrind")
    assert main([*COMMAND, *call]) == 0
    assert "Most-called functions" in capsys.readouterr().out
    model = json.loads((paths.build_dir() / "profiles" / "stages.json").read_text())["c_model"]
    top, most_called = model["top"], model["most_called"]
    callees = {callee["name"]: callee["calls"] for callee in top["callees"]}
    assert callees == {"load": calls, "sum": 5 * calls, "count_up": calls}
    assert 0 < top["instructions"] - sum(c["instructions"] for c in top["callees"]) < 200 * calls
    assert most_called["twice"] == most_called["hls::stream::read"] == words
    assert next(iter(most_called.values())) == words
