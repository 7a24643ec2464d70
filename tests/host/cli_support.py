"""A folder of sample files for the tests of the command, and a way to run it there."""

import functools
import hashlib
import re
from dataclasses import replace
from pathlib import Path

import pytest

from pqfpga import Accelerator, families
from pqfpga.cli import main
from pqfpga.kat import rsp, rsp_store
from tests.falcon.samples import signature_of

RECORD = rsp_store.load_first_record("falcon-512")
# A build announces itself if it lasts a second, which depends on the cache and the machine's load.
PROGRESS = re.compile(r"^\w+: .+ \.\.\.( \d+ s)?\n", re.MULTILINE)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def write_samples(record):
    Path("a.pub").write_bytes(record.pk)
    Path("a.key").write_bytes(record.sk)
    Path("a.key").chmod(0o600)
    Path("file").write_bytes(record.msg)
    Path("file.sig").write_bytes(signature_of(record))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_samples(RECORD)
    Path("two.rsp").write_bytes(rsp.render("Falcon-512", [RECORD, replace(RECORD, count=1)]))
    return tmp_path


@pytest.fixture
def run(folder, capsys):
    """run(line, *more) gives the exit status, the output and the errors, less any progress."""

    def run(line, *more):
        status = main([*line.split(), *more])
        out, err = capsys.readouterr()
        return status, out, PROGRESS.sub("", err)

    return run


@pytest.fixture(params=["falcon-512", "ml-dsa-44"])
def scheme(request, run):
    """Of each family in turn. The folder then has its pairs `mine` and `theirs`, and `app`."""
    for name in ("mine", "theirs"):
        public_key, secret_key = key_pair(request.param, name)
        Path(f"{name}.pub").write_bytes(public_key)
        Path(f"{name}.key").write_bytes(secret_key)
        Path(f"{name}.key").chmod(0o600)
    Path("app").write_bytes(b"firmware")
    return request.param


@functools.cache
def key_pair(scheme, name):
    seed = 2 * hashlib.sha256(name.encode()).digest()
    with Accelerator(scheme, backend="csim") as acc:
        return acc.keygen(seed=seed[: families.find(scheme).seed_bytes])


def refusal(run, line):
    """The error of a command that must exit with 2 and change no file."""
    before = contents(Path())
    status, out, err = run(line)
    assert (status, out, "Traceback" in err) == (2, "", False), err
    assert contents(Path()) == before
    return err
