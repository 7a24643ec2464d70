"""Signal handlers, fork() and Ctrl-C in the middle of a call."""

import contextlib
import functools
import itertools
import os
import random
import signal
import subprocess
import sys
import threading

import pytest

from pqfpga import Accelerator, AcceleratorError, ExpandedKey
from pqfpga.backends.simulation import Simulation
from pqplatform.paths import PROJECT
from tests.host.callers import (
    PATIENCE_SECONDS,
    Gate,
    before_signing,
    counts,
    each_simulator,
    in_child,
    in_thread,
    may_fork,
    queued,
    results,
    signal_while_signing,
    signer_of,
    usage,
    with_handler_at_line,
)
from tests.support.devices import Watch
from tests.support.families import each_smallest_scheme

# No test lets it end.
LONG_BATCH = [b"x"] * 4096

pytestmark = may_fork


@pytest.fixture
def signer(scheme):
    return signer_of(scheme)


@each_simulator
def test_a_handler_may_close_the_accelerator_and_exit(scheme, backend, signer):
    def work():
        acc = Accelerator(scheme, backend=backend)
        signal_while_signing(acc, lambda *_: (acc.close(), sys.exit()))
        with pytest.raises(SystemExit):
            acc.sign_many(signer.ready_key(), LONG_BATCH)
        assert acc._core.is_released

    assert in_child(work)


@each_simulator
def test_a_handler_that_closes_ends_a_long_batch(scheme, backend, signer):
    def work():
        acc = Accelerator(scheme, backend=backend)
        acc._core.limit(max_jobs=1)
        signal_while_signing(acc, lambda *_: acc.close())
        with pytest.raises(ValueError, match="accelerator is closed"):
            acc.sign_many(signer.ready_key(), LONG_BATCH)
        assert acc._core.is_released

    assert in_child(work)


@each_simulator
def test_a_start_that_a_handler_closes_still_gives_its_signature(scheme, backend, signer):
    def work():
        acc, held = Accelerator(scheme, backend=backend), []
        before_signing(acc, lambda: (acc.close(), held.append(not acc._core.is_released)))
        signature = acc.sign(signer.secret, b"x")
        assert held == [True] and acc._core.is_released
        assert signer.has_signed(b"x", signature)
        with pytest.raises(ValueError, match="accelerator is closed"):
            acc.sign(signer.secret, b"x")

    assert in_child(work)


@each_smallest_scheme
def test_a_start_that_a_handler_closes_is_still_verified(scheme, signer):
    def work():
        with Watch(scheme) as watch:
            watch.before = lambda run: watch.acc.close()
            watch.acc.sign(signer.ready_key(), b"x")
            assert watch.roles() == ["sign", "verify"]

    assert in_child(work)


@each_simulator
def test_a_handler_that_signs_gets_an_error(scheme, backend, signer):
    def work():
        with Accelerator(scheme, backend=backend) as acc:
            key = signer.ready_key()
            signal_while_signing(acc, lambda *_: acc.sign(key, b"inner"))
            with pytest.raises(AcceleratorError, match="already in a call"):
                acc.sign_many(key, LONG_BATCH)
            assert signer.has_signed(b"next", acc.sign(key, b"next"))

    assert in_child(work)


@pytest.mark.parametrize("scheme", ["falcon-512"])
@pytest.mark.parametrize("stride", [13, pytest.param(1, marks=pytest.mark.slow)])
def test_closing_at_any_line_gives_the_right_result_or_says_closed(scheme, signer, stride):
    stored = signer.ready_key().to_bytes()

    def closed_at(step):
        acc, key = Accelerator(scheme, backend="csim"), signer.ready_key()
        acc.sign(key, b"so that no step is one of a build")
        made, signatures = {}, []

        def call():
            made["stored"] = key.to_bytes()
            signatures.append(acc.sign(key, b"x"))
            signatures.extend(acc.sign_many(key, iter([b"x"])))
            acc.close()

        reached = with_handler_at_line(step, lambda: (key.close(), acc.close()), call)
        assert acc._core.is_released and made.get("stored", stored) == stored
        assert all(signer.has_signed(b"x", signature) for signature in signatures)
        return reached

    def work():
        steps = list(itertools.takewhile(closed_at, itertools.count(0, stride)))
        assert steps[-1] > 100

    assert in_child(work)


@each_simulator
def test_a_child_forked_while_threads_sign_and_wait_can_sign_and_close(scheme, backend, signer):
    with Accelerator(scheme, backend=backend) as acc:
        key = signer.ready_key()

        def work():
            assert acc.verify(signer.public, b"child", acc.sign(key, b"child"))
            if isinstance(key, ExpandedKey):
                key.close()
            acc.close()
            assert acc._core.is_released

        before_signing(acc, gate := Gate())
        calls = [in_thread(acc.sign, key, b"parent")]
        with gate:
            calls.append(queued(acc.sign, key, b"parent"))
            assert in_child(work)
        assert all(signer.has_signed(b"parent", signature) for signature in results(calls))


@each_simulator
def test_children_forked_at_any_moment_can_sign(scheme, backend, signer):
    stop = threading.Event()
    with Accelerator(scheme, backend=backend) as acc:
        key = signer.secret if backend == "csim" else signer.ready_key()

        def sign():
            assert acc.verify(signer.public, b"x", acc.sign(key, b"x"))

        def keep_signing():
            while not stop.is_set():
                sign()

        sign()
        threads = [in_thread(keep_signing) for _ in range(2)]
        try:
            assert all(in_child(sign) for _ in range(10 if backend == "csim" else 2))
        finally:
            stop.set()
            results(threads)


@each_simulator
@pytest.mark.parametrize("moment", ["opening", "running"])
def test_a_call_in_which_a_handler_forks_stays_the_parents(scheme, backend, signer, moment):
    def work():
        acc, key, children = Accelerator(scheme, backend=backend), signer.ready_key(), []

        def fork(*_):
            if child := os.fork():
                children.append(child)
                raise KeyboardInterrupt
            signal.alarm(PATIENCE_SECONDS)

        def fork_at_find(frame, event, _):
            if frame.f_code is Simulation.find.__code__:
                sys.settrace(None)
                fork()

        if moment == "opening":
            sys.settrace(fork_at_find)
        else:
            signal_while_signing(acc, fork)
        with pytest.raises((KeyboardInterrupt, AcceleratorError)) as ended:
            acc.sign_many(key, LONG_BATCH)
        assert signer.has_signed(b"next", acc.sign(key, b"next"))
        if children:
            assert os.waitpid(children[0], 0)[1] == 0
        else:
            assert "the process forked within the call" in str(ended.value)

    assert in_child(work)


@each_smallest_scheme
@pytest.mark.parametrize("verify", [True, False])
def test_ctrl_c_in_a_long_batch_waits_for_one_short_start(scheme, signer, verify):
    def interrupt(run):
        watch.after = lambda run: None
        raise KeyboardInterrupt

    with Watch(scheme) as watch, pytest.raises(KeyboardInterrupt):
        watch.after = interrupt
        watch.acc.sign_many(signer.ready_key(), LONG_BATCH, verify=verify)
    assert counts(watch, "sign") == [64]


@each_simulator
def test_a_real_ctrl_c_ends_a_long_batch_and_on_rtl_its_start(scheme, backend, signer):
    def work():
        acc, key = Accelerator(scheme, backend=backend), signer.ready_key()
        acc.sign(key, b"x")
        (before,) = usage(acc, "sign")
        signal_while_signing(acc, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            acc.sign_many(key, LONG_BATCH)
        (after,) = usage(acc, "sign")
        starts, jobs, cycles = (after[name] - before[name] for name in ("starts", "jobs", "busy"))
        assert jobs <= min(64 * starts, len(LONG_BATCH) // 4)
        assert backend == "csim" or cycles < 4 * before["busy"]
        assert signer.has_signed(b"next", acc.sign(key, b"next"))

    assert in_child(work)


@pytest.mark.parametrize(
    ("backend", "interrupts"), [("csim", 1000), pytest.param("rtl", 50, marks=pytest.mark.slow)]
)
def test_ctrl_c_at_any_moment_leaves_no_other_thread_waiting(backend, interrupts):
    """A timer stands for the key."""
    item = signer_of("falcon-512").item()

    def work():
        acc, draw = Accelerator("falcon-512", backend=backend), random.Random(1)
        verify = functools.partial(acc.verify, *item)
        verify()
        # The timer reads zero before its signal arrives, so the handler itself says when it has.
        handled = []

        def interrupt(*_):
            handled.append(True)
            raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, interrupt)
        for _ in range(interrupts):
            handled.clear()
            with contextlib.suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, draw.uniform(2e-5, 1e-3))
                # Python drops an exception that lands in a finaliser, so this is no endless loop.
                while not handled:
                    verify()
            assert results([in_thread(verify)]) == [True]
        acc.close()
        assert acc._core.is_released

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
    [
        "pqfpga.backends.simulation",
        "pqfpga.native.build",
        "pqfpga.mldsa.formats",
        "charset_normalizer",
        "pyasn1",
    ],
)
def test_a_child_forked_within_a_late_import_can_make_it_too(module):
    key = PROJECT / "tests/released/ml-dsa-87-pem.pub"
    subprocess.run([sys.executable, "-c", FORK_WITHIN_AN_IMPORT, module, key], check=True)
