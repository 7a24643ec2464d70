"""Threads that share an accelerator: their calls join batches, and keep their own outcomes."""

import contextlib
import signal
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

from pqflow.device import open_device
from pqfpga import Accelerator, AcceleratorError
from pqfpga.kat import rsp_store
from tests.host.callers import (
    PATIENCE_SECONDS,
    Gate,
    before_signing,
    counts,
    each_simulator,
    first_run_held,
    in_child,
    in_thread,
    may_fork,
    queued,
    results,
    set_on_entry,
    signer_of,
    usage,
)
from tests.support.devices import Watch, accelerator_on
from tests.support.failures import CHECK_FAILED
from tests.support.families import each_smallest_scheme

MESSAGES = [bytes([number]) * 33 for number in range(6)]


@pytest.fixture
def signer(scheme):
    return signer_of(scheme)


@pytest.fixture
def watch(scheme):
    with Watch(scheme) as watch:
        yield watch


def all_signed(signer, futures, messages=MESSAGES):
    return all(signer.has_signed(*pair) for pair in zip(messages, results(futures), strict=True))


class Exclusive:
    """A C model that notes a run which begins within another."""

    cycles = None

    def __init__(self, device, overlaps):
        self._device, self._overlaps, self._lock = device, overlaps, threading.Lock()

    def call(self, *values, max_cycles):
        # An overlap is noted and then prevented, since it could crash the model.
        if self._lock.locked():
            self._overlaps.append(self._device)
        with self._lock:
            time.sleep(0.001)  # lets the other threads in
            return self._device.call(*values, max_cycles=max_cycles)


def check_threads(accelerator_count):
    record, overlaps, devices = rsp_store.load_first_record("falcon-512"), [], defaultdict(list)
    with contextlib.ExitStack() as stack:

        def open_devices(ip):
            if not devices[ip.name]:
                device = stack.enter_context(open_device(ip.name, "csim"))
                devices[ip.name].append(Exclusive(device, overlaps))
            return devices[ip.name]

        shared = [accelerator_on("falcon-512", open_devices) for _ in range(accelerator_count)]
        key = shared[0].expand_privkey(record.sk)

        def work(index):
            acc, tag = shared[index % len(shared)], bytes([index])
            made = acc.sign_known_answer(
                key if index % 3 else record.sk, tag, nonce=tag * 40, seed=tag
            )
            return made, list(acc.verify_many(record.pk, [tag, b"other"], [made, made]))

        alone = [work(index) for index in range(48)]
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(work, range(48)))
    assert not overlaps
    assert together == alone
    assert all(verdicts == [True, False] for _, verdicts in together)


def test_threads_sharing_an_accelerator_get_what_one_thread_gets():
    check_threads(1)


def test_threads_that_reach_an_ip_without_one_lock_are_caught():
    with pytest.raises(CHECK_FAILED, match="assert not"):
        check_threads(2)


@each_smallest_scheme
def test_a_call_claims_one_idle_instance_and_leaves_the_others(scheme, signer):
    key = signer.ready_key()
    with Watch(scheme, instances=3) as watch:
        acc = watch.acc
        acc.sign(key, b"alone")
        assert [(run.role, run.count) for run in watch.runs] == [("sign", 1), ("verify", 1)]
        watch.runs.clear()
        # Three different keys, which can never share a start, wait behind one that has begun.
        items = [signer_of(scheme, name).item() for name in ("mine", "theirs", "third")]
        with first_run_held(watch, acc.verify, *signer.item()) as first:
            calls = [queued(acc.verify, *item) for item in items]
        assert results([first, *calls]) == [True] * 4
    assert [(run.instance, run.count) for run in watch.runs] == [(0, 1), (0, 1), (1, 1), (2, 1)]


@each_smallest_scheme
def test_verifications_that_wait_join_the_next_batch(watch, signer):
    key, message, signature = signer.item()
    with first_run_held(watch, watch.acc.verify, key, message, signature) as first:
        calls = [queued(watch.acc.verify, key, each, signature) for each in (message, b"") * 3]
        calls.append(queued(watch.acc.verify_many, key, [b"", message], [signature] * 2))
    assert results([first, *calls]) == [True, *(True, False) * 3, [False, True]]
    assert counts(watch, "verify") == [1, 8]


@each_smallest_scheme
@pytest.mark.parametrize("is_ready", [True, False], ids=["ready", "plain"])
def test_signings_that_wait_join_the_next_batch(watch, signer, is_ready):
    """Each has its own copy of the key."""
    keys = [signer.ready_key() if is_ready else bytes(bytearray(signer.secret)) for _ in MESSAGES]
    gate = Gate()
    watch.before = lambda run: run.role == "sign" and gate()
    calls = [in_thread(watch.acc.sign, keys[0], MESSAGES[0])]
    with gate:
        calls += [
            queued(watch.acc.sign, *pair) for pair in zip(keys[1:], MESSAGES[1:], strict=True)
        ]
    assert all_signed(signer, calls)
    assert counts(watch, "sign") == counts(watch, "verify") == [1, 5]
    assert len(counts(watch, "expand_privkey")) <= (0 if is_ready else 1)


@each_simulator
def test_calls_join_on_the_real_simulators(scheme, backend, signer):
    with Accelerator(scheme, backend=backend) as acc:
        key = signer.ready_key()
        before_signing(acc, gate := Gate())
        calls = [in_thread(acc.sign, key, MESSAGES[0])]
        with gate:
            calls += [queued(acc.sign, key, message) for message in MESSAGES[1:4]]
        assert all_signed(signer, calls, MESSAGES[:4])
        assert [(each["starts"], each["jobs"]) for each in usage(acc, "sign")] == [(2, 4)]


@each_smallest_scheme
def test_different_keys_never_share_a_batch(watch, scheme):
    signers = [signer_of(scheme, name) for name in ("mine", "theirs", "mine", "theirs", "mine")]
    with first_run_held(
        watch, watch.acc.sign, signer_of(scheme, "third").ready_key(), b""
    ) as first:
        calls = [queued(watch.acc.sign, signer.ready_key(), b"x") for signer in signers]
    signatures = results([first, *calls])[1:]
    assert all(one.has_signed(b"x", made) for one, made in zip(signers, signatures, strict=True))
    assert counts(watch, "sign") == counts(watch, "verify") == [1, 3, 2]


@each_smallest_scheme
def test_a_withheld_signature_fails_its_own_call_alone(watch, signer):
    def spoil_the_third(run):
        if (run.role, run.count) == ("sign", 5):
            run.results.reshape(5, -1)[2, 10] ^= 1

    watch.after, key = spoil_the_third, signer.ready_key()
    with first_run_held(watch, watch.acc.sign, key, MESSAGES[0]) as first:
        calls = [first, *(queued(watch.acc.sign, key, message) for message in MESSAGES[1:])]
    with pytest.raises(AcceleratorError, match="message 0 does not verify and was withheld"):
        calls.pop(3).result(PATIENCE_SECONDS)
    assert set(watch.roles(blank=True)) == {"sign", "verify"}
    assert all_signed(signer, calls, MESSAGES[:3] + MESSAGES[4:])


@each_smallest_scheme
def test_a_failed_start_fails_the_calls_in_it_and_no_others(watch, scheme, signer):
    # So many under one key that the other call does not join them.
    batch = [[each] * 10 for each in signer.item()]

    def fail_the_pair(run):
        if run.count == 20:
            raise AcceleratorError("bus fault")

    watch.after, verify = fail_the_pair, watch.acc.verify
    with first_run_held(watch, verify, *signer.item()) as first:
        pair = [queued(watch.acc.verify_many, *batch) for _ in range(2)]
        other = queued(verify, *signer_of(scheme, "theirs").item())
    assert results([first, other]) == [True, True]
    assert all("bus fault" in str(call.exception(PATIENCE_SECONDS)) for call in pair)


@may_fork
@each_simulator
@pytest.mark.parametrize("leads", [True, False], ids=["leading", "waiting"])
def test_ctrl_c_in_one_call_does_not_fail_anothers(scheme, backend, signer, leads):
    """The main thread signs a long batch, beside three calls with the same key."""

    def work():
        acc, key, calls = Accelerator(scheme, backend=backend), signer.ready_key(), []
        # Short starts, which the calls still share with the batch.
        acc._core.limit(max_jobs=2)

        def join_and_interrupt():
            calls.extend(queued(acc.sign, key, message) for message in MESSAGES[len(calls) : 3])
            signal.setitimer(signal.ITIMER_PROF, 0.001)

        signal.signal(signal.SIGPROF, signal.default_int_handler)
        if leads:
            before_signing(acc, join_and_interrupt)
        else:
            before_signing(acc, gate := Gate())
            calls.append(in_thread(acc.sign, key, MESSAGES[0]))
            gate.wait_for_thread()
            # As in queued(), but with this thread as the one that waits.
            sys.setswitchinterval(PATIENCE_SECONDS)
            set_on_entry(entered := threading.Event())
            in_thread(lambda: (entered.wait(), join_and_interrupt(), gate.open()))
        with pytest.raises(KeyboardInterrupt):
            acc.sign_many(key, [b"x"] * 4096)
        assert all_signed(signer, calls, MESSAGES[:3])
        acc.close()

    assert in_child(work)


@each_smallest_scheme
@pytest.mark.parametrize("name", ["mine", "theirs"], ids=["same key", "other key"])
def test_a_long_batch_starves_nobody(watch, scheme, signer, name):
    key, message, signature = signer.item()
    batch, places = ([message] * 640, [signature] * 640), []

    def note_place(run):
        if b"the short call" in run.jobs.tobytes():
            places.append(len(watch.runs))

    watch.after, other_key = note_place, signer_of(scheme, name).public
    with first_run_held(watch, watch.acc.verify_many, key, *batch) as long:
        short = queued(watch.acc.verify, other_key, b"the short call", signature)
    assert results([short, long]) == [False, [True] * 640]
    # After the one that ran, one that was laid out, and one more turn of the long call.
    assert places[0] <= 4 and len(watch.runs) >= 10


@each_simulator
def test_the_gil_is_released_in_a_wait(scheme, backend, signer):
    """Otherwise queued() could not return before the batch had ended."""
    acc, key = Accelerator(scheme, backend=backend), signer.ready_key()
    acc._core.limit(max_jobs=1)
    acc.sign(key, b"so that no callback into Python is left to make")
    call = queued(acc.sign_many, key, [b"x"] * 4096)
    acc.close()
    with pytest.raises(ValueError, match="accelerator is closed"):
        call.result(PATIENCE_SECONDS)
