"""--scheduler, on a Dask cluster of local processes."""

import os
import shutil
import signal
import socket
import sys

import dask
import pytest

from pqflow import paths
from tests.sweeps.rig import has_ended, wait_until


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_serial_result(rig, cluster):
    workers = {name: cluster.add_worker(name) for name in ("first", "second")}
    rig.hold(4)
    sweep = rig.start("LANES=1,2,3,4", "--scheduler", cluster.address)
    # Whichever is not held takes over the points that are queued behind it.
    bench, lost = rig.wait_for(sweep, started=4, saved=2)
    os.kill(workers.pop(lost).pid, signal.SIGKILL)
    wait_until(lambda: has_ended(bench))
    rig.release(4)
    output = sweep.communicate()[0]
    assert sweep.returncode == 0, output
    assert [worker for _, worker in rig.starts(4)] == [lost, *workers]
    assert [len(rig.starts(lanes)) for lanes in (1, 2)] == [1, 1]
    assert f"] {rig.source}:11:17: error: static assertion" in output
    distributed = rig.result()

    rig.move_to("serial")
    assert rig.run("LANES=1,2,3,4") == 0
    assert [worker for _, worker in rig.starts(4)] == ["none"]
    assert distributed == rig.result()
    assert [point["error"] is None for point in distributed["points"]] == [True, True, False, True]


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["interrupt", "scheduler"])
def test_the_workers_stop_when_the_sweep_does(rig, cluster, ending, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "5s")
    cluster.add_worker("only")
    rig.hold(1)
    sweep = rig.start("LANES=1", "--scheduler", cluster.address)
    bench, _ = rig.wait_for(sweep, started=1, saved=0)
    if ending == "interrupt":
        sweep.send_signal(signal.SIGINT)
    else:
        cluster.scheduler.kill()
    last_line = sweep.communicate()[0].splitlines()[-1]
    assert ("interrupted" if ending == "interrupt" else "is gone") in last_line
    wait_until(lambda: has_ended(bench))


def other_source(rig):
    shutil.copytree(paths.PACKAGE, rig.folder / "other" / "pqflow")
    with (rig.folder / "other" / "pqflow" / "compiler" / "timing.py").open("a") as file:
        file.write("UNCERTAINTY = 0\n")
    return os.pathsep.join([str(rig.folder / "other"), os.environ.get("PYTHONPATH", "")])


@pytest.mark.slow
@pytest.mark.parametrize("joins_later", [False, True])
@pytest.mark.parametrize("fault", ["has no pqfpga", "pqfpga's flow is 'source"])
def test_a_worker_without_our_source_is_refused(rig, cluster, fault, joins_later):
    def join():
        if fault == "has no pqfpga":
            cluster.add_worker("odd", "--without-project")
        else:
            cluster.add_worker("odd", PYTHONPATH=other_source(rig))

    if not joins_later:
        join()
    sweep = rig.start("LANES=1", "--scheduler", cluster.address)
    if joins_later:
        assert "workers: none yet" in sweep.stdout.readline()
        join()
    last_line = sweep.communicate()[0].splitlines()[-1]
    assert (sweep.returncode, fault in last_line, "worker" in last_line) == (1, True, True), (
        last_line
    )
    assert rig.starts(1) == []


@pytest.mark.slow
def test_a_scheduler_that_does_not_answer_is_named(rig, capsys):
    with socket.socket() as deaf, dask.config.set({"distributed.comm.timeouts.connect": "1s"}):
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert rig.run("LANES=1", "--scheduler", address) == 1
    assert f"error: no Dask scheduler answers at {address}" in capsys.readouterr().err


def test_without_dask_the_extra_is_named(rig, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert rig.run("LANES=1", "--scheduler", "127.0.0.1:1") == 1
    assert 'pip install ".[cluster]"' in capsys.readouterr().err


def test_a_source_that_cannot_travel_is_refused(rig, capsys):
    rig.source.write_text(f'#define H "x.h"\n#include H\n{rig.source.read_text()}')
    rig.bench.write_text('#include "/usr/include/stdio.h"\n')
    arguments = ["--clock", "100,250", "--scheduler", "127.0.0.1:1"]
    assert rig.run(*arguments) == 1
    assert "must name a file by a relative path, not /usr/include" in capsys.readouterr().err
    rig.bench.write_text("")
    assert rig.run(*arguments) == 1
    assert "must name a file by a relative path, not H" in capsys.readouterr().err
