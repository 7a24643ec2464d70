"""`pqfpga kat --acvp`: NIST's 351 ML-DSA vectors, and files of every form and fault."""

import codecs
import functools
import json
from pathlib import Path

import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from pqfpga.cli import main
from pqfpga.kat import acvp

VECTORS = {"keyGen": 75, "sigGen": 144, "sigGen-tr1-seed": 48, "sigVer": 84}
SIGNING = ("sigGen", "sigGen-tr1-seed")
BOTH_KEYS = "each signature was made from a plain and from an expanded key"
LOW_MEMORY = """
format = 1
board = "zcu104"
clock_mhz = 250

[ips]
mldsa_expand_privkey = 1
mldsa_sign = { count = 1, knobs = { LOW_MEMORY = 1 } }
"""

all_backends = pytest.mark.parametrize(
    "backend", ["csim", pytest.param("rtl", marks=pytest.mark.full)]
)


@pytest.fixture
def passing(shared, capsys):
    """passing(name, backend, *options) gives the number of vectors, which have all passed."""

    def check(name, backend, *options):
        path = name if isinstance(name, Path) else shared / f"data/mldsa/{name}.json"
        status = main(["kat", "--acvp", str(path), "--backend", backend, "--json", *options])
        fields = json.loads(capsys.readouterr().out)
        assert [result["mismatches"] for result in fields["results"]] == [[], [], []]
        assert (status, fields["backend"], fields["left_out"]) == (0, backend, {})
        for result in fields["results"]:
            assert (BOTH_KEYS in result["notes"]) == (path.stem in SIGNING)
        return sum(result["checked"] for result in fields["results"])

    return check


@all_backends
def test_all_351_vectors_pass(passing, backend):
    checked = {name: passing(name, backend) for name in VECTORS}
    assert (checked, sum(checked.values())) == (VECTORS, 351)


@all_backends
def test_all_signing_vectors_pass_on_the_low_memory_signer(passing, tmp_path, backend):
    (tmp_path / "low.toml").write_text(LOW_MEMORY)
    options = "--ops", "sign", "--overlay", str(tmp_path / "low.toml")
    assert [passing(name, backend, *options) for name in SIGNING] == [144, 48]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "each", "count"),
    [("keyGen", 4, 12), ("sigGen", 1, 24), ("sigGen-tr1-seed", 1, 24), ("sigVer", 3, 36)],
)
def test_some_vectors_of_every_group_pass_on_rtl(passing, shared, tmp_path, name, each, count):
    document = json.loads((shared / f"data/mldsa/{name}.json").read_bytes())
    sample = [group | {"tests": group["tests"][:each]} for group in document["testGroups"]]
    path = tmp_path / f"{name}.json"
    path.write_text(json.dumps(document | {"testGroups": sample}))
    assert passing(path, "rtl") == count


@functools.cache
def sample_fields():
    """From dilithium-py, so that the tests of the reader need no outside file."""
    seed, message, context = bytes(range(32)), b"message", b"context"
    pk, sk = ML_DSA_44.key_derive(seed)
    signature = ML_DSA_44.sign(sk, message, context, deterministic=True)
    names = "seed", "pk", "sk", "message", "context", "signature"
    values = seed, pk, sk, message, context, signature
    return {name: value.hex().upper() for name, value in zip(names, values, strict=True)}


def vector_set(mode="sigGen", group=(), **changes):
    """One test, with every field of any mode. A field that is set to None is left out."""

    def present(fields):
        return {name: value for name, value in fields.items() if value is not None}

    test = present({"tcId": 7, **sample_fields(), "testPassed": True} | changes)
    common = {"tgId": 3, "testType": "AFT", "parameterSet": "ML-DSA-44", "deterministic": True}
    common |= {"signatureInterface": "external", "preHash": "pure", "tests": [test]}
    return {"algorithm": "ML-DSA", "mode": mode, "testGroups": [present(common | dict(group))]}


@pytest.fixture
def kat(run):
    def check(document, options=""):
        data = document if isinstance(document, bytes) else json.dumps(document).encode()
        Path("v.json").write_bytes(data)
        return run(f"kat --acvp v.json {options}")

    return check


def text():
    return json.dumps(vector_set(), indent=2)


def early_layout():
    """No signatureInterface, so the message is M', and the key stands in the group."""
    fields = sample_fields()
    group = {"signatureInterface": None, "preHash": None, "pk": fields["pk"]}
    return vector_set(
        "sigVer", group, pk=None, message=f"0007{fields['context']}{fields['message']}"
    )


SAVED = {
    "plain": lambda: text().encode(),
    "bom and crlf": lambda: codecs.BOM_UTF8 + text().replace("\n", "\r\n").encode(),
    "utf-16": lambda: text().encode("utf-16"),
    "no-break spaces": lambda: text().replace(" ", "\xa0").encode(),
    "lower-case hex": lambda: vector_set(**{k: v.lower() for k, v in sample_fields().items()}),
    "array with acvVersion": lambda: [{"acvVersion": "1.0"}, vector_set()],
    "internal projection": lambda: vector_set(deferred=False, hashAlg="none", rnd="00" * 32, mu=""),
    "early layout": early_layout,
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(kat, name):
    status, out, _ = kat(SAVED[name]())
    assert status == 0
    assert "checked 1 of the 1 records of v.json\n" in out


@pytest.mark.parametrize(
    ("mode", "changes", "cause"),
    [
        ("keyGen", {"pk": "00"}, "keygen: the public key differs"),
        ("keyGen", {"sk": ""}, "keygen: the secret key differs"),
        ("sigGen", {"signature": "00"}, "sign: the signature differs"),
        ("sigGen", {"sk": "FF" * 2560}, "sign: malformed ml-dsa-44 secret key"),
        ("sigVer", {"context": ""}, "verify: a valid signature was rejected"),
        ("sigVer", {"signature": "00"}, "verify: a valid signature was rejected"),
        ("sigVer", {"testPassed": False}, "verify: an invalid signature was accepted"),
    ],
)
def test_a_wrong_answer_fails_under_its_tcid(kat, mode, changes, cause):
    assert kat(vector_set(mode))[0] == 0
    status, out, _ = kat(vector_set(mode, **changes))
    assert (status, out.endswith("FAIL\n")) == (1, True)
    assert f"record 7: {cause}" in out


def test_what_the_options_leave_out_is_named(kat):
    other = vector_set(group={"parameterSet": "ML-DSA-99"})
    document = [vector_set("keyGen"), vector_set(), other]
    status, out, _ = kat(document, "--scheme ml-dsa-44 --ops sign")
    assert status == 0
    assert "checked 1 of the 2 records of v.json (--ops sign)" in out
    assert "the parameter set 'ml-dsa-99' was not checked (--scheme ml-dsa-44)" in out


@pytest.mark.parametrize("option", ["--scheme ml-dsa-65", "--scheme falcon-512", "--ops verify"])
def test_options_that_leave_nothing_are_an_error(kat, option):
    status, out, err = kat(vector_set(), option)
    assert (status, out) == (2, "")
    assert f"nothing to check with {option}: it has sign tests of ml-dsa-44" in err


PREHASHED = {"preHash": "preHash"}
BROKEN = {
    "the file is empty": lambda: b" \n",
    "it is not JSON: Expecting value at line 1, column 1": lambda: b"count = 0",
    "it is not JSON: Unterminated string starting at line": lambda: text().encode()[:5000],
    "its JSON nests too deeply": lambda: b"[" * 200_000,
    "it has too many JSON values": lambda: b"[" + b"{}," * acvp.MAX_VALUES + b"{}]",
    "it has 5,001 tests, and the limit is 5,000": lambda: vector_set(
        group={"tests": [{"tcId": 1}] * 5001}
    ),
    "tcId 7: context is missing": lambda: vector_set(group={"context": "00"}, context=None),
    "it is JSON, but no ACVP vector set": lambda: [{"acvVersion": "1.0"}],
    "entry 1 of the array: testGroups is missing": lambda: [vector_set(), {"vsId": 1}],
    "the file has no tests": lambda: vector_set(group={"tests": []}),
    "the vector set: mode 'encapDecap' is not supported": lambda: vector_set("encapDecap"),
    "the vector set: testGroups is not an array": lambda: vector_set() | {"testGroups": {}},
    "a test group is not a JSON object": lambda: vector_set() | {"testGroups": [5]},
    "tgId 3: tests is missing": lambda: vector_set(group={"tests": None}),
    "a test of tgId 3: tcId is missing": lambda: vector_set(tcId=None),
    "tcId 7: signature is missing, as in a prompt.json": lambda: vector_set(signature=None),
    "tcId 7: pk is missing, as in a prompt.json": lambda: vector_set("keyGen", pk=None),
    "tcId 7: testPassed is missing, as in a prompt": lambda: vector_set("sigVer", testPassed=None),
    "tcId 7: parameterSet is missing, as in an expectedResults.json": lambda: vector_set(
        group={"parameterSet": None}
    ),
    "tcId 7: parameterSet 'ML-KEM-512' is not supported": lambda: vector_set(
        "keyGen", {"parameterSet": "ML-KEM-512"}
    ),
    "tcId 7: parameterSet 'Falcon-512' is not supported, only ml-dsa-44": lambda: vector_set(
        group={"parameterSet": "Falcon-512"}
    ),
    "tcId 7: testType 'MCT' is not supported": lambda: vector_set(group={"testType": "MCT"}),
    "tcId 7: keyFormat 'both' is not supported": lambda: vector_set(group={"keyFormat": "both"}),
    "tcId 7: hashAlg 'SHA-1' is not supported": lambda: vector_set(
        group=PREHASHED, hashAlg="SHA-1"
    ),
    "tcId 7: hashAlg of 5,120 characters is not": lambda: vector_set(
        group=PREHASHED, hashAlg=sample_fields()["sk"]
    ),
    "tcId 7: rnd is missing": lambda: vector_set(group={"deterministic": False}),
    "tcId 7: message is missing": lambda: vector_set(message=None),
    "tcId 7: message is not a string": lambda: vector_set(message=12),
    "tcId 7: message is not a whole number of hexadecimal": lambda: vector_set(message="ABC"),
    "tcId 7: sk is not a whole number of hexadecimal": lambda: vector_set(sk="XY" * 2560),
    "tcId 7: sk has 32 bytes where 2560 are due": lambda: vector_set(sk="00" * 32),
    "tcId 7: context has 256 bytes": lambda: vector_set(context="00" * 256),
    "tcId 7: testPassed is not true or false": lambda: vector_set("sigVer", testPassed="false"),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_names_the_place_and_the_cause(kat, cause):
    status, out, err = kat(BROKEN[cause]())
    assert (status, out) == (2, "")
    assert err.startswith(f"Error: v.json: {cause}")


def test_an_oversized_file_is_refused(run):
    with Path("v.json").open("wb") as file:
        file.truncate(acvp.MAX_FILE_BYTES + 1)
    status, _, err = run("kat --acvp v.json")
    assert (status, "too large for an ACVP file: the limit is 67,108,864" in err) == (2, True)
