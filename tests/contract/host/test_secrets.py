"""No secret appears in a log, an exception, a traceback's text, a repr or a command's output."""

import base64
import logging
import re
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from pqfpga import Accelerator, ExpandedKey
from pqfpga.cli import main, streams
from pqfpga.errors import AcceleratorError
from pqfpga.falcon import encoding
from pqfpga.falcon.known_answers import records as falcon
from pqfpga.falcon.params import Params
from pqfpga.families import catalogue
from pqfpga.kat import rsp, rsp_store
from pqfpga.keyfiles import containers, pem, saved, text
from pqfpga.mldsa import containers as mldsa_containers
from pqfpga.mldsa.params import TR
from pqfpga.runtime import records
from pqfpga.runtime.driver import Instances
from pqfpga.runtime.scheme import KeyPair, Scheme
from tests.mldsa.profile import MLDSA, K, flipped, key_files, out_of_range
from tests.support.broken_host import CHECK_FAILED, break_function

RECORD = rsp_store.load_first_record("falcon-512")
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


def falcon_secrets():
    secret, randomness = RECORD.sk, falcon.randomness(RECORD.seed)
    seed, key = randomness.keygen_seed, encoding.decode_secret_key(secret)
    damaged = [secret[1:], secret[:-1], b"\x5a" + secret[1:], secret + bytes(64)]
    damaged += [secret[:-1] + b"\x80", flipped(secret, -8)]

    def shown(acc):
        rendered = rsp.render("", [RECORD]).decode()
        return [
            *(f"{holder!r} {holder}" for holder in (RECORD, key, randomness)),
            *(failure(encoding.decode_secret_key, wrong) for wrong in [*damaged, secret.hex()]),
            failure(acc.sign_known_answer, secret, b"", nonce=seed, seed=seed),
            failure(acc.export_key, secret),
            failure(encoding.encode_secret_key, key.F, key.F, key.F),
            failure(rsp.parse, rendered.replace("sk = ", "sk = z")),
            failure(rsp.parse, rendered.replace("sk = ", "sk ")),
        ]

    polynomials = [key.f, key.g, key.F, key.G]
    return Secrets(
        "falcon-512", RECORD.pk, seed, [secret], damaged, [secret, seed], polynomials, shown
    )


def mldsa_secrets():
    seed, (public_key, secret, _) = MLDSA.seed("key 0"), MLDSA.keys(44)
    ders, pems = key_files(44, "der")[:3], key_files(44, "pem")[:3]
    damaged = [secret[1:], secret + bytes(64), seed[1:], out_of_range(secret), flipped(secret, -1)]
    damaged += [flipped(file, -1) for file in ders[1:]]
    for file in ders:
        damaged += [file[:-1], file + b"\0", *(flipped(file, 8 * at) for at in (1, 8, 17, 19, 21))]
    for file in pems:
        damaged += [file[:-20], file[:40] + b"!" + file[40:], file * 2]
        damaged += [file.replace(b"PRIVATE", b"ENCRYPTED PRIVATE")]

    def shown(acc):
        holders = [
            *pem.blocks(pems[2]),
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


@pytest.fixture(scope="module", params=["falcon", "mldsa"])
def secrets(request):
    return {"falcon": falcon_secrets, "mldsa": mldsa_secrets}[request.param]()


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
    assert not [trace for trace in traces_of(secrets) if trace in squeezed]


def failure(call, *arguments, **options):
    """All that a handler or the interpreter would print of the error that a call raises."""
    with pytest.raises((ValueError, TypeError, AcceleratorError)) as caught:
        call(*arguments, **options)
    return "".join(traceback.format_exception(caught.value)) + repr(caught.value)


def library_text(secrets, monkeypatch):
    secret, seed = secrets.forms[0], secrets.seed
    with Accelerator(secrets.scheme, backend="csim") as acc, acc.expand_privkey(secret) as key:
        assert acc.keygen(seed=seed)[1] == secret
        for form in (key, *secrets.forms):
            acc.sign(form, b"", verify=True)
        holders = [
            acc,
            key,
            records.Job(secret),
            KeyPair(b"", secret),
            saved.identify(catalogue(), secret),
        ]
        shown = [f"{holder!r} {holder}" for holder in holders]
        for wrong in [*secrets.damaged, secret.hex(), list(secret)]:
            shown.append(failure(acc.sign, wrong, b"", verify=True))
        shown += [
            *secrets.shown_by_family(acc),
            *(failure(acc.verify, form, b"", b"") for form in secrets.forms),
            failure(acc.keygen, seed=seed * 3),
            failure(Accelerator, secret),
            failure(ExpandedKey.from_bytes, secret),
            failure(ExpandedKey.from_bytes, key.to_bytes()[:-1]),
        ]
        monkeypatch.setattr(Instances, "run", lambda *arguments: [0])
        shown += [failure(acc.sign, key, b""), failure(acc.keygen, seed=seed)]
    return "\n".join(shown)


def check_library(secrets, monkeypatch, caplog, capfd):
    with caplog.at_level(logging.DEBUG):
        shown = library_text(secrets, monkeypatch)
    assert_clean(secrets, shown + caplog.text + "".join(capfd.readouterr()))


def test_the_library_shows_no_secret(secrets, monkeypatch, caplog, capfd):
    check_library(secrets, monkeypatch, caplog, capfd)


@pytest.mark.parametrize(
    ("secrets", "function", "old", "new"),
    [
        ("falcon", Params.check_key, "not {len(key)}{hint}", "not {key[:9].hex()}"),
        ("falcon", records.Job.__repr__, "{self.words}", "{self.blob}"),
        (
            "falcon",
            Scheme.run_keygen,
            "return run_jobs",
            "import logging; logging.getLogger().debug('%s', list(seed)); return run_jobs",
        ),
    ],
    ids=["exception", "repr", "log"],
    indirect=["secrets"],
)
def test_a_talkative_library_is_caught(secrets, monkeypatch, caplog, capfd, function, old, new):
    break_function(monkeypatch, function, old, new)
    with pytest.raises(CHECK_FAILED, match="assert not"):
        check_library(secrets, monkeypatch, caplog, capfd)


def quoting(function, spell):
    """The function, with errors that quote its last argument."""

    def talkative(*arguments):
        try:
            return function(*arguments)
        except ValueError as error:
            raise ValueError(f"{error}: {spell(arguments[-1])}") from None

    return talkative


@pytest.mark.parametrize("secrets", ["mldsa"], indirect=True)
@pytest.mark.parametrize(
    "talker",
    [
        (pem.Block, "__repr__", lambda block: block.body),
        (mldsa_containers, "_parts", quoting(mldsa_containers._parts, bytes.hex)),
    ],
    ids=["PEM", "PKCS#8"],
)
def test_a_talkative_key_reader_is_caught(secrets, monkeypatch, caplog, capfd, talker):
    monkeypatch.setattr(*talker)
    with pytest.raises(CHECK_FAILED, match="assert not"):
        check_library(secrets, monkeypatch, caplog, capfd)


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
    monkeypatch.setattr(Instances, "run", lambda *arguments: {}["a fault of ours"])
    Path("secret").write_bytes(secret)
    main(["sign", "--key", "secret", "file"])
    shown = "".join(capfd.readouterr())
    assert shown.count("Traceback") == 1
    assert_clean(secrets, shown)


def test_the_commands_show_no_secret(secrets, tmp_path, monkeypatch, capfd):
    check_commands(secrets, tmp_path, monkeypatch, capfd)


@pytest.mark.parametrize(
    ("secrets", "talker"),
    [
        ("falcon", "text"),
        ("falcon", "argument"),
        pytest.param("mldsa", "seed", marks=pytest.mark.slow),
    ],
    indirect=["secrets"],
)
def test_a_talkative_command_is_caught(secrets, tmp_path, monkeypatch, capfd, talker):
    if talker == "text":
        monkeypatch.setattr(text, "decode", quoting(text.decode, repr))
    else:
        monkeypatch.setattr(streams, "_SPELLED_SEED", re.compile("no such argument"))
    if talker == "argument":
        monkeypatch.setattr(streams, "_MAX_NAME_LENGTH", 10_000)
    with pytest.raises(CHECK_FAILED, match="assert not"):
        check_commands(secrets, tmp_path, monkeypatch, capfd)
