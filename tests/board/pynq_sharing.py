"""Several Accelerators, threads and processes on one board."""

import fcntl
import os
from concurrent.futures import ThreadPoolExecutor

import pynq
import pytest
from pynq_support import RECORD, build, loads, other_process, run_elsewhere, verify

from pqfpga import AcceleratorError
from pqfpga.backends.board import lock


def test_two_accelerators_share_an_overlay_and_outlive_each_other(board, accelerator):
    small, large = accelerator(), accelerator("falcon-1024")
    assert verify(small)
    assert not large.verify(bytes([10]) + bytes(1792), b"", bytes(1280))
    large.close()
    assert verify(small)
    assert loads(board) == ["kv260-signer"]


def test_threads_take_turns_even_with_different_overlays(board, accelerator):
    build(board, "mine", design_id=5)
    accelerators = [accelerator(overlay=name) for name in ("mine", "kv260-signer")] * 3
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(verify, accelerators)) == [True] * 6
    assert set(loads(board)) == {"mine", "kv260-signer"}


def test_another_process_with_another_overlay_is_noticed(board, accelerator):
    acc = accelerator()
    assert verify(acc)
    run_elsewhere(board, "Accelerator('falcon-512', backend='board').keygen()")
    assert verify(acc)
    assert loads(board) == ["kv260-signer", "kv260-keygen", "kv260-signer"]


def test_another_process_with_the_same_overlay_causes_no_reload(board, accelerator):
    acc = accelerator()
    assert verify(acc)
    run_elsewhere(board, "assert verify(Accelerator('falcon-512', backend='board'))")
    assert acc.verify(RECORD.pk, b"", acc.sign(RECORD.sk, b""))
    assert loads(board) == ["kv260-signer"] * 2


def test_a_foreign_overlay_is_noticed_without_touching_the_bus(board, accelerator):
    acc, attached = accelerator(), accelerator(download=False)
    assert verify(acc)
    assert verify(attached)
    # Nothing answers in this one, not even at the design identifier's address.
    _, bit = build(board, "foreign", (), design_id=0)
    pynq.Overlay(str(bit))
    with pytest.raises(AcceleratorError, match=r"foreign\.bit is not a pqfpga overlay"):
        verify(attached)
    assert verify(acc)
    assert loads(board) == ["kv260-signer", "foreign", "kv260-signer"]


def test_the_wait_for_another_process_is_bounded_and_its_death_frees_the_board(
    board, accelerator, monkeypatch
):
    monkeypatch.setattr(lock, "MAX_WAIT_SECONDS", 0.05)
    code = """
board.on_start = lambda cell: print("running", flush=True) or sys.stdin.read()
verify(Accelerator("falcon-512", backend="board"))
"""
    acc = accelerator()
    with other_process(board, code) as holder:
        assert holder.stdout.readline() == "running\n"
        with pytest.raises(AcceleratorError, match="another process has held the board"):
            verify(acc)
        assert len(loads(board)) == 1
        holder.kill()
    assert verify(acc)


def test_a_lock_that_excludes_nobody_is_caught(board, accelerator, monkeypatch):
    monkeypatch.setattr(lock, "_try_lock", lambda descriptor: True)
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        test_the_wait_for_another_process_is_bounded_and_its_death_frees_the_board(
            board, accelerator, monkeypatch
        )


def test_a_lock_that_cannot_be_made_says_that_root_is_needed(board, accelerator, monkeypatch):
    monkeypatch.setattr(lock, "PATH", board.folder / "absent" / "lock")
    with pytest.raises(AcceleratorError, match="needs root"):
        verify(accelerator())


def test_a_forked_child_is_refused(board, accelerator):
    acc = accelerator()
    assert verify(acc)
    child = os.fork()
    if child == 0:
        try:
            verify(acc)
        except AcceleratorError as error:
            acc.close()
            os._exit("forked" not in str(error) or any(b.freed for b in board.memory.blocks))
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert verify(acc)


def test_a_child_forked_in_another_threads_call_is_refused_and_keeps_no_lock(board):
    code = """
import threading
acc = Accelerator("falcon-512", backend="board")
verify(acc)

def fork():
    if os.fork() == 0:
        try:
            verify(acc)
        except Exception as error:
            acc.close()
            hears_sigterm = signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
            print("forked" in str(error), hears_sigterm, flush=True)
            sys.stdin.read()
        finally:
            os._exit(0)

board.on_start = lambda cell: (threading.Thread(target=fork).start(), threading.Event().wait())
verify(acc)
"""
    with other_process(board, code) as parent:
        try:
            answer = parent.stdout.readline()
        finally:
            parent.kill()
        parent.wait()
        assert answer == "True True\n"
        # The child lives until its input is closed.
        with lock.PATH.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
