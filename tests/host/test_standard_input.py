"""Standard input that is a file which has been read is not the empty message."""

import contextlib
import os
import sys
from pathlib import Path

import pytest

from tests.host.cli_support import refusal


@pytest.fixture
def redirect(monkeypatch):
    with contextlib.ExitStack() as files:

        def redirect(name, position):
            file = files.enter_context(Path(name).open())
            os.lseek(file.fileno(), position, os.SEEK_SET)
            monkeypatch.setattr(sys, "stdin", file)

        yield redirect


@pytest.mark.parametrize("beyond", [0, 5])
def test_a_file_at_its_end_is_refused(run, scheme, redirect, beyond):
    Path("empty").touch()
    assert run("sign --key mine.key empty")[0] == 0
    for line in (
        "sign --key mine.key --out new -",
        "verify --key mine.pub --sig empty.sig -",
        "convert --to sm --message - --out new file.sig",
    ):
        redirect("app", Path("app").stat().st_size + beyond)
        assert "standard input is a file that stands at its end" in refusal(run, line)


@pytest.mark.parametrize("message", [b"", b"firmware"])
def test_a_file_at_its_start_is_signed_even_if_it_is_empty(run, scheme, redirect, message):
    Path("app").write_bytes(message)
    redirect("app", 0)
    assert run("sign --key mine.key --out app.sig -")[0] == 0
    assert run("verify --key mine.pub app")[0] == 0


def test_a_key_is_read_from_a_redirected_file(run, scheme, redirect):
    redirect("mine.key", 0)
    assert run("sign --key - --public-key mine.pub app")[::2] == (0, "")
