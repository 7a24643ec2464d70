"""Files that other people's tools wrote, in ../shared/review/field, each with its right outcome."""

import shutil
from pathlib import Path

import pytest

from pqfpga.cli import main

SIGN, VERIFY = "sign --out new.sig --key", "verify --key"
ML, FALCON = f"{VERIFY} ml.pub.pem --sig", f"{VERIFY} falcon.pub --sig"
HASHED = "--prehash sha2-512"

# A secret key, and the public key that must accept what it signs.
SIGNERS = {
    "ml.key.pem": "ml.pub.pem",
    "falcon-bc.key.der": "falcon-bc.pub.der",
    "falcon-oqs.key.pem": "falcon.pub",
    "falcon-octets.key.pem": "falcon.pub",
    "falcon-bare.key.pem": "falcon.pub",
    f"hash.key.der {HASHED}": f"hash.pub.der {HASHED}",
    "ml.enc.pem": "ml.pub.pem",
    "ml.enc.der": "ml.pub.pem",
    "ml.scrypt.pem": "ml.pub.pem",
    "ml.key.jwk": "ml.pub.pem",
    "falcon-pair.key": "falcon.pub",
    "ml-pair.key": "ml.pub.pem",
    "ml-joined.key": "ml.pub.pem",
    "ml.key.txt": "ml.pub.pem",
}

# A command, less the message, with its exit status and words that it must print.
OUTCOMES = {
    f"{SIGN} seed-words.h --scheme ml-dsa-44": (2, "wider than a byte"),
    "convert --out new ml87-words.h": (2, "wider than a byte"),
    "kat --rsp padded512.rsp": (0, "PASS"),
    "kat --rsp ml44.rsp": (0, "PASS"),
    "kat --rsp ml44-xi.rsp": (2, "ML-DSA"),
    "kat --rsp round3.rsp": (2, "round-3 Dilithium"),
    f"{VERIFY} falcon-bc.pub.der --sig falcon-bc.sig": (0, "valid"),
    f"{VERIFY} falcon-oqs.pub.pem --sig falcon.sig": (0, "valid"),
    f"{VERIFY} hash.pub.der --sig hash.sig {HASHED}": (0, "valid"),
    f"{VERIFY} hash.pub.der --sig hash.sig --prehash sha2-256": (2, "only the prehash sha2-512"),
    f"{SIGN} hash.key.der": (2, "only the prehash sha2-512"),
    f"{VERIFY} ml.crt.pem --sig ml.sig": (0, "certificate itself was not checked"),
    f"{VERIFY} ml.crt.der --sig ml.sig": (0, "certificate itself was not checked"),
    f"{VERIFY} ml.chain.pem --sig ml.sig": (0, "certificate itself was not checked"),
    f"{SIGN} ml.p12": (2, "PKCS#12 key store; `openssl pkcs12"),
    f"{VERIFY} ml.pub.jwk --sig ml.sig": (0, "valid"),
    f"{VERIFY} ml.pub.cose --sig ml.sig": (2, "COSE_Key"),
    f"{VERIFY} kms-key.json --sig ml.sig": (0, "valid"),
    f"{ML} kms-sig.json": (0, "AWS KMS"),
    f"{VERIFY} ec-and-ml.pub.pem --sig ml.sig": (0, "valid"),
    f"{VERIFY} ml87.pub --sig ml87.sig": (0, "valid"),
    f"{VERIFY} ml87.pub --sig ml87-4628.sig": (1, "followed by 1 zero byte"),
    f"{FALCON} falcon-filled.sig": (1, "followed by 96 zero byte"),
    f"{FALCON} falcon-cut.sig": (1, "header 0x29 of NIST's sm after its nonce"),
    f"{FALCON} falcon-0x29.sig": (1, "header 0x29 of NIST's sm in place of 0x39"),
    f"{FALCON} falcon-headless.sig": (1, "without its header 0x39"),
    f"{VERIFY} det.pub --sig det.sig": (1, "Algorand's deterministic form, with the header 0xba"),
    f"{VERIFY} det.pub --sig det-ct.sig": (1, "deterministic form, with the header 0xda"),
    f"{ML} ml.sm": (1, "as in a signed message"),
    f"{ML} ml.cms": (1, "it is CMS"),
    f"{ML} ml-internal.sig": (1, "internal interface (--internal)"),
    f"{ML} ml-internal.sig --internal": (0, "valid"),
    f"{VERIFY} ml.pub.txt --sig ml.sig": (0, "valid"),
    f"{ML} ml-dgst.sig": (0, "decoded from hex"),
    f"{ML} ml-xxd.sig": (1, "line 1, column 1"),
    f"{VERIFY} ml.pub.rs --sig ml.sig": (2, "line 1, column 2"),
    f"{VERIFY} ml-node.pub --sig ml.sig": (2, "line 1, column 3"),
    f"{VERIFY} ml-go.pub --sig ml.sig": (2, "line 1, column 2"),
    f"{VERIFY} ml-python.pub --sig ml.sig": (2, "line 1, column 7"),
    f"{VERIFY} falcon-lsb.pub --sig falcon.sig": (2, "bit order"),
    f"{ML} ml.sig --scheme ML-DSA-44": (0, "valid"),
    f"{ML} ml-prehash.sig --prehash SHA-512": (0, "valid"),
    f"{ML} ml.sig --external-mu mu.hex": (2, "looks like hex, and raw bytes are needed"),
    "kat --acvp acvp.json.gz": (0, "PASS"),
}

# What `convert` is given, and the public key that must accept the result.
MENDED = {
    "ml87-4628.sig": "ml87.pub",
    "falcon-filled.sig": "falcon.pub",
    "--public-key falcon.pub --message msg.txt falcon-cut.sig": "falcon.pub",
    "--public-key falcon.pub --message msg.txt falcon-0x29.sig": "falcon.pub",
    "--scheme falcon-512 falcon-headless.sig": "falcon.pub",
    "det.sig": "det.pub",
    "det-ct.sig": "det.pub",
    "--to signature ml.sm": "ml.pub.pem",
}


@pytest.fixture
def run(shared, tmp_path, monkeypatch, capsys):
    if not (field := shared / "review/field").is_dir():
        pytest.skip("needs ../shared/review/field")
    monkeypatch.chdir(shutil.copytree(field, tmp_path / "field"))
    monkeypatch.setenv("PQFPGA_PASSPHRASE", "test-only")

    def run(line):
        takes_message = line.startswith(("sign", "verify")) and "mu.hex" not in line
        status = main([*line.split(), *["msg.txt"] * takes_message])
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("key", SIGNERS)
def test_a_secret_key_signs_for_its_public_key(run, key):
    assert run(f"{SIGN} {key}")[0] == run(f"{VERIFY} {SIGNERS[key]} --sig new.sig")[0] == 0


@pytest.mark.parametrize("line", OUTCOMES)
def test_a_command_has_its_outcome(run, line):
    status, printed = run(line)
    assert (status, OUTCOMES[line][1] in printed) == (OUTCOMES[line][0], True), printed


@pytest.mark.parametrize("given", MENDED)
def test_a_mended_signature_verifies(run, given):
    assert run(f"convert --out new.sig {given}")[0] == 0
    assert run(f"{VERIFY} {MENDED[given]} --sig new.sig")[0] == 0


@pytest.mark.parametrize("name", ["falcon-bc.key.der", "falcon-oqs.key.pem", "hash.key.der"])
def test_a_key_is_written_as_its_maker_wrote_it(run, name):
    encoding = name.rpartition(".")[2]
    for file in (name, name.replace(".key.", ".pub.")):
        assert run(f"convert --encoding {encoding} --out new.{file} {file}")[0] == 0
        assert Path(f"new.{file}").read_bytes() == Path(file).read_bytes()


def test_every_file_has_a_case(run):
    words = set(" ".join([*SIGNERS, *SIGNERS.values(), *OUTCOMES]).split())
    assert {path.name for path in Path().iterdir()} - words == {"msg.txt"}
