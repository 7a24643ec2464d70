"""`pqfpga checklist` on a sound board, and with a fault planted for each cure."""

import fcntl
import json
import re
import signal
from pathlib import Path

import fake_board
import fake_overlay
import numpy as np
import pynq
import pytest
from pynq_support import RECORD, build, edit, holds_data, loads, run_elsewhere

from pqfpga import Accelerator, families
from pqfpga.backends.board import buffers, loader, runtime
from pqfpga.cli import checklist, main, trials
from pqplatform.overlay import shipped_overlays
from pqplatform.paths import PROJECT

QUICK = ["checklist", "--seconds", "0", "--count", "1"]
CHECKS = ["files", "identity", "clock", "memory", "known answers", "batches"]
FULL_SIZE = trials.ITEMS_PER_SIGNER
SIGNER = ("falcon_expand_privkey", "falcon_sign", "falcon_verify")


@pytest.fixture
def board(tmp_path, monkeypatch):
    """With an empty overlay folder, small batches, and little patience."""
    (tmp_path / "overlays").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(trials, "ITEMS_PER_SIGNER", 4)

    def impatient(*arguments, **options):
        acc = Accelerator(*arguments, **options)
        acc._core.limit(grace=0.05, turn_wait=0.05)
        return acc

    monkeypatch.setattr(trials, "Accelerator", impatient)
    return fake_board.install(tmp_path, board="kv260")


def run(*options, status):
    assert main([*QUICK, "--out", "report.json", *options]) == status
    report = json.loads(Path("report.json").read_text())
    assert report["passed"] is (status == 0)
    return {(entry["overlay"], entry["check"]): entry for entry in report["checks"]}


def with_status(checks, status):
    return [name for name, entry in checks.items() if entry["status"] == status]


def test_a_sound_board_passes_with_every_shipped_overlay(tmp_path, monkeypatch, capsys):
    board = fake_board.install(tmp_path, board="kv260")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("A_TOKEN", "not for the report")
    (meminfo := tmp_path / "meminfo").write_text("CmaFree:   1024 kB\nDirty: 0 kB\n")
    monkeypatch.setattr(checklist, "MEMINFO", meminfo)
    monkeypatch.setattr(trials, "ITEMS_PER_SIGNER", 4)
    started = set()
    board.on_start = lambda cell: cell.blocks and started.add((loads(board)[-1], cell.top))
    assert main(QUICK) == 0
    assert started == {(each.name, ip.top) for each in shipped_overlays("kv260") for ip in each.ips}
    (file,) = tmp_path.glob("pqfpga-checklist-*.json")
    assert capsys.readouterr().out.endswith(f"{file.name}, and holds no secret\nPASS\n")
    report = json.loads(text := file.read_text())
    assert (report["format"], report["version"], report["passed"]) == ("pqfpga checklist", 1, True)
    assert {"pynq": pynq.__version__, "CmaFree": "1024 kB"}.items() <= report["system"].items()
    assert {entry["status"] for entry in report["checks"]} == {"passed"}
    assert loads(board) == [bit.stem for bit in sorted(board.overlays.glob("*.bit"))]
    for name in loads(board):
        assert [each["check"] for each in report["checks"] if each["overlay"] == name] == CHECKS
    assert "not for the report" not in text
    assert not re.search("[0-9a-fA-F]{32}", text)
    assert not holds_data(board)


def test_the_memory_check_asks_for_what_the_library_may():
    header = (PROJECT / "host/lib/devices/fabric.h").read_text()
    assert f"AREA_BYTES ((size_t){buffers.BUFFER_BYTES >> 10} << 10)" in header
    assert "MAX_AREAS (2 * PQFPGA_MAX_INSTANCES + 4)" in header
    assert f"MAX_INSTANCES {(buffers.MOST_BUFFERS - 4) // 2}\n" in header


def test_the_batches_are_as_large_as_the_ips_take(board, monkeypatch):
    build(board, "mine", SIGNER)
    monkeypatch.setattr(trials, "ITEMS_PER_SIGNER", FULL_SIZE)
    monkeypatch.setattr(families, "SCHEMES", {"falcon-512": families.find("falcon-512")})
    starts = set()
    board.on_start = lambda cell: starts.add((cell.top, cell.argument("count")))
    run(status=0)
    assert {("falcon_sign", 64), ("falcon_verify", 128)} <= starts


def test_batches_go_on_for_the_time_that_is_asked(board, monkeypatch):
    build(board, "mine", SIGNER)
    # Each reading takes a second, and a round has five.
    clock = iter(range(1000))
    monkeypatch.setattr(trials, "time", type("Time", (), {"monotonic": lambda: next(clock)}))
    assert main(["checklist", "--seconds", "15", "--json", "--out", "report.json"]) == 0
    figures = json.loads(Path("report.json").read_text())["checks"][-1]["figures"]
    assert figures["signatures"] == {"falcon-512": 12, "falcon-1024": 12}


def test_an_overlay_that_is_loaded_already_is_downloaded_again(board):
    build(board, "mine")
    run_elsewhere(board, "verify(Accelerator('falcon-512', backend='board', overlay='mine'))")
    run("--overlay", "mine", status=0)
    assert loads(board) == ["mine"] * 2


def no_partner(board, design, bit):
    bit.unlink()


def an_archive(board, design, bit):
    bit.with_suffix(".xsa").touch()


def cut_short(board, design, bit):
    bit.write_bytes(bit.read_bytes()[:-8])


def two_builds(board, design, bit):
    fake_overlay.write_bit(design | {"design_id": 7, "cells": []}, bit)


def another_ip(board, design, bit):
    design["cells"][0]["inside"] = "falcon_sign"
    fake_overlay.write_overlay(design, bit)


def no_register(board, design, bit):
    edit(bit.with_suffix(".hwh"), '<REGISTER NAME="count">', '<REGISTER NAME="other">')


def unmapped_memory(board, design, bit):
    fake_overlay.write_overlay(design | {"memory": ["HP0_DDR_LOW"]}, bit)


def is_faulty(board):
    return loads(board)[-1] == "faulty"


def no_memory(board, design, bit):
    def allocate(size, idx, cacheable):
        if is_faulty(board):
            raise RuntimeError("Allocate failed")
        return board.memory.allocate(size, cacheable)

    board.allocate_bo = allocate


def fast_clock(board, design, bit):
    download = board._xrt_download

    def download_and_hasten(data):
        download(data)
        if is_faulty(board):
            pynq.Clocks.fclk0_mhz = 250

    board._xrt_download = download_and_hasten


def stalled_ip(board, design, bit):
    board.is_busy = lambda cell: bool(cell.blocks) and is_faulty(board)


def stale_cache(board, design, bit):
    invalidate = board.bus.invalidate
    board.bus.invalidate = lambda *lines: is_faulty(board) or invalidate(*lines)


@pytest.mark.parametrize(
    ("plant", "check", "cure"),
    [
        (no_partner, "files", "copy the .bit and the .hwh of one"),
        (an_archive, "files", "keep only"),
        (cut_short, "identity", "copy both files again"),
        (two_builds, "identity", "copy the .bit and the .hwh of one"),
        (another_ip, "identity", "the same release"),
        (no_register, "identity", "the same release"),
        (unmapped_memory, "memory", "map all of the board's DDR"),
        (no_memory, "memory", "raise cma="),
        (fast_clock, "clock", "sets pl_clk0"),
        (stalled_ip, "identity", "power-cycle"),
        (stale_cache, "known answers", "sign nothing"),
    ],
)
def test_a_fault_gets_its_cure_and_the_next_overlay_is_checked(board, capsys, plant, check, cure):
    plant(board, *build(board, "faulty"))
    build(board, "sound", design_id=5)
    checks = run(status=1)
    assert with_status(checks, "failed") == [("faulty", check)]
    assert cure in checks["faulty", check]["cure"]
    assert [name for overlay, name in with_status(checks, "passed") if overlay == "sound"] == CHECKS
    out = capsys.readouterr().out
    assert f"cure: {checks['faulty', check]['cure']}\n" in out
    assert out.endswith("FAIL\n")


@pytest.mark.parametrize("named", [False, True])
def test_a_shipped_overlay_that_lacks_a_file_stops_no_other(board, named):
    build(board, "kv260-keygen")[1].unlink()
    build(board, "mine")
    checks = run(*["--overlay", "mine"] * named, status=int(not named))
    assert with_status(checks, "failed") == [("kv260-keygen", "files")] * (not named)
    assert [name for overlay, name in with_status(checks, "passed") if overlay == "mine"] == CHECKS


@pytest.mark.parametrize("is_spoilt", [False, True])
def test_keygen_and_verify_without_a_signer_are_each_judged(board, is_spoilt):
    build(board, "mine", ("falcon_keygen", "falcon_verify"))

    def spoil_the_seed(cell):
        if is_spoilt and cell.blocks and cell.top == "falcon_keygen":
            cell.buffer("jobs")[3] ^= np.uint64(1)

    board.on_start = spoil_the_seed
    checks = run(status=int(is_spoilt))
    assert checks["mine", "identity"]["status"] == "passed"
    assert ("wrong answers" in checks["mine", "known answers"]["detail"]) == is_spoilt


@pytest.mark.parametrize(("others", "status"), [(["falcon_verify"], "warning"), ([], "failed")])
def test_a_signer_that_cannot_be_tried_does_not_pass(board, others, status):
    build(board, "mine", ("falcon_sign", *others))
    entry = run(status=int(status == "failed"))["mine", "identity"]
    assert entry["status"] == status
    assert "into one overlay" in entry["cure"]


def spoil(cell, message):
    jobs = cell.buffer("jobs")
    jobs[jobs == int.from_bytes(message[:8], "little")] ^= 1


@pytest.mark.parametrize("faults", [1, 100])
def test_a_wrong_answer_fails_even_once_and_the_batches_still_run(board, faults):
    build(board, "mine", SIGNER)
    to_come = [True] * faults
    board.on_start = lambda cell: (
        cell.top == "falcon_sign"
        and cell.blocks
        and to_come
        and to_come.pop()
        and spoil(cell, RECORD.msg)
    )
    checks = run(status=1)
    assert with_status(checks, "failed") == [("mine", "known answers")]
    assert "falcon-512, record 0: " in checks["mine", "known answers"]["detail"]
    assert checks["mine", "batches"]["status"] == "passed"


@pytest.mark.parametrize("top", ["falcon_sign", "falcon_verify"])
def test_a_fault_that_only_a_batch_shows(board, top):
    build(board, "mine", SIGNER)
    message = trials.messages(0, 2)[1]

    def spoil_under_load(cell):
        # The verifier errs only in the call with the forgery, and not while it checks the signer.
        if cell.blocks and cell.top == top:
            is_last_call = b"forged" in cell.buffer("jobs").tobytes()
            if top == "falcon_sign" or is_last_call:
                spoil(cell, message)

    board.on_start = spoil_under_load
    checks = run(status=1)
    assert with_status(checks, "failed") == [("mine", "batches")]
    assert "check the fan" in checks["mine", "batches"]["cure"]


def test_a_slow_clock_and_little_memory_are_warnings(board):
    build(board, "mine")
    board.set_pll(1500)

    def allocate(size, idx, cacheable):
        if sum(not block.freed for block in board.memory.blocks) == 3:
            raise RuntimeError("Allocate failed")
        return board.memory.allocate(size, cacheable)

    board.allocate_bo = allocate
    checks = run(status=0)
    assert with_status(checks, "warning") == [("mine", "clock"), ("mine", "memory")]
    assert checks["mine", "clock"]["figures"]["mhz"] == pytest.approx(187.5, 1e-4)
    assert checks["mine", "memory"]["figures"] == {"buffers": 3}


def test_without_a_device_the_files_are_still_checked(board, monkeypatch):
    build(board, "mine")
    monkeypatch.delattr(pynq.Device, "_active_device")
    monkeypatch.setattr(pynq.Device, "_devices", [], raising=False)
    checks = run(status=1)
    assert "PYNQ 3.0.1" in checks[None, "versions"]["cure"]
    assert checks["mine", "files"]["status"] == "passed"
    assert with_status(checks, "skipped") == [("mine", check) for check in CHECKS[1:]]


def test_a_board_in_use_is_named(board):
    build(board, "mine")
    with loader.LOCK.open("w") as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        assert "end the other program" in run(status=1)["mine", "identity"]["cure"]


@pytest.mark.parametrize(("has_own", "named"), [(True, "KV260"), (False, "KV260"), (True, "")])
def test_another_boards_overlay_is_never_loaded(board, monkeypatch, has_own, named):
    monkeypatch.setenv("BOARD", named)
    design = fake_overlay.design_of("zcu104-falcon")
    fake_overlay.write_overlay(design, board.overlays / "theirs.bit")
    if has_own:
        build(board, "mine")
    is_sound = bool(has_own and named)
    checks = run(status=int(not is_sound))
    assert with_status(checks, "failed") == [(None, "overlays")] * (not is_sound)
    assert loads(board) == ["mine"] * is_sound


def test_an_unforeseen_error_is_reported_too(board, monkeypatch):
    build(board, "mine")
    monkeypatch.setattr(runtime, "download", lambda *_: 1 / 0)
    entry = run(status=1)["mine", "identity"]
    assert entry["detail"].startswith("ZeroDivisionError")
    assert "send us the report" in entry["cure"]


def test_a_board_that_dies_under_load_leaves_a_report_that_says_where(board):
    build(board, "mine", SIGNER)
    code = f"""
from pqfpga.cli import main
board.on_start = lambda cell: cell.argument("count") == 64 and signal.raise_signal(signal.SIGKILL)
main({[*QUICK, "--out", str(board.folder / "report.json")]})
"""
    run_elsewhere(board, code, -signal.SIGKILL)
    report = json.loads(Path("report.json").read_text())
    assert report["passed"] is None
    last = [(entry["check"], entry["status"]) for entry in report["checks"][-2:]]
    assert last == [("known answers", "passed"), ("batches", "started")]


@pytest.mark.parametrize("out", ["taken", "-", "absent/report.json"])
def test_a_report_that_cannot_be_written_stops_it_before_any_load(board, out):
    build(board, "mine")
    Path("taken").write_text("mine")
    assert main([*QUICK, "--out", out]) == 2
    assert (Path("taken").read_text(), loads(board)) == ("mine", [])
