"""`make run`."""

import contextlib
import re
import subprocess
import sys

import pytest

from pqfpga import Accelerator, demo
from pqfpga.families import FAMILIES, SCHEMES
from pqfpga.kat import rsp_store, store
from tests.support.host import use_copy_of_stored_answers


@pytest.mark.slow
def test_the_demo_checks_and_compares_on_rtl():
    done = subprocess.run(
        [sys.executable, "-m", "pqfpga.demo"], capture_output=True, check=False, text=True
    )
    assert done.returncode == 0, done.stderr
    checks = 5 * len(SCHEMES) + len(FAMILIES[0].schemes)
    assert len(re.findall(r"^ok ", done.stdout, re.MULTILINE)) == checks
    assert re.search(r"^keygen +falcon-1024 +[\d,]+ +32,030,000 \[1\]$", done.stdout, re.M)
    assert re.search(r"^sign +ml-dsa-44 +[\d,]+ +12,700 \[3\]$", done.stdout, re.M)
    # Four digits: a key generation among them would make it five.
    assert re.search(r"^sign +hawk-256 +\d,\d{3} *$", done.stdout, re.M)
    for caveat in ("Verilator simulation", "assumed for 250 MHz", "[1] second-hand"):
        assert caveat in done.stdout


@pytest.fixture(params=FAMILIES, ids=lambda family: family.name)
def smallest(request, accelerators):
    return accelerators(request.param.scheme_names[0], "csim")


def test_the_demos_steps_need_no_stored_key(monkeypatch, capsys, smallest):
    monkeypatch.delattr(rsp_store, "load_first_record")
    cycles = {}
    demonstration = demo.Demonstration(smallest, cycles)
    demonstration.sign_and_verify(*demonstration.keygen())
    assert {name for name, _ in cycles} == {
        "keygen",
        *demo.operations_shown(SCHEMES[smallest.scheme]),
    }
    assert capsys.readouterr().out.count("ok ") == 5


def test_the_demo_fails_on_a_key_that_is_not_nists(monkeypatch, tmp_path, capsys):
    record = rsp_store.load_first_record("falcon-512")
    use_copy_of_stored_answers(monkeypatch, tmp_path)
    monkeypatch.setattr(demo, "_background_build", contextlib.nullcontext)
    path = store.path_of("falcon-512", rsp_store.DIGESTS)
    path.write_text(path.read_text().replace(store.sha256(record.sk), "0" * 64))
    assert demo.main() == 1
    assert "FAIL  falcon-512" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("method", "fake", "claim"),
    [
        ("keygen", lambda self, seed: (b"", b""), "'s key pair"),
        (
            "sign_known_answer",
            lambda self, key, message, **_: self.sign(key, message),
            "'s signature",
        ),
        ("verify_many", lambda *arguments: [True, True], "tampered"),
    ],
)
def test_each_step_of_the_demo_can_fail(monkeypatch, smallest, method, fake, claim):
    monkeypatch.setattr(Accelerator, method, fake)
    demonstration = demo.Demonstration(smallest, {})
    with pytest.raises(demo.CheckFailedError, match=claim):
        demonstration.sign_and_verify(*demonstration.keygen())
