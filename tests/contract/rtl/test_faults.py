"""Bit flips in RTL signing runs. `pytest -s` prints the outcomes."""

import re
from collections import Counter
from functools import partial

import pytest
from tabulate import tabulate

from tests.contract.rtl.fault_campaign import OUTCOMES, Flip, Signing, random_flips, run_campaign
from tests.mldsa.profile import MLDSA

RELEASED = "invalid signature released"

FALCON_512 = Signing(
    "falcon_sign",
    "falcon-512",
    b"fault campaign",
    {"nonce": bytes(range(40)), "seed": bytes(range(48))},
    expands_first=True,
)
# This rnd gives a signature in two attempts.
ML_DSA_44 = Signing(
    "mldsa_sign",
    "ml-dsa-44",
    MLDSA.seed("fault campaign"),
    {"seed": bytes([2]) * 32},
    expands_first=False,
)


def table(trials):
    groups = sorted({trial.flip.group for trial in trials})
    columns = {g: Counter(t.checked for t in trials if t.flip.group == g) for g in groups}
    columns["all"] = Counter(trial.checked for trial in trials)
    columns["all, verify=False"] = Counter(trial.unchecked for trial in trials)
    rows = [(outcome, *(counts[outcome] for counts in columns.values())) for outcome in OUTCOMES]
    return tabulate(rows, (f"{len(trials):,} flips, verify=True", *columns))


def check(trials):
    """A trial exists only if the driver's call ended, with a signature or one of its own errors."""
    print(f"\n{table(trials)}")
    assert [trial for trial in trials if trial.checked == RELEASED] == []
    assert any(trial.unchecked == RELEASED for trial in trials)
    # A valid signature in a format or with a nonce that was not asked for is withheld too.
    assert [trial for trial in trials if trial.checked not in (trial.unchecked, "withheld")] == []


@pytest.mark.slow
def test_only_verifying_keeps_back_the_invalid_signatures_of_a_sample(monkeypatch):
    def choose(storage, cycles):
        # Few random flips give an invalid signature. One in the hashed message does.
        points = [s for s in storage if s.kind == "array" and "_point" in s.name]
        aimed = [Flip("the point", cycles // 2, point, 0, 12) for point in points]
        return aimed + random_flips(90, storage, cycles)

    check(run_campaign(monkeypatch, FALCON_512, choose))


@pytest.mark.slow
def test_a_flipped_pointer_is_a_bus_fault(monkeypatch):
    """Random flips seldom meet an address, so this shows that the campaign would notice."""

    def choose(storage, cycles):
        (pointer,) = (s for s in storage if re.fullmatch(r"arg\d+_results", s.name))
        return [Flip("the results pointer", 2, pointer, 0, 40)]

    (trial,) = run_campaign(monkeypatch, FALCON_512, choose)
    assert trial.checked == trial.unchecked == "bus fault"


@pytest.mark.full
@pytest.mark.parametrize(
    ("signing", "flips", "also_seen"),
    [(FALCON_512, 1200, {"status"}), (ML_DSA_44, 600, set())],
    ids=["falcon-512", "ml-dsa-44"],
)
def test_only_verifying_keeps_back_the_invalid_signatures_of_random_flips(
    monkeypatch, signing, flips, also_seen
):
    trials = run_campaign(monkeypatch, signing, partial(random_flips, flips))
    check(trials)
    assert len(trials) == flips
    assert {"unaffected", "withheld", "timeout", *also_seen} <= {trial.checked for trial in trials}
