"""The host's own key generation, which the benchmark and the known answers rely on."""

import pytest

from pqfpga.haetae import keys
from pqfpga.haetae.known_answers import rare
from pqfpga.haetae.params import PARAMETER_SETS
from pqfpga.kat import rsp_store, store
from pqfpga.kat.lookup import answers_of
from pqfpga.kat.rsp import nist_records
from tests.haetae.samples import each_scheme, record_0


@each_scheme
def test_it_takes_every_rare_branch_as_the_reference_does(scheme):
    cases = [case for case in rare.load(scheme) if "sk" in case.digests]
    assert len(cases) >= 9
    for case in cases:
        pair = keys.key_pair_of(PARAMETER_SETS[scheme], case.seed)
        assert dict(zip(("pk", "sk"), map(store.sha256, pair), strict=True)) == case.digests
        assert keys.public_key_of(PARAMETER_SETS[scheme], pair.secret) == pair.public


@pytest.mark.full
@each_scheme
def test_it_gives_the_official_keys(scheme):
    checks = answers_of(scheme).checks(scheme, nist_records(), ["sign"])
    made = [(store.sha256(check.record.pk), store.sha256(check.record.sk)) for check in checks]
    assert made == [digests[:2] for digests in rsp_store.load_digests(scheme).records]


def test_a_seed_has_32_bytes():
    with pytest.raises(ValueError, match="must have 32 bytes, not 31"):
        keys.key_pair_of(PARAMETER_SETS["haetae-2"], record_0().seed[1:])
