"""A job in a process of its own."""

import os
import sys

from pqflow.jobs import Runner
from pqflow.jobs.job import Job


def test_it_works_in_the_users_folder_and_imports_nothing_from_there(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(filter(None, sys.path)))
    outcomes = []
    Runner(print, 2).run([Job("where", os.getcwd)], {}, lambda _, outcome: outcomes.append(outcome))
    assert outcomes == [str(tmp_path)]
