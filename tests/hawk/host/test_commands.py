"""The commands on HAWK's files, which they never take for HAWK's unless they are told."""

import base64
import json
import random
from pathlib import Path

import pytest

from pqflow import paths
from pqfpga import families
from pqfpga.hawk import FAMILY
from pqfpga.hawk.params import PARAMETER_SETS
from pqfpga.kat.rare import Forgery
from pqfpga.keyfiles import saved
from tests.hawk.samples import SMALL, each_scheme, record_0, stored_cases
from tests.host.cli_support import refusal
from tests.support.profile import flipped

NAMED = f"--scheme {SMALL}"
ON_THE_SIGNER = f"{NAMED} --overlay kv260-hawk-signer"
each_spelling = pytest.mark.parametrize("encode", [bytes, base64.b16encode, base64.encodebytes])


def write_secret(name, data):
    Path(name).write_bytes(data)
    Path(name).chmod(0o600)


@pytest.fixture
def sample(folder):
    """In the folder as k.pub, k.key, app and app.sig, and as lone.key with no public key."""
    sample = record_0()
    files = {"k.pub": sample.public, "app": sample.message, "app.sig": sample.signature}
    for name, data in (files | {"k.key": sample.secret, "lone.key": sample.secret}).items():
        write_secret(name, data)
    return sample


@each_scheme
def test_keygen_states_the_status_and_its_keys_sign_and_verify(run, scheme):
    Path("large").write_bytes(bytes(range(256)) * 5000)
    named = f"--scheme {scheme.upper()}"
    status, out, _ = run(f"keygen {named} --out new")
    assert (status, FAMILY.caution in out) == (0, True)
    assert run(f"sign {named} --key new.key large")[0] == 0
    sizes = [Path(name).stat().st_size for name in ("new.pub", "new.key", "large.sig")]
    assert sizes == list(families.find(scheme).sizes.values())
    assert run(f"verify {named} --key new.pub large")[0] == 0


def test_info_and_the_json_of_keygen_state_it_too(run):
    assert "reported broken" in FAMILY.caution and FAMILY.caution in run("info")[1]
    cautions = json.loads(run("info --json")[1])["cautions"]
    assert cautions == dict.fromkeys(PARAMETER_SETS, FAMILY.caution)
    assert json.loads(run(f"keygen {NAMED} --out new --json")[1])["caution"] == FAMILY.caution
    assert "caution" not in run("keygen --scheme ml-dsa-44 --out other")[1]


@each_scheme
@each_spelling
def test_no_command_infers_it(run, scheme, encode):
    sample = record_0(scheme)
    for data, lines in (
        (sample.secret, ["sign --key given --out new file"]),
        (sample.joined, ["sign --key given --out new file"]),
        (sample.public, ["verify --key given file"]),
        (sample.signature, []),
    ):
        write_secret("given", encode(data))
        for line in (*lines, "convert --out new given"):
            error = refusal(run, line)
            assert f"it may be a {scheme} " in error and FAMILY.caution in error
            assert f"name it with --scheme {scheme}" in error


def test_another_schemes_key_that_is_cut_to_a_length_of_its_own_is_not_called_hawk(run):
    assert run("keygen --scheme ml-dsa-44 --out other")[0] == 0
    # Past the first byte, which may by chance be one of Falcon's headers.
    Path("cut.pub").write_bytes(b"\xff" + Path("other.pub").read_bytes()[1:1024])
    verify = "verify --key cut.pub file"
    assert "these 1,024 bytes are no key or signature" in refusal(run, verify)
    assert "malformed hawk-512 public key" in refusal(run, f"{verify} --scheme hawk-512")


@each_spelling
def test_an_official_signature_verifies_however_it_was_saved(run, sample, encode):
    Path("k.pub").write_bytes(encode(sample.public))
    Path("app.sig").write_bytes(encode(sample.signature))
    assert run(f"verify {NAMED} --key k.pub app")[0] == 0


def test_a_malformed_signature_is_invalid_with_its_cause(run, sample):
    for signature, cause in (
        (flipped(sample.signature, -1), "its padding is not all zeros"),
        (sample.signature[:-1], "a hawk-256 signature has 249 bytes, not 248"),
        (record_0("hawk-512").signature, "this is a hawk-512 signature"),
    ):
        Path("app.sig").write_bytes(signature)
        status, out, _ = run(f"verify {NAMED} --key k.pub app")
        assert (status, cause in out) == (1, True), out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"keygen {NAMED} --out new --encoding pem", "no standard PEM or DER form"),
        (f"keygen {NAMED} --out new --as-seed", "no seed form of a secret key"),
        (f"sign {NAMED} --key k.key --context c --force app", "hawk-256 has no --context"),
        (f"sign {NAMED} --key k.pub --force app", "this is a hawk-256 public key"),
        ("sign --scheme hawk-512 --key k.key --force app", "this is a hawk-256 secret key"),
        ("verify --scheme falcon-512 --key k.pub app", "this is a hawk-256 public key"),
        (f"sign {NAMED} --key k.key --public-key a.pub --force app", "does not belong to a.pub"),
        (f"convert {NAMED} --to joined --out new k.pub", "cannot be converted to 'joined'"),
    ],
    ids=lambda value: value[:60],
)
def test_a_mistake_is_named_and_changes_no_file(run, sample, line, cause):
    assert cause in refusal(run, line)


def test_a_damaged_or_cut_key_is_named(run, sample):
    for name, key, cause in (
        ("lone.key", flipped(sample.secret, 300), "fails fG - gF = 1 modulo 2"),
        ("lone.key", flipped(sample.secret, -1), "the hash of its public key, at its end"),
        ("lone.key", flipped(sample.joined, -1), "the public key that follows it is not its own"),
        ("lone.key", sample.secret[:-1], "a hawk-256 secret key has 96 bytes, not 95"),
        ("k.key", flipped(sample.secret, -1), "does not belong to k.pub"),
    ):
        write_secret(name, key)
        assert cause in refusal(run, f"sign {NAMED} --key {name} --force app")
    Path("k.pub").write_bytes(flipped(sample.public, -1))
    assert "public key: its padding" in refusal(run, f"verify {NAMED} --key k.pub app")


@pytest.mark.parametrize("form", ["public", "secret", "joined"])
@pytest.mark.parametrize("damage", [bytes, base64.b16encode, lambda key: flipped(key, 300)])
def test_another_schemes_signature_never_replaces_a_key(run, sample, form, damage):
    Path("kept").write_bytes(damage(getattr(sample, form)))
    assert "would overwrite a key" in refusal(run, "sign --key a.key --force --out kept file")


def test_convert_replaces_a_secret_key_only_with_itself(run, sample):
    assert "would overwrite a hawk-256 secret key" in refusal(
        run, "convert --force --out k.key a.key"
    )
    assert run(f"convert {NAMED} --to joined --force --out lone.key k.key")[0] == 0
    assert Path("lone.key").read_bytes() == sample.joined


@pytest.mark.parametrize(("key", "needs_keygen"), [("k.key", False), ("lone.key", True)])
def test_convert_finds_the_public_key_beside_it_or_by_key_generation(
    run, sample, key, needs_keygen
):
    for target, due in (("public", sample.public), ("joined", sample.joined)):
        status, out, _ = run(f"convert {NAMED} --to {target} --out {target} {key}")
        assert (status, Path(target).read_bytes(), "generated again" in out) == (
            0,
            due,
            needs_keygen,
        )
    assert Path("joined").stat().st_mode & 0o777 == 0o600
    for target, due in (("public", sample.public), ("bare", sample.secret)):
        assert run(f"convert {ON_THE_SIGNER} --to {target} --out {target}-2 joined")[0] == 0
        assert Path(f"{target}-2").read_bytes() == due


def test_an_overlay_with_no_key_generator_signs_with_the_public_key_or_says_how(run, sample):
    sign = f"sign {ON_THE_SIGNER} --force app"
    error = refusal(run, f"{sign} --key lone.key")
    assert "--public-key" in error and "--no-verify" in error
    write_secret("both", sample.joined)
    for way in ("k.key", "both", "lone.key --public-key k.pub", "lone.key --no-verify"):
        status, out, _ = run(f"{sign} --key {way}")
        assert (status, "verified after signing" in out) == (0, "--no-verify" not in way)
        assert run(f"verify {ON_THE_SIGNER} --key k.pub app")[0] == 0


@pytest.mark.parametrize("key", ["k.key", "lone.key"])
def test_a_keys_own_signature_needs_no_backup(run, sample, key):
    assert run(f"sign {NAMED} --key {key} app")[0] == 0
    assert Path("app.sig").read_bytes() != sample.signature and not list(Path().glob("*~"))


def test_the_table_takes_whatever_verifies_and_sees_each_rule_of_the_code():
    refused = set()
    for case in stored_cases(SMALL, Forgery):
        for data in (case.public_key, case.signature):
            try:
                saved.identify(families.catalogue(), data, scheme=SMALL)
            except ValueError:
                assert not case.is_valid, case.why
                refused.add(case.why)
    rules = ("padding", "alignment:", "zero byte", "too long", "a run of 16")
    assert refused == {
        c.why for c in stored_cases(SMALL, Forgery) if any(r in c.why for r in rules)
    }


def test_random_bytes_pass_for_none_of_its_files():
    draw = random.Random(1)
    for row in FAMILY.part("formats").table:
        for _ in range(50):
            with pytest.raises(ValueError, match="malformed"):
                row.read(draw.randbytes(row.length))


def test_the_joined_key_of_the_manual_signs_without_the_key_generator(run):
    manual = (paths.PROJECT / "docs/key-files.md").read_text("utf-8").partition("\n## HAWK\n")[2]
    for line in manual.split("```sh\n")[1].split("```")[0].splitlines():
        assert run(line.removeprefix("pqfpga").partition("#")[0])[0] == 0, line
    assert (
        run("sign --scheme hawk-512 --overlay kv260-hawk-signer --key joined.key --force file")[0]
        == 0
    )


def test_bench_times_no_key_generation_as_signing(run):
    status, out, _ = run(f"bench --backend csim {ON_THE_SIGNER} --count 2 --batch 2 --json")
    (result,) = json.loads(out)["results"]
    assert (status, {row["operation"] for row in result["rows"]}) == (0, {"sign", "verify"})
