"""A key pair is written as a pair, whatever fails and whatever signal comes."""

import errno
import itertools
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from pqfpga.keyfiles.files import KeyPaths, write_key_pair
from tests.falcon.samples import signature_of
from tests.host.cli_support import RECORD, contents

KEYGEN = "keygen --scheme falcon-512 --out a --force"
OLD = {"a.pub": RECORD.pk, "a.key": RECORD.sk}
NEW = {"a.pub": b"new public key", "a.key": b"new secret key"}
ASIDE = ("a.old-1.pub", "a.old-1.key")
STEPS = ("link", "unlink", "replace", "fsync")
TEMPORARY = ".pqfpga-0123456789abcdef.tmp"

# For each step of the write in turn, a child sends itself a signal after that step.
_SIGNALLER = f"""
import itertools, os, shutil, signal, sys, threading, time
from pathlib import Path
from pqfpga.keyfiles.files import KeyPaths, write_key_pair

def child(step):
    # Like numpy's, this thread would take a signal that the main one had only masked.
    threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
    steps = itertools.count()
    def signalling(real):
        def call(*arguments, **options):
            real(*arguments, **options)
            if next(steps) == step:
                os.kill(os.getpid(), int(sys.argv[1]))
        return call
    for name in {STEPS}:
        setattr(os, name, signalling(getattr(os, name)))
    pair = lambda name: KeyPaths(Path(name + ".pub"), Path(name + ".key"))
    write_key_pair(pair("a"), {tuple(NEW.values())}, pair("a.old-1"))

for number in (signal.SIGHUP, signal.SIGTERM):
    signal.signal(number, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)
for step in itertools.count():
    os.mkdir(f"step-{{step}}")
    for name in ("a.pub", "a.key"):
        shutil.copy(name, f"step-{{step}}")
    if not os.fork():
        os.chdir(f"step-{{step}}")
        try:
            child(step)
        except KeyboardInterrupt:
            os._exit(130)
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""


def folders_after(number):
    subprocess.run([sys.executable, "-c", _SIGNALLER, str(int(number))], check=True)
    folders = sorted(Path().resolve().glob("step-*"))
    assert len(folders) > 10
    return folders


def write_new_pair():
    paths, aside = (KeyPaths(*map(Path, names)) for names in (OLD, ASIDE))
    write_key_pair(paths, tuple(NEW.values()), aside)


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGALRM]
)
def test_a_signal_after_any_step_leaves_a_whole_pair_and_no_other_file(folder, number):
    for path in folders_after(number):
        assert contents(path) in (OLD, NEW), path.name


def test_a_kill_after_any_step_loses_nothing_and_the_next_command_says_so(run, monkeypatch):
    for path in folders_after(signal.SIGKILL):
        monkeypatch.chdir(path)
        left = contents(path)
        assert set(OLD.values()) <= set(left.values()) or NEW.items() <= left.items()
        if "a.key" in left:
            assert {name: left[name] for name in OLD} in (OLD, NEW)
        if left.get("a.pub") == NEW["a.pub"]:
            assert NEW["a.key"] in left.values()
        err = run("sign --key a.key --out new ../file")[2]
        assert set(left.values()) <= set(contents(path).values())
        assert all(f"note: {file.name}: a command was killed" in err for file in path.glob(".*"))
        assert "a.key" in left or "note: a.old-1.key" in err


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_failure_at_any_step_puts_the_old_pair_back(folder, monkeypatch, hard_links):
    def failing(name, step, steps):
        real = getattr(os, name)

        def call(*arguments, **options):
            if name == "link" and not hard_links:
                raise OSError(errno.EPERM, "Operation not permitted")
            if name in ("replace", "fsync") and next(steps) == step:
                raise OSError(errno.EIO, "Input/output error")
            return real(*arguments, **options)

        return call

    before = contents(folder)
    for step in itertools.count():
        with monkeypatch.context() as patch:
            steps = itertools.count()
            for name in STEPS:
                patch.setattr(os, name, failing(name, step, steps))
            try:
                write_new_pair()
                break
            except OSError:
                assert contents(folder) == before, step
    assert (step >= 6, contents(folder)) == (True, before | NEW)


def test_force_leaves_no_copy_of_the_old_pair_and_spares_files_of_similar_names(run, folder):
    Path("a.old-1.key").write_bytes(b"somebody's own")
    before = contents(folder)
    assert run(KEYGEN)[0] == 0
    after = contents(folder)
    assert {name for name in before | after if before.get(name) != after.get(name)} == set(OLD)


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("keygen --scheme falcon-512 --out b", "b.key"),
        ("sign --key a.key --out new file", "new"),
        ("convert --out new a.key", "new"),
    ],
)
def test_the_folder_is_synced_once_the_file_has_its_name(run, folder, monkeypatch, line, written):
    synced = []

    def fsync(descriptor):
        status = os.fstat(descriptor)
        if stat.S_ISDIR(status.st_mode) and os.path.samestat(status, folder.stat()):
            synced.append(Path(written).exists())

    monkeypatch.setattr(os, "fsync", fsync)
    assert (run(line)[0], synced[-1:]) == (0, [True])


@pytest.mark.parametrize(
    "line",
    [KEYGEN, "sign --key a.key file", "verify --key a.pub file", "convert --out new a.pub"],
)
def test_a_key_in_a_temporary_file_is_reported_and_a_signature_removed(run, line):
    Path(TEMPORARY).write_bytes(RECORD.sk[:500])
    Path(TEMPORARY.replace("0", "1")).write_bytes(signature_of(RECORD))
    os.link("a.key", TEMPORARY.replace("0", "2"))
    Path(".pqfpga-notes.tmp").write_bytes(signature_of(RECORD))
    status, _, err = run(line)
    assert (status, err.count("a command was killed"), TEMPORARY in err) == (0, 1, True)
    assert {path.name for path in Path().glob(".*")} == {TEMPORARY, ".pqfpga-notes.tmp"}


def test_the_temporary_file_of_a_running_command_is_left_alone(run, monkeypatch):
    real, reports = os.fsync, []

    def fsync(descriptor):
        monkeypatch.setattr(os, "fsync", real)
        reports.append(run("verify --key a.pub file")[::2])

    monkeypatch.setattr(os, "fsync", fsync)
    assert (run("sign --key a.key --out new file")[0], reports) == (0, [(0, "")])
