"""submit_sign and submit_verify."""

import asyncio
import io
import itertools
import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, Future

import pytest

from pqfpga import Accelerator, AcceleratorError, ExpandedKey
from pqfpga.runtime import submissions
from pqfpga.runtime.messages import MAX_INLINE_BYTES
from tests.host.callers import (
    PATIENCE_SECONDS,
    Gate,
    before_signing,
    counts,
    each_simulator,
    in_child,
    in_thread,
    may_fork,
    results,
    signal_while_signing,
    signer_of,
    wait_until,
    with_handler_at_line,
)
from tests.support.devices import Watch
from tests.support.families import each_smallest_scheme, profile_of

MESSAGES = [bytes([number]) * 33 for number in range(5)]

pytestmark = may_fork


@pytest.fixture
def signer(scheme):
    return signer_of(scheme)


@pytest.fixture
def watch(scheme):
    with Watch(scheme) as watch:
        yield watch


@pytest.fixture
def gate(watch, signer):
    """Within `with gate`, an earlier future keeps later ones waiting."""
    watch.before = gate = Gate()
    watch.acc.submit_verify(*signer.item())
    yield gate
    gate.open()


@each_simulator
def test_futures_give_what_the_plain_calls_give(scheme, backend, signer):
    options = next(iter(profile_of(scheme)[0].options), {})
    long = bytes(MAX_INLINE_BYTES + 1)
    with Accelerator(scheme, backend=backend) as acc:
        made = acc.submit_sign(signer.ready_key(), io.BytesIO(long), **options)
        assert type(made) is Future
        signature = made.result(PATIENCE_SECONDS)
        assert signer.has_signed(long, signature, **options)
        checks = [acc.submit_verify(signer.public, m, signature, **options) for m in (long, b"")]
        assert results(checks) == [True, False]


@each_smallest_scheme
def test_a_forgerys_future_cannot_be_taken_for_true(scheme, signer):
    public, message, signature = signer.item()
    with Accelerator(scheme, backend="csim") as acc:
        check = acc.submit_verify(public, message + b"!", signature)
        with pytest.raises(TypeError, match=r"use its result\(\)"):
            bool(check)
        assert check.result(PATIENCE_SECONDS) is False


@each_smallest_scheme
def test_calls_that_wait_join_one_batch(watch, gate, signer):
    with gate:
        made = [watch.acc.submit_sign(signer.secret, message) for message in MESSAGES]
        assert not any(future.done() for future in made)
    pairs = list(zip(MESSAGES, results(made), strict=True))
    assert counts(watch, "sign") == [5]
    assert counts(watch, "verify") == [1, 5]
    assert len(counts(watch, "expand_privkey")) <= 1

    watch.before = gate = Gate()
    watch.acc.submit_verify(*signer.item())
    with gate:
        checks = [watch.acc.submit_verify(signer.public, *pair) for pair in pairs]
    assert results(checks) == [True] * 5
    assert counts(watch, "verify") == [1, 5, 1, 5]


@each_smallest_scheme
def test_buffers_may_be_refilled_once_the_call_has_returned(watch, gate, signer):
    buffers = [bytearray(each) for each in (signer.secret, *signer.item())]
    with gate:
        made = watch.acc.submit_sign(buffers[0], buffers[2])
        check = watch.acc.submit_verify(*buffers[1:])
        for buffer in buffers:
            buffer[:] = bytes(len(buffer))
    assert signer.has_signed(signer.item()[1], made.result(PATIENCE_SECONDS))
    assert check.result(PATIENCE_SECONDS)


@each_smallest_scheme
def test_each_future_fails_alone(watch, gate, signer):
    def spoil_the_second(run):
        if run.role == "sign":
            run.results.reshape(run.count, -1)[1, 10] ^= 1

    class Unreadable:
        def read(self, size):
            raise OSError("the disk has gone")

    acc, watch.after, key = watch.acc, spoil_the_second, signer.ready_key()
    with gate:
        good = [acc.submit_sign(key, b"x")]
        bad = [
            (acc.submit_sign(key, b"x"), AcceleratorError, "was withheld"),
            (acc.submit_sign(signer.secret[:-1], b"x"), ValueError, "length"),
            (acc.submit_sign(key, Unreadable()), OSError, "the disk has gone"),
            (acc.submit_verify(signer.public[:-1], b"x", b""), ValueError, "length"),
        ]
        if isinstance(key, ExpandedKey):
            with signer.ready_key() as closed:
                bad.append((acc.submit_sign(closed, b"x"), ValueError, "key is closed"))
        good.append(acc.submit_sign(key, b"x"))
        check = acc.submit_verify(*signer.item())
    for future, error, cause in bad:
        with pytest.raises(error, match=cause):
            future.result(PATIENCE_SECONDS)
    assert all(signer.has_signed(b"x", signature) for signature in results(good))
    assert check.result(PATIENCE_SECONDS)


@each_smallest_scheme
def test_misuse_is_refused_by_the_call_itself(watch, signer):
    acc = watch.acc
    for cause, attempt in [
        ("bytes or a binary file, not str", lambda: acc.submit_sign(signer.secret, "text")),
        ("secret key must be bytes", lambda: acc.submit_sign("key", b"")),
        ("True or False", lambda: acc.submit_sign(signer.secret, b"", verify=None)),
        ("no option 'seed'", lambda: acc.submit_sign(signer.secret, b"", seed=b"")),
        ("public key must be bytes", lambda: acc.submit_verify([signer.public], b"", b"")),
        ("signature must be bytes", lambda: acc.submit_verify(signer.public, b"", None)),
    ]:
        with pytest.raises(TypeError, match=cause):
            attempt()


@each_smallest_scheme
def test_a_signature_is_verified_unless_its_own_call_says_otherwise(watch, gate, signer):
    with gate:
        made = [watch.acc.submit_sign(signer.secret, b"", verify=v) for v in (False, True, False)]
    results(made)
    assert (counts(watch, "sign"), counts(watch, "verify")) == ([3], [1, 1])


@each_smallest_scheme
def test_a_future_that_waits_can_be_cancelled_and_is_not_run(watch, gate, signer):
    with gate:
        made = [watch.acc.submit_sign(signer.secret, message) for message in MESSAGES[:3]]
        assert made[1].cancel()
    assert signer.has_signed(MESSAGES[2], made[2].result(PATIENCE_SECONDS))
    with pytest.raises(CancelledError):
        made[1].result()
    assert counts(watch, "sign") == [2]


@each_smallest_scheme
def test_more_futures_than_one_round_takes_all_end(monkeypatch, watch, gate, signer):
    monkeypatch.setattr(submissions, "_ROUND_JOBS", 4)
    with gate:
        checks = [watch.acc.submit_verify(*signer.item()) for _ in range(10)]
    assert results(checks) == [True] * 10
    assert counts(watch, "verify") == [1, 4, 4, 2]


@each_smallest_scheme
def test_asyncio_awaits_them_while_its_loop_goes_on(watch, gate, signer):
    async def round_trip(message):
        signature = await asyncio.wrap_future(watch.acc.submit_sign(signer.secret, message))
        return await asyncio.wrap_future(watch.acc.submit_verify(signer.public, message, signature))

    async def main():
        with gate:
            tasks = [asyncio.create_task(round_trip(message)) for message in MESSAGES]
            await asyncio.sleep(0)
            tasks.pop().cancel()
            await asyncio.sleep(0)
        return await asyncio.gather(*tasks)

    assert asyncio.run(main()) == [True] * 4
    assert counts(watch, "sign") == [4]


@each_smallest_scheme
def test_close_waits_for_every_future_and_takes_no_more(watch, gate, signer):
    with gate:
        made = [watch.acc.submit_sign(signer.secret, message) for message in MESSAGES]
        closing = in_thread(lambda: (watch.acc.close(), [future.done() for future in made])[1])
        with pytest.raises(ValueError, match="accelerator is closed"):
            while True:
                watch.acc.submit_verify(*signer.item()).cancel()
        assert not closing.done()
    assert closing.result(PATIENCE_SECONDS) == [True] * 5
    assert watch.acc._core.is_released
    assert all(map(signer.has_signed, MESSAGES, results(made)))


@each_smallest_scheme
def test_a_callback_may_make_calls_and_close(watch, gate, signer):
    acc, later = watch.acc, []

    def go_on(made):
        later.append(acc.verify(signer.public, b"x", made.result()))
        later.append(acc.submit_verify(signer.public, b"x", made.result()))
        acc.close()

    with gate:
        acc.submit_sign(signer.secret, b"x").add_done_callback(go_on)
        last = acc.submit_sign(signer.secret, b"last")
    assert signer.has_signed(b"last", last.result(PATIENCE_SECONDS))
    assert later[0] is later[1].result(PATIENCE_SECONDS) is True
    wait_until(lambda: acc._core.is_released)


@each_simulator
def test_a_handler_may_close_while_its_thread_waits_for_a_future(scheme, backend, signer):
    def work():
        acc, key = Accelerator(scheme, backend=backend), signer.ready_key()
        made = [acc.submit_sign(key, b"x") for _ in range(3)]
        signal.signal(signal.SIGUSR1, lambda *_: acc.close())
        made[0].add_done_callback(lambda _: signal.pthread_kill(main, signal.SIGUSR1))
        assert all(signer.has_signed(b"x", signature) for signature in results(made))
        wait_until(lambda: acc._core.is_released)

    main = threading.main_thread().ident
    assert in_child(work)


@each_simulator
def test_a_handler_that_closes_within_a_call_leaves_the_futures_to_end(scheme, backend, signer):
    def work():
        acc, key, made = Accelerator(scheme, backend=backend), signer.ready_key(), []
        acc._core.limit(max_jobs=1)
        signal_while_signing(acc, lambda *_: (made.append(acc.submit_sign(key, b"x")), acc.close()))
        with pytest.raises(ValueError, match="accelerator is closed"):
            acc.sign_many(key, [b"x"] * 4096)
        assert signer.has_signed(b"x", made[0].result(PATIENCE_SECONDS))
        wait_until(lambda: acc._core.is_released)

    assert in_child(work)


@pytest.mark.parametrize("scheme", ["falcon-512"])
@pytest.mark.parametrize("is_busy", [True, False], ids=["busy", "idle"])
def test_a_handler_may_close_at_any_line_even_under_a_futures_lock(
    monkeypatch, scheme, signer, is_busy
):
    monkeypatch.setattr(submissions, "_MAX_STALL_SECONDS", 0.01)
    item = signer.item()

    def closed_at(step):
        with Watch(scheme) as watch:
            acc, watch.before, made = watch.acc, (gate := Gate()), []
            if is_busy:
                made.append(acc.submit_verify(*item))
                gate.wait_for_thread()

            def call():
                for _ in range(2):
                    made.append(acc.submit_verify(*item))
                    made[-1].done()

            packages = ("pqfpga", "concurrent.futures", "threading")
            reached = with_handler_at_line(step, lambda: (gate.open(), acc.close()), call, packages)
            gate.open()
            for future in made:
                error = future.exception(PATIENCE_SECONDS)
                assert "is closed" in str(error) if error else future.result()
            wait_until(lambda: acc._core.is_released or not reached)
        return reached

    def work():
        assert len(list(itertools.takewhile(closed_at, itertools.count()))) > 50

    assert in_child(work)


@pytest.mark.parametrize("scheme", ["falcon-512"])
def test_ctrl_c_at_any_line_of_a_submission_leaves_no_future_or_thread_behind(scheme, signer):
    item = signer.item()

    def press_ctrl_c():
        raise KeyboardInterrupt

    def is_reached(step):
        with Accelerator(scheme, backend="csim") as acc:
            try:
                reached = with_handler_at_line(step, press_ctrl_c, lambda: acc.submit_verify(*item))
            except KeyboardInterrupt:
                reached = True
            assert step % 2 or acc.submit_verify(*item).result(PATIENCE_SECONDS)
        wait_until(lambda: acc._core.is_released and threading.active_count() == 1)
        return reached

    def work():
        assert len(list(itertools.takewhile(is_reached, itertools.count()))) > 20

    assert in_child(work)


@each_smallest_scheme
def test_a_callback_that_exits_leaves_no_other_future_pending(watch, gate, signer):
    with gate:
        checks = [watch.acc.submit_verify(*signer.item()) for _ in range(2)]
        checks[0].add_done_callback(sys.exit)
    assert results(checks) == [True, True]


EXIT_WITH_FUTURES_PENDING = """
import sys
from pqfpga import Accelerator

acc = Accelerator(sys.argv[1], backend="csim")
public_key, secret_key = acc.keygen()
for _ in range(40):
    future = acc.submit_sign(secret_key, b"x")
    future.add_done_callback(lambda made: print(acc.verify(public_key, b"x", made.result())))
"""


@each_smallest_scheme
def test_a_program_that_ends_with_futures_pending_finishes_them(scheme):
    command = [sys.executable, "-c", EXIT_WITH_FUTURES_PENDING, scheme]
    output = subprocess.check_output(command, text=True, timeout=PATIENCE_SECONDS)
    assert output.count("True") == 40


@each_simulator
def test_futures_stay_with_the_parent_and_a_child_makes_its_own(scheme, backend, signer):
    with Accelerator(scheme, backend=backend) as acc:
        key = signer.ready_key()

        def work():
            assert signer.has_signed(b"child", acc.submit_sign(key, b"child").result())
            acc.close()
            assert acc._core.is_released and not any(future.done() for future in made)

        before_signing(acc, gate := Gate())
        made = [acc.submit_sign(key, b"parent")]
        with gate:
            made.append(acc.submit_sign(key, b"parent"))
            assert in_child(work)
            assert in_child(acc.close)
        assert all(signer.has_signed(b"parent", signature) for signature in results(made))
