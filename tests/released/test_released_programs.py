"""The examples and notebooks of release e8df08e, taken from git, run as they were written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from pqplatform.paths import PROJECT
from scripts.changes import git

RELEASE = "e8df08e"
NOTEBOOKS = (
    "1-getting-started",
    "2-known-answers",
    "3-benchmarks",
    "4-inside-falcon",
    "5-inside-ml-dsa",
)
# The breaks that CHANGELOG.md names, each with its step. boot.bin.sig holds a signature of another
# scheme by then, and the notebook's overlay has no verifier.
UPGRADES = {
    "sign --key release.key --context boot": "sign --force --key release.key --context boot",
    "first + batch], deterministic=True": "first + batch], deterministic=True, verify=False",
}


def released(path):
    if (text := git("show", f"{RELEASE}:{path}")) is None:
        pytest.skip(f"needs a clone whose history has {RELEASE}")
    for old, new in UPGRADES.items():
        text = text.replace(old, new)
    return text


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", released(page), re.DOTALL | re.MULTILINE)
    assert found
    return found


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/python-and-cli.md", "docs/simulation.md"])
def test_the_python_examples(page):
    program = "\n".join(blocks(page, "python"))
    # The last of docs/simulation.md leaves its steps out, as "...".
    complete = re.sub(r"\n    \.\.\.  #.*", "", program, flags=re.DOTALL)
    subprocess.run([sys.executable, "-c", complete], cwd=PROJECT, check=True)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["docs/python-and-cli.md", "docs/key-files.md"])
def test_the_shell_examples(page, tmp_path):
    for name in ("boot.bin", "app.bin"):
        (tmp_path / name).write_text(name)
    script = "\n".join(blocks(page, "sh"))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = ["bash", "-eo", "pipefail", "-c", script]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)


@pytest.mark.full
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_notebooks(name, tmp_path):
    """Each asserts what it shows."""
    notebook = nbformat.reads(released(f"host/notebooks/{name}.ipynb"), as_version=4)
    NotebookClient(notebook, timeout=None, resources={"metadata": {"path": tmp_path}}).execute()
