"""No secret is shown by the family's own code, or of a key in its other forms."""

import re

import pytest

from pqfpga.cli import streams
from pqfpga.families import catalogue
from pqfpga.keyfiles import containers, pem, saved
from pqfpga.mldsa import containers as mldsa_containers
from pqfpga.mldsa.params import TR
from tests.contract.host.secrets_shown import (
    Secrets,
    check_commands,
    check_library,
    failure,
    quoting,
)
from tests.mldsa.profile import MLDSA, K, key_files, out_of_range
from tests.support.profile import flipped


@pytest.fixture(scope="module")
def secrets():
    seed, (public_key, secret, _) = MLDSA.seed("key 0"), MLDSA.keys(44)
    ders, pems = key_files(44, "der")[:3], key_files(44, "pem")[:3]
    damaged = [secret[1:], secret + bytes(64), seed[1:], out_of_range(secret), flipped(secret, -1)]
    damaged += [flipped(file, -1) for file in ders[1:]]
    for file in ders:
        damaged += [file[:-1], file + b"\0", *(flipped(file, 8 * at) for at in (1, 8, 17, 19, 21))]
    for file in pems:
        damaged += [file[:-20], file[:40] + b"!" + file[40:], file + pems[file == pems[0]]]
        damaged += [file.replace(b"PRIVATE", b"ENCRYPTED PRIVATE")]

    def shown(acc):
        holders = [
            *pem.blocks(pems[2].decode()),
            containers.from_der(ders[2]),
            saved.identify(catalogue(), pems[2]),
        ]
        return [
            *(f"{holder!r} {holder}" for holder in holders),
            *(failure(acc.export_key, wrong) for wrong in damaged),
            *(failure(acc.sign, file.decode(), b"") for file in pems),
            failure(acc.sign_known_answer, secret, b"", seed=secret),
            failure(acc.sign, secret, b"", context=secret),
            failure(acc.sign, seed, secret, external_mu=True),
            failure(acc.export_key, secret, encoding=seed),
        ]

    parts = [seed, secret[K], secret[TR.stop :]]
    forms = [secret, seed, *ders, *pems]
    return Secrets("ml-dsa-44", public_key, seed, forms, damaged, parts, [], shown)


def test_the_library_shows_no_secret(secrets, caplog, capfd):
    check_library(secrets, caplog, capfd)


def test_the_commands_show_no_secret(secrets, tmp_path, monkeypatch, capfd):
    check_commands(secrets, tmp_path, monkeypatch, capfd)


def quote_the_block(monkeypatch):
    monkeypatch.setattr(pem.Block, "__repr__", lambda block: f"<{block.body}>")


def quote_a_bad_container(monkeypatch):
    monkeypatch.setattr(mldsa_containers, "_parts", quoting(mldsa_containers._parts, -1))


@pytest.mark.parametrize("make_talk", [quote_the_block, quote_a_bad_container])
def test_a_talkative_reader_is_caught(secrets, monkeypatch, caplog, capfd, make_talk):
    make_talk(monkeypatch)
    with pytest.raises(AssertionError, match="shows a secret"):
        check_library(secrets, caplog, capfd)


@pytest.mark.slow
def test_a_command_that_repeats_a_seed_is_caught(secrets, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(streams, "_SPELLED_SEED", re.compile("no such argument"))
    with pytest.raises(AssertionError, match="shows a secret"):
        check_commands(secrets, tmp_path, monkeypatch, capfd)
