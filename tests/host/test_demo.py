"""`make run`."""

import contextlib
import re
import subprocess
import sys

import pytest

from pqfpga import Accelerator, demo
from pqfpga.kat import rsp_store, store
from tests.support.host import use_copy_of_stored_answers


@pytest.mark.slow
def test_the_demo_checks_and_compares_on_rtl():
    done = subprocess.run(
        [sys.executable, "-m", "pqfpga.demo"], capture_output=True, check=False, text=True
    )
    assert done.returncode == 0, done.stderr
    assert len(re.findall(r"^ok ", done.stdout, re.MULTILINE)) == 12 + 15
    assert re.search(r"^keygen +falcon-1024 +[\d,]+ +32,000,000 \[1\]$", done.stdout, re.M)
    assert re.search(r"^sign +falcon-512 +[\d,]+ +787,441 \[1\] +160,000 \[2\]$", done.stdout, re.M)
    assert re.search(r"^sign +ml-dsa-44 +[\d,]+ +30,000 \[4\]$", done.stdout, re.M)
    assert re.search(r"^verify +ml-dsa-65 +[\d,]+$", done.stdout, re.M)
    for caveat in ("Verilator simulation", "assumed for 250 MHz", "second-hand", "recalled"):
        assert caveat in done.stdout


def test_the_demos_steps_need_no_stored_key(monkeypatch, capsys, csim):
    monkeypatch.delattr(rsp_store, "load_first_record")
    cycles = {}
    demonstration = demo.FalconDemonstration(csim, cycles)
    demonstration.sign_and_verify(*demonstration.keygen())
    assert list(cycles) == [(operation, csim.scheme) for operation in demo.OPERATIONS]
    assert capsys.readouterr().out.count("ok ") == 5


def test_the_demo_fails_on_a_key_that_is_not_nists(monkeypatch, tmp_path, capsys):
    record = rsp_store.load_first_record("falcon-512")
    use_copy_of_stored_answers(monkeypatch, tmp_path)
    monkeypatch.setattr(demo, "_background_build", contextlib.nullcontext)
    path = store.path_of("falcon-512", rsp_store.DIGESTS)
    path.write_text(path.read_text().replace(store.sha256(record.sk), "0" * 64))
    assert demo.main() == 1
    assert "FAIL  falcon-512" in capsys.readouterr().out


def test_the_demo_fails_on_a_signature_that_is_not_nists(monkeypatch, accelerators):
    def other_randomness(self, key, message, **options):
        return self.sign(key, message, format="compressed")

    monkeypatch.setattr(Accelerator, "sign_known_answer", other_randomness)
    demonstration = demo.FalconDemonstration(accelerators("falcon-512", "csim"), {})
    with pytest.raises(demo.CheckFailedError, match="reproduce NIST's signature"):
        demonstration.sign_and_verify(*demonstration.keygen())


@pytest.mark.parametrize(
    ("method", "fake", "claim"),
    [
        ("keygen", lambda self, seed: (b"", b""), "dilithium-py's key pair"),
        (
            "sign_known_answer",
            lambda self, key, message, seed, verify: self.sign(key, message),
            "dilithium-py's signature",
        ),
        ("verify_many", lambda *arguments: [True, True], "tampered"),
    ],
)
def test_each_ml_dsa_step_of_the_demo_can_fail(monkeypatch, accelerators, method, fake, claim):
    monkeypatch.setattr(Accelerator, method, fake)
    demonstration = demo.MlDsaDemonstration(accelerators("ml-dsa-44", "csim"), {})
    with pytest.raises(demo.CheckFailedError, match=claim):
        demonstration.sign_and_verify(*demonstration.keygen())
