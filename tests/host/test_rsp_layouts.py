"""`pqfpga kat --rsp` on the layouts that others write. No record here comes from our IPs."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

import pytest
from dilithium_py import dilithium, ml_dsa

from pqfpga.falcon.known_answers import records as falcon
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.kat import rsp, rsp_store
from pqfpga.kat.drbg import Drbg

LEVELS = {44: ml_dsa.ML_DSA_44, 65: ml_dsa.ML_DSA_65, 87: ml_dsa.ML_DSA_87}
ROUND_3 = {2: dilithium.Dilithium2, 3: dilithium.Dilithium3, 5: dilithium.Dilithium5}


def mldsa_record(level, count=0, *, hedged=True):
    record, library = rsp.nist_records()[count], LEVELS[level]
    draw = Drbg(record.seed).draw
    pk, sk = library.key_derive(draw(32))
    # The domain byte of pure signing, and the length of an empty context.
    signature = library._sign_internal(sk, b"\0\0" + record.msg, draw(32) if hedged else bytes(32))
    return replace(record, pk=pk, sk=sk, sm=signature + record.msg)


def padded_record(params):
    record = rsp_store.load_first_record(params.name)
    signature = falcon.detach(record.sm)[1].ljust(params.padded_signature_bytes, b"\0")
    return replace(record, sm=signature + record.msg)


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


@pytest.fixture
def check(run):
    def check(*records, options="", detached=False):
        Path("x.rsp").write_bytes(rsp.render("any title", records, detached=detached))
        return run(f"kat --rsp x.rsp {options}")

    return check


def test_padded_falcon_passes(check, params):
    status, out, _ = check(padded_record(params))
    assert status == 0
    assert re.match(f"{params.name} on csim.*: keygen, sign, verify", out)


def test_falcons_signature_may_be_detached_only_if_it_is_padded(check, params):
    assert check(padded_record(params), detached=True)[0] == 0
    record = rsp_store.load_first_record(params.name)
    compressed = replace(record, sm=falcon.detach(record.sm)[1] + record.msg)
    for given, cause in (
        (record, "record 0: it has a detached sig"),
        (compressed, f"of {params.name} has {params.padded_signature_bytes}"),
    ):
        status, _, err = check(given, detached=True)
        assert (status, cause in err) == (2, True), err


@pytest.mark.parametrize("hedged", [True, False])
@pytest.mark.parametrize("level", LEVELS)
def test_ml_dsa_passes(check, level, hedged):
    status, out, _ = check(*(mldsa_record(level, count, hedged=hedged) for count in (0, 99)))
    assert status == 0
    assert re.match(f"ml-dsa-{level} on csim.*: keygen, sign, verify", out)
    assert "checked 2 of the 2 records" in out


def test_ml_dsa_is_signed_on_an_overlay_with_no_key_generator(check):
    assert check(mldsa_record(44), options="--overlay kv260-mldsa-signer --ops sign")[0] == 0


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("pk", lambda pk: flipped(pk, -1), "keygen: the public key differs"),
        ("sk", lambda sk: flipped(sk, -1), "keygen: the secret key differs"),
        ("seed", lambda seed: flipped(seed, 0), "sign: the signature differs"),
        ("sm", lambda sm: flipped(sm, 100), "sign: the signature differs"),
        ("sm", lambda sm: flipped(sm, 100), "verify: the record's signature was rejected"),
        ("sm", lambda sm: flipped(sm, -1), "verify: sm holds a message other than msg"),
        ("sm", lambda sm: sm[:600], "verify: sm is shorter than a signature"),
    ],
)
@pytest.mark.parametrize("family", ["falcon", "ml-dsa"])
def test_a_wrong_record_fails(check, family, name, change, cause):
    sound = mldsa_record(44) if family == "ml-dsa" else padded_record(PARAMETER_SETS["falcon-512"])
    status, out, _ = check(sound, replace(sound, count=7, **{name: change(getattr(sound, name))}))
    assert status == 1
    assert f"record 7: {cause}" in out
    assert "record 0" not in out


@pytest.mark.parametrize("options", ["", "--scheme ml-dsa-44"])
@pytest.mark.parametrize("level", ROUND_3)
def test_round_3_dilithium_is_named(check, monkeypatch, level, options):
    record, library = rsp.nist_records()[0], ROUND_3[level]
    monkeypatch.setattr(library, "random_bytes", Drbg(record.seed).draw)
    pk, sk = library.keygen()
    record = replace(record, pk=pk, sk=sk, sm=library.sign(sk, record.msg) + record.msg)
    status, out, err = check(record, options=options)
    assert (status, out) == (2, "")
    assert "x.rsp holds records of round-3 Dilithium" in err


def test_the_draft_of_the_standard_is_named(check):
    record = mldsa_record(65)
    rho = hashlib.shake_256(Drbg(record.seed).draw(32)).digest(32)
    status, _, err = check(replace(record, pk=rho + record.pk[32:], sk=rho + record.sk[32:]))
    assert status == 2
    assert "the draft of FIPS 204" in err


@pytest.mark.parametrize("field", ["xi", "rng", "ctx", "Context"])
def test_another_layout_of_ml_dsa_is_named(run, field):
    text = rsp.render("", [mldsa_record(44)]).decode()
    Path("x.rsp").write_text(text.replace("seed =", f"{field} = 00\nseed ="))
    status, _, err = run("kat --rsp x.rsp")
    assert status == 2
    assert f"line 4 has {field.lower()}, so this is an ML-DSA file of another layout" in err


@pytest.mark.parametrize(
    ("name", "status", "text"),
    [
        ("padded512.rsp", 0, "falcon-512 on csim"),
        ("ml44.rsp", 0, "ml-dsa-44 on csim"),
        ("ml44-xi.rsp", 2, "an ML-DSA file of another layout"),
        ("round3.rsp", 2, "round-3 Dilithium"),
    ],
)
def test_files_of_other_projects(run, shared, name, status, text):
    found, out, err = run("kat --rsp", str(shared / "review/field" / name))
    assert found == status
    assert text in out + err
