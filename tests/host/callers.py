"""Calls that meet in a known order. Nothing here depends on how long anything takes."""

import faulthandler
import functools
import os
import signal
import sys
import threading
import time
import traceback
from concurrent.futures import Future
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from pqfpga import Accelerator, families
from pqfpga.runtime.scheme import EXPAND
from tests.host.cli_support import key_pair
from tests.support.families import PROFILES, SMALLEST, case

# Only a hang gets this far.
PATIENCE_SECONDS = 300

may_fork = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
each_simulator = pytest.mark.parametrize(
    ("scheme", "backend"),
    [
        case(profile, name, backend, id=f"{name}-{backend}", marks=marks)
        for backend, marks in (("csim", ()), ("rtl", [pytest.mark.slow]))
        for profile in PROFILES
        for name in profile.family.scheme_names[SMALLEST]
    ],
)


class Signer(NamedTuple):
    """A key pair, whose methods work on an accelerator that no test watches."""

    scheme: str
    public: bytes
    secret: bytes

    def ready_key(self):
        """One that needs no IP but the signer."""
        if EXPAND not in families.find(self.scheme).operations:
            return self.secret
        return _model(self.scheme).expand_privkey(self.secret)

    def sign(self, message, **options):
        return _model(self.scheme).sign(self.secret, message, **options)

    def has_signed(self, message, signature, **options):
        return _model(self.scheme).verify(self.public, message, signature, **options)

    def item(self, message=b"message"):
        """The arguments of verify()."""
        return self.public, message, _signature(self, message)


def signer_of(scheme, name="mine"):
    public_key, secret_key = key_pair(scheme, name)
    return Signer(scheme, public_key, families.find(scheme).signing_key(public_key, secret_key))


@functools.cache
def _model(scheme):
    return Accelerator(scheme, backend="csim")


_signature = functools.cache(Signer.sign)


def counts(watch, role):
    """The jobs of each start."""
    return [run.count for run in watch.runs if run.role == role and not run.is_blank]


def usage(acc, role):
    """That of each instance which has been started."""
    return acc._core.usage(families.find(acc.scheme).operations[role].ip.name)


def in_thread(call, *arguments, **options):
    future = Future()

    def run():
        try:
            future.set_result(call(*arguments, **options))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def results(futures):
    return [future.result(PATIENCE_SECONDS) for future in futures]


def wait_until(condition):
    """For what has no event."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def set_on_entry(event):
    """When this thread next gives plain items to the binding."""

    def notice(frame, kind, function):
        if kind == "c_call" and function.__name__.endswith("_at_once"):
            sys.setprofile(None)
            event.set()

    sys.setprofile(notice)


def queued(call, *arguments, **options):
    """Make a plain call in a thread, and return its future once the library has its items.

    Threads do not preempt each other meanwhile, and the binding keeps the GIL from its entry until
    it has queued the items. So this thread goes on only when that one waits.
    """
    entered = threading.Event()

    def run():
        set_on_entry(entered)
        return call(*arguments, **options)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(PATIENCE_SECONDS)
    try:
        future = in_thread(run)
        future.add_done_callback(lambda _: entered.set())
        assert entered.wait(PATIENCE_SECONDS)
    finally:
        sys.setswitchinterval(interval)
    return future


class Gate:
    """Holds whoever calls it. `with` waits for that, and the block's end lets it go."""

    def __init__(self):
        self._reached, self._open = threading.Event(), threading.Event()

    def __call__(self, *_):
        self._reached.set()
        assert self._open.wait(PATIENCE_SECONDS)

    def open(self):
        self._open.set()

    def wait_for_thread(self):
        assert self._reached.wait(PATIENCE_SECONDS)

    def __enter__(self):
        self.wait_for_thread()
        return self

    def __exit__(self, *_):
        self.open()


@contextmanager
def first_run_held(watch, call, *arguments, **options):
    """Gives the future of that call, whose first run does not end within the block."""
    watch.before = gate = Gate()
    future = in_thread(call, *arguments, **options)
    with gate:
        yield future


def before_signing(acc, action):
    """On any back end, `action` is called once, as the library lays out a signing job."""

    def draw(count):
        acc._core.use_random(None)
        action()
        return os.urandom(count)

    acc._core.use_random(draw)


def signal_while_signing(acc, handler):
    """A real signal comes soon after the next signing has begun. For a child, and a long batch."""
    signal.signal(signal.SIGPROF, handler)
    before_signing(acc, lambda: signal.setitimer(signal.ITIMER_PROF, 0.001))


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


def with_handler_at_line(step, handler, call, packages=("pqfpga",)):
    """Runs `handler` at the call's step-th line in those packages. False if it has fewer."""
    left = [step]

    def trace(frame, event, argument):
        is_traced = frame.f_globals.get("__name__", "").startswith(packages)
        # Python ignores what a finaliser raises.
        if not is_traced or frame.f_code.co_name == "__del__":
            return None
        if event == "line":
            left[0] -= 1
            if left[0] == -1:
                handler()
        return trace

    sys.settrace(trace)
    try:
        call()
    except ValueError as error:
        assert "is closed" in str(error)
    finally:
        sys.settrace(None)
    return left[0] < 0
