"""A family that is added with only its own files and one line is served by all that is shared.

The toy is unlike the shipped families: it has no expander and no PEM, one of its IPs both makes
keys and signs, and its answers are not NIST's. conftest.py adds it to a copy of the project.
"""

import difflib
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.ci.plan import folders_of
from tests.new_family.conftest import REGISTRY, TOY, contents

pytestmark = pytest.mark.slow

SCHEMES = ["toy-72", "toy-104"]
GENERATED = {
    "docs/ip.md",
    "host/c/pqfpga_blank_calls.h",
    "host/c/pqfpga_interface.h",
    "host/lib/pqclean/names.c",
    "host/lib/pqfpga_pqclean.h",
    "host/lib/registry.c",
    "host/pqfpga/typed.pyi",
}
# The contract's files that have no case for the toy, and why.
NOT_FOR_THE_TOY = {
    "c_driver/test_stand_ins.py": "no IP of its own stands in for another",
    "host/test_stand_ins.py": "no IP of its own stands in for another",
    "csim/test_assertions.py": "it tests hls/common",
    "host/test_csim_residue.py": "it needs an expander",
    "host/test_stored_key.py": "it needs an expander",
    "test_slow_doubles.py": "it needs doubles",
}
OF_THE_TOY = 'family(name="toy")'


def test_only_its_own_files_one_line_and_generated_files_differ(project):
    own = contents(TOY).keys()
    assert all(name.startswith(folders_of("toy")) for name in own)
    assert own.isdisjoint(project.before)
    names = project.before.keys() | project.after.keys()
    changed = {name for name in names if project.before.get(name) != project.after.get(name)}
    assert {name for name in changed if not name.startswith(folders_of("toy"))} == {
        REGISTRY,
        *GENERATED,
    }
    old, new = (files[REGISTRY].decode().splitlines() for files in (project.before, project.after))
    assert [line for line in difflib.ndiff(old, new) if line[0] in "+-"] == ['+     "toy",']


@pytest.fixture
def pqfpga(project, tmp_path, monkeypatch):
    """Runs a command line in a folder that has a message, `file`. Gives all that it prints."""
    monkeypatch.chdir(tmp_path)
    Path("file").write_bytes(b"firmware")

    def run(line, status=0):
        done = project.run("pqfpga", *line.split(), status=status, cwd=tmp_path)
        return done.stdout + done.stderr

    return run


def flip_last_bit(name):
    data = Path(name).read_bytes()
    Path(name).write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


@pytest.mark.parametrize(("scheme", "backend"), [("toy-72", "csim"), ("toy-104", "rtl")])
def test_the_commands_sign_and_verify_and_refuse_tampering(pqfpga, scheme, backend):
    assert scheme in pqfpga(f"keygen --backend {backend} --scheme {scheme} --out a")
    sign = f"sign --backend {backend} --key a.key --purpose boot file"
    verify = f"verify --backend {backend} --key a.pub file"
    assert "verified after signing" in pqfpga(sign)
    assert "valid: file" in pqfpga(f"{verify} --purpose boot")
    assert "INVALID" in pqfpga(f"{verify} --purpose other", 1)
    for name in ("file", "file.sig", "a.pub"):
        flip_last_bit(name)
        assert "INVALID" in pqfpga(f"{verify} --purpose boot", 1)
        flip_last_bit(name)
    flip_last_bit("a.key")
    assert "its halves disagree" in pqfpga(sign, 2)


def test_its_table_gives_text_forms_near_misses_and_protection(pqfpga):
    pqfpga("keygen --backend csim --scheme toy-72 --out a")
    secret_key = Path("a.key").read_bytes()
    pqfpga("convert --encoding base64 --out text a.key")
    pqfpga("convert --to public --encoding hex --out b.pub text")
    assert bytes.fromhex(Path("b.pub").read_text()) == Path("a.pub").read_bytes()
    Path("short").write_bytes(secret_key[:-1])
    assert "toy-72 secret key has 144 bytes, not 143" in pqfpga("convert --out copy short", 2)
    assert "would overwrite a toy-72" in pqfpga("convert --force --to public --out a.key text", 2)
    assert Path("a.key").read_bytes() == secret_key


def test_what_it_lacks_is_refused_by_name(pqfpga):
    keygen = "keygen --backend csim --scheme toy-72 --out a"
    assert "toy-72 keys have no standard PEM" in pqfpga(f"{keygen} --encoding pem", 2)
    pqfpga(keygen)
    for line, cause in {
        "sign --backend csim --key a.key --context c file": "toy-72 has no --context",
        "convert --to expanded --out b a.key": "secret key cannot be converted to 'expanded'",
        "bench --scheme toy-72 --ops expand_privkey": "choose from keygen, sign, verify",
    }.items():
        assert cause in pqfpga(line, 2)


def test_python_refuses_an_expansion_and_its_option_on_another_scheme(project):
    start = "from pqfpga import Accelerator\nAccelerator({!r}, backend='csim').{}"
    for scheme, call, cause in [
        ("toy-72", "expand_privkey(bytes(144))", "toy-72 has no expand_privkey; it has keygen"),
        ("ml-dsa-44", "sign(b'', b'', purpose=b'')", "ml-dsa-44 has no option 'purpose'"),
    ]:
        assert cause in project.run("python", "-c", start.format(scheme, call), status=1).stderr


def test_info_and_the_help_show_it(pqfpga):
    assert "toy-104 public key 104, secret key 208, signature 112" in " ".join(
        pqfpga("info").split()
    )
    assert "--purpose TEXT Toy: what the" in " ".join(pqfpga("sign --help").split())


def test_bench_counts_its_cycles(pqfpga):
    output = pqfpga("bench --backend rtl --scheme toy-72 --count 2 --batch 2 --json")
    (result,) = json.loads(output.splitlines()[0])["results"]
    rows = [(row["operation"], row["batch"]) for row in result["rows"] if row["cycles"]]
    assert rows == [("keygen", 1), ("sign", 1), ("verify", 1), ("sign", 2), ("verify", 2)]


@pytest.mark.parametrize("backend", ["csim", "rtl"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_kat_gives_the_models_whole_file(pqfpga, scheme, backend):
    output = pqfpga(f"kat --backend {backend} --scheme {scheme}")
    assert "checked 100 of the 100 records of the model's KAT" in output
    assert "the regenerated file has the SHA-256 of the model's" in output
    assert "NIST" not in output


def test_kat_fails_on_a_wrong_stored_digest(project, pqfpga):
    stored = project.root / "host/pqfpga/toy/data/toy-72.digests.json"
    sound = stored.read_text()
    stored.write_text(sound.replace(json.loads(sound)["records"][7]["sm"], "0" * 64))
    try:
        output = pqfpga("kat --backend csim --scheme toy-72", 1)
    finally:
        stored.write_text(sound)
    assert "record 7: sign: the signature does not have the model's digest" in output


def test_run_test_finds_its_ips_by_the_familys_name(project):
    output = project.run("python", "run_test.py", "-t", "toy").stdout
    assert all(f"{top}: C simulation passed" in output for top in ("toy_signer", "toy_verifier"))


def test_its_verifier_is_exported_with_its_own_driver_and_a_bench(project, tmp_path):
    project.run("python", "run_test.py", "-t", "toy_verifier", "--export", tmp_path)
    folder = tmp_path / "toy_verifier"
    assert "a forged one is INVALID" in (folder / "bench/calls.vh").read_text()
    assert (folder / "c/pqfpga_toy.c").is_file() and not list(folder.glob("c/*falcon*"))


def test_it_keeps_the_layers_and_the_rules_for_source(project):
    assert " 0 broken" in project.run("lint-imports", "--no-cache", "--no-logo").stdout
    own = list(contents(TOY))
    tops = [name for name in own if "/top/" in name]
    assert "2 of 2 checks" in project.run("python", "scripts/lint.py", "kernels", *tops).stdout
    project.run("python", "scripts/lint.py", "cpp", *(n for n in own if not n.endswith(".py")))


@pytest.mark.full
def test_mypy_checks_it_and_knows_its_option(project, tmp_path):
    (program := tmp_path / "program.py").write_text(
        "from pqfpga import Accelerator\n"
        "Accelerator('toy-72').sign(b'', b'', purpose=b'boot')\n"
        "Accelerator('toy-72').sign(b'', b'', purpose=1)\n"
    )
    output = project.run("mypy", "host/pqfpga/toy", program, status=1).stdout
    (error,) = (line for line in output.splitlines() if ": error:" in line)
    assert 'program.py:3: error: Argument "purpose"' in error


def test_no_shared_test_names_it_and_no_other_familys_file_collides(project):
    names = "test_the_contract.py::test_no_shared_file_names_a_family_a_scheme_or_a_top"
    project.run("pytest", "-q", f"tests/contract/{names}", "tests/contract/test_file_tables.py")


def test_every_file_of_the_contract_has_cases_for_it(project):
    listed = project.run("pytest", "tests/contract", "--collect-only", "-q", "-m", OF_THE_TOY)
    served = {line.partition("::")[0] for line in listed.stdout.splitlines()}
    contract = project.root / "tests/contract"
    files = {file.relative_to(contract).as_posix() for file in contract.rglob("test_*.py")}
    assert {f for f in files if f"tests/contract/{f}" not in served} == NOT_FOR_THE_TOY.keys()


@pytest.mark.parametrize(
    "tier",
    [
        pytest.param("not (slow or full)", id="quick"),
        pytest.param("slow", marks=pytest.mark.full),
        pytest.param("full and not slow", marks=pytest.mark.full, id="full"),
    ],
)
@pytest.mark.parametrize("folder", ["contract", "library"])
def test_it_passes_the_shared_tests_and_no_case_is_skipped(project, tmp_path, folder, tier):
    report = tmp_path / "report.xml"
    options = [f"--junitxml={report}", f"--basetemp={tmp_path / 'temp'}", "-q"]
    project.run("pytest", f"tests/{folder}", *options, "-m", f"{OF_THE_TOY} and {tier}")
    (suite,) = ElementTree.parse(report).iter("testsuite")
    assert int(suite.attrib["tests"]) > 0
    assert [suite.attrib[count] for count in ("errors", "failures", "skipped")] == ["0"] * 3
