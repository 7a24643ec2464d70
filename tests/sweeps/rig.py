"""Sweeps of a copy of lanes.cpp, whose points a test can hold up."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from pqflow import cli, paths
from tests.sweeps.local_cluster import build_folder

HERE = Path(__file__).parent
# Only so that a hang ends as a failure.
_PATIENCE_SECONDS = 900


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


class Rig:
    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch, self._processes = folder, monkeypatch, []
        self.source = Path(shutil.copy(HERE.parent / "reports" / "lanes.cpp", folder))
        self.bench = Path(shutil.copy(HERE / "gated_tb.cpp", folder))
        self.move_to("build")

    def move_to(self, name):
        """From now on, nothing is saved and no point has started."""
        self.build = build_folder(self.folder / name)
        self._monkeypatch.setenv("PQFLOW_BUILD_DIR", str(self.build))
        self._monkeypatch.setenv("LANES_GATE", str(self.build))

    def arguments(self, *more):
        kernel = ("-t", "lanes", "--src", self.source, "--tb", self.bench)
        return list(map(str, (*kernel, "--measure", "cycles", "--sweep", *more)))

    def run(self, *more):
        return cli.main(self.arguments(*more))

    def start(self, *more):
        # Tests that run in the background of a shell would pass on that they ignore Ctrl-C.
        python = ["env", "--default-signal=INT", sys.executable]
        process = subprocess.Popen(
            [*python, paths.PROJECT / "run_test.py", *self.arguments(*more)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._processes.append(process)
        return process

    def hold(self, lanes):
        (self.build / f"hold-{lanes}").touch()

    def release(self, lanes):
        (self.build / f"hold-{lanes}").unlink()

    def starts(self, lanes):
        """The process and the worker of each run of that point's bench."""
        file = self.build / f"started-{lanes}"
        lines = file.read_text().splitlines() if file.exists() else []
        return [(int(pid), worker) for pid, worker in map(str.split, lines)]

    def wait_for(self, sweep, *, started, saved):
        """Until that point is in its bench, and so many are saved."""

        def is_reached():
            assert sweep.poll() is None, sweep.stdout.read()
            points = list(self.build.glob("sweep-points/*/point.json"))
            return self.starts(started) and len(points) == saved

        wait_until(is_reached)
        return self.starts(started)[-1]

    def result(self):
        """Without its date."""
        (file,) = self.build.glob("reports/open/*/sweeps/lanes-cycles.json")
        result = json.loads(file.read_text())
        del result["made"]["at"]
        return result

    def close(self):
        for process in self._processes:
            with process:
                process.kill()
        for file in self.folder.glob("*/hold-*"):
            file.unlink()
