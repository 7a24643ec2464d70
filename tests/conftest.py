"""Fixtures for every test folder. pyproject.toml declares the markers."""

import functools
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[1]
SHARED = PROJECT.parent / "shared"

pytest_plugins = ["tests.ci.plugin"]


@pytest.fixture(scope="session")
def shared():
    """The reference vectors and traces beside the project, which a plain clone does not have."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the reference data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def extra_tools():
    """Gives the bin/ folder of an environment in scripts/install_tools.py, installed on first use.

    That is a download, so only tests marked `slow` or `full` ask for one.
    """

    @functools.cache
    def folder(name):
        tools = (PROJECT / ".tools").resolve()
        subprocess.run(
            [sys.executable, PROJECT / "scripts/install_tools.py", tools, name], check=True
        )
        return tools / "extra" / name / "bin"

    return folder
