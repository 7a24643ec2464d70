"""Signal handlers, fork() and Ctrl-C in the middle of a call."""

import contextlib
import faulthandler
import functools
import itertools
import os
import random
import signal
import subprocess
import sys
import threading
import traceback

import pytest

from pqfpga import Accelerator, AcceleratorError
from pqfpga.backends import simulation
from pqfpga.runtime.registers import Instances
from pqplatform.paths import PROJECT

SEED = bytes(range(32))
# Only a hang gets this far.
PATIENCE_SECONDS = 300

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
each_family = pytest.mark.parametrize("scheme", ["falcon-512", "ml-dsa-44"])
each_simulator = pytest.mark.parametrize(
    ("scheme", "backend"),
    [
        ("falcon-512", "csim"),
        ("ml-dsa-44", "csim"),
        pytest.param("ml-dsa-44", "rtl", marks=pytest.mark.slow),
    ],
)


@pytest.fixture
def pair(accelerators, scheme):
    return accelerators(scheme, "csim").keygen(seed=SEED)


def in_child(work):
    """Whether `work` returns in a forked child. A hang there ends the child, not the tests."""
    child = os.fork()
    if child == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            faulthandler.register(signal.SIGALRM, file=sys.__stderr__, chain=True)
            signal.alarm(PATIENCE_SECONDS)
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            sys.stderr.flush()
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def before_signing(monkeypatch, action):
    """Calls `action` once, when the signer has next been claimed."""
    real, pending = Instances.run, [action]

    def run(instances, *arguments):
        if instances.ip.name.endswith("_sign") and pending:
            pending.pop()()
        return real(instances, *arguments)

    monkeypatch.setattr(Instances, "run", run)


def is_released(acc):
    return not acc._driver.fabric._opened


@each_simulator
def test_a_handler_may_close_the_accelerator_and_exit(monkeypatch, scheme, backend, pair):
    def work():
        acc = Accelerator(scheme, backend=backend)
        signal.signal(signal.SIGTERM, lambda *_: (acc.close(), sys.exit()))
        before_signing(monkeypatch, lambda: signal.raise_signal(signal.SIGTERM))
        with pytest.raises(SystemExit):
            acc.sign_many(pair[1], [b"x"] * 20)
        assert is_released(acc)

    assert in_child(work)


@each_family
def test_a_start_that_a_handler_closes_is_still_verified(accelerators, monkeypatch, scheme, pair):
    def work():
        acc, held = Accelerator(scheme, backend="csim"), []
        before_signing(monkeypatch, lambda: (acc.close(), held.append(not is_released(acc))))
        signature = acc.sign(pair[1], b"x")
        assert held == [True] and is_released(acc)
        assert accelerators(scheme, "csim").verify(pair[0], b"x", signature)
        with pytest.raises(ValueError, match="accelerator is closed"):
            acc.sign(pair[1], b"x")

    assert in_child(work)


@each_family
def test_a_handler_that_signs_gets_an_error(monkeypatch, scheme, pair):
    def work():
        with Accelerator(scheme, backend="csim") as acc:
            before_signing(monkeypatch, lambda: acc.sign(pair[1], b"inner"))
            with pytest.raises(AcceleratorError, match="already in a call"):
                acc.sign(pair[1], b"outer")
            assert acc.verify(pair[0], b"next", acc.sign(pair[1], b"next"))

    assert in_child(work)


def with_handler_at_line(step, handler, call):
    """Runs `handler` at the step-th line of ours in the call. False if it has fewer."""
    steps, reached = itertools.count(), []

    def trace(frame, event, argument):
        if not frame.f_globals.get("__name__", "").startswith("pqfpga"):
            return None
        if event == "line" and next(steps) == step:
            reached.append(handler())
        return trace

    sys.settrace(trace)
    try:
        call()
    except ValueError as error:
        assert "is closed" in str(error)
    finally:
        sys.settrace(None)
    return bool(reached)


@pytest.mark.parametrize("scheme", ["falcon-512"])
@pytest.mark.parametrize("stride", [29, pytest.param(1, marks=pytest.mark.slow)])
def test_closing_at_any_line_gives_the_right_result_or_says_closed(
    accelerators, scheme, pair, stride
):
    model = accelerators(scheme, "csim")
    stored = model.expand_privkey(pair[1]).to_bytes()

    def closed_at(step):
        acc, key = Accelerator(scheme, backend="csim"), model.expand_privkey(pair[1])
        made = {}

        def call():
            made["stored"] = key.to_bytes()
            made["signature"] = acc.sign(key, b"x")
            acc.close()

        reached = with_handler_at_line(step, lambda: (key.close(), acc.close()), call)
        assert is_released(acc) and made.get("stored", stored) == stored
        assert "signature" not in made or model.verify(pair[0], b"x", made["signature"])
        return reached

    def work():
        steps = list(itertools.takewhile(closed_at, itertools.count(0, stride)))
        assert steps[-1] > 300

    assert in_child(work)


@contextlib.contextmanager
def thread_stopped_in_signer(monkeypatch, acc, key):
    entered, resume, made = threading.Event(), threading.Event(), []
    before_signing(monkeypatch, lambda: (entered.set(), resume.wait()))
    thread = threading.Thread(target=lambda: made.append(acc.sign(key, b"parent")))
    thread.start()
    try:
        assert entered.wait(PATIENCE_SECONDS)
        yield made
    finally:
        resume.set()
        thread.join()


@each_simulator
def test_a_child_forked_while_a_thread_signs_can_sign_and_close(monkeypatch, scheme, backend, pair):
    with Accelerator(scheme, backend=backend) as acc, acc.expand_privkey(pair[1]) as key:

        def work():
            assert acc.verify(pair[0], b"child", acc.sign(key, b"child"))
            key.close()
            acc.close()

        with thread_stopped_in_signer(monkeypatch, acc, key) as made:
            assert in_child(work)
        assert acc.verify(pair[0], b"parent", made[0])


@each_simulator
def test_children_forked_at_any_moment_can_sign(scheme, backend, pair):
    stop = threading.Event()
    with Accelerator(scheme, backend=backend) as acc:

        def sign():
            assert acc.verify(pair[0], b"x", acc.sign(pair[1], b"x"))

        def keep_signing():
            while not stop.is_set():
                sign()

        sign()
        thread = threading.Thread(target=keep_signing)
        thread.start()
        try:
            assert all(in_child(sign) for _ in range(10 if backend == "csim" else 2))
        finally:
            stop.set()
            thread.join()


@each_family
@pytest.mark.parametrize("verify", [True, False])
def test_ctrl_c_in_a_long_batch_waits_for_one_short_start(monkeypatch, scheme, pair, verify):
    real, jobs = Instances.run, []

    def run(instances, starts, max_cycles):
        statuses = real(instances, starts, max_cycles)
        if instances.ip.name.endswith("_sign"):
            jobs.append(starts[0]["count"])
            raise KeyboardInterrupt
        return statuses

    monkeypatch.setattr(Instances, "run", run)
    with Accelerator(scheme, backend="csim") as acc, pytest.raises(KeyboardInterrupt):
        acc.sign_many(pair[1], [b"x"] * 4096, verify=verify)
    assert jobs == [64]


def test_rtl_which_sees_ctrl_c_within_a_start_keeps_whole_batches():
    assert simulation.open_fabric("rtl", None, download=True).max_jobs is None


def test_ctrl_c_at_any_moment_leaves_no_lock_held(accelerators):
    """The lock is reentrant, so only another thread would notice. A timer stands for the key."""
    public_key = accelerators("falcon-512", "csim").keygen(seed=SEED)[0]

    def work():
        acc, draw = Accelerator("falcon-512", backend="csim"), random.Random(1)
        verify = functools.partial(acc.verify, public_key, b"", b"")
        verify()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for _ in range(1000):
            with contextlib.suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, draw.uniform(2e-5, 1e-3))
                # Python drops an exception that lands in a finaliser, so this is no endless loop.
                while signal.getitimer(signal.ITIMER_REAL)[0]:
                    verify()
            other = threading.Thread(target=verify, daemon=True)
            other.start()
            other.join(PATIENCE_SECONDS)
            assert not other.is_alive()

    assert in_child(work)


FORK_WITHIN_AN_IMPORT = """
import os, signal, sys, threading, time
from pathlib import Path
from pqfpga import Accelerator

module, key = sys.argv[1], Path(sys.argv[2]).read_bytes()
importing = threading.Event()

def dawdle(frame, event, _):
    if frame.f_globals.get("__name__") == module and not importing.is_set():
        importing.set()
        time.sleep(0.3)

def use():
    accelerator = Accelerator("ml-dsa-87", backend="csim")
    accelerator.export_key(key, encoding="der")

threading.settrace(dawdle)
threading.Thread(target=use).start()
assert importing.wait(60)
if not (child := os.fork()):
    signal.alarm(30)
    use()
    os._exit(0)
sys.exit(os.waitpid(child, 0)[1] != 0)
"""


@pytest.mark.parametrize(
    "module",
    ["pqfpga.backends.simulation", "pqfpga.mldsa.formats", "charset_normalizer", "pyasn1"],
)
def test_a_child_forked_within_a_late_import_can_make_it_too(module):
    key = PROJECT / "tests/released/ml-dsa-87-pem.pub"
    subprocess.run([sys.executable, "-c", FORK_WITHIN_AN_IMPORT, module, key], check=True)
