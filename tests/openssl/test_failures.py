"""A missing or faulty device gives an error, and neither a verdict nor software's answer."""

import os
import re
import shutil

import pytest

from tests.openssl.shell import make_certificates, work
from tests.openssl.test_commands import handshake
from tests.openssl.test_like_the_default import MESSAGE, NAME, OTHER_SEED, SEED


def spoil(board, ip, change):
    board.on_done = lambda run, results: change(results) if run.ip == ip else None


def flip_a_bit(results):
    results[500] ^= 1


@pytest.fixture
def signature(theirs):
    return theirs.sign(theirs.key(NAME, seed=SEED), MESSAGE)


def test_without_a_board_nothing_is_simulated(load, signature):
    ours = load(overlay="kv260-mldsa")
    key = ours.key(NAME, seed=SEED)
    assert ours.verify(key, MESSAGE, signature) == -1 and "device failure" in ours.errors()
    assert ours.sign(key, MESSAGE) is None and "device failure" in ours.errors()
    assert ours.generate(ours.generator(NAME)) is None and "device failure" in ours.errors()
    assert ours.jobs() == work()


def test_a_board_that_comes_late_is_found(load, signature, request):
    ours = load(backend="board")
    key = ours.key(NAME, seed=SEED)
    assert ours.verify(key, MESSAGE, signature) == -1
    request.getfixturevalue("board")
    assert ours.verify(key, MESSAGE, signature) == 1


def test_a_faulty_verifier_gives_no_verdict(load, board, signature):
    ours = load(backend="board")
    key = ours.key(NAME, seed=SEED)
    spoil(board, "mldsa_verify", lambda results: results.fill(0))
    assert ours.verify(key, MESSAGE, signature) == -1 and "device failure" in ours.errors()
    context = ours.begin_digest("Verify", key)
    arguments = signature, len(signature), MESSAGE, len(MESSAGE)
    assert ours.call("EVP_DigestVerify", context, *arguments) == -1
    spoil(board, None, None)
    assert ours.verify(key, MESSAGE, signature) == 1


def test_a_spoilt_signature_is_withheld_unless_that_is_switched_off(load, board):
    spoil(board, "mldsa_sign", flip_a_bit)
    ours = load(backend="board")
    assert ours.sign(ours.key(NAME, seed=SEED), MESSAGE) is None
    assert "device failure" in ours.errors()
    rash = load(backend="board", verify_after_signing="no")
    key = rash.key(NAME, seed=SEED)
    spoilt = rash.sign(key, MESSAGE)
    assert rash.jobs() == {"signatures": 1} and rash.verify(key, MESSAGE, spoilt) == 0


def test_a_spoilt_key_is_not_made_again_in_software(load, board):
    spoil(board, "mldsa_keygen", flip_a_bit)
    ours = load(backend="board")
    assert ours.generate(ours.generator(NAME)) is None and "withheld" in ours.errors()


def test_no_command_takes_an_error_for_a_valid_signature(shell):
    make_certificates(shell)
    shell.theirs("req -new -key ca.key -subj /CN=a -out a.csr")
    shell.theirs("pkeyutl -sign -inkey ca.key -in a.csr -out a.sig")
    shell.theirs("cms -sign -md sha512 -in a.csr -signer ca.crt -inkey ca.key -out a.cms")
    shell.configure(backend="board")
    for command, status in {
        "pkeyutl -verify -inkey ca.key -in a.csr -sigfile a.sig": 1,
        "pkeyutl -sign -inkey ca.key -in a.csr": 1,
        "req -verify -in a.csr -noout": 1,
        "verify -CAfile ca.crt server.crt": 2,
        "cms -verify -noverify -in a.cms": 4,
    }.items():
        assert "device failure" in shell.ours(command, work(), status), command
    client_said, server_said = handshake(shell, "client", status=1)
    assert "certificate verify failed" in client_said and "ESTABLISHED" not in server_said


def test_other_commands_need_no_device(shell):
    make_certificates(shell)
    shell.configure(backend="board")
    assert "pqfpga accelerator" in shell.ours("list -providers -verbose", work())
    for command in (
        "dgst -sha256 ca.crt",
        "req -x509 -newkey ED25519 -noenc -keyout e.key -subj /CN=e",
        "x509 -in ca.crt -text",
        "pkey -in ca.key -check -text",
    ):
        shell.ours(command, work())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"backend": "gpu"}, "unknown back end 'gpu'"),
        ({"backend": "csim", "overlay": "kv260-keygen"}, "has no mldsa_"),
        ({"backend": "csim", "verify_after_signing": "later"}, "is yes or no, not 'later'"),
        ({"backend": "csim", "ml-dsa.retain_seed": "never"}, "is yes or no, not 'never'"),
    ],
)
def test_a_wrong_setting_is_named(shell, settings, cause):
    shell.theirs("genpkey -algorithm ML-DSA-44 -out a.key")
    shell.configure(**settings)
    assert cause in shell.ours("pkeyutl -sign -inkey a.key -in a.key", work(), status=1)


def test_a_secret_key_needs_the_default_provider(load, theirs, signature):
    ours = load(backend="csim", others="")
    assert ours.key(NAME, seed=SEED) is None and "load that too" in ours.errors()
    public_key = theirs.parts(theirs.key(NAME, seed=SEED))["pub"]
    assert ours.verify(ours.key(NAME, pub=public_key), MESSAGE, signature) == 1


def test_an_older_openssl_is_refused(shell):
    system = shutil.which("openssl", path=os.defpath)
    if not system or not re.match(r"OpenSSL 3\.[0-4]\.", shell.run(system, "version")):
        pytest.skip("needs a system whose OpenSSL is of 3.0 to 3.4")
    shell.variables["OPENSSL_CONF"] = os.devnull
    command = "genpkey", "-provider", shell.module, "-algorithm", "ML-DSA-44"
    assert "needs OpenSSL 3.5 or later, and this is 3." in shell.run(system, *command, status=1)


@pytest.mark.parametrize("overlay", ["kv260-mldsa", "kv260-mldsa-signer"])
def test_a_blank_seed_is_refused(load, overlay):
    ours = load(backend="csim", overlay=overlay)
    assert ours.generate(ours.generator(NAME, seed=bytes(32))) is None
    assert "all zeros" in ours.errors()


def test_the_settings_for_seeds(load, theirs):
    secret_key = theirs.parts(theirs.key(NAME, seed=SEED))["priv"]
    ours = load(backend="csim", **{"ml-dsa.retain_seed": "no"})
    for key in (ours.key(NAME, seed=SEED), ours.generate(ours.generator(NAME, seed=SEED))):
        assert ours.parts(key).keys() == {"priv", "pub"} and ours.parts(key)["priv"] == secret_key
    ours = load(**{"ml-dsa.prefer_seed": "no"})
    parts = ours.parts(ours.key(NAME, seed=OTHER_SEED, priv=secret_key))
    assert parts.keys() == {"priv", "pub"} and parts["priv"] == secret_key
