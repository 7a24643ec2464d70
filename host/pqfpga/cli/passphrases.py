"""Passphrases, from the environment or a terminal. An argument would show in the process list."""

import getpass
import os
import sys
from contextlib import suppress
from pathlib import Path

import click

VARIABLE = "PQFPGA_PASSPHRASE"
# For a key that is written, where that differs.
NEW_VARIABLE = "PQFPGA_NEW_PASSPHRASE"

encrypt_option = click.option(
    "--encrypt",
    is_flag=True,
    help=f"Encrypt the secret key, in PEM or DER, with the passphrase in {NEW_VARIABLE}, "
    f"in {VARIABLE}, or from a prompt.",
)


def to_open(name: str) -> bytes:
    if VARIABLE in os.environ:
        return os.fsencode(os.environ[VARIABLE])
    return _ask(f"Passphrase of {name}: ", "it is an encrypted key")


def to_encrypt() -> bytes:
    variable = next((name for name in (NEW_VARIABLE, VARIABLE) if name in os.environ), None)
    if variable:
        passphrase = os.fsencode(os.environ[variable])
    else:
        need = "--encrypt is given"
        passphrase = _ask("Passphrase for the new key: ", need)
        if passphrase and _ask("The same again: ", need) != passphrase:
            raise ValueError("the two passphrases differ")
    if not passphrase:
        raise ValueError(f"{variable or 'the passphrase'} is empty, which would protect nothing")
    return passphrase


def _ask(prompt: str, need: str) -> bytes:
    if _has_terminal():
        with suppress(EOFError):
            return os.fsencode(getpass.getpass(prompt))
    raise ValueError(f"{need}, and there is no passphrase: set {VARIABLE}, or use a terminal")


def _has_terminal() -> bool:
    """Without /dev/tty, getpass would take a line of standard input, which may be the message."""
    if any(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        with suppress(OSError), Path("/dev/tty").open("rb"):
            return True
    return False
