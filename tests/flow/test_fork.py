"""A child that is forked while another thread is in the flow neither hangs nor blocks others."""

import fcntl
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from pqflow.build import lock_files, tools
from pqflow.build.cache import cached
from pqflow.device import DeviceGroup, Kernel, open_kernel

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

KERNEL = Kernel(Path(__file__).with_name("accumulate.cpp"), "accumulate")
FORK = multiprocessing.get_context("fork")
# Only a hang reaches it.
PATIENCE_SECONDS = 60


def start_child(function):
    child = FORK.Process(target=function, daemon=True)
    child.start()
    return child


def succeeds(child):
    child.join(PATIENCE_SECONDS)
    status = child.exitcode
    child.kill()
    return status == 0


def add_one(device, count=1):
    out = np.zeros(count, np.uint64)
    device.call(np.ones(count, np.uint64), count, 1, out)
    assert out.tolist() == [2] * count


@pytest.fixture
def paused_build(tmp_path, monkeypatch):
    """A thread in the middle of a build. Gives a function that lets it end, and its entry."""
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))
    building, go = threading.Event(), threading.Event()

    def build(folder):
        building.set()
        go.wait()
        (folder / "out").write_text("the parent's")
        return []

    with ThreadPoolExecutor(1) as pool:
        entry = pool.submit(cached, "paused", [], build)
        building.wait()
        yield lambda: go.set() or entry.result()
        go.set()


def test_a_child_gets_the_build_that_was_under_way(paused_build):
    locking, flock = FORK.Event(), fcntl.flock

    def ask():
        fcntl.flock = lambda *arguments: locking.set() or flock(*arguments)
        assert (cached("paused", [], None) / "out").read_text() == "the parent's"

    child = start_child(ask)
    assert locking.wait(PATIENCE_SECONDS)
    paused_build()
    assert succeeds(child)


@pytest.mark.parametrize("is_guarded", [True, False])
def test_a_child_does_not_keep_the_lock_of_the_cache(paused_build, monkeypatch, is_guarded):
    if not is_guarded:
        monkeypatch.setattr(lock_files, "_lock_files", set())
    started, leave = FORK.Event(), FORK.Event()
    child = start_child(lambda: started.set() or leave.wait())
    started.wait()
    with (paused_build().parent / "lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_free = True
        except BlockingIOError:
            is_free = False
    leave.set()
    assert succeeds(child)
    assert is_free == is_guarded


def forks_survive(busy, in_child):
    """Fork again and again, while a thread repeats `busy`."""
    running, stop = threading.Event(), threading.Event()

    def repeat():
        while not stop.is_set():
            running.set()
            busy()

    with ThreadPoolExecutor(1) as pool:
        thread = pool.submit(repeat)
        running.wait()
        try:
            return all(succeeds(start_child(in_child)) for _ in range(10))
        finally:
            stop.set()
            thread.result()


@pytest.mark.parametrize("backend", ["csim", "rtl"])
def test_a_child_uses_a_group_in_which_a_thread_was_running(backend):
    with DeviceGroup(backend) as group:
        busy, idle = group.open(KERNEL), group.open(KERNEL)

        def in_child():
            busy.close()
            add_one(idle)
            add_one(group.open(KERNEL))

        assert forks_survive(lambda: add_one(busy, 20_000), in_child)


@pytest.mark.parametrize("backend", ["csim", "rtl"])
def test_a_child_opens_a_device_although_a_thread_was_opening_one(backend):
    def use():
        with open_kernel(KERNEL, backend) as device:
            add_one(device)

    use()
    assert forks_survive(use, use)


def test_a_child_finds_a_tool_that_a_thread_was_asking_for_its_version():
    def ask():
        tools._version.cache_clear()
        assert tools.cxx().version

    assert forks_survive(ask, ask)
