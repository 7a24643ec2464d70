"""The build cache: what makes it rebuild, and what it survives."""

import os
import subprocess
import sys

import pytest

from pqflow.build import native, progress, tools
from pqflow.build.cache import cached
from pqflow.build.kernel import Kernel
from pqflow.errors import BuildError, MissingToolError


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path / "build"))


class Copier:
    """A build that copies one file, and counts its runs."""

    def __init__(self, source):
        self.source = source
        self.source.write_text("one")
        self.runs = 0

    def __call__(self, folder):
        self.runs += 1
        (folder / "out").write_text(self.source.read_text())
        return [self.source]

    def output(self, *recipe):
        return (cached("copy", recipe, self) / "out").read_text()


@pytest.fixture
def copier(tmp_path):
    return Copier(tmp_path / "source")


def test_content_decides_and_time_stamps_do_not(copier):
    assert copier.output() == "one"
    copier.source.write_text("one")
    assert (copier.output(), copier.runs) == ("one", 1)

    before = copier.source.stat()
    copier.source.write_text("two")
    os.utime(copier.source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (copier.output(), copier.runs) == ("two", 2)

    copier.source.write_text("one")
    assert (copier.output(), copier.runs) == ("one", 2)


def test_each_recipe_has_its_own_entry(copier):
    for recipe in (["ab", "c"], ["a", "bc"], ["ab", "c"]):
        copier.output(*recipe)
    assert copier.runs == 2


def test_a_failed_build_leaves_no_entry(copier):
    def fail(folder):
        (folder / "out").write_text("half")
        raise BuildError("no")

    with pytest.raises(BuildError):
        cached("copy", [], fail)
    assert copier.output() == "one"


def test_a_damaged_entry_is_rebuilt(copier):
    (cached("copy", [], copier) / "manifest.json").write_text("{")
    assert (copier.output(), copier.runs) == ("one", 2)


def test_a_source_saved_during_the_build_is_built_again(copier):
    def build(folder):
        inputs = copier(folder)
        # Until the file system's coarse clock has moved on.
        while copier.runs == 1 and copier.source.stat().st_ctime_ns <= folder.stat().st_ctime_ns:
            copier.source.write_text("two")
        return inputs

    assert (cached("copy", [], build) / "out").read_text() == "two"


def test_an_unwritable_cache_is_explained(copier, monkeypatch):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(copier.source / "build"))
    with pytest.raises(BuildError, match=r"cannot write the build cache.*PQFLOW_BUILD_DIR"):
        copier.output()


# Writes half its output, says so, and writes the rest when told to.
PAUSING_BUILD = """
from pqflow.build.cache import cached
def build(folder):
    (folder / "out").write_text("half")
    print("building", flush=True)
    (folder / "out").write_text(input())
    return []
print("asking", flush=True)
print((cached("copy", [], build) / "out").read_text())
"""


def start_pausing_build():
    process = subprocess.Popen(
        [sys.executable, "-c", PAUSING_BUILD],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    assert process.stdout.readline() == "asking\n"
    return process


def test_two_processes_build_once():
    with start_pausing_build() as first:
        assert first.stdout.readline() == "building\n"
        with start_pausing_build() as second:
            assert first.communicate("first\n")[0] == "first\n"
            assert second.communicate("second\n")[0] == "first\n"


def test_a_killed_build_leaves_neither_a_result_nor_a_lock(copier, tmp_path):
    with start_pausing_build() as process:
        assert process.stdout.readline() == "building\n"
        process.kill()
    assert copier.output() == "one"
    assert not list(tmp_path.glob("build/cache/copy/*/work-*"))


# Its compiler outlives it, and writes to the old place when its input ends.
BUILD_WITH_A_CHILD = """
import subprocess
from pqflow.build.cache import cached
script = 'echo started; cat; mkdir -p "$0"; echo late > "$0/out"; echo ended'
cached("copy", [], lambda folder: subprocess.run(["sh", "-c", script, folder]) and [])
"""


def test_the_child_of_a_killed_build_neither_holds_the_lock_nor_spoils_the_next(copier):
    command = [sys.executable, "-c", BUILD_WITH_A_CHILD]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"started\n"
        process.kill()
        assert copier.output() == "one"
        assert process.communicate()[0] == b"ended\n"
    assert (copier.output(), copier.runs) == ("one", 1)


def test_an_object_depends_on_the_headers_that_it_includes(tmp_path):
    folder = tmp_path / "odd name #1 $x"
    folder.mkdir()
    (folder / "used.hpp").write_text("#define VALUE 1\n")
    (folder / "unused.hpp").write_text("")
    (folder / "k.cpp").write_text('#include "used.hpp"\nint k() { return VALUE; }\n')

    def build(*defines):
        kernel = Kernel(folder / "k.cpp", "k", defines=defines)
        return native.compile_object(kernel, kernel.source, progress=False)

    first = build()
    (folder / "unused.hpp").write_text("// edited\n")
    assert build() == first
    assert build("OTHER=1") != first
    (folder / "used.hpp").write_text("#define VALUE 2\n")
    assert build().read_bytes() != first.read_bytes()


def test_tools_come_from_the_project_before_the_path(tmp_path, monkeypatch):
    monkeypatch.setattr("pqflow.paths.TOOLS", tmp_path / "tools")
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    with pytest.raises(MissingToolError, match=r"estimating area needs yosys.*make setup"):
        tools.yosys()
    for folder in (tmp_path / "path", tmp_path / "tools" / "bin"):
        folder.mkdir(parents=True)
        (folder / "yosys").touch(0o755)
        assert tools.yosys().path == folder / "yosys"


def test_a_long_build_announces_itself(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as shown, os.fdopen(writing, "w") as stderr:
        monkeypatch.setattr(sys, "stderr", stderr)
        with progress.announce("building"):
            assert shown.readline() == "building ...\n"
