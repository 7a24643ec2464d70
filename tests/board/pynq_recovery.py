"""IPs that do not finish, and calls that are interrupted."""

import fcntl
import signal
import sys

import pytest
from pynq_support import RECORD, build, holds_data, loads, run_elsewhere, verify

from pqfpga import AcceleratorError, families
from pqfpga.backends.board import fabric, instance, lock


def hang_until_reloaded(board):
    stuck = list(board.logic().cells.values())
    board.is_busy = lambda cell: cell in stuck


def running(board):
    return [cell for cell in board.logic().cells.values() if cell.blocks]


def is_blank(cell):
    """Not the identify call, whose buffers are zeros too."""
    jobs = next(block for argument, block in cell.blocks.items() if argument.name == "jobs")
    return cell.argument("count") > 0 and not jobs.dram[: cell.argument("job_words")].any()


def note_blanks(board):
    blanks = []
    board.on_start = lambda cell: (
        is_blank(cell) and blanks.append((cell.name, cell.argument("logn")))
    )
    return blanks


@pytest.fixture
def acc(board, accelerator):
    """Past its first call, with IPs that finish at their first poll."""
    board.is_busy = lambda cell: False
    acc = accelerator()
    assert verify(acc)
    return acc


def test_a_timeout_reloads_the_overlay_and_the_next_call_works(board, acc, impatient):
    key = acc.expand_privkey(RECORD.sk)
    acc.sign(key, b"")
    hang_until_reloaded(board)
    with pytest.raises(AcceleratorError, match="falcon_sign failed: timeout"):
        acc.sign(key, b"message")
    assert loads(board) == ["kv260-signer"] * 2
    assert not holds_data(board)
    assert acc.verify(RECORD.pk, b"message", acc.sign(key, b"message"))


def test_without_a_reload_a_stuck_ips_buffers_are_never_reused_or_freed(
    board, acc, accelerator, impatient
):
    attached = accelerator(download=False)
    hang_until_reloaded(board)
    with pytest.raises(AcceleratorError, match="timeout"):
        verify(attached)
    (cell,) = running(board)
    taken = list(cell.blocks.values())
    assert not holds_data(board)
    with pytest.raises(AcceleratorError, match="stuck, and download=False forbids"):
        verify(attached)
    attached.close()
    assert len(loads(board)) == 1
    given = []
    board.on_start = lambda cell: given.extend(block.address for block in cell.blocks.values())
    assert verify(acc)
    acc.close()
    assert given
    assert not any(block.freed or block.address in given for block in taken)


def test_a_recovery_that_fails_frees_nothing(board, acc, impatient):
    hang_until_reloaded(board)
    (board.overlays / "kv260-signer.bit").unlink()
    with pytest.raises(AcceleratorError, match=r"there is no .*kv260-signer\.bit"):
        verify(acc)
    acc.close()
    (cell,) = running(board)
    assert not any(block.freed for block in cell.blocks.values())


def test_an_ip_that_a_dead_process_left_running_is_waited_for_or_reset(board, acc, monkeypatch):
    polls = iter([True, True])
    board.is_left_running = lambda cell: next(polls, False)
    board.on_start = lambda cell: next(polls, False) and pytest.fail("started while it ran")
    assert verify(acc)
    assert len(loads(board)) == 1
    monkeypatch.setattr(instance, "GRACE_SECONDS", 0.01)
    old = list(board.logic().cells.values())
    board.is_left_running = lambda cell: cell in old
    assert verify(acc)
    assert len(loads(board)) == 2


def test_ctrl_c_waits_for_the_ip_and_then_takes_effect(board, acc):
    intact = []

    def interrupt_twice(cell):
        intact.append(holds_data(board))
        if cell.polls < 3:
            signal.raise_signal(signal.SIGINT)
        return cell.polls < 5

    board.is_busy = interrupt_twice
    with pytest.raises(KeyboardInterrupt):
        verify(acc)
    assert intact == [True] * 5
    assert not running(board)
    assert not holds_data(board)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    board.is_busy = lambda cell: False
    assert verify(acc)
    assert len(loads(board)) == 1


def test_ctrl_c_cuts_short_the_wait_for_a_stuck_ip(board, acc, monkeypatch):
    monkeypatch.setattr(instance, "SLACK_SECONDS", 1e9)
    monkeypatch.setattr(instance, "GRACE_SECONDS", 0.01)
    hang_until_reloaded(board)
    board.on_start = lambda cell: signal.raise_signal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        verify(acc)
    assert len(loads(board)) == 2
    assert not holds_data(board)


def test_any_other_exception_waits_for_the_ip_too(board, acc):
    def fail_once(cell):
        if is_blank(cell):
            blanks.append(cell.argument("logn"))
            return False
        if cell.polls == 1:
            raise TimeoutError("an alarm's handler")
        assert holds_data(board)
        return cell.polls < 4

    blanks = []
    board.is_busy = fail_once
    with pytest.raises(TimeoutError):
        verify(acc)
    assert blanks == [9, 10]
    assert not running(board)
    assert not holds_data(board)
    assert len(loads(board)) == 1


def test_sigterm_ends_the_process_only_after_the_ip(board):
    code = """
import signal
acc = Accelerator("falcon-512", backend="board")
verify(acc)
board.on_start = lambda cell: signal.raise_signal(signal.SIGTERM)
board.is_busy = lambda cell: print(cell.polls, flush=True) or cell.polls < 3
verify(acc)
print("survived")
"""
    assert run_elsewhere(board, code, -signal.SIGTERM).split() == ["1", "2", "3"]


def test_running_out_of_contiguous_memory_is_an_error_that_leaves_no_secret(
    board, acc, monkeypatch
):
    def exhausted(size, idx, cacheable):
        raise RuntimeError("Allocate failed: 4294967295")

    with monkeypatch.context() as patch:
        # The secret key fits a buffer of the pool, and the expanded key does not.
        patch.setattr(board, "allocate_bo", exhausted)
        with pytest.raises(AcceleratorError, match=r"allocate 65,536 bytes of contiguous"):
            acc.expand_privkey(RECORD.sk)
    assert not holds_data(board)
    assert acc.verify(RECORD.pk, b"", acc.sign(RECORD.sk, b""))


def test_an_ip_that_ends_long_after_its_timeout_is_cleared_before_its_next_call(
    board, acc, accelerator, impatient
):
    attached = accelerator(download=False)
    hang_until_reloaded(board)
    blanks = note_blanks(board)
    with pytest.raises(AcceleratorError, match="timeout"):
        verify(attached)
    assert blanks == []
    board.is_busy = lambda cell: False
    assert verify(attached)
    assert verify(attached)
    assert blanks == [("falcon_verify_0", 9), ("falcon_verify_0", 10)]


def test_a_reload_leaves_nothing_to_clear(board, acc, impatient):
    hang_until_reloaded(board)
    blanks = note_blanks(board)
    with pytest.raises(AcceleratorError, match="timeout"):
        verify(acc)
    assert verify(acc)
    assert blanks == []


def test_attaching_clears_every_ip_once(board, accelerator):
    design, _ = build(board, "mine", ("falcon_sign", "falcon_verify", "falcon_verify"))
    run_elsewhere(board, "verify(Accelerator('falcon-512', backend='board', overlay='mine'))")
    blanks, attached = note_blanks(board), accelerator(download=False)
    assert verify(attached)
    assert verify(attached)
    assert sorted(blanks) == [(cell["name"], logn) for cell in design["cells"] for logn in (9, 10)]
    assert loads(board) == ["mine"]


def test_a_withheld_signature_clears_the_verifier_and_the_signer(board, acc, monkeypatch):
    monkeypatch.setitem(vars(families.find(acc.scheme)), "_read_verdict", lambda result: False)
    blanks = note_blanks(board)
    with pytest.raises(AcceleratorError, match="withheld"):
        acc.sign(RECORD.sk, b"message")
    assert blanks == [("falcon_verify_0", 9), ("falcon_sign_0", 9)]
    assert not holds_data(board)


def test_an_overlay_without_the_verifier_signs_nothing(board, accelerator):
    build(board, "mine", ("falcon_expand_privkey", "falcon_sign"))
    started = set()
    board.on_start = lambda cell: started.add(cell.top)
    with pytest.raises(AcceleratorError, match=r"mine has no falcon_verify.*verify=False"):
        accelerator(overlay="mine").sign(RECORD.sk, b"message")
    assert started == {"falcon_expand_privkey"}


@pytest.mark.parametrize("exits", [True, False])
def test_a_handler_may_close_accelerators_and_the_board_is_then_free(
    board, acc, accelerator, exits
):
    other = accelerator()
    assert verify(other)

    def handler(*_):
        acc.close()
        other.close()
        if exits:
            sys.exit()

    board.on_start = lambda cell: signal.raise_signal(signal.SIGTERM)
    earlier = signal.signal(signal.SIGTERM, handler)
    try:
        with pytest.raises(SystemExit if exits else ValueError):
            acc.sign_many(RECORD.sk, [b"x"] * 20)
    finally:
        signal.signal(signal.SIGTERM, earlier)
    assert all(block.freed for block in board.memory.blocks)
    with lock.PATH.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_ctrl_c_in_a_long_batch_waits_for_one_bounded_start(board, acc):
    counts = []

    def interrupt(cell):
        counts.append(cell.argument("count"))
        signal.raise_signal(signal.SIGINT)

    board.on_start = interrupt
    with pytest.raises(KeyboardInterrupt):
        acc.verify_many(RECORD.pk, [b""] * 4096, [b""] * 4096)
    assert counts == [fabric.MAX_JOBS]
