"""A job in a process of its own, which ends with its tools when its parent does or says so.

A thread would not do: it cannot be interrupted, and its output cannot be told from the others'.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pqflow import paths
from pqflow.jobs import toolchain
from pqflow.jobs.job import Failure, Job, perform

_POLL_SECONDS = 0.2
# Without the working folder in its path, where a user's signal.py would hide Python's own.
_START = (
    "import sys; sys.path[:] = filter(None, sys.path); from pqflow.jobs.child import serve; "
    "sys.exit(serve(*map(int, sys.argv[1:])))"
)


def order(job: Job[Any], expected: toolchain.Toolchain) -> bytes:
    # In two layers, since only a flow of the same source can be trusted to read the inner one.
    return pickle.dumps((dict(expected), pickle.dumps(job.work)))


def outcome(reply: bytes) -> Any:
    """The job's result, or a Failure. Raises ToolchainError if the process refused the job."""
    content = pickle.loads(reply)
    if isinstance(content, toolchain.ToolchainError):
        raise content
    return content


def run(
    order: bytes,
    say: Callable[[str], None],
    is_abandoned: Callable[[], bool],
    build_dir: Path | None = None,
) -> bytes:
    """Returns the reply, for `outcome`. `say` gets each line of the output, in another thread."""
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(sys.path),
        "PQFLOW_BUILD_DIR": str(build_dir or paths.build_dir()),
    }
    with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as reply:
        question.write(order)
        question.seek(0)
        files = (question.fileno(), reply.fileno())
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", _START, *map(str, files)],
            env=environment,
            stdin=subprocess.PIPE,  # never written: its closing is the signal to end
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            pass_fds=files,
            start_new_session=True,
        )
        status = _attend(process, say, is_abandoned)
        if status:
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return pickle.dumps(Failure(f"its process was lost ({cause})"))
        reply.seek(0)
        return reply.read()


def _attend(
    process: subprocess.Popen[str], say: Callable[[str], None], is_abandoned: Callable[[], bool]
) -> int:
    assert process.stdin and process.stdout

    def relay(lines: Iterable[str]) -> None:
        for line in lines:
            # If nobody reads our output any more, the job must still not block on its own.
            with contextlib.suppress(OSError):
                say(line.rstrip("\n"))

    reader = threading.Thread(target=relay, args=[process.stdout], daemon=True)
    reader.start()
    with process:
        while process.returncode is None:
            if is_abandoned():
                process.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
        # What it started and left behind would hold its output open.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        reader.join()
    return process.returncode


def serve(question: int, reply: int) -> int:
    """The child's side, given the descriptors of the two files. Returns its exit status."""

    def interrupt_when_abandoned() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGINT)

    # A parent in the background of a shell ignores it, and we would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=interrupt_when_abandoned, daemon=True).start()
        with os.fdopen(question, "rb") as file:
            expected, work = pickle.load(file)
        try:
            toolchain.require(expected)
            content = perform(pickle.loads(work), expected)
        except toolchain.ToolchainError as error:
            content = error
        with os.fdopen(reply, "wb") as answer:
            pickle.dump(content, answer)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0
