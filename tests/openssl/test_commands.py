"""The openssl commands. Each provider accepts the other's work, and the IPs' jobs are counted."""

import os
import re
import ssl
from collections import Counter

import pytest

from pqflow import paths
from tests.openssl.shell import make_certificates, server, work

NOTHING, KEY, SIGNATURE, VERIFICATION = work(), work(keys=1), work(0, 1), work(0, 0, 1)
AS_CA = "-subj /CN=ca -addext basicConstraints=CA:TRUE"


def sign_and_verify(shell, level):
    (shell.folder / "fw").write_bytes(os.urandom(50_000))
    shell.ours(f"genpkey -algorithm ML-DSA-{level} -out ours.key", KEY)
    assert "is valid" in shell.theirs("pkey -in ours.key -check -noout")
    assert "seed:" in shell.theirs("pkey -in ours.key -text -noout")
    shell.theirs(f"genpkey -algorithm ML-DSA-{level} -out theirs.key")
    for key in ("ours", "theirs"):
        shell.ours(f"pkey -in {key}.key -pubout -out {key}.pub", NOTHING)
    common = "pkeyutl -in fw -pkeyopt context-string:boot"
    shell.ours(f"{common} -sign -inkey theirs.key -out ours.sig", SIGNATURE)
    shell.theirs(f"{common} -verify -pubin -inkey theirs.pub -sigfile ours.sig")
    shell.theirs(f"{common} -sign -inkey ours.key -out theirs.sig")
    verify = f"{common} -verify -pubin -inkey ours.pub -sigfile theirs.sig"
    shell.ours(verify, VERIFICATION)
    signature = bytearray((shell.folder / "theirs.sig").read_bytes())
    signature[100] ^= 1
    (shell.folder / "theirs.sig").write_bytes(signature)
    assert "Verification Failure" in shell.ours(verify, VERIFICATION, status=1)


def certify(shell, level):
    new = f"req -newkey ML-DSA-{level} -noenc"
    shell.ours(f"{new} -x509 {AS_CA} -keyout ca.key -out ca.crt", KEY + SIGNATURE)
    shell.ours(f"{new} -subj /CN=a -keyout a.key -out a.csr", KEY + SIGNATURE)
    shell.theirs(f"{new} -subj /CN=b -keyout b.key -out b.csr")
    issue = "x509 -req -CA ca.crt -CAkey ca.key"
    shell.theirs(f"{issue} -in a.csr -out a.crt")
    # It verifies the request twice.
    shell.ours(f"{issue} -in b.csr -out b.crt", work(signatures=1, verifications=2))
    verify = "verify -check_ss_sig -CAfile ca.crt"
    shell.theirs(f"{verify} b.crt")
    shell.ours(f"{verify} a.crt", work(verifications=2))
    certificate = ssl.PEM_cert_to_DER_cert((shell.folder / "a.crt").read_text())
    name = b"\x55\x04\x03\x0c\x01"
    assert certificate.count(name + b"a") == 1
    forged = ssl.DER_cert_to_PEM_cert(certificate.replace(name + b"a", name + b"z"))
    (shell.folder / "z.crt").write_text(forged)
    refusal = shell.ours("verify -CAfile ca.crt z.crt", VERIFICATION, status=2)
    assert "certificate signature failure" in refusal


def seal(shell, level):
    make_certificates(shell, level)
    (shell.folder / "fw").write_bytes(firmware := os.urandom(50_000))
    sign = "cms -sign -binary -nodetach -md sha512 -in fw -signer server.crt -inkey server.key"
    verify = "cms -verify -binary -inform DER -CAfile ca.crt -out opened"
    shell.ours(f"{sign} -outform DER -out ours.cms", SIGNATURE)
    shell.theirs(f"{verify} -in ours.cms")
    shell.theirs(f"{sign} -outform DER -out theirs.cms")
    (shell.folder / "opened").unlink()
    shell.ours(f"{verify} -in theirs.cms", work(verifications=2))
    assert (shell.folder / "opened").read_bytes() == firmware
    # The signature, which comes last, and then the content.
    for place in (-1000, 1000):
        forged = bytearray((shell.folder / "theirs.cms").read_bytes())
        forged[place] ^= 1
        (shell.folder / "forged.cms").write_bytes(forged)
        refusal = shell.ours(f"{verify} -in forged.cms", work(verifications=2), status=4)
        assert "CMS Verification failure" in refusal


def handshake(shell, our_side, status=0):
    """With client certificates, against the default provider. Gives what both sides said."""
    common = "-tls1_3 -CAfile ca.crt -verify_return_error -cert {0}.crt -key {0}.key"
    serve = f"s_server -accept 127.0.0.1:0 -naccept 1 -Verify 1 -rev {common.format('server')}"
    variables = shell.variables if our_side == "server" else {"OPENSSL_CONF": os.devnull}
    with server([shell.program, *serve.split()], shell.folder, variables) as (process, line):
        connect = f"s_client -connect {line.split()[1]} {common.format('client')}"
        if our_side == "client":
            client_said = shell.ours(connect, None, status)
        else:
            client_said = shell.theirs(connect, status)
        return client_said, process.communicate(timeout=600)[0]


def shake_hands(shell, level):
    make_certificates(shell, level)
    for side in ("server", "client"):
        client_said, server_said = handshake(shell, side)
        assert f"Peer signature type: mldsa{level}" in client_said and "TLSv1.3" in client_said
        assert "Peer certificate: CN=client" in server_said and "Verification: OK" in server_said
        assert f"Signature type: mldsa{level}" in server_said
        # Its own chain as it builds that, the peer's, and the peer's proof.
        assert shell.jobs() == work(signatures=1, verifications=3)


def measure(shell, level):
    table = shell.ours(f"speed -seconds 1 -elapsed -mr ML-DSA-{level}", None)
    rates = re.search(r"^\+F\d+:\d+:(.*):(.*):(.*)$", table, re.M).groups()
    jobs = shell.jobs()
    assert all(float(rate) > 0 for rate in rates)
    assert jobs["keys"] > 1 and jobs["verifications"] > jobs["signatures"] > 1


STEPS = [sign_and_verify, certify, seal, shake_hands]


@pytest.mark.parametrize("level", [44, 65, 87])
@pytest.mark.parametrize("step", STEPS)
def test_on_csim(shell, step, level):
    step(shell, level)


@pytest.mark.slow
def test_speed(shell):
    measure(shell, 65)


@pytest.mark.slow
@pytest.mark.parametrize("release", ["openssl-3.5"], indirect=True)
@pytest.mark.parametrize("step", [*STEPS, measure])
def test_on_rtl(shell, step):
    shell.variables["PQFLOW_BUILD_DIR"] = str(paths.build_dir())
    shell.configure(backend="rtl")
    step(shell, 44)


@pytest.mark.parametrize("step", [certify, shake_hands])
def test_on_a_mock_of_the_board(shell, board, step):
    """Its own record of the runs is independent of the library's count."""
    shell.configure()
    step(shell, 44)
    jobs = Counter(run.ip for run in board.runs for _ in range(run.count) if not run.is_blank)
    assert jobs["mldsa_sign"] == (3 if step is certify else 2)


@pytest.mark.slow
@pytest.mark.parametrize("release", ["openssl-4.0"], indirect=True)
def test_cms_without_attributes_gives_the_message_in_pieces(shell):
    make_certificates(shell)
    (shell.folder / "fw").write_bytes(os.urandom(50_000))
    sign = "cms -sign -binary -noattr -md sha512 -in fw -signer ca.crt -inkey ca.key -outform DER"
    verify = "cms -verify -binary -noverify -inform DER -out opened -in"
    shell.ours(f"{sign} -out ours.cms", SIGNATURE)
    shell.theirs(f"{verify} ours.cms -content fw")
    shell.theirs(f"{sign} -out theirs.cms")
    shell.ours(f"{verify} theirs.cms -content fw", VERIFICATION)
    shell.ours(f"{verify} theirs.cms -content ca.crt", VERIFICATION, status=4)


@pytest.mark.parametrize(("overlay", "keys"), [("kv260-mldsa-signer", 0), ("kv260-mldsa", 1)])
def test_keys_come_from_openssl_if_the_overlay_cannot_make_them(shell, overlay, keys):
    shell.configure(backend="csim", overlay=overlay)
    new = f"genpkey -algorithm ML-DSA-65 -pkeyopt hexseed:{bytes(range(32)).hex()}"
    assert shell.ours(new, work(keys)) == shell.theirs(new)
    request = f"req -x509 -newkey ML-DSA-44 -noenc {AS_CA} -keyout ca.key -out ca.crt"
    shell.ours(request, work(keys, signatures=1))
    shell.theirs("verify -check_ss_sig -CAfile ca.crt ca.crt")


def test_the_options_need_no_configuration(shell):
    shell.variables["OPENSSL_CONF"] = os.devnull
    options = f"-provider-path {shell.module.parent} -provider pqfpga -provider default"
    options += " -propquery ?provider=pqfpga"
    new = f"genpkey {options} -algorithm ML-DSA-44"
    shell.ours(f"{new} -provparam pqfpga:backend=csim -out a.key", KEY)
    shell.variables["PQFPGA_BACKEND"] = "csim"
    shell.ours(f"{new} -provparam ml-dsa.retain_seed=no -out b.key", KEY)
    shell.ours(f"{new} -provparam default:ml-dsa.retain_seed=no -out c.key", KEY)
    texts = [shell.theirs(f"pkey -in {name}.key -text -noout") for name in "abc"]
    assert ["seed:" in text for text in texts] == [True, False, False]


def test_tls_goes_on_in_software_if_the_provider_is_not_preferred(shell):
    make_certificates(shell)
    shell.configure(backend="csim", properties="")
    assert "Verification: OK" in handshake(shell, "server")[1] and shell.jobs() == NOTHING
