"""`pqfpga info` tells apart each way in which OpenSSL passes the provider over."""

import json
import os

import pytest
from click.testing import CliRunner

from pqfpga.cli import openssl
from pqfpga.cli.info import info
from pqfpga.errors import AcceleratorError


@pytest.fixture(autouse=True)
def _in_the_shell(shell, monkeypatch):
    monkeypatch.chdir(shell.folder)
    monkeypatch.delenv("PQFPGA_BACKEND", raising=False)
    monkeypatch.setenv("PATH", f"{shell.program.parent}{os.pathsep}{os.environ['PATH']}")
    for name, value in shell.variables.items():
        monkeypatch.setenv(name, value)


def test_in_use():
    state = json.loads(CliRunner().invoke(info, ["--json"]).stdout)["openssl"]["provider"]
    assert state["usable"] and "an IP on the simulator csim, not on a board" in state["detail"]


def test_on_the_board(shell, board):
    shell.configure()
    assert openssl.provider_in_use().endswith("verified by an IP on the board")


def test_a_simulator_that_the_environment_names(shell, monkeypatch):
    shell.configure()
    monkeypatch.setenv("PQFPGA_BACKEND", "CSIM")
    assert "on the simulator csim" in openssl.provider_in_use()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"backend": "csim", "properties": ""}, "loads pqfpga.so, but verified in software"),
        ({"backend": "board"}, "pkeyutl` fails: device failure: there is no board"),
        ({"properties": "default_properties = provider=pqfpga"}, r"the `\?` of"),
        ({"others": ""}, "the default provider activated"),
    ],
)
def test_loaded_and_of_no_use(shell, settings, cause):
    shell.configure(**settings)
    with pytest.raises(AcceleratorError, match=cause):
        openssl.provider_in_use()


def test_a_missing_module(shell):
    shell.module = shell.folder / "absent.so"
    shell.configure(backend="csim")
    with pytest.raises(AcceleratorError, match=r"does not load pqfpga\.so"):
        openssl.provider_in_use()


def test_no_openssl_or_an_old_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(AcceleratorError, match="no openssl is on PATH"):
        openssl.provider_in_use()
    (tmp_path / "openssl").write_text("#!/bin/sh\necho OpenSSL 3.0.2 15 Mar 2022\n")
    (tmp_path / "openssl").chmod(0o755)
    with pytest.raises(AcceleratorError, match=r"OpenSSL 3\.0\.2 .* is not OpenSSL 3\.5"):
        openssl.provider_in_use()
