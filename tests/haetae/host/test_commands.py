"""The commands on HAETAE's files."""

import base64
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pqfpga import bench, families
from pqfpga.haetae.params import PARAMETER_SETS
from pqfpga.keyfiles import saved
from tests.haetae.samples import each_scheme, record_0, stored_verifications
from tests.host.cli_support import refusal
from tests.support.profile import flipped


@pytest.fixture
def sample(folder):
    """In the folder as k.pub, k.key, app and app.sig."""
    sample = record_0()
    files = {"k.pub": sample.public, "k.key": sample.secret, "app.sig": sample.signature}
    for name, data in (files | {"app": sample.message}).items():
        Path(name).write_bytes(data)
    Path("k.key").chmod(0o600)
    return sample


@each_scheme
def test_keygen_sign_and_verify(run, scheme):
    Path("large").write_bytes(bytes(range(256)) * 5000)
    assert run(f"keygen --scheme {scheme.upper()} --out new")[0] == 0
    assert run("sign --key new.key --context clé large")[0] == 0
    sizes = [Path(name).stat().st_size for name in ("new.pub", "new.key", "large.sig")]
    assert sizes == list(families.find(scheme).sizes.values())
    assert run("verify --key new.pub large --context-hex", "clé".encode().hex())[0] == 0
    status, out, _ = run("verify --key new.pub large")
    assert (status, "another --context" in out) == (1, True)


@pytest.mark.parametrize("encode", [bytes, base64.b16encode, base64.encodebytes])
def test_an_official_signature_verifies_however_it_was_saved(run, sample, encode):
    Path("k.pub").write_bytes(encode(sample.public))
    Path("app.sig").write_bytes(encode(sample.signature))
    assert run(f"verify --key k.pub --context-hex {sample.context.hex()} app")[0] == 0


def test_the_public_key_is_taken_from_the_secret_one(run, sample):
    assert run("convert --to public --out again.pub k.key")[0] == 0
    assert Path("again.pub").read_bytes() == sample.public


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("keygen --scheme haetae-2 --out new --encoding pem", "no standard PEM or DER form"),
        ("keygen --scheme haetae-2 --out new --as-seed", "no seed form of a secret key"),
        ("sign --key k.key --deterministic --force app", "haetae-2 has no --deterministic"),
        (f"sign --key k.key --context {'x' * 256} --force app", "at most 255 bytes, not 256"),
        (f"verify --key k.pub --context {'x' * 256} app", "at most 255 bytes, not 256"),
        ("sign --key k.pub --force app", "haetae-2 public key"),
        ("sign --key k.key --scheme haetae-3 --force app", "haetae-2 secret key"),
        ("sign --key k.key --force --out k.pub app", "k.pub"),
    ],
    ids=lambda value: value[:44],
)
def test_a_mistake_is_named_and_changes_no_file(run, sample, line, cause):
    assert cause in refusal(run, line)


def test_a_damaged_or_cut_secret_key_is_named(run, sample):
    for key, cause in (
        (flipped(sample.secret, 300), "do not satisfy A s = 0"),
        (sample.secret[:-1], "a haetae-2 secret key has 1408 bytes, not 1407"),
    ):
        Path("k.key").write_bytes(key)
        assert cause in refusal(run, "sign --key k.key --force app")


def test_a_file_cut_to_the_length_of_a_public_key_is_told_its_own(run, sample):
    Path("app.sig").write_bytes(sample.signature[:1472])
    status, out, _ = run("verify --key k.pub app")
    cause = "public key by its length alone, 1472 bytes; a haetae-2 signature has 1474"
    assert (status, cause in out) == (1, True), out
    Path("k.key").write_bytes(record_0("haetae-3").secret[:-32])
    cause = "public key by its length alone, 2080 bytes; a haetae-3 secret key has 2112"
    for option in ("", "--scheme haetae-3"):
        assert cause in refusal(run, f"sign --key k.key {option} --force app")


@each_scheme
def test_the_table_refuses_only_signatures_that_do_not_decode(scheme):
    """It sees the rules that need no decoding, and leaves the others to the verifier."""
    causes = {"size": "longer than", "first state": "starts with a state", "padding": "padding"}
    seen = set()
    for case in stored_verifications(scheme):
        if len(case.signature) != PARAMETER_SETS[scheme].signature_bytes:
            continue
        rule = case.why.partition(":")[0].removesuffix(" alone")
        if rule in causes:
            with pytest.raises(ValueError, match=f"malformed {scheme} signature: .*{causes[rule]}"):
                saved.identify(families.catalogue(), case.signature)
            seen.add(rule)
        elif not case.is_malformed:
            item = saved.identify(families.catalogue(), case.signature)
            assert (item.scheme, item.kind) == (scheme, "signature")
    assert seen == set(causes)


def test_bench_leaves_it_out_of_what_it_lacks(run, monkeypatch):
    """Unless it is named, which makes that an error."""
    measured = {}

    def note(scheme, *, operations, **_):
        measured[scheme] = operations
        return SimpleNamespace(as_json=dict)

    monkeypatch.setattr(bench, "run", note)
    monkeypatch.setattr(bench, "table", lambda _: "")
    assert run("bench --backend csim --ops expand_privkey")[0] == 0
    assert ("ml-dsa-44" in measured, "haetae-2" in measured) == (True, False)
    assert run("bench --backend csim --ops expand_privkey,verify")[0] == 0
    assert (measured["ml-dsa-44"], measured["haetae-2"]) == (
        ["expand_privkey", "verify"],
        ["verify"],
    )
    assert "expand_privkey" in refusal(run, "bench --scheme HAETAE-2 --ops expand_privkey")


def test_bench_does_not_look_for_it_in_pqclean(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "kpqc.haetae", None)
    status, out, _ = run("bench --backend csim --scheme haetae-2 --count 2 --batch 2 --pqclean .")
    assert (status, "peer: none; pip install kpqc" in out) == (0, True)
