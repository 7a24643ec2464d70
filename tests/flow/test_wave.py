"""run_test.py --wave, read back with pywellen and held against what relay.cpp must do."""

import re
import shlex
from pathlib import Path

import pytest
import pywellen

from pqflow.build import bench, hardware
from pqflow.build.kernel import Bench, Kernel
from pqflow.cli import main
from pqflow.profile.cycles import profile_cycles
from pqflow.wave import programs

SOURCE = Path(__file__).with_name("relay.cpp")
BENCH = SOURCE.with_name("relay_tb.cpp")
KERNEL = ["-t", "relay", "--src", str(SOURCE), "--tb", str(BENCH)]
WORDS = [(i << 56) + 100 + i for i in range(64)]
PAIRS = "load.stream_pairs"
EARLIER = b"an earlier waveform"


class Wave:
    """Each signal as a list with its value in each cycle, by its name below the top."""

    def __init__(self, file):
        self._file = pywellen.Waveform(str(file))
        self.vars = {var.full_name.partition(".")[2]: var for var in self._file.all_vars()}
        # The last edge only ends the last cycle.
        self.edges = [time for time, level in self.vars["clk"].tv if level == 1][:-1]
        self.timescale = str(self._file.timescale)

    def __getitem__(self, name):
        signal = self.vars[name].signal
        return [signal.value_at(time) for time in self.edges]

    def when(self, name, *conditions):
        rows = zip(self[name], *(self[condition] for condition in conditions), strict=True)
        return [value for value, *flags in rows if all(flags)]

    def on_stream(self, end):
        return self.when(f"{end}.data", f"{end}.valid", f"{end}.ready")

    def on_axi(self, channel, payload):
        return self.when(channel + payload, f"{channel}VALID", f"{channel}READY")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a wave.fst"
    path.write_bytes(EARLIER)
    yield path
    assert list(tmp_path.glob(".*")) == []


def record(file, *options):
    return main([*KERNEL, "--wave", str(file), *options])


def reported_cycles(capsys):
    return [int(n) for n in re.findall(r"took (\d+) cycles", capsys.readouterr().out)]


@pytest.mark.parametrize("stalls", [[], ["--stall-seed", "5"]])
@pytest.mark.parametrize(("options", "call", "count"), [([], 1, 40), (["--call", "2"], 2, 7)])
def test_the_handshakes_carry_the_words_of_the_call(file, capsys, options, call, count, stalls):
    assert record(file, *options, *stalls) == 0
    wave, words = Wave(file), WORDS[:count]
    assert wave.on_axi("m_axi_gmem.R", "DATA") == words
    pairs = [index << 64 | word for index, word in enumerate(words)]
    assert wave.on_stream(f"{PAIRS}.write") == wave.on_stream(f"{PAIRS}.read") == pairs
    assert wave.on_axi("m_axi_gmem.W", "DATA") == [3 * word for word in words]
    assert wave.on_axi("s_axi_control.W", "DATA")[-3:] == [count, count, 1]
    assert wave.when("result", "done") == wave.when("arguments.taken", "done") == [count]

    cycles = reported_cycles(capsys)[call - 1]
    assert wave["done"].index(1) - wave["start"].index(1) + 1 == cycles
    assert wave.when("cycle", "start") == list(range(1, cycles + 1))


def test_loops_streams_and_banks_show_what_the_source_does(file):
    assert record(file) == 0
    wave = Wave(file)
    for bank in range(4):
        port = f"ram_tripled.bank_{bank}.port_0"
        assert wave.when(f"{port}.address", f"{port}.write") == list(range(10))
        written = wave.when(f"{port}.write_data", f"{port}.write")
        assert written == [3 * word for word in WORDS[bank:40:4]]

    # The consumer takes three cycles a word, so the stream fills and holds the producer up.
    loop = "load.fetch.loop_fetch_words"
    level, full = wave[f"{PAIRS}.level"], wave[f"{loop}.waits_full_stream_pairs"]
    assert [n == 5 for n in level] == [not ready for ready in wave[f"{PAIRS}.write.ready"]]
    assert sum(full) > 40
    assert set(wave.when(f"{PAIRS}.write.valid", f"{loop}.waits_full_stream_pairs")) == {1}
    starved = wave[f"{loop}.waits_bus_read_data"]
    assert wave[f"{loop}.stalled"] == [a | b for a, b in zip(full, starved, strict=True)]
    # The last iteration only finds the loop over.
    assert wave.when(f"{loop}.iterations", f"{loop}.iterates") == list(range(41))
    line = SOURCE.read_text().splitlines().index("  for (uint32_t i = 0; i < taken; i++) {") + 1
    assert sum(wave[f"loop_line_{line}.iterates"]) == 41


@pytest.mark.parametrize("seed", [None, 5])
def test_tracing_changes_no_cycle(file, capsys, seed):
    assert record(file, *(["--stall-seed", str(seed)] if seed else [])) == 0
    traced, kernel = reported_cycles(capsys), Kernel(SOURCE, "relay")
    plain = bench.run_cosim(
        kernel, Bench.of(BENCH), hardware.compile_kernel(kernel), stall_seed=seed
    )
    assert traced == [call.cycles for call in plain]


@pytest.mark.slow
def test_running_and_stalled_add_up_to_the_profile(file):
    assert record(file, "--stall-seed", "5") == 0
    wave, kernel = Wave(file), Kernel(SOURCE, "relay")
    design = hardware.compile_kernel(kernel)
    top = profile_cycles(kernel, Bench.of(BENCH), design, call=1, stall_seed=5).top
    store = top.parts[0].parts[1]
    for usage, scope in ((top, ""), (store.parts[0], "load.store.loop_store_words.")):
        counts = sum(wave[f"{scope}running"]), sum(wave[f"{scope}stalled"])
        assert counts == (usage.cycles, usage.stalls)


@pytest.mark.parametrize("megahertz", [250, pytest.param(150, marks=pytest.mark.slow)])
def test_time_follows_the_assumed_clock(file, megahertz):
    assert record(file, "--clock", str(megahertz)) == 0
    wave = Wave(file)
    assert wave.timescale == "1ps"
    assert wave.edges == [round(n * 1e6 / megahertz) for n in range(len(wave["clk"]))]


def test_a_call_that_runs_out_of_cycles_is_kept_to_its_last(file, capsys):
    assert record(file, "--max-cycles", "120") == 1
    assert f"{file} has call 1, as far as it ran" in capsys.readouterr().err
    wave = Wave(file)
    assert (wave["cycle"][-1], sum(wave["done"])) == (120, 0)
    taken = wave.on_stream(f"{PAIRS}.read")
    assert 0 < len(taken) < 40
    assert taken == [index << 64 | word for index, word in enumerate(WORDS[: len(taken)])]


@pytest.mark.parametrize(
    ("fault", "high_at_the_end"),
    [
        ("deadlock", ["deadlock", "load.store.loop_store_words.waits_empty_stream_pairs"]),
        ("overrun", ["start", "load.fetch.running"]),
        ("crash", ["start", "running"]),
        ("verdict", ["s_axi_control.RVALID"]),
    ],
)
def test_a_failed_bench_leaves_a_whole_waveform(file, monkeypatch, fault, high_at_the_end):
    monkeypatch.setenv("RELAY_FAULT", fault)
    assert record(file, "--call", "2") == 1
    wave = Wave(file)
    assert [wave[name][-1] for name in high_at_the_end] == [1] * len(high_at_the_end)
    if fault == "overrun":
        assert sum(length + 1 for length in wave.on_axi("m_axi_gmem.AR", "LEN")) > 64
    else:
        assert wave.on_axi("m_axi_gmem.R", "DATA") == WORDS[:7]
    if fault == "crash":
        assert wave.on_axi("m_axi_gmem.W", "DATA") == [3 * word for word in WORDS[:7]]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ([*KERNEL, "--call", "3"], "there is no call 3: the bench makes 2"),
        ([*KERNEL, "--call", "2", "--max-cycles", "9"], "Call 2 never began"),
        (KERNEL[:4], "--wave needs --tb"),
        (["-t", "falcon"], "--wave goes with one IP, and falcon has"),
    ],
)
def test_a_failed_attempt_keeps_the_earlier_file(file, capsys, command, message):
    assert main([*command, "--wave", str(file)]) == 1
    assert message in capsys.readouterr().err
    assert file.read_bytes() == EARLIER


def test_a_write_that_fails_keeps_the_earlier_file(file, monkeypatch, capsys):
    # As on a full disk: the writer may fill two blocks, and is told so by an error.
    script = file.with_name("writer")
    limit = "trap '' XFSZ; ulimit -f 2"
    script.write_text(f'#!/bin/sh\n{limit}\nexec {shlex.quote(str(programs.fst_writer()))} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setattr(programs, "fst_writer", lambda: script)
    assert record(file) == 1
    assert f"cannot write {file}: File too large" in capsys.readouterr().err
    assert file.read_bytes() == EARLIER


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kernel.cpp", "is not a name that ends in .fst"),
        ("link.fst", "kernel.cpp is not a name that ends in .fst"),
        ("missing/new.fst", "No such file or directory"),
        ("folder.fst", "it is not a plain file"),
    ],
)
def test_a_bad_path_is_wrong_usage(tmp_path, capsys, name, message):
    source = tmp_path / "kernel.cpp"
    source.write_text("precious")
    (tmp_path / "link.fst").symlink_to(source)
    (tmp_path / "folder.fst").mkdir()
    with pytest.raises(SystemExit, match="2"):
        record(tmp_path / name)
    assert message in capsys.readouterr().err
    assert source.read_text() == "precious"


def test_a_stage_that_fails_still_gives_the_waveform(file):
    assert record(file, "-o", "1", "--max-cycles", "120") == 1
    assert Wave(file)["cycle"][-1] == 120


def test_a_refusal_comes_before_any_stage(file, capsys):
    assert main(["-t", "falcon", "-o", "1", "--wave", str(file)]) == 1
    assert capsys.readouterr().out == ""


def test_an_option_that_would_do_nothing_is_wrong_usage(file, capsys):
    for options, message in (
        (["--call", "1"], "--call goes with --wave"),
        (["--wave", str(file), "--flow", "vitis"], "does not go with --flow vitis"),
    ):
        with pytest.raises(SystemExit, match="2"):
            main([*KERNEL, *options])
        assert message in capsys.readouterr().err
