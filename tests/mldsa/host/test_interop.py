"""ML-DSA's keys and signatures to and from `cryptography` and OpenSSL, by API and by command."""

import hashlib
import subprocess
from pathlib import Path

import dilithium_py.ml_dsa
import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa

from pqflow import paths
from tests.mldsa.files import ENCODINGS, KEYS, LEVELS, public_file, secret_file

MESSAGE = b"firmware\r\n\x00\xff"
CONTEXTS = (b"", "clé".encode(), bytes(range(255)))
LOAD_SECRET = {"pem": serialization.load_pem_private_key, "der": serialization.load_der_private_key}


@pytest.fixture(params=LEVELS)
def keys(request):
    return KEYS[request.param]


@pytest.fixture
def ours(accelerators, keys):
    return accelerators(keys.scheme, "csim")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_exported_keys_equal_theirs_byte_for_byte(ours, keys, encoding):
    assert ours.keygen(seed=keys.seed) == (keys.public, keys.expanded)
    for raw, file in ((keys.public, public_file), (keys.seed, secret_file)):
        for given in (raw, file(keys.theirs, "pem"), file(keys.theirs, "der")):
            assert ours.export_key(given, encoding=encoding) == file(keys.theirs, encoding)
    assert ours.export_key(keys.public) == public_file(keys.theirs, "pem")


@pytest.mark.parametrize("encoding", ["raw", *ENCODINGS])
def test_signatures_pass_both_ways_through_the_api(ours, keys, encoding):
    public, secret = keys.public, keys.seed
    if encoding != "raw":
        public, secret = public_file(keys.theirs, encoding), secret_file(keys.theirs, encoding)
    for context in CONTEXTS:
        signature = ours.sign(secret, MESSAGE, context=context)
        keys.theirs.public_key().verify(signature, MESSAGE, context)
        with pytest.raises(InvalidSignature):
            keys.theirs.public_key().verify(signature, MESSAGE, b"other")
        signature = keys.theirs.sign(MESSAGE, context)
        assert ours.verify(public, MESSAGE, signature, context=context)
        assert not ours.verify(public, MESSAGE, signature, context=b"other")
    with ours.expand_privkey(secret) as expanded:
        keys.theirs.public_key().verify(ours.sign(expanded, MESSAGE), MESSAGE)


@pytest.mark.parametrize("key_format", ["seed", *ENCODINGS])
def test_they_load_what_keygen_writes(run, keys, key_format):
    option = "--as-seed" if key_format == "seed" else f"--encoding {key_format}"
    assert run(f"keygen --scheme {keys.scheme} {option} --out k")[0] == 0
    public, secret = Path("k.pub").read_bytes(), Path("k.key").read_bytes()
    if key_format == "seed":
        theirs = getattr(mldsa, f"MLDSA{keys.level}PrivateKey").from_seed_bytes(secret)
        assert public == theirs.public_key().public_bytes_raw()
    else:
        theirs = LOAD_SECRET[key_format](secret, None)
        assert type(theirs) is type(keys.theirs)
        assert public == public_file(theirs, key_format)
        assert secret == secret_file(theirs, key_format)
    assert Path("k.key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("encoding", ["raw", *ENCODINGS])
def test_signatures_pass_both_ways_through_the_command(run, keys, encoding):
    raw = encoding == "raw"
    Path("k.pub").write_bytes(keys.public if raw else public_file(keys.theirs, encoding))
    Path("k.key").write_bytes(keys.expanded if raw else secret_file(keys.theirs, encoding))
    Path("k.key").chmod(0o600)
    Path("file").write_bytes(MESSAGE)
    flags = ([], ["--context", "clé"], ["--context-hex", CONTEXTS[2].hex()])
    for context, flag in zip(CONTEXTS, flags, strict=True):
        status, _, err = run("sign --key k.key --force file", *flag)
        assert (status, err) == (0, "")
        keys.theirs.public_key().verify(Path("file.sig").read_bytes(), MESSAGE, context)
        Path("file.sig").write_bytes(keys.theirs.sign(MESSAGE, context))
        assert run("verify --key k.pub file", *flag)[0] == 0
    status, out, _ = run("verify --key k.pub file")
    assert (status, "another --context" in out) == (1, True)


def test_an_external_mu_and_a_streamed_file_stand_for_the_message(run, keys):
    Path("k.pub").write_bytes(keys.public)
    Path("k.key").write_bytes(keys.expanded)
    message = bytes(range(256)) * 5000
    tr = hashlib.shake_256(keys.public).digest(64)
    Path("large").write_bytes(message)
    Path("mu").write_bytes(hashlib.shake_256(tr + b"\0\2v1" + message).digest(64))
    assert run("sign --key k.key --deterministic --external-mu mu")[0] == 0
    assert run("sign --key k.key --deterministic --context v1 large")[0] == 0
    assert Path("mu.sig").read_bytes() == Path("large.sig").read_bytes()
    keys.theirs.public_key().verify(Path("mu.sig").read_bytes(), message, b"v1")
    Path("mu.sig").write_bytes(keys.theirs.sign(message, b"v1"))
    assert run("verify --key k.pub --external-mu mu")[0] == 0
    assert run("verify --key k.pub mu")[0] == 1


def test_a_prehashed_signature_equals_that_of_dilithium_py(run):
    keys = KEYS[44]
    Path("k.pub").write_bytes(keys.public)
    Path("k.key").write_bytes(keys.expanded)
    Path("file").write_bytes(MESSAGE)
    assert (
        run("sign --key k.key --prehash sha2-512 --context v1 --deterministic --force file")[0] == 0
    )
    theirs = dilithium_py.ml_dsa.HASH_ML_DSA_44_WITH_SHA512
    expected = theirs.sign(keys.expanded, MESSAGE, ctx=b"v1", deterministic=True)
    assert Path("file.sig").read_bytes() == expected
    assert run("verify --key k.pub --prehash sha2-512 --context v1 file")[0] == 0
    assert run("verify --key k.pub --context v1 file")[0] == 1


def openssl(line):
    """That of `make setup`: a distribution's may be older than 3.5, and so lack ML-DSA."""
    program = paths.TOOLS / "bin" / "openssl"
    return subprocess.run([program, *line.split()], capture_output=True, check=True).stdout


# OpenSSL's name of each layout that it writes, and ours if RFC 9881 has it.
OPENSSL_LAYOUTS = {
    "seed-priv": "both",
    "seed-only": "seed",
    "priv-only": "expanded",
    "oqskeypair": None,
    "bare-seed": None,
    "bare-priv": None,
}


@pytest.mark.parametrize("layout", OPENSSL_LAYOUTS)
def test_every_layout_that_openssl_writes_signs_as_openssl_does(run, keys, layout):
    Path("k.pem").write_bytes(
        openssl(
            f"genpkey -algorithm {keys.scheme} -pkeyopt hexseed:{keys.seed.hex()} "
            f"-provparam ml-dsa.output_formats={layout}"
        )
    )
    # With -text, a dump of the key follows the block.
    Path("k.pub").write_bytes(openssl("pkey -in k.pem -pubout -text"))
    assert run("sign --key k.pem --deterministic --context v1 --force file")[0] == 0
    assert Path("file.sig").read_bytes() == openssl(
        "pkeyutl -sign -inkey k.pem -in file -pkeyopt deterministic:1 -pkeyopt context-string:v1"
    )
    assert run("verify --key k.pub --context v1 file")[0] == 0
    if form := OPENSSL_LAYOUTS[layout]:
        Path("seed").write_bytes(keys.seed)
        assert (
            run(f"convert --scheme {keys.scheme} --to {form} --encoding pem --out x seed")[0] == 0
        )
        assert Path("x").read_bytes() == Path("k.pem").read_bytes()


def test_openssls_certificates_and_requests(run):
    Path("k.pem").write_bytes(secret_file(KEYS[44].theirs, "pem"))
    assert run("sign --key k.pem --force file")[0] == 0
    for options in ("", "-outform der", "-x509", "-x509 -outform der"):
        Path("cert").write_bytes(openssl(f"req -new -key k.pem -subj /CN=test {options}"))
        status, _, err = run("verify --key cert file")
        due = (0, "itself was not checked") if "x509" in options else (2, "a request for one")
        assert (status, due[1] in err) == (due[0], True), options
    Path("k.pub").write_bytes(openssl("x509 -in cert -pubkey -noout"))
    Path("bundle").write_bytes(openssl("x509 -in cert -text") + Path("k.pem").read_bytes())
    assert run("sign --key bundle --force file")[0] == 0
    assert run("verify --key k.pub file")[0] == 0
