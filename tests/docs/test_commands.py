"""Each page's commands run as they are printed, in order, and then its Python does."""

import os
import subprocess
import sys

import pytest

from pqflow import paths
from tests.docs.pages import PAGES, blocks, program

RUN = ("sh", "python")


@pytest.fixture
def clone(tmp_path):
    """Looks like a clone after `make setup`, with an empty build folder but for the cache."""
    # Or make, run in there, would install that folder into the real .venv.
    is_set_up = ["make", "--question", "-C", paths.PROJECT, ".venv/run.stamp", ".tools/tools.stamp"]
    assert subprocess.run(is_set_up, check=False).returncode == 0, "run `make setup` first"
    folder = tmp_path / "pqfpga"
    (folder / "build").mkdir(parents=True)
    for entry in paths.PROJECT.iterdir():
        if entry.name not in ("build", ".git"):
            (folder / entry.name).symlink_to(entry)
    cache = paths.build_dir() / "cache"
    cache.mkdir(parents=True, exist_ok=True)
    (folder / "build/cache").symlink_to(cache)
    return folder


@pytest.mark.parametrize("page", PAGES)
def test_every_block_says_what_it_is(page):
    """Otherwise a command could go untested without a word."""
    assert [block.line for block in blocks(page) if not block.language] == []
    for block in blocks(page):
        if block.test:
            assert page.rpartition("/")[2] in (paths.PROJECT / block.test).read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if any(program(p, each) for each in RUN)])
def test_a_pages_code_runs(page, clone, extra_tools):
    home = clone.with_name("home")
    home.mkdir()
    search = [paths.PROJECT / ".venv/bin", os.environ["PATH"], paths.PROJECT / ".tools/bin"]
    if "iverilog" in program(page, "sh"):
        search.append(extra_tools("iverilog"))
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("MAKE")},
        "HOME": str(home),
        "PATH": os.pathsep.join(map(str, search)),
        "PQFLOW_BUILD_DIR": str(clone / "build"),
    }
    for language, runner in (("sh", ["bash", "-exo", "pipefail"]), ("python", [sys.executable])):
        script = home / f"page.{language}"
        script.write_text(program(page, language), "utf-8")
        result = subprocess.run(
            [*runner, script],
            cwd=clone,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert result.returncode == 0, result.stdout[-4000:]
