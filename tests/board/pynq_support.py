"""Fixtures and helpers for the pynq_*.py tests, which test_under_pynq.py runs."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import fake_board
import fake_overlay
import pytest
from fake_logic import RESIDUE

from pqfpga import Accelerator
from pqfpga.backends.board import instance
from pqfpga.falcon.known_answers import records as falcon
from pqfpga.kat import rsp_store

# A shell starts background jobs with SIGINT ignored, and a test of Ctrl-C would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

RECORD = rsp_store.load_first_record("falcon-512")
SIGNATURE = falcon.detach(RECORD.sm)[1]


def verify(acc):
    return acc.verify(RECORD.pk, RECORD.msg, SIGNATURE)


def loads(board):
    return [download["name"] for download in board.downloads()]


def build(board, name, tops=("falcon_verify",), **changes):
    """Write an overlay of plain IPs for the KV260. Returns its design and its .bit file."""
    cells = [
        {
            "name": f"{top}_{tops[:index].count(top)}",
            "top": top,
            "address": fake_overlay.FIRST_IP_ADDRESS + index * fake_overlay.CELL_BYTES,
        }
        for index, top in enumerate(tops)
    ]
    design = fake_overlay.design_of("kv260-signer", **{"cells": cells, **changes})
    bit = board.overlays / f"{name}.bit"
    fake_overlay.write_overlay(design, bit)
    return design, bit


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def holds_data(board):
    """Whether any buffer that was ever sent still has what it was sent, in cache or in memory."""
    blocks = board.memory.blocks
    assert blocks
    views = [view for block in blocks for view in (block.cached, block.dram)]
    return any(((view != 0) & (view != RESIDUE)).any() for view in views)


def other_process(board, code):
    """A second process on the board, which runs `code` with this module's names."""
    start = f"from pynq_support import *\nboard = fake_board.install({str(board.folder)!r}, "
    return subprocess.Popen(
        [sys.executable, "-c", f"{start}board='kv260')\n{code}"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def run_elsewhere(board, code, status=0):
    with other_process(board, code) as process:
        output, _ = process.communicate()
    assert process.returncode == status
    return output


@pytest.fixture
def board(tmp_path):
    return fake_board.install(tmp_path, board="kv260")


@pytest.fixture
def accelerator():
    """Opens Accelerators on the board, and closes them after the test."""
    with ExitStack() as opened:
        yield lambda scheme="falcon-512", **options: opened.enter_context(
            Accelerator(scheme, backend="board", **options)
        )


@pytest.fixture
def impatient(monkeypatch):
    """No waiting beyond an operation's bound in cycles. The fake's IPs answer by count of polls."""
    monkeypatch.setattr(instance, "SLACK_SECONDS", 0.05)
    monkeypatch.setattr(instance, "GRACE_SECONDS", 0.05)
