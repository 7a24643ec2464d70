"""No secret appears in a log, an exception, a traceback's text, a repr or a command's output."""

import base64
import logging
import traceback
from pathlib import Path

import pytest
from broken_host import CHECK_FAILED, break_function

from pqfpga import Accelerator, ExpandedKey, records, saved, text
from pqfpga.cli import main, streams
from pqfpga.driver import Instances
from pqfpga.errors import AcceleratorError
from pqfpga.falcon import encoding
from pqfpga.falcon.params import Params
from pqfpga.falcon.scheme import Falcon
from pqfpga.kat import falcon, rsp, store

RECORD = store.load_first_record("falcon-512")
SECRET = RECORD.sk
SEED = falcon.randomness(RECORD.seed).keygen_seed

WINDOW = 6

DAMAGED = [
    SECRET[1:],
    SECRET[:-1],
    b"\x5a" + SECRET[1:],
    SECRET[:-1] + b"\x80",
    SECRET[:-1] + bytes([SECRET[-1] ^ 1]),
    SECRET + bytes(64),
]


def traces_of_secrets():
    """Any WINDOW bytes of the key or its seed, and the start of a polynomial, however printed."""
    for secret in (SECRET, SEED):
        for start in range(len(secret) - WINDOW + 1):
            part = secret[start : start + WINDOW]
            yield from (part.hex(), part.hex().upper(), base64.b64encode(part).decode())
            yield from (repr(part)[2:-1], ",".join(map(str, part)))
    key = encoding.decode_secret_key(SECRET)
    for polynomial in (key.f, key.g, key.F, key.G):
        yield ",".join(map(str, polynomial[:WINDOW]))


def assert_clean(shown):
    squeezed = "".join(shown.split())
    assert not [trace for trace in traces_of_secrets() if trace in squeezed]


def failure(call, *arguments, **options):
    """All that a handler or the interpreter would print of the error that a call raises."""
    with pytest.raises((ValueError, TypeError, AcceleratorError)) as caught:
        call(*arguments, **options)
    return "".join(traceback.format_exception(caught.value)) + repr(caught.value)


def library_text(monkeypatch):
    shown = []
    with Accelerator("falcon-512", backend="csim") as acc, acc.expand_privkey(SECRET) as key:
        assert acc.keygen(seed=SEED)[1] == SECRET
        acc.sign(key, b"", verify=True)
        holders = [acc, key, RECORD, records.Job(SECRET), saved.identify(SECRET)]
        holders += [encoding.decode_secret_key(SECRET), falcon.randomness(RECORD.seed)]
        shown += [f"{holder!r} {holder}" for holder in holders]
        for wrong in [*DAMAGED, SECRET.hex(), list(SECRET)]:
            shown += [failure(acc.sign, wrong, b""), failure(encoding.decode_secret_key, wrong)]
        shown += [
            failure(acc.verify, SECRET, b"", b""),
            failure(acc.keygen, seed=SEED * 3),
            failure(acc.sign_known_answer, key, b"", nonce=SEED, seed=SEED),
            failure(Accelerator, SECRET),
            failure(ExpandedKey.from_bytes, SECRET),
            failure(ExpandedKey.from_bytes, key.to_bytes()[:-1]),
            failure(encoding.encode_secret_key, *[encoding.decode_secret_key(SECRET).F] * 3),
            failure(rsp.parse, rsp.render("", [RECORD]).decode().replace("sk = ", "sk = z")),
            failure(rsp.parse, rsp.render("", [RECORD]).decode().replace("sk = ", "sk ")),
        ]
        monkeypatch.setattr(Instances, "run", lambda *arguments: [0])
        shown += [failure(acc.sign, key, b""), failure(acc.keygen, seed=SEED)]
    return "\n".join(shown)


def check_library(monkeypatch, caplog, capfd):
    with caplog.at_level(logging.DEBUG):
        shown = library_text(monkeypatch)
    assert_clean(shown + caplog.text + "".join(capfd.readouterr()))


def test_the_library_shows_no_secret(monkeypatch, caplog, capfd):
    check_library(monkeypatch, caplog, capfd)


@pytest.mark.parametrize(
    ("function", "old", "new"),
    [
        (Params.check_key, "not {len(key)}{hint}", "not {key[:9].hex()}"),
        (records.Job.__repr__, "{self.words}", "{self.blob}"),
        (
            Falcon.keygen,
            "return run_jobs",
            "import logging; logging.getLogger().debug('%s', list(seed)); return run_jobs",
        ),
    ],
    ids=["exception", "repr", "log"],
)
def test_a_talkative_library_is_caught(monkeypatch, caplog, capfd, function, old, new):
    break_function(monkeypatch, function, old, new)
    with pytest.raises(CHECK_FAILED, match="assert not"):
        check_library(monkeypatch, caplog, capfd)


def check_commands(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("a.pub").write_bytes(RECORD.pk)
    Path("file").touch()
    spelled = SECRET.hex().encode()
    files = [SECRET, spelled, spelled[:-1], spelled + b"!", base64.b64encode(SECRET) + b"!"]
    for data in [*files, *DAMAGED]:
        Path("secret").write_bytes(data)
        for line in (
            "sign --key secret --json file",
            "sign --key secret --raw file",
            "verify --key secret file",
            "verify --key a.pub --sig secret file",
            "convert --force --out copy secret",
            "kat --rsp secret",
        ):
            main(line.split())
    assert main(["sign", "--key", SECRET.hex(), "file"]) == 2
    monkeypatch.setattr(Instances, "run", lambda *arguments: {}["a fault of ours"])
    Path("secret").write_bytes(SECRET)
    main(["sign", "--key", "secret", "file"])
    shown = "".join(capfd.readouterr())
    assert shown.count("Traceback") == 1
    assert_clean(shown)


def test_the_commands_show_no_secret(tmp_path, monkeypatch, capfd):
    check_commands(tmp_path, monkeypatch, capfd)


@pytest.mark.parametrize("talker", ["text", "argument"])
def test_a_talkative_command_is_caught(tmp_path, monkeypatch, capfd, talker):
    if talker == "text":
        break_function(monkeypatch, text.decode, '"it is text, but', 'text + "it is text, but')
    else:
        monkeypatch.setattr(streams, "_MAX_NAME_LENGTH", 10_000)
    with pytest.raises(CHECK_FAILED, match="assert not"):
        check_commands(tmp_path, monkeypatch, capfd)
