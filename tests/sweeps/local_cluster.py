"""A Dask cluster of processes on this machine, each worker with a build folder of its own."""

import os
import subprocess
import sys
from pathlib import Path

from pqflow import paths

NODE = Path(__file__).with_name("node.py")


def build_folder(folder):
    """An empty one, but for the cache."""
    folder.mkdir(parents=True)
    (paths.build_dir() / "cache").mkdir(parents=True, exist_ok=True)
    (folder / "cache").symlink_to(paths.build_dir() / "cache")
    return folder


class LocalCluster:
    def __init__(self, folder):
        self._folder, self._processes = folder, []
        self.scheduler, self.address = self._start(["--without-project"], {})

    def add_worker(self, name, *flags, **environment):
        build = build_folder(self._folder / name)
        environment |= {"PQFLOW_BUILD_DIR": build, "LANES_WORKER": name}
        return self._start([self.address, *flags], environment)[0]

    def _start(self, arguments, environment):
        process = subprocess.Popen(
            [sys.executable, NODE, *arguments],
            env={**os.environ, "DASK_TEMPORARY_DIRECTORY": self._folder, **environment},
            stdout=subprocess.PIPE,
            text=True,
        )
        self._processes.append(process)
        address = process.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        return process, address

    def close(self):
        for process in reversed(self._processes):
            with process:
                process.kill()
