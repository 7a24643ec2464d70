"""Long jobs, run in turn, side by side on this machine, or on a Dask cluster."""

import importlib.util
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial

from pqflow.errors import MissingToolError
from pqflow.jobs import child
from pqflow.jobs.job import Failure, Job, Result, perform
from pqflow.jobs.toolchain import Toolchain


@dataclass(frozen=True)
class Runner:
    say: Callable[[str], None]
    processes: int = 1
    scheduler: str | None = None

    def run(
        self,
        jobs: Sequence[Job[Result]],
        toolchain: Toolchain,
        on_done: Callable[[Job[Result], Result | Failure], None],
    ) -> None:
        """Calls `on_done` in this thread as each job ends. One that fails stops no other.

        If this raises, as on Ctrl-C or for a worker with another `toolchain`, the jobs are ended.
        """
        if not jobs:
            return
        if self.scheduler:
            require_cluster()
            from pqflow.jobs import cluster  # here, because Dask is an optional extra

            cluster.run(self.scheduler, jobs, toolchain, on_done, self._sayer())
        elif self.processes > 1:
            self._run_side_by_side(jobs, toolchain, on_done)
        else:
            for job in jobs:
                on_done(job, perform(job.work, toolchain))

    def _run_side_by_side(
        self,
        jobs: Sequence[Job[Result]],
        toolchain: Toolchain,
        on_done: Callable[[Job[Result], Result | Failure], None],
    ) -> None:
        say, abandoned = self._sayer(), threading.Event()
        pool = ThreadPoolExecutor(self.processes)
        try:
            started = {
                pool.submit(
                    child.run, child.order(job, toolchain), partial(say, job.name), abandoned.is_set
                ): job
                for job in jobs
            }
            for future in as_completed(started):
                on_done(started.pop(future), child.outcome(future.result()))
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)

    def _sayer(self) -> Callable[[str, str], None]:
        """Shows a line of a job's output, whole and under the job's name, from any thread."""
        lock = threading.Lock()

        def say(name: str, line: str) -> None:
            with lock:
                self.say(f"[{name}] {line}")

        return say


def require_cluster() -> None:
    if not importlib.util.find_spec("distributed"):
        raise MissingToolError(
            '--scheduler needs Dask\'s package distributed; run `pip install ".[cluster]"`'
        )
