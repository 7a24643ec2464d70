"""All that the library and the commands say about a key, and a search of that for the key."""

import base64
import logging
import traceback
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from pqfpga import Accelerator, ExpandedKey, families
from pqfpga.cli import main
from pqfpga.errors import AcceleratorError
from pqfpga.families import catalogue
from pqfpga.keyfiles import saved
from pqfpga.native.hosts import Start
from pqfpga.runtime.scheme import EXPAND, KeyPair, Randomness
from tests.support.devices import Watch, replace_backend
from tests.support.profile import accelerator

WINDOW = 6


class Secrets(NamedTuple):
    """One key pair of a family, and what its own code shows of it."""

    scheme: str
    public_key: bytes
    seed: bytes
    forms: list[bytes]  # that the API takes for the secret key; the first is what keygen gives
    damaged: list[bytes]
    parts: list[bytes]  # that must not be shown
    polynomials: list[list[int]]
    shown_by_family: Callable[[Accelerator], list[str]]


def secrets_of(profile):
    """What follows from the scheme alone. A family's own tests may add forms and damage."""
    scheme, seed = profile.scheme().name, profile.seed("the key that nobody shows")
    public, secret = accelerator(scheme).keygen(seed=seed)
    damaged = [secret[1:], secret[:-1], secret + bytes(64)]
    return Secrets(scheme, public, seed, [secret], damaged, [secret, seed], [], lambda acc: [])


def traces_of(secrets):
    """Any WINDOW bytes of a secret part, and the start of a polynomial, however printed."""
    for secret in secrets.parts:
        for start in range(len(secret) - WINDOW + 1):
            part = secret[start : start + WINDOW]
            yield from (part.hex(), part.hex().upper(), base64.b64encode(part).decode())
            yield from (repr(part)[2:-1], ",".join(map(str, part)))
    for polynomial in secrets.polynomials:
        yield ",".join(map(str, polynomial[:WINDOW]))


def assert_clean(secrets, shown):
    # Tracebacks repeat most of their lines.
    squeezed = "".join("".join(dict.fromkeys(shown.splitlines())).split())
    assert not [trace for trace in traces_of(secrets) if trace in squeezed], "it shows a secret"


def failure(call, *arguments, **options):
    """All that a handler or the interpreter would print of the error that a call raises."""
    with pytest.raises((ValueError, TypeError, AcceleratorError)) as caught:
        call(*arguments, **options)
    return "".join(traceback.format_exception(caught.value)) + repr(caught.value)


def library_text(secrets):
    secret, seed = secrets.forms[0], secrets.seed
    expands = EXPAND in families.find(secrets.scheme).operations
    with Accelerator(secrets.scheme, backend="csim") as acc:
        key = acc.expand_privkey(secret) if expands else secret
        assert acc.keygen(seed=seed)[1] == secret
        for form in (key, *secrets.forms):
            acc.sign(form, b"", verify=True)
        holders = [
            acc,
            *([key] if expands else []),
            Randomness(seed),
            Start(memoryview(secret), memoryview(secret), 0, 1, memoryview(secret), len(secret)),
            KeyPair(b"", secret),
            saved.recognise(catalogue(), secret),
        ]
        shown = [f"{holder!r} {holder}" for holder in holders]
        for wrong in [*secrets.damaged, secret.hex(), list(secret)]:
            shown.append(failure(acc.sign, wrong, b"", verify=True))
        shown += [
            *secrets.shown_by_family(acc),
            *(failure(acc.verify, form, b"", b"") for form in secrets.forms),
            failure(acc.keygen, seed=seed * 9 + b"!"),
            failure(Accelerator, secret),
            failure(ExpandedKey.from_bytes, secret),
            failure(ExpandedKey.from_bytes, key.to_bytes()[:-1] if expands else seed),
        ]
    with Watch(secrets.scheme) as refusing:
        refusing.after = lambda run: 0
        shown += [failure(refusing.acc.sign, key, b""), failure(refusing.acc.keygen, seed=seed)]
    return "\n".join(shown)


def check_library(secrets, caplog, capfd):
    with caplog.at_level(logging.DEBUG):
        shown = library_text(secrets)
    assert_clean(secrets, shown + caplog.text + "".join(capfd.readouterr()))


def check_commands(secrets, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("a.pub").write_bytes(secrets.public_key)
    Path("file").touch()
    secret = secrets.forms[0]
    spelled = secret.hex().encode()
    files = [spelled, spelled[:-1], spelled + b"!", base64.b64encode(secret) + b"!"]
    for data in [*secrets.forms, *files, *secrets.damaged]:
        Path("secret").write_bytes(data)
        for line in (
            f"sign --key secret --scheme {secrets.scheme} --json file",
            "sign --key secret --raw file",
            "verify --key secret file",
            "verify --key a.pub --sig secret file",
            "convert --force --out copy secret",
            "kat --rsp secret",
            "kat --acvp secret",
        ):
            main(line.split())
    for form in secrets.forms:
        given = form.decode() if form.startswith(b"-----") else form.hex()
        assert main(["sign", f"--key={given}", "file"]) == 2
        assert main(["sign", f"--key={base64.b64encode(form).decode()}", "file"]) == 2
    faulty = SimpleNamespace(call=lambda *arguments, max_cycles: {}["a fault of ours"])
    replace_backend(monkeypatch, "csim", lambda ip: [faulty])
    Path("secret").write_bytes(secret)
    main(["sign", "--key", "secret", "--scheme", secrets.scheme, "file"])
    shown = "".join(capfd.readouterr())
    assert shown.count("Traceback") == 1
    assert_clean(secrets, shown)


def quoting(real, at):
    """Like `real`, but a ValueError shows that argument."""

    def call(*arguments, **options):
        try:
            return real(*arguments, **options)
        except ValueError as error:
            raise ValueError(f"{error}: {bytes(arguments[at]).hex()}") from None

    return call
