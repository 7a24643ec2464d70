"""csim leaves no word of an expanded key in the memory of its process."""

import numpy as np
import pytest

from tests.contract.faults import STACK_KEPT, STACK_NOT_WIPED, STREAM_NOT_WIPED
from tests.support.families import (
    SMALLEST,
    WITH_EXPANDERS,
    profile_of,
    schemes,
)
from tests.support.process_memory import flow_with, memory_after

SIGN_ONCE = """
from pqfpga import Accelerator
with Accelerator(sys.argv[3], backend="csim") as acc:
    with acc.expand_privkey(bytes.fromhex(sys.argv[4])) as key:
        acc.sign(key, b"message")
"""


def key_words_left(folder, scheme, faults):
    profile, parameter_set = profile_of(scheme)
    public_key, secret_key, expanded = profile.keys(parameter_set)
    words = np.unique(np.frombuffer(expanded, np.uint64))
    # Short words occur by chance. Those of the plain keys are the caller's, who still holds them.
    plain = secret_key + public_key
    telling = [w for w in words if 16 < int(w).bit_count() < 48 and w.tobytes() not in plain]
    assert len(telling) > len(words) // 4
    memory = memory_after(SIGN_ONCE, *flow_with(folder, faults), scheme, secret_key.hex())
    left = int(np.isin(telling, memory).sum())
    print(f"\n{scheme}: {left} of {len(telling)} words")
    return left


@pytest.mark.parametrize("scheme", schemes(WITH_EXPANDERS, SMALLEST))
def test_no_word_of_an_expanded_key_is_left_after_close(tmp_path, scheme):
    assert key_words_left(tmp_path, scheme, []) == 0


@pytest.mark.slow
@pytest.mark.parametrize("scheme", schemes(WITH_EXPANDERS, SMALLEST))
def test_a_key_that_is_left_is_found(tmp_path, scheme):
    faults = [STREAM_NOT_WIPED, STACK_KEPT, STACK_NOT_WIPED]
    assert key_words_left(tmp_path, scheme, faults) > 0
