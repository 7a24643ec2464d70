"""The commands with ML-DSA: its options, its conversions, and files that have no header."""

import base64
import itertools
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pqfpga.falcon import encoding, signed_message
from pqfpga.families import catalogue
from pqfpga.keyfiles import saved
from tests.falcon.samples import signature_of
from tests.host.cli_support import RECORD, contents
from tests.mldsa.files import KEYS, public_file, secret_file
from tests.support.host import ROOT

ALICE = KEYS[44]
SIGNATURE = ALICE.theirs.sign(RECORD.msg)
FORMS = ("seed", "expanded", "both")


@pytest.fixture(autouse=True)
def _samples(folder):
    Path("m.pub").write_bytes(ALICE.public)
    Path("m.key").write_bytes(ALICE.expanded)
    Path("m.seed").write_bytes(ALICE.seed)
    Path("m.pem").write_bytes(secret_file(ALICE.theirs, "pem"))
    Path("m.sig").write_bytes(SIGNATURE)
    # An empty file is any key's to replace.
    Path("file.sig").write_bytes(b"")


@pytest.mark.parametrize("level", KEYS)
def test_keygen_writes_raw_keys_that_need_no_scheme(run, level):
    keys = KEYS[level]
    assert run(f"keygen --scheme {keys.scheme} --out k")[0] == 0
    sizes = [Path(name).stat().st_size for name in ("k.pub", "k.key")]
    assert sizes == [len(keys.public), len(keys.expanded)]
    status, out, _ = run("sign --key k.key --raw --json file")
    assert (status, json.loads(out)["scheme"], json.loads(out)["verified"]) == (
        0,
        keys.scheme,
        True,
    )
    assert run("verify --key k.pub --raw file")[0] == 0
    sizes = json.loads(run("info --json")[1])["schemes"][keys.scheme]
    assert sizes["signature"] == Path("file.sig").stat().st_size


def test_signing_is_hedged_unless_deterministic_and_the_same_from_every_form(run):
    Path("m.hex").write_text(ALICE.seed.hex() + "\n", "utf-16")

    def signatures(option):
        for key in ("m.key", "m.pem", "m.seed --scheme ml-dsa-44", "m.hex --scheme ml-dsa-44"):
            assert run(f"sign --key {key} {option} file")[0] == 0
            yield Path("file.sig").read_bytes()

    assert len(set(signatures(""))) == 4
    assert len(set(signatures("--deterministic"))) == 1


def test_every_conversion_between_forms_of_a_secret_key(run):
    for source, target in itertools.product(FORMS, [*FORMS, "public", None]):
        Path("in").write_bytes(ALICE.pkcs8(ALICE.choice(source)))
        Path("out").unlink(missing_ok=True)
        option = f"--to {target}" if target else ""
        status, out, err = run(f"convert {option} --encoding der --json --out out in")
        if source == "expanded" and target in ("seed", "both"):
            assert (status, "cannot be recovered from an expanded key" in err) == (2, True)
        elif target == "public":
            assert Path("out").read_bytes() == public_file(ALICE.theirs, "der")
        else:
            assert Path("out").read_bytes() == ALICE.pkcs8(ALICE.choice(target or source))
            assert json.loads(out)["format"] == (target or source)
            assert Path("out").stat().st_mode & 0o777 == 0o600


CONVERSIONS = {
    "m.pem": ALICE.seed,
    "--to expanded m.pem": ALICE.expanded,
    "--to public m.key": ALICE.public,
    "--to public --scheme ml-dsa-44 m.seed": ALICE.public,
    "--encoding pem --scheme ml-dsa-44 m.seed": secret_file(ALICE.theirs, "pem"),
    "--encoding pem m.pub": public_file(ALICE.theirs, "pem"),
    "--encoding base64 m.sig": base64.b64encode(SIGNATURE) + b"\n",
}


@pytest.mark.parametrize("line", CONVERSIONS)
def test_conversions_to_and_from_raw(run, line):
    assert run(f"convert --out out {line}")[0] == 0
    assert Path("out").read_bytes() == CONVERSIONS[line]


MISTAKES = {
    "sign --key m.seed file": "may be an ml-dsa-44 secret key (seed) or an ml-dsa-65",
    "convert --out x m.seed": "(seed); say which with --scheme",
    "sign --key m.seed --scheme falcon-512 file": "secret key has 1281 bytes, not 32",
    "sign --key password --scheme ml-dsa-44 file": "neither hex nor base64",
    "sign --key m.key --scheme ml-dsa-65 file": "this is an ml-dsa-44 secret key (expanded)",
    "sign --key m.pub file": "expected a secret key, but this is an ml-dsa-44 public key",
    "sign --key m.key --scheme falcon-1024 file": "this is an ml-dsa-44 secret key",
    "sign --key a.key --scheme ml-dsa-44 file": "this is a falcon-512 secret key",
    "sign --key damaged.key file": "malformed ml-dsa-44 secret key",
    "sign --key round3.key file": "round-3 Dilithium",
    "sign --key m.pem --raw file": "--raw takes exact bytes, and this is an ml-dsa-44 secret key",
    "sign --key m.pem --overlay kv260-mldsa-signer file": "has no mldsa_keygen",
    "verify --key m.key file": "secret key (expanded); keep it private",
    "verify --key m.sig file": "this is an ml-dsa-44 signature",
    "verify --key cut.pub file": "an ml-dsa-44 public key has 1312 bytes, not 1311",
    "sign --key m.key --format ct file": "ml-dsa-44 has no --format",
    "verify --key m.pub --sig m.sig --format ct file": "ml-dsa-44 has no --format",
    "sign --key a.key --context v1 file": "falcon-512 has no --context",
    "sign --key a.key --context= file": "falcon-512 has no --context",
    "sign --key a.key --deterministic file": "falcon-512 has no --deterministic",
    "verify --key a.pub --prehash sha2-256 file": "falcon-512 has no --prehash",
    "verify --key a.pub --external-mu file": "falcon-512 has no --external-mu",
    f"sign --key m.key --context {'é' * 128} file": "at most 255 bytes, not 256",
    "sign --key m.key --context a --context-hex 61 file": "not both",
    "sign --key m.key --context-hex abc file": "two hex digits for each byte",
    "sign --key m.key --context-hex 0xabc file": "two hex digits for each byte",
    "sign --key m.key --prehash md5 file": "choose from sha2-224",
    "sign --key m.key --external-mu file": "an external mu has 64 bytes, not 33",
    "verify --key m.pub --sig m.sig --external-mu --context a file": "takes no context",
    "sign --key m.key --out m.seed file": "would overwrite a key",
    "sign --key m.key --out m.pub file": "would overwrite a key",
    "sign --key m.key --out m.pem file": "would overwrite a key",
    "sign --key m.key --out damaged.key file": "would overwrite a key",
    "keygen --scheme ml-dsa-44 --encoding pem --out m": "m.key exists; --force",
    "keygen --scheme haetae-2 --encoding pem --out x": "no standard PEM or DER form",
    "keygen --scheme falcon-512 --as-seed --out x": "falcon-512 has no seed form",
    "convert --encoding jwk --out x a.pub": "no standard JWK",
    "convert --encoding pem --out x m.sig": "PEM is for keys, and this is an ml-dsa-44 signature",
    "convert --to both --out x m.pem": "only PEM and DER hold both",
    "convert --to seed --out x m.key": "cannot be recovered",
    "convert --to seed --out x m.pub": "public key cannot be converted to 'seed'",
    "convert --to seed --out x a.key": "secret key cannot be converted to 'seed'",
    "convert --to ct --out x m.sig": "signature cannot be converted to 'ct'",
    "convert --to sm --message file --out x m.sig": "signature cannot be converted to 'sm'",
    "convert --encoding pem --out x seed-first.key": "the two do not belong together",
    "convert --encoding pem --out x seed-last.key": "the two do not belong together",
    "sign --key m.pem --overlay kv260-mldsa-signer --out x file": "convert --to expanded",
    "kat --scheme ml-dsa-44 --overlay kv260-mldsa-signer": "--ops sign,verify",
    "kat --rsp vectors.json": "--acvp",
    "convert --to pem --out x m.pub": "give --encoding pem",
    "convert --scheme ml-dsa-65 --out x m.pub": "expected an ml-dsa-65 key or signature",
}


@pytest.mark.parametrize("line", MISTAKES, ids=lambda line: line[:70])
def test_a_mistake_exits_2_names_its_cause_and_changes_no_file(run, folder, line):
    Path("damaged.key").write_bytes(ALICE.expanded[:-8] + bytes(8))
    Path("seed-first.key").write_bytes(KEYS[65].seed + ALICE.expanded)
    Path("seed-last.key").write_bytes(ALICE.expanded + KEYS[65].seed)
    Path("vectors.json").write_text('{\n  "testGroups": []\n}')
    Path("round3.key").write_bytes(ALICE.expanded[:-32])
    Path("cut.pub").write_bytes(ALICE.public[:-1])
    Path("password").write_text("correct horse, battery & staple\n")
    before = contents(folder)
    status, out, err = run(line)
    assert (status, out, contents(folder)) == (2, "", before)
    assert MISTAKES[line] in err
    assert "Traceback" not in err


@pytest.mark.parametrize("spelled", [ALICE.seed.hex(), base64.b64encode(ALICE.seed).decode(), None])
def test_a_seed_typed_in_place_of_its_file_is_not_repeated(run, spelled):
    spelled = spelled or Path("m.pem").read_text()
    for line in ("sign file --key", "convert --out x --"):
        status, _, err = run(line, spelled)
        assert (status, "no such file" in err, spelled[30:40] in err) == (2, True, False)


def with_hints(positions, ends):
    return SIGNATURE[:-84] + bytes(positions).ljust(80, b"\0") + bytes(ends)


WRONG_SIGNATURES = [
    ("this is a compressed falcon-512 signature", signature_of(RECORD)),
    ("expected an ml-dsa-44 signature, but this is an ml-dsa-65", KEYS[65].theirs.sign(b"")),
    ("this is an ml-dsa-44 public key", ALICE.public),
    ("signature has 2420 bytes, not 2419", SIGNATURE[:-1]),
    ("signature has 2420 bytes, not 32", ALICE.seed),
    ("signature has 2420 bytes, not 1000", b"\x39" + SIGNATURE[:999]),
    ("its hints", with_hints([5, 5], [2, 2, 2, 2])),
    ("its hints", with_hints([6, 5], [2, 2, 2, 2])),
    ("its hints", with_hints([5, 6], [2, 1, 2, 2])),
    ("its hints", with_hints([5, 6], [1, 1, 1, 1])),
    ("its hints", with_hints(range(80), [80, 80, 80, 81])),
    ("well formed, but", with_hints(range(80), [80, 80, 80, 80])),
    ("well formed, but", with_hints([6, 5], [0, 1, 1, 2])),
]


@pytest.mark.parametrize(("cause", "data"), WRONG_SIGNATURES, ids=[c for c, _ in WRONG_SIGNATURES])
def test_a_wrong_signature_exits_1_and_is_named(run, cause, data):
    Path("file.sig").write_bytes(data)
    status, out, _ = run("verify --key m.pub file")
    assert (status, out.startswith("INVALID: file (file.sig: "), cause in out) == (1, True, True)


def test_a_falcon_key_refuses_an_ml_dsa_signature(run):
    status, out, _ = run("verify --key a.pub --sig m.sig file")
    assert (status, "this is an ml-dsa-44 signature" in out) == (1, True)


@pytest.mark.parametrize("level", KEYS)
def test_raw_items_as_people_save_them(level):
    keys = KEYS[level]
    for data in (keys.public, keys.expanded, keys.seed, keys.theirs.sign(b"")):
        clean = saved.identify(catalogue(), data, raw=True, scheme=keys.scheme)
        assert (clean.scheme, clean.data) == (keys.scheme, data)
        for changed in (
            data + b"\n",
            b"\xef\xbb\xbf" + data,
            (data.hex() + "\r\n").encode("utf-16"),
            base64.encodebytes(data),
        ):
            assert (
                replace(saved.identify(catalogue(), changed, scheme=keys.scheme), repairs=())
                == clean
            )


def test_a_seed_whose_line_ending_is_in_doubt_is_refused():
    # It may have ended in a line feed, or in a carriage return before one was added.
    with pytest.raises(ValueError, match="more than one way"):
        saved.identify(catalogue(), ALICE.seed[:31] + b"\r\n", scheme=ALICE.scheme)


@pytest.mark.parametrize("length", [1312, 1952, 2420, 2560, 2592])
def test_a_falcon_file_with_an_ml_dsa_length_stays_falcons(length):
    signature = signature_of(RECORD)
    message = bytes(length - len(signed_message.attach(b"", signature)))
    signed = signed_message.attach(message, signature)
    in_text = base64.b64encode(RECORD.pk).ljust(length, b"\n")
    assert len(signed) == len(in_text) == length
    for data, kind in ((signed, "signed message"), (in_text, "public key")):
        item = saved.identify(catalogue(), data, kind="public key")
        assert (item.scheme, item.kind) == ("falcon-512", kind)


def test_a_compressed_signature_in_hex_is_not_taken_for_a_public_key():
    s2 = np.zeros(512, dtype=int)
    s2[:312] = 128
    data = encoding.encode_signature(bytes(40), s2, format="compressed").hex().encode()
    assert len(data) == len(ALICE.public)
    assert (
        str(saved.identify(catalogue(), data, kind="public key"))
        == "a compressed falcon-512 signature"
    )


def test_a_public_key_that_decodes_as_a_falcon_signature(run):
    s2 = np.zeros(1024, dtype=int)
    s2[:952] = 128
    data = encoding.encode_signature(bytes(40), s2, format="compressed")
    Path("either").write_bytes(data)
    assert saved.identify(catalogue(), data, kind="public key").scheme == "ml-dsa-44"
    assert saved.identify(catalogue(), data, kind="signature").scheme == "falcon-1024"
    assert saved.may_be_key(catalogue(), data)
    status, _, err = run("convert --out x either")
    assert (status, "or an ml-dsa-44 public key; say which with --scheme" in err) == (2, True)
    assert run("convert --scheme ml-dsa-44 --encoding der --out x either")[0] == 0
    assert Path("x").read_bytes() == ALICE.spki(data)


def test_the_python_example_in_the_manual_runs():
    manual = (ROOT / "docs/python-and-cli.md").read_text("utf-8").partition("### ML-DSA")[2]
    names = {}
    exec(manual.split("```python\n")[1].split("```")[0], names)
    assert saved.identify(catalogue(), names["secret_pem"]).data == names["seed"]


def test_the_commands_in_the_manual_of_key_files_run(run):
    manual = (ROOT / "docs/key-files.md").read_text("utf-8")
    for line in manual.split("```sh\n")[1].split("```")[0].splitlines():
        assert run(line.removeprefix("pqfpga").partition("#")[0])[0] == 0, line
    assert run("sign --key signer.key --overlay kv260-mldsa-signer file")[0] == 0
    assert (
        run("verify --key alice.der file")[0] == run("verify --key device.pub --raw file")[0] == 0
    )
