"""The contract excuses a pipeline's registers, but those of c s hold a whole row of the key."""

import pytest

from tests.contract.rtl.residue import residue_of_one
from tests.support.families import targets
from tests.support.planted import Change

pytestmark = pytest.mark.family("haetae")

WIPE_MAKES_NO_ATTEMPT = Change(
    "haetae/sign/secret_product.hpp",
    "    multiply_rows(steps, c,",
    "    pass.wipes ? flush(products, PACED_DEPTH) : multiply_rows(steps, c,",
)


def key_registers_that_differ(*changes):
    (signer,) = (t for t in targets() if t.top == "haetae_sign")
    differing, _ = residue_of_one(signer, *changes)
    return [s.name for s in differing if "multiply_secret" in s.name]


@pytest.mark.slow
def test_no_row_of_the_key_stays_in_the_signers_registers():
    assert key_registers_that_differ() == []


@pytest.mark.full
def test_a_wipe_that_goes_round_them_is_seen():
    assert key_registers_that_differ(WIPE_MAKES_NO_ATTEMPT)
