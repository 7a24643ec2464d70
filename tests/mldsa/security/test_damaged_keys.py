"""What only ML-DSA's keys can have wrong: K, the seed, and parts that disagree."""

from unittest import mock

import pytest

from pqfpga import Accelerator, AcceleratorError
from pqfpga.keyfiles import containers, der, pem
from pqfpga.keyfiles.formats import Container
from pqfpga.mldsa import keys
from pqfpga.runtime import secret_keys
from tests.contract.host.damage import (
    check_flips,
    withholds_exactly_the_invalid,
)
from tests.mldsa.profile import MLDSA, PARAMS, K
from tests.support.devices import Watch
from tests.support.failures import CHECK_FAILED
from tests.support.families import (
    on_schemes,
)
from tests.support.profile import accelerator, flipped
from tests.support.spoiling import changed_key_pairs

SEED = bytes(range(32))


def test_a_host_that_does_not_compare_a_keys_parts_is_caught(monkeypatch):
    def handle_of(scheme, call, key, framing):
        return call.key_unchecked(key, MLDSA.keys(scheme.parameter_set).public)

    monkeypatch.setattr(secret_keys, "handle_of", handle_of)
    with pytest.raises(CHECK_FAILED, match="raw ml-dsa"):
        check_flips(MLDSA, 60)


@pytest.mark.parametrize("blank", [bytes(32), b"\xff" * 32], ids=["wiped", "erased"])
def test_a_key_with_a_blank_signing_seed_is_refused(blank):
    key = bytearray(MLDSA.keys(44).secret)
    key[K] = blank
    with pytest.raises(ValueError, match="K is blank"):
        accelerator("ml-dsa-44").sign(key, b"", deterministic=True, verify=False)


@pytest.mark.parametrize("form", ["raw", "der", "pem", "der with its expanded key"])
def test_a_key_that_is_a_seed_of_zeros_is_refused(form):
    acc, key = accelerator("ml-dsa-44"), bytes(32)
    if form != "raw":
        expanded = keys.key_pair_of(PARAMS[44], key)[1] if "expanded" in form else None
        content = der.encode_key_choice(key, expanded)
        key = containers.encode(Container("secret key", PARAMS[44].oid, content), "der")
    if form == "pem":
        key = pem.encode("PRIVATE KEY", key)
    for use in (acc.expand_privkey, acc.export_key, lambda key: acc.sign(key, b"", verify=False)):
        with pytest.raises(ValueError, match=r"zeros.* anyone could sign"):
            use(key)


def test_a_known_seed_is_not_trusted_to_give_the_same_key_again():
    with Watch("ml-dsa-44") as watch:
        watch.acc.sign(SEED, b"")
        watch.after = changed_key_pairs("ml-dsa-44", lambda pk, sk: (pk, flipped(sk, -8)))
        with pytest.raises(AcceleratorError, match="fails the host's check"):
            watch.acc.sign(SEED, b"", verify=False)


@pytest.mark.parametrize("form", ["raw", "seed", "pem of the seed", "pem of the raw key"])
def test_python_derives_no_key_after_its_first_call(monkeypatch, form):
    """tests/contract/host/test_keyring.py counts the library's checks."""
    with Accelerator("ml-dsa-44", backend="csim") as acc:
        public_key, secret_key = acc.keygen(seed=SEED)
        key = SEED if "seed" in form else secret_key
        key = acc.export_key(key) if "pem" in form else key
        acc.sign(key, b"first")
        monkeypatch.setattr(keys, "_complete", derive := mock.Mock(wraps=keys._complete))
        for later in (key, bytearray(key), acc.expand_privkey(key)):
            assert acc.verify(public_key, b"later", acc.sign(later, b"later"))
        assert not derive.called
        keys.public_key_of(PARAMS[44], secret_key)
        assert derive.called


@pytest.mark.full
@on_schemes(MLDSA)
def test_exactly_the_invalid_signatures_of_a_resealed_key_are_withheld(csim, key_pair):
    outcomes = withholds_exactly_the_invalid(csim, key_pair, flips=30, bits=range(64))
    assert outcomes >= {"unaffected", "refused", "invalid"}


def test_an_overlay_without_the_signer_is_not_blamed_for_the_verifier():
    with (
        Accelerator("ml-dsa-44", backend="csim", overlay="kv260-mldsa-keygen") as acc,
        pytest.raises(AcceleratorError, match=r"has no mldsa_sign; it has [\w, ]+$"),
    ):
        acc.sign(MLDSA.keys(44).secret, b"message")
