"""`pqfpga bench`, and the software that it compares with. No test asserts a time."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

from pqflow import paths
from pqfpga import Accelerator, AcceleratorError, ExpandedKey, bench
from pqfpga.bench import peers, pqclean
from pqfpga.bench.results import Result, Row, Spread
from pqfpga.bench.workload import workload_of
from pqfpga.cli import main
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.falcon.pqclean import PaddedFalcon
from pqfpga.families import SCHEMES

FEW = ["--count", "2", "--batch", "3"]
QUICK = ["bench", "--scheme", "falcon-512", *FEW]


@pytest.fixture(autouse=True)
def few_peer_runs(monkeypatch):
    monkeypatch.setattr(peers, "_MIN_SECONDS", 0)


def result_of(capsys, *arguments, scheme="falcon-512"):
    assert main(["bench", "--scheme", scheme, *FEW, "--json", *arguments]) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    return result


def measured(text):
    """Without the recorded tables that follow."""
    return text.partition("\n\n")[0]


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_csim_gives_wall_time_beside_the_peer_that_really_ran(capsys):
    result = result_of(capsys, "--backend", "csim")
    assert [(row["operation"], row["batch"], row["runs"]) for row in result["rows"]] == [
        *((operation, 1, 2) for operation in bench.OPERATIONS),
        ("sign", 3, 1),
        ("verify", 3, 1),
    ]
    assert "says nothing of the hardware" in result["method"]
    # The wheel has no AVX2 code, and nothing that expands a key.
    assert result["peer"]["implementation"] == "clean"
    assert "signs from a plain key" in result["peer"]["description"]
    for row in result["rows"]:
        assert row["cycles"] is None
        assert (row["speedup"] is None) == (row["operation"] == "expand_privkey")


@pytest.mark.parametrize("scheme", ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"])
def test_ml_dsa_stands_beside_cryptography(scheme, capsys):
    result = result_of(capsys, "--backend", "csim", scheme=scheme)
    assert "plain secret key" in result["workload"]
    assert result["peer"]["implementation"] == "cryptography"
    assert "signs from a plain key" in result["peer"]["description"]
    compared = [row["operation"] for row in result["rows"] if row["speedup"]]
    assert compared == ["keygen", "sign", "verify", "sign", "verify"]


@pytest.mark.parametrize(("expanded", "form"), [(None, bytes), (True, ExpandedKey)])
def test_ml_dsa_signs_with_a_key_and_a_message_of_its_own_in_each_run(expanded, form):
    with Accelerator("ml-dsa-44", backend="csim") as accelerator:
        accelerator.sign_many = mock.Mock(wraps=accelerator.sign_many)
        bench.measure(accelerator, "sign", runs=3, expanded=expanded)
    timed = [call.args for call in accelerator.sign_many.call_args_list[1:]]
    assert {(type(key), len(message)) for key, (message,) in timed} == {(form, 33)}
    assert len({key for key, _ in timed}) == len({message for _, (message,) in timed}) == 3


@pytest.mark.parametrize("operation", ["sign", "verify"])
def test_an_overlay_of_one_ip_names_its_schemes_and_is_measured(operation, tmp_path, capsys):
    overlay = tmp_path / "one.toml"
    overlay.write_text(f'format = 1\nboard = "kv260"\nclock_mhz = 200\nips.mldsa_{operation} = 1')
    arguments = ["--backend", "csim", "--overlay", str(overlay)]
    assert main(["bench", *FEW, "--json", *arguments]) == 0
    results = json.loads(capsys.readouterr().out)["results"]
    assert [result["scheme"] for result in results] == ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"]
    assert {row["operation"] for result in results for row in result["rows"]} == {operation}
    assert main([*QUICK, *arguments]) == 2
    assert "has no IP for falcon-512" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("sign", "verify", "message"),
    [
        (lambda _: os.urandom(8), lambda *_: True, "misjudges its own signature"),
        (lambda _: os.urandom(8), lambda *_: False, "misjudges its own signature"),
        (lambda m: m, lambda m, s: m == s, "repeats one signature"),
    ],
)
def test_a_peer_that_is_wrong_or_deterministic_is_not_timed(sign, verify, message):
    with pytest.raises(AcceleratorError, match=message):
        peers.signing_calls(sign, verify, b"m")


@pytest.mark.slow
def test_rtl_gives_cycles_and_no_wall_time(capsys):
    single, batch = result_of(capsys, "--backend", "rtl", "--ops", "verify")["rows"]
    assert single["seconds"] is None
    assert 512 < batch["cycles"]["mean"] < single["cycles"]["min"] <= single["cycles"]["max"]
    assert single["per_second"] == pytest.approx(250e6 / single["cycles"]["mean"])


@pytest.mark.slow
def test_a_board_gives_wall_time_at_the_clock_that_it_reads_back(extra_tools):
    """On the real PYNQ library, over a fake board."""
    fake_board = [extra_tools("pynq") / "python", paths.PROJECT / "tests/board/fake_board.py"]
    arguments = [*QUICK, "--backend", "board", "--overlay", "kv260-signer", "--json"]
    folders = os.pathsep.join(str(paths.PROJECT / name) for name in ("flow", "host"))
    output = subprocess.check_output(
        [*fake_board, "--board", "kv260", "--", "pqfpga", *arguments],
        env=os.environ | {"PYTHONPATH": folders},
    )
    (result,) = json.loads(output)["results"]
    assert (result["backend"], result["overlay"]) == ("board", "kv260-signer")
    assert "with the driver and all transfers" in result["method"]
    assert [row["operation"] for row in result["rows"][:3]] == ["expand_privkey", "sign", "verify"]
    for row in result["rows"]:
        assert (row["cycles"], round(row["clock_mhz"])) == (None, 200)
        assert row["per_second"] == pytest.approx(1 / row["seconds"]["mean"])


@pytest.mark.parametrize(
    ("scheme", "module"),
    [
        ("falcon-512", "pqcrypto.sign.falcon_padded_512"),
        ("ml-dsa-44", "cryptography.hazmat.primitives.asymmetric.mldsa"),
    ],
)
def test_without_a_peer_it_says_how_to_get_one(scheme, module, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert main(["bench", "--scheme", scheme, *FEW, "--backend", "csim", "--ops", "verify"]) == 0
    output = measured(capsys.readouterr().out)
    assert "peer: none; name PQClean's source with --pqclean" in output
    assert module.partition(".")[0] in output.splitlines()[-1]
    assert "speed-up" not in output


def test_the_table_divides_cycles_by_the_clock_and_says_that_it_is_assumed():
    row = Row("sign", 64, [20_000, 30_000], [], 250, Spread(150e-6, 1e-4, 2e-4))
    peer = peers.Peer("avx2", "a peer", {})
    lines = words(bench.table([Result("falcon-512", "rtl", "zcu104-signer", [row], peer)]))
    assert lines[0].startswith("falcon-512 on rtl, overlay zcu104-signer: cycles in Verilator")
    assert lines[0].endswith("at an assumed 250 MHz")
    assert lines[1].endswith("peer's CPU µs speed-up")
    assert "speed-up: the peer's CPU time over our simulated time, each for one item" in lines
    assert lines[3] == "sign, each of 64 2 25,000 20,000 30,000 100.0 10,000 150.0 1.50"


def test_only_a_board_stands_beside_the_a53():
    result = Result("falcon-1024", "board", None, [Row("sign", 1, [], [1e-3, 3e-3], 200)], None)
    lines = words(measured(bench.table([result])))
    assert lines[3] == "sign 2 2,000.0 1,000.0 3,000.0 500 3,478.0"
    assert lines[-1].endswith("not measured here")
    assert "A53" not in measured(bench.table([replace(result, backend="csim")]))


def test_an_overlay_is_measured_on_the_operations_that_it_has():
    assert bench.plan(overlay="kv260-keygen", count=3) == [("keygen", 1, 3)]
    steps = bench.plan(overlay="zcu104-signer", count=65)
    assert [step.operation for step in steps[:3]] == ["expand_privkey", "sign", "verify"]
    assert steps[3:] == [("sign", 64, 2), ("verify", 64, 2)]


def test_each_scheme_has_its_own_count():
    assert bench.plan(["sign"], scheme="falcon-1024") == [("sign", 1, 20), ("sign", 64, 1)]
    assert bench.plan(["sign"], scheme="ml-dsa-65") == [("sign", 1, 400), ("sign", 64, 7)]


def test_progress_is_reported_once_a_run():
    ticks = []
    options = {"operations": ["expand_privkey", "verify"], "count": 3, "batch": 2}
    bench.run("falcon-512", backend="csim", progress=lambda: ticks.append(1), **options)
    assert len(ticks) == sum(step.runs for step in bench.plan(**options)) == 8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--ops", "sing"], "unknown operation 'sing'"),
        (["--ops", ","], "no operation to measure"),
        (["--count", "101"], "from 1 to 100, not 101"),
        (["--batch", "0"], "from 1 to 4096 items, not 0"),
        (["--pqclean", "."], "this is not PQClean's source"),
    ],
)
def test_a_mistake_is_named(arguments, message, capsys):
    assert main(["bench", "--scheme", "falcon-512", "--backend", "csim", *arguments]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("operation", "method", "wrong", "message"),
    [
        ("keygen", "keygen", (b"public", b"secret"), "not its seed's"),
        ("sign", "sign_many", [bytes(666)], "does not verify"),
        ("verify", "verify_many", [False], "does not verify"),
    ],
)
@pytest.mark.parametrize("scheme", ["falcon-512", "ml-dsa-44"])
def test_a_wrong_answer_gets_no_figure(scheme, operation, method, wrong, message, monkeypatch):
    monkeypatch.setattr(Accelerator, method, lambda *_, **__: wrong)
    with (
        Accelerator(scheme, backend="csim") as accelerator,
        pytest.raises(AcceleratorError, match=message),
    ):
        bench.measure(accelerator, operation, runs=1)


@pytest.mark.parametrize(
    ("flags", "machine", "expected"),
    [
        ("sse popcnt bmi1 avx2 bmi2", "x86_64", "avx2"),
        ("sse popcnt avx2", "x86_64", "clean"),
        ("sse avx", "x86_64", "clean"),
        ("asimd", "aarch64", "aarch64"),
    ],
)
def test_the_fastest_code_that_the_processor_runs_is_built(
    flags, machine, expected, tmp_path, monkeypatch
):
    for name in ("avx2", "aarch64", "clean"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "api.h").touch()
    monkeypatch.setattr(pqclean, "cpu_information", lambda: f"flags : {flags}")
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert pqclean._fastest(tmp_path).name == expected


@pytest.fixture
def pqclean_source():
    if not (source := os.environ.get("PQCLEAN_DIR")):
        pytest.skip("needs PQClean's source, named by PQCLEAN_DIR")
    return Path(source)


@pytest.mark.full
@pytest.mark.parametrize("scheme", [s for s in SCHEMES if workload_of(s).is_in_pqclean])
def test_the_accelerator_accepts_what_pqclean_is_timed_on(scheme, pqclean_source):
    workload = workload_of(scheme)
    peer = workload.peer_from_source(pqclean_source)
    with Accelerator(scheme, backend="csim") as accelerator:
        assert accelerator.verify(workload.key_pair(0)[0], bytes(33), peer.calls["sign"]())
    assert [len(peer.time(operation, 2)) for operation in ("keygen", "sign", "verify")] == [2] * 3


@pytest.mark.full
@pytest.mark.parametrize("scheme", PARAMETER_SETS)
def test_pqclean_accepts_the_accelerators_falcon_signature(scheme, pqclean_source):
    falcon = PaddedFalcon(pqclean_source, PARAMETER_SETS[scheme])
    public_key, secret_key = workload_of(scheme).key_pair(0)
    with Accelerator(scheme, backend="csim") as accelerator:
        assert falcon.verify(public_key, b"m", accelerator.sign(secret_key, b"m"))
