"""The board under plain Linux: the C program on mock_board.py. None of this is a real board."""

import fcntl
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pqflow import paths
from pqfpga import AcceleratorError, families
from pqfpga.native import core_type
from pqfpga.native.hosts import Cell, Mapped
from pqfpga.runtime.interface import Status
from tests.library.client import UNVERIFIED, RefusalError
from tests.library.faults import HOOK_ALWAYS_EXITS, KILLING_NOT_SEEN
from tests.library.mock_board import AREA_BYTES, LOCK, MEMORY_ADDRESS
from tests.library.residue import MESSAGE, keys_for, secret_words_in
from tests.library.test_calls import MIXED
from tests.support.c_binding import Error
from tests.support.families import PROFILES, SMALLEST, each_smallest_scheme, schemes
from tests.support.profile import accelerator

# For what does not depend on the family. Signing with it starts no key generator.
SCHEME = [name for name in MIXED if not families.find(name).public_key_needs_keygen][-1]
FOUND = families.find(SCHEME)
KEYGEN, SIGNER, VERIFIER = (o.ip.name for o in (FOUND.generating, FOUND.signing, FOUND.verifying))


def signs(client, scheme=SCHEME):
    keys = keys_for(scheme)
    return accelerator(scheme).verify(
        keys.public, MESSAGE, *client.call("sign", keys.secret, MESSAGE)
    )


def cleared_first(board):
    """The nodes that had a blank call, in memory that was all zeros, before any job ran."""
    first_job = next(at for at, run in enumerate(board.runs) if not run.is_blank)
    return {run.node for run in board.runs[:first_job]}


def every_node(board):
    return {node.number for node in board.nodes}


@each_smallest_scheme
@pytest.mark.parametrize("case", ["batches", "streams", "forks"])
def test_a_case(on_board, make_board, scheme, case):
    board = make_board(scheme)
    on_board.run(case, scheme)
    assert {run.node for run in board.runs if not run.is_blank} == every_node(board)
    assert not board.memory.any()


def test_threads_share_it_and_fork(on_board, make_board):
    board = make_board(*MIXED, ips=[SIGNER, VERIFIER])
    on_board.run("threads", 8, 4, *MIXED)
    assert not board.memory.any()


@each_smallest_scheme
def test_it_is_the_default_and_gives_the_simulators_answers(on_board, make_board, scheme):
    board, keys = make_board(scheme, areas=1), keys_for(scheme)
    board.memory[-1] = 1
    with on_board.serve() as client:
        assert client.open(scheme).backend == "board"
        assert client.call("take_key", keys.secret) == [keys.public]
        assert not keys.expanded or client.call("expand", keys.secret) == [keys.expanded]
        assert signs(client, scheme)
    assert cleared_first(board) == every_node(board)


def test_every_instance_works_at_once(on_board, make_board):
    board, keys = make_board(SCHEME, ips=[SIGNER] * 2), keys_for(SCHEME)
    messages = [bytes([number]) for number in range(9)]
    with on_board.serve() as client:
        assert signs(client.open(SCHEME))
        client.call("take_key", keys.secret)
        board.held.add(SIGNER)
        client.send("sign_many", b"", *messages)
        board.wait_for(lambda: len(board.started(SIGNER)) == 3)
        assert len({node.offset("jobs") // AREA_BYTES for node in board.started(SIGNER)}) == 3
        board.held.clear()
        assert all(accelerator(SCHEME).verify_many(keys.public, messages, client.reply()))


def test_a_missing_ip_is_named_and_the_others_work(on_board, make_board):
    make_board(ips=[ip.name for ip in FOUND.ips if ip.name not in (KEYGEN, VERIFIER)])
    keys = keys_for(SCHEME)
    with on_board.serve() as client:
        refusal = client.open(SCHEME).refusal("keygen")
        assert refusal.outcome == Error.MISSING_IP
        assert (
            f"the device tree has no {KEYGEN}; it has " in refusal.text and SIGNER in refusal.text
        )
        refusal = client.refusal("sign", keys.secret, MESSAGE)
        assert refusal.outcome == Error.NO_VERIFIER and VERIFIER in refusal.text
        client.call("take_key", keys.secret)
        (signature,) = client.call("sign_many", b"", MESSAGE, options=UNVERIFIED)
    assert accelerator(SCHEME).verify(keys.public, MESSAGE, signature)


@pytest.mark.parametrize(
    "scheme", schemes([p for p in PROFILES if p.scheme().public_key_needs_keygen], SMALLEST)
)
def test_with_no_key_generator_a_key_is_joined_or_signs_unverified(on_board, make_board, scheme):
    found, keys = families.find(scheme), keys_for(scheme)
    board = make_board(ips=[found.signing.ip.name, found.verifying.ip.name])
    with on_board.serve() as client:
        client.open(scheme)
        # The last makes a handle, and fails to get its public key.
        for command in ("sign", "sign_in_pieces", "take_key"):
            refusal = client.refusal(command, keys.secret, *[MESSAGE] * (command != "take_key"))
            assert refusal.outcome == Error.MISSING_IP and "PQFPGA_UNVERIFIED" in refusal.text
        assert client.refusal("sign_many", b"", MESSAGE).outcome == Error.MISSING_IP
        assert all(run.is_blank for run in board.runs)
        signatures = client.call("sign_many", b"", MESSAGE, options=UNVERIFIED)
        for command in ("sign", "sign_in_pieces"):
            signatures += client.call(command, keys.secret + keys.public, MESSAGE)
    assert all(accelerator(scheme).verify_many(keys.public, [MESSAGE] * 3, signatures))


def test_missing_memory_is_named(on_board, make_board):
    board = make_board(SCHEME, areas=0)
    with on_board.serve() as client:
        for _ in range(2):
            refusal = client.open(SCHEME).refusal("keygen")
            assert refusal.outcome == Error.MEMORY and "reserves no memory" in refusal.text
    assert board.runs == []


@pytest.mark.parametrize(
    ("trouble", "outcome", "cause"),
    [
        (lambda board: (board.root / "dev/uio1").unlink(), Error.DEVICE, "dev/uio1: No such file"),
        (lambda board: board.nodes[1].set("maps/map0/offset", 8), Error.ALIGNMENT, "of uio1"),
        (lambda board: (board.root / "run").rmdir(), Error.DEVICE, "the right to write that file"),
    ],
    ids=["no device", "within a page", "no lock"],
)
def test_a_board_that_cannot_be_used_says_why(on_board, make_board, trouble, outcome, cause):
    trouble(board := make_board(SCHEME))
    with on_board.serve() as client, pytest.raises(RefusalError, match=cause) as refused:
        client.open(SCHEME).call("keygen")
    assert (refused.value.outcome, board.runs) == (outcome, [])


def test_an_ip_that_is_another_is_given_nothing(on_board, make_board):
    board = make_board(SCHEME)
    (node,) = (node for node in board.nodes if node.ip == SIGNER)
    node.play(VERIFIER)
    with on_board.serve() as client:
        refusal = client.open(SCHEME).refusal("sign", keys_for(SCHEME).secret, MESSAGE)
        assert (
            refusal.outcome == Error.WRONG_IP and f"{SIGNER} answers the identify" in refusal.text
        )
        assert node.number not in {run.node for run in board.runs}
        node.play(SIGNER)
        assert signs(client)


def test_a_device_tree_that_changes_is_read_again(on_board, make_board):
    board = make_board(SCHEME, ips=[KEYGEN])
    with on_board.serve() as client:
        client.open(SCHEME).call("keygen")
        for node in board.nodes:
            if node.ip == KEYGEN:
                node.set("name", "something_else")
        assert client.refusal("keygen").outcome == Error.MISSING_IP
        shutil.rmtree(board.root / "sys")
        assert "there is no board" in client.refusal("keygen").text


def spoil_next(board, ip, byte):
    def spoil(run, results):
        if run.ip == ip:
            board.on_done = lambda *_: None
            results[byte] ^= 1

    board.on_done = spoil


@each_smallest_scheme
@pytest.mark.parametrize("byte", [5, 50])
def test_a_faulty_signature_is_withheld(on_board, make_board, scheme, byte):
    """The first of those bytes may be in a nonce, which a verifier does not see beside a hash."""
    board, found, keys = make_board(scheme), families.find(scheme), keys_for(scheme)
    signer, verifier = found.signing.ip.name, found.verifying.ip.name
    with on_board.serve() as client:
        assert signs(client.open(scheme), scheme)
        client.call("take_key", keys.secret)
        for call in (
            ("sign", keys.secret, MESSAGE),
            ("sign", keys.secret, bytes(20_000)),
            ("sign_in_pieces", keys.secret, MESSAGE),
            ("sign_many", b"", *[MESSAGE] * 3),
        ):
            board.runs.clear()
            spoil_next(board, signer, byte)
            refusal = client.refusal(*call)
            assert refusal.outcome == Error.WITHHELD and "could reveal the key" in refusal.text
            given = {run.ip for run in board.runs if not run.is_blank} & {signer, verifier}
            assert {run.ip for run in board.runs if run.is_blank} == given
            assert not board.memory.any()
        assert signs(client, scheme)
        spoil_next(board, signer, byte)
        (spoilt,) = client.call("sign_many", b"", MESSAGE, options=UNVERIFIED)
        assert client.verdicts(keys.public, [(MESSAGE, spoilt)]) != [Status.VALID]


@each_smallest_scheme
def test_a_faulty_key_pair_is_withheld(on_board, make_board, scheme):
    spoil_next(make_board(scheme), families.find(scheme).generating.ip.name, 50)
    with on_board.serve() as client:
        refusal = client.open(scheme).refusal("keygen")
        assert refusal.outcome == Error.RESULT and "withheld" in refusal.text
        client.call("keygen")


def stick_and_recover(place, board, scheme, ip, search=secret_words_in):
    with place.serve() as client:
        assert signs(client.open(scheme), scheme)
        client.call("take_key", keys_for(scheme).secret)
        board.held.add(ip)
        # Long enough for a signer that is not the one that sticks.
        client.limit(slack=0 if ip == families.find(scheme).signing.ip.name else 2, grace=0.01)
        refusal = client.refusal("sign_many", b"", MESSAGE)
        assert refusal.outcome == Error.TIMEOUT and f"{ip} failed: timeout" in refusal.text
        assert not board.memory.any()
        client.call("take_key")
        assert search(client, scheme) == 0

        board.runs.clear()
        refusal = client.refusal("keygen")
        assert refusal.outcome == Error.BUSY and f"{ip} is stuck" in refusal.text
        assert board.runs == []

        board.held.clear()
        board.wait_for(lambda: not board.started(ip))
        board.runs.clear()
        client.limit()
        assert signs(client, scheme)
    assert cleared_first(board) == every_node(board)


@each_smallest_scheme
def test_a_signer_that_sticks_times_out_and_is_cleared_once_it_stops(on_board, make_board, scheme):
    stick_and_recover(on_board, make_board(scheme), scheme, families.find(scheme).signing.ip.name)


@pytest.mark.slow
def test_a_verifier_that_sticks_releases_no_signature(on_board, make_board):
    stick_and_recover(on_board, make_board(SCHEME), SCHEME, VERIFIER)


def kill_and_go_on(place, board, scheme):
    """Gives the nodes that the next process has cleared before its first job."""
    signer, keys = families.find(scheme).signing.ip.name, keys_for(scheme)
    with place.serve() as killed, place.serve() as survivor:
        assert signs(survivor.open(scheme), scheme)
        board.held.add(signer)
        killed.open(scheme).send("sign", keys.secret, MESSAGE)
        board.wait_for(lambda: board.started(signer))
        killed.kill()
        board.memory[-1] = 1  # as if it had used every area
        left = board.memory.copy()
        board.runs.clear()
        survivor.send("keygen")
        # Zeroing a seed under a running signer would give a signature with known randomness.
        has_waited = not survivor.has_replied(0.1) and (board.memory == left).all()
        board.held.clear()
        survivor.reply()
        del board.runs[0]  # that of the killed process
        cleared = cleared_first(board) if has_waited else set()
        assert signs(survivor, scheme)
    return cleared


@each_smallest_scheme
def test_after_a_killed_process_all_is_cleared_before_the_next_job(on_board, make_board, scheme):
    board = make_board(scheme)
    assert kill_and_go_on(on_board, board, scheme) == every_node(board)
    assert not board.memory.any()


def test_a_library_that_did_not_see_the_killing_would_fail_that(
    on_board, make_board, build, tmp_path
):
    blind = on_board._replace(program=build.link(tmp_path / "blind", KILLING_NOT_SEEN))
    assert kill_and_go_on(blind, make_board(SCHEME), SCHEME) == set()


def is_wiped_by_an_exit_in_the_hook(place, board):
    board.on_done = lambda run, results: time.sleep(0.03)
    place.run("exit_in_hook", SCHEME)
    return not board.memory.any()


def test_a_signals_handler_gets_its_chance_in_a_long_call_with_the_memory_wiped(
    on_board, make_board
):
    assert is_wiped_by_an_exit_in_the_hook(on_board, make_board(SCHEME))


def test_a_handler_that_ran_at_any_time_would_fail_that(on_board, make_board, build, tmp_path):
    hasty = on_board._replace(program=build.link(tmp_path / "hasty", HOOK_ALWAYS_EXITS))
    assert not is_wiped_by_an_exit_in_the_hook(hasty, make_board(SCHEME))


def test_two_processes_take_turns_and_clear_nothing_for_it(on_board, make_board):
    first, second = MIXED[0], MIXED[-1]
    board = make_board(first, second, areas=1)
    messages = [bytes([number]) for number in range(40)]
    with on_board.serve() as one, on_board.serve() as other:
        pairs = ((one, first), (other, second))
        for client, scheme in pairs:
            client.open(scheme).call("take_key", keys_for(scheme).secret)
            assert signs(client, scheme)
        board.runs.clear()
        for client, _ in pairs:
            client.send("sign_many", b"", *messages)
        for client, scheme in pairs:
            public_key = keys_for(scheme).public
            assert all(accelerator(scheme).verify_many(public_key, messages, client.reply()))
    assert not any(run.is_blank for run in board.runs)


class SameBoard:
    """A loader for Python's binding."""

    def __init__(self, board):
        self.board = board

    def load(self, need):
        cells = [Cell(node.ip, node.registers.ctypes.data, {}) for node in self.board.nodes]
        unused = self.board.nodes[0].registers[-1:].ctypes.data
        return Mapped(cells, 100, self.board.nodes[0].attributes / "name", [unused], False, False)

    def buffer(self, index, size):
        return self.board.memory[index * size :].ctypes.data, MEMORY_ADDRESS + index * size

    def wipe_buffers(self):
        self.board.memory[:] = 0

    def release(self, is_suspect):
        pass


def is_kept_out(client):
    client.limit(turn_wait=0.02)
    refusal = client.refusal("keygen")
    client.limit()
    return refusal.outcome == Error.BUSY and "has held the board" in refusal.text


def test_one_lock_serves_c_and_python(on_board, make_board):
    # By its text, since importing it needs PYNQ.
    loader = (paths.PROJECT / "host/pqfpga/backends/board/loader.py").read_text()
    assert f'LOCK = Path("/{LOCK}")' in loader
    board = make_board(SCHEME)
    core = core_type().on_board(SCHEME, SameBoard(board), board.root / LOCK)
    core.limit(slack=120)

    def python_keygen():
        call = core.call()
        try:
            return call.keygen(None)
        finally:
            call.end()

    with on_board.serve() as client, ThreadPoolExecutor(1) as beside:
        client.open(SCHEME).call("keygen")
        board.held.add(KEYGEN)
        pair = beside.submit(python_keygen)
        try:
            board.wait_for(lambda: board.started(KEYGEN) or (pair.done() and pair.result()))
            assert is_kept_out(client)
        finally:
            board.held.clear()
        pair.result()

        board.held.add(KEYGEN)
        client.send("keygen")
        board.wait_for(lambda: board.started(KEYGEN))
        core.limit(turn_wait=0.02)
        with pytest.raises(AcceleratorError, match="has held the board"):
            python_keygen()
        with (board.root / LOCK).open() as file, pytest.raises(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        board.held.clear()
        client.reply()

        with (board.root / LOCK).open() as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            assert is_kept_out(client)
        core.limit(turn_wait=120)
        python_keygen()
        assert signs(client)
    core.close()
