"""run_test.py, as a user calls it."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pqflow import cli, paths
from pqplatform.boards import BOARDS, Resources

SOURCE = Path(__file__).with_name("accumulate.cpp")
BENCH = """
#include <stdint.h>
uint32_t accumulate(const uint64_t *in, uint32_t count, uint64_t offset, uint64_t *out);
int main() {
  uint64_t in[16] = {1, 2, 3}, out[16] = {};
  BODY
}
"""
TWO_CALLS = """
  const bool counted = accumulate(in, 8, 5, out) == 1 && accumulate(out, 2, 1ull << 40, in) == 2;
  return counted && out[2] == 8 && in[1] == (1ull << 40) + 7 && in[2] == 3 ? 0 : 1;
"""


def run_test(*arguments, cwd=None):
    flow = () if "--flow" in arguments else ("--flow", "open")
    command = [sys.executable, paths.PROJECT / "run_test.py", *flow, *arguments]
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert "Traceback" not in result.stderr
    return result.returncode, result.stdout + result.stderr


@pytest.fixture
def run_own(tmp_path):
    """Runs accumulate.cpp from a folder of the user's, whose name no shell or script may read."""
    folder = tmp_path / "my kernels; $(v2) 'x'"
    folder.mkdir()

    def run(body, *arguments, edit=("", "")):
        (folder / "k.cpp").write_text(SOURCE.read_text().replace(*edit))
        (folder / "tb.cpp").write_text(BENCH.replace(*edit).replace("BODY", body))
        own = ["-t", "accumulate", "--src", "k.cpp", "--tb", "tb.cpp"]
        return run_test(*own, *arguments, cwd=folder)

    return run


def test_a_kernel_passes_both_simulations(run_own):
    status, output = run_own(TWO_CALLS, "-c", "1", "-s", "0", "-o", "1")
    assert status == 0, output
    assert "C simulation passed" in output
    eight_words, two_words = map(int, re.findall(r"call \d took (\d+) cycles", output))
    assert eight_words > two_words > 2 * 40
    assert "Yosys" not in output


def test_a_knob_reaches_the_compiler(run_own):
    edit = ("#include <stdint.h>", "#include <stdint.h>\nenum { lanes = LANES };")
    assert run_own("return lanes - 3;", "--knob", "LANES=3", edit=edit)[0] == 0
    assert "(exit status 2)" in run_own("return lanes - 3;", "--knob", "LANES=5", edit=edit)[1]


def test_a_top_may_have_c_linkage(run_own):
    edit = ("uint32_t accumulate(", 'extern "C" uint32_t accumulate(')
    status, output = run_own(TWO_CALLS, "-o", "1", edit=edit)
    assert status == 0, output


@pytest.mark.parametrize(
    ("body", "arguments", "message"),
    [
        ("return 3;", [], "C simulation of accumulate failed (exit status 3)"),
        ("__builtin_abort();", [], "C simulation of accumulate failed (Aborted)"),
        ("return undeclared;", [], "tb.cpp:6"),
        ("return accumulate(in, 1, 0, out);", ["-c", "0", "-o", "1"], "(exit status 1)"),
        ("return 0;", ["-o", "1"], "never called accumulate"),
        ("accumulate(in, 9, 0, out);", ["-o", "1"], "with depth=8"),
        (TWO_CALLS, ["-o", "1", "--max-cycles", "50"], "no result within 50 cycles"),
    ],
)
def test_a_failing_bench_fails_the_command(run_own, body, arguments, message):
    status, output = run_own(body, *arguments)
    assert status == 1
    assert message in output


def test_co_simulation_needs_no_depth(run_own):
    status, output = run_own(TWO_CALLS, "-o", "1", edit=(" depth = 8", ""))
    assert status == 0
    assert "co-simulation passed" in output


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-s", "1"], 2, "say what to build with -t"),
        (["-t", "fft", "--part", "xc7z020clg400-1"], 2, "--part goes with --export"),
        (["-t", "fft", "--export", "x", "--part", "a; b"], 2, "is not a part"),
        (["-t", "fft", "--flow", "vitis", "--stall-seed", "1"], 2, "needs the open flow"),
        (["-t", "fft", "--knob", "FFT_STAGES=two"], 2, "is not NAME=N"),
        (
            ["-t", "fft", "--knob", "STAGES=2"],
            1,
            "no knob STAGES; the knobs are DOUBLE_CYCLES, FFT",
        ),
        (["-t", "k", "--src", SOURCE, "--tb", SOURCE, "--knob", "N=2"], 1, "never uses that"),
        (["-t", "falcon", "--tb", SOURCE], 1, "--tb goes with one IP, and falcon has 4"),
        (["-t", "falcon", "--export", "x"], 1, "--export goes with one IP"),
        (["-t", "kv260-keygen", "--board", "zcu104"], 1, "is for the kv260, not the zcu104"),
        (["-t", "none.toml"], 1, "none.toml: cannot be read"),
        (["-t", "fft", "-v", "1", "--clock", "200"], 1, "the nearest are 187.5 and 214.3"),
        (["-t", "fft", "-c", "0"], 2, "nothing to do"),
        (["-t", "fft", "--clock", "fast"], 2, "not a positive number of MHz"),
        (["-t", "fft", "--board", "zedboard"], 2, "kv260"),
        (["-t", "k", "--src", SOURCE], 2, "needs --tb"),
        (["-t", "fft2"], 1, "unknown top 'fft2'"),
        (["-t", "k; x", "--src", SOURCE, "--tb", SOURCE], 1, "must be a C identifier"),
        (["-t", "k", "--src", "none.cpp", "--tb", SOURCE], 1, "no source file none.cpp"),
        (["-t", "fft", "--tb", "none.cpp"], 1, "no test bench none.cpp"),
    ],
)
def test_wrong_usage_is_explained(arguments, status, message):
    result = run_test(*arguments)
    assert result[0] == status
    assert message in result[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--top ntt", "-t/--top: given twice"),
        ("-o 1 --cosim 0", "-o/--cosim: given twice"),
        ("--flow auto --flow open", "--flow: given twice"),
        ("--board kv260 --board zcu104", "--board: given twice"),
        ("--clock 100 --clock 200", "--clock: given twice"),
        ("--export a --export b", "--export: given twice"),
        ("--max-cycles 50000000 --max-cycles 9", "--max-cycles: given twice"),
        ("--profile --profile 2", "--profile: given twice"),
        ("--sweep A=1 --sweep B=1", "put every NAME=N,N after one --sweep"),
        ("--knob A=1 --knob B=1 --knob A=2", "--knob A is given twice, as 1 and as 2"),
    ],
)
def test_a_second_value_is_refused_rather_than_lost(capsys, line, message):
    with pytest.raises(SystemExit) as exit:
        cli.main(["-t", "fft", *line.split()])
    assert exit.value.code == 2
    assert message in capsys.readouterr().err


def test_the_same_value_may_be_given_twice():
    line = "-t fft --flow open --clock 100 --knob FFT_STAGES=2 --dry-run"
    assert cli.main([*line.split(), *line.replace("100", "100.0").split()]) == 0


def test_a_system_python_hands_over_to_that_of_make_setup(tmp_path):
    script = shutil.copy(paths.PROJECT / "run_test.py", tmp_path)
    prepared = tmp_path / ".venv/bin/python"
    prepared.parent.mkdir(parents=True)
    prepared.write_text('#!/bin/sh\necho prepared "$@"\n')
    prepared.chmod(0o755)
    command = [Path(sys.executable).resolve(), script, "-t", "fft"]
    assert subprocess.check_output(command, text=True) == f"prepared {script} -t fft\n"


def test_falcon_means_its_four_ips():
    status, output = run_test("-t", "falcon")
    assert status == 0, output
    passed = re.findall(r"^(\w+): C simulation passed", output, re.MULTILINE)
    assert passed == ["falcon_expand_privkey", "falcon_keygen", "falcon_sign", "falcon_verify"]


def test_synthesis_writes_a_report_and_judges_the_fit(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path / "build dir"))
    source = shutil.copy(SOURCE, tmp_path / "a kernel.cpp")
    arguments = ["-t", "accumulate", "--src", str(source), "-c", "0", "-s", "1", "--board", "kv260"]
    arguments += ["--flow", "open"]
    path = tmp_path / "build dir/reports/open/kv260-200/accumulate.json"

    assert cli.main(arguments) == 0
    assert "fits the kv260" in capsys.readouterr().out
    report = json.loads(path.read_text())
    assert (report["format"], report["fits"], report["dsp"], report["uram"]) == (1, True, 0, 0)
    assert report["tool"].startswith("Yosys 0.")
    assert report["lut"] > 64
    assert [loop["ii"] for loop in report["loops"] if loop["label"] == "add"] == [1]
    for key in ("lut", "ff", "bram36"):
        assert report[key] == sum(m["instances"] * m["own"][key] for m in report["modules"])

    tiny = replace(BOARDS["kv260"], resources=Resources(10, 10**6, 9, 99, 9))
    monkeypatch.setitem(BOARDS, "kv260", tiny)
    assert cli.main(arguments) == 1
    assert f"counts {report['lut']:,} lut of 10\n" in capsys.readouterr().err
    assert json.loads(path.read_text())["fits"] is False


@pytest.mark.parametrize(
    ("definition", "status"),
    [
        ("#define RATE 2", 1),
        ("#ifndef RATE\n#define RATE 2\n#endif", 0),
        ("#if !defined(RATE)\n#  define RATE 2\n#endif", 0),
    ],
)
def test_a_knob_that_the_source_would_override_is_refused(tmp_path, capsys, definition, status):
    source = tmp_path / "k.cpp"
    source.write_text(f"{definition}\nint k() {{ return RATE; }}\n")
    options = ["-c", "0", "-s", "1", "--flow", "open", "--dry-run", "--knob", "RATE=4"]
    assert cli.main(["-t", "k", "--src", str(source), *options]) == status
    assert ("#ifndef RATE" in capsys.readouterr().err) == bool(status)
