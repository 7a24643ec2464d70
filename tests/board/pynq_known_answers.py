"""Known answers through the command, the real PYNQ and the Verilated IPs."""

import json

import fake_board
import pytest
from pynq_support import holds_data, loads

from pqfpga.cli import main


@pytest.mark.parametrize(("scheme", "count"), [("falcon-512", 2), ("falcon-1024", 1)])
def test_nist_records_pass_on_a_kv260_with_one_load_a_phase(tmp_path, capsys, scheme, count):
    board = fake_board.install(tmp_path, board="kv260", ips="rtl")
    started = []
    board.on_start = lambda cell: started.append(cell.top)
    arguments = ["kat", "--backend", "board", "--scheme", scheme, "--count", str(count), "--json"]
    assert main(arguments) == 0
    assert json.loads(capsys.readouterr().out)["backend"] == "board"
    assert loads(board) == ["kv260-keygen", "kv260-signer"]
    # One identify call, and then each record.
    assert started.count("falcon_keygen") == started.count("falcon_sign") == 1 + count
    assert min(block.address for block in board.memory.blocks) >= 1 << 32
    assert not holds_data(board)


@pytest.mark.parametrize("scheme", ["ml-dsa-44", "ml-dsa-87"])
def test_ml_dsa_answers_pass_on_a_zcu104_with_one_load(tmp_path, capsys, scheme):
    board = fake_board.install(tmp_path, board="zcu104", ips="rtl")
    started = set()
    board.on_start = lambda cell: started.add(cell.top)
    assert main(["kat", "--backend", "board", "--scheme", scheme, "--count", "3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["backend"] == "board"
    assert loads(board) == ["zcu104-mldsa"]
    assert started >= {"mldsa_keygen", "mldsa_sign", "mldsa_verify"}
    assert not holds_data(board)
