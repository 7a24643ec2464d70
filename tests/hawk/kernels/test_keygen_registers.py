"""The contract excuses a pipeline's registers, but the solver's hold 32 coefficients of f and g."""

import pytest

from tests.contract.rtl.residue import residue_of_one
from tests.hawk.keygen_faults import ENCODER_NOT_RINSED, NO_RINSE
from tests.support.families import targets

pytestmark = pytest.mark.family("hawk")

ENGINES = {"multiply", "multiply_slots", "transform", "read_windows"}
RINSED = {*ENGINES, "encode_secret_key", "run_hash"}


def rinsed_that_differ(*changes):
    (generator,) = (t for t in targets() if t.top == "hawk_keygen")
    differing, _ = residue_of_one(generator, *changes)
    return RINSED & {storage.function for storage in differing}


@pytest.mark.slow
def test_nothing_of_the_key_stays_in_what_is_rinsed():
    assert rinsed_that_differ() == set()


@pytest.mark.full
def test_a_missing_rinse_is_seen():
    assert rinsed_that_differ(NO_RINSE, ENCODER_NOT_RINSED) == {*ENGINES, "encode_secret_key"}
