"""Jobs on the workers of a Dask cluster. No file is shared: an order has all that its job reads."""

import asyncio
import contextlib
import pkgutil
import socket
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

import distributed
from distributed.comm.core import CommClosedError

from pqflow import paths
from pqflow.errors import FlowError
from pqflow.jobs import child
from pqflow.jobs.job import Failure, Job, Result
from pqflow.jobs.toolchain import Toolchain, ToolchainError

_INSTALL = 'install this source of pqfpga there, with `pip install ".[cluster]"`'


def run(
    address: str,
    jobs: Sequence[Job[Result]],
    toolchain: Toolchain,
    on_done: Callable[[Job[Result], Result | Failure], None],
    say: Callable[[str, str], None],
) -> None:
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise FlowError(f"no Dask scheduler answers at {address}: {error}") from error
    # Closing it makes the scheduler cancel whatever is left.
    with contextlib.closing(client):
        _check_cluster(client, address, toolchain, say)
        topic = f"pqfpga-{uuid.uuid4().hex}"
        client.subscribe_topic(topic, lambda event: say(*event[1]))
        task = _by_name(_run_on_worker)
        started = {
            client.submit(task, child.order(job, toolchain), job.name, topic): job for job in jobs
        }
        # If a worker is lost, the scheduler gives its unfinished jobs to the others.
        for future in distributed.as_completed(started, loop=client.loop):
            on_done(started.pop(future), _outcome(future, address))
            future.release()  # it may hold a bitstream


def _check_cluster(
    client: distributed.Client, address: str, toolchain: Toolchain, say: Callable[[str, str], None]
) -> None:
    """Refuse now the workers that would refuse a job later. Each job checks again."""
    order = child.order(Job("check", _nothing), toolchain)
    # Not in the worker's event loop, since a tool may take a minute to tell its release.
    replies = client.run(asyncio.to_thread, _by_name(_check_worker), order, on_error="return")
    for worker, reply in sorted(replies.items()):
        if isinstance(reply, ImportError):
            raise ToolchainError(f"the worker {worker} has {_lack(reply)}")
        if isinstance(reply, OSError):
            say(address, f"the worker {worker} does not answer: {reply}")
        elif isinstance(reply, Exception):
            raise FlowError(f"the worker {worker} cannot run a job: {reply}")
        elif isinstance(outcome := _unpack(worker, reply), Failure):
            raise FlowError(f"a job cannot start {outcome.message}")
    say(address, f"workers: {len(replies) or 'none yet; waiting for one'}")


def _outcome(future: "distributed.Future[tuple[str, bytes]]", address: str) -> Any:
    try:
        worker, reply = future.result()
    except distributed.KilledWorker:
        return Failure("every worker that took it was lost; it may need more memory")
    except ImportError as error:
        raise ToolchainError(f"a worker that joined later has {_lack(error)}") from error
    except (CancelledError, CommClosedError) as error:
        raise FlowError(f"the scheduler at {address} is gone, or cancelled the jobs") from error
    return _unpack(worker, reply)


def _unpack(worker: str, reply: bytes) -> Any:
    try:
        outcome = child.outcome(reply)
    except ToolchainError as error:
        raise ToolchainError(f"on the worker {worker}, {error}") from error
    if isinstance(outcome, Failure):
        return Failure(f"on the worker {worker}: {outcome.message}")
    return outcome


def _lack(error: ImportError) -> str:
    return f"no pqfpga, or another release of it ({error}); {_INSTALL}"


def _nothing() -> None:
    pass


def _by_name(function: Callable[..., Result]) -> Callable[..., Result]:
    """A stand-in that imports pqflow when it is called, and not when it is unpickled.

    So the scheduler needs no pqflow, and a worker that lacks it says so instead of hanging.
    """
    name = f"{function.__module__}:{function.__name__}"

    def pqfpga(*arguments: object) -> Any:  # Dask names the task after it
        return pkgutil.resolve_name(name)(*arguments)

    return pqfpga


def _check_worker(order: bytes) -> bytes:
    return child.run(order, print, lambda: False, _worker_folder())


def _run_on_worker(order: bytes, name: str, topic: str) -> tuple[str, bytes]:
    worker = distributed.get_worker()
    task, host = worker.state.tasks[worker.get_current_task()], socket.gethostname()

    def say(line: str) -> None:
        worker.log_event(topic, [f"{name} on {host}", line])

    # Dask cannot stop a thread. It only marks the task, when the client leaves or cancels it.
    reply = child.run(order, say, lambda: task.state == "cancelled", _worker_folder())
    return f"{worker.address} ({host})", reply


def _worker_folder() -> Path:
    """A worker may share a user's build folder. It takes the cache, but not the reports."""
    folder = paths.build_dir() / "worker"
    try:
        for needed in (folder, folder.with_name("cache")):
            needed.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            (folder / "cache").symlink_to("../cache")
    except OSError as error:
        raise FlowError(
            f"{socket.gethostname()} cannot write {folder}: {error.strerror}; "
            "start its worker with another PQFLOW_BUILD_DIR"
        ) from error
    return folder
