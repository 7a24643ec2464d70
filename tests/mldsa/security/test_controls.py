"""The contract's checks of residue and its fuzzer notice more faults than the profile names."""

import pytest

from pqfpga.runtime.scheme import KEYGEN, SIGN, VERIFY
from tests.contract.csim.fuzzer import fuzz
from tests.contract.rtl.residue import keccak_cores, residue_of_one, streams, variables
from tests.mldsa import faults
from tests.mldsa.profile import MLDSA
from tests.support.families import Target

pytestmark = pytest.mark.full


def test_a_missing_wipe_or_last_hash_is_found_in_the_signer():
    differing, _ = residue_of_one(Target(MLDSA, SIGN), *faults.CHALLENGE_AND_LAST_HASH_KEPT)
    names = variables(MLDSA, differing)
    assert any("_c_" in name for name in names)
    assert all("_c_" in name or "_seed" in name for name in names)
    assert keccak_cores(differing)
    assert "mask_words" in streams(differing)


def test_a_missing_flush_is_found():
    differing, _ = residue_of_one(Target(MLDSA, KEYGEN), *faults.T0_NOT_FLUSHED)
    assert streams(differing) - MLDSA.secrecy[KEYGEN].public_streams == {"t0_0", "t0_1"}


def test_an_unchecked_count_of_hints_trips_a_sanitizer(extra_tools, tmp_path):
    result = fuzz(extra_tools, tmp_path, Target(MLDSA, VERIFY), 1, *faults.UNBOUNDED_HINTS)
    assert result.returncode != 0 and "out of bounds" in result.stderr
