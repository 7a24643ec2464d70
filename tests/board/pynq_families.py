"""Which overlays ML-DSA's operations load, alone and beside Falcon's."""

import json
import shutil

import fake_board
import pytest
from pynq_support import build, holds_data, loads, verify

from pqfpga import AcceleratorError
from pqfpga.cli import main
from pqfpga.mldsa.keys import key_pair_of
from pqfpga.mldsa.params import PARAMETER_SETS
from pqplatform import paths

SCHEME = "ml-dsa-44"
SEED = bytes(range(32))
PUBLIC_KEY, SECRET_KEY = key_pair_of(PARAMETER_SETS[SCHEME], SEED)
MESSAGES = [b"one", b"two", b"three"]


def signs(acc, key=SECRET_KEY):
    return all(acc.verify_many(PUBLIC_KEY, MESSAGES, acc.sign_many(key, MESSAGES, verify=True)))


def remove(board, pattern):
    files = list(board.overlays.glob(pattern))
    assert files
    for file in files:
        file.unlink()


def test_a_zcu104_does_everything_with_one_load(tmp_path, accelerator):
    board = fake_board.install(tmp_path, board="zcu104")
    acc = accelerator(SCHEME)
    assert signs(acc) and signs(acc, SEED) and signs(acc, acc.expand_privkey(SEED))
    assert acc.keygen(seed=SEED) == (PUBLIC_KEY, SECRET_KEY)
    assert loads(board) == ["zcu104-mldsa"]
    assert not holds_data(board)


def test_a_kv260_signs_and_verifies_with_one_load(board, accelerator):
    assert signs(accelerator(SCHEME)) and signs(accelerator(SCHEME))
    assert loads(board) == ["kv260-mldsa-signer"]


def test_a_seed_on_a_kv260_costs_one_more_load_for_a_whole_batch(board, accelerator):
    acc = accelerator(SCHEME)
    assert signs(acc, SEED)
    assert loads(board) == ["kv260-mldsa-keygen", "kv260-mldsa-signer"]
    # Both kinds of key come from one overlay, and outlive it.
    secret_key, expanded_key = acc.keygen(seed=SEED)[1], acc.expand_privkey(SEED)
    assert signs(acc, secret_key) and signs(acc, expanded_key)
    assert loads(board) == ["kv260-mldsa-keygen", "kv260-mldsa-signer"] * 2


def test_a_named_signer_cannot_take_a_seed_and_loads_no_other_overlay(board, accelerator):
    acc = accelerator(SCHEME, overlay="kv260-mldsa-signer")
    with pytest.raises(AcceleratorError, match="kv260-mldsa-signer has no mldsa_keygen"):
        acc.sign(SEED, b"message")
    assert signs(acc)
    assert loads(board) == ["kv260-mldsa-signer"]


def test_the_low_memory_signer_is_the_last_choice_whatever_its_name(
    board, accelerator, tmp_path, monkeypatch
):
    definitions = shutil.copytree(paths.OVERLAYS, tmp_path / "definitions")
    monkeypatch.setattr(paths, "OVERLAYS", definitions)
    for folder in (definitions, board.overlays):
        for file in folder.glob("kv260-mldsa-small.*"):
            file.rename(file.with_stem("a-small"))
    assert signs(accelerator(SCHEME))
    remove(board, "kv260-mldsa-signer.*")
    assert signs(accelerator(SCHEME))
    assert loads(board) == ["kv260-mldsa-signer", "a-small"]

    (definitions / "kv260-signer.toml").write_text("format = 1\n")
    with pytest.raises(AcceleratorError, match=r"kv260-signer\.toml: lacks board"):
        verify(accelerator())


def test_an_overlay_that_was_asked_for_also_serves_the_default(board, accelerator):
    default = accelerator(SCHEME)
    assert signs(accelerator(SCHEME, overlay="kv260-mldsa-small")) and signs(default)
    assert loads(board) == [default.overlay] == ["kv260-mldsa-small"]


def test_two_families_in_one_process_reload_only_when_they_take_turns(board, accelerator):
    falcon, mldsa = accelerator(), accelerator(SCHEME)
    for _ in range(2):
        assert verify(falcon) and verify(falcon)
        assert signs(mldsa) and signs(mldsa)
    assert loads(board) == ["kv260-signer", "kv260-mldsa-signer"] * 2
    assert (falcon.overlay, mldsa.overlay) == ("kv260-signer", "kv260-mldsa-signer")
    falcon.close()
    assert signs(mldsa)
    assert len(loads(board)) == 4
    assert not holds_data(board)


def test_two_families_share_an_overlay_that_has_both(board, accelerator):
    build(board, "both", ("falcon_verify", "mldsa_sign", "mldsa_verify"))
    falcon, mldsa = accelerator(overlay="both"), accelerator(SCHEME, overlay="both")
    assert verify(falcon) and signs(mldsa) and verify(falcon)
    assert loads(board) == ["both"]


def test_every_schemes_known_answers_load_each_overlay_once(board):
    assert main(["kat", "--backend", "board", "--count", "3"]) == 0
    falcon, mldsa = ["kv260-keygen", "kv260-signer"], ["kv260-mldsa-keygen", "kv260-mldsa-signer"]
    others = [
        f"kv260-{name}-{part}" for name in ("haetae", "hawk") for part in ("keygen", "signer")
    ]
    assert loads(board) == [*falcon, *mldsa, *others]


def test_known_answers_name_a_family_whose_overlays_are_not_there(board, capsys):
    remove(board, "*mldsa*")
    command = ["kat", "--backend", "board", "--count", "1"]
    assert main([*command, "--json"]) == 0
    assert set(json.loads(capsys.readouterr().out)["left_out"]) == set(PARAMETER_SETS)
    assert main([*command, "--scheme", SCHEME]) == 2
    assert "has mldsa_keygen (found: kv260-signer, kv260-hawk-signer, " in capsys.readouterr().err
