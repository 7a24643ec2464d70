"""Key generation writes the public key last, so that the bus adapter keeps no secret.

The open flow's adapter keeps fewer words than BUS_BUFFER_WORDS, so its contents cannot show that.
"""

import itertools
from unittest import mock

import numpy as np
import pytest

from pqflow.device.instrumented import open_instrumented
from pqfpga.mldsa.params import TR
from pqfpga.runtime.interface import BUS_BUFFER_WORDS, Status
from pqfpga.runtime.scheme import KEYGEN
from tests.mldsa.profile import MLDSA, K
from tests.support.calls import arguments_of
from tests.support.families import Target
from tests.support.records import Job, pack_jobs

pytestmark = pytest.mark.slow

KEYS = 2
UNWRITTEN = np.uint64(0xA5A5A5A5A5A5A5A5)


def places_in_order(level: int, spare: int) -> list[int]:
    """The word of the results that each write of a call changes, on the RTL."""
    operation = MLDSA.operation(KEYGEN, level)
    jobs = pack_jobs([Job(MLDSA.seed(f"key {key}", level)) for key in range(KEYS)])
    results = np.full(KEYS * operation.record_words + spare, UNWRITTEN)
    places: list[int] = []
    with open_instrumented(Target(MLDSA, KEYGEN).kernel()) as device:
        run = device.run

        def watch(max_cycles: int) -> None:
            for cycle in itertools.count(1):
                before = results.copy()
                is_running = device.advance(cycle)
                places.extend(np.flatnonzero(results != before))
                if not is_running:
                    break
            run(max_cycles)

        with mock.patch.object(device, "run", watch):
            assert device.call(*arguments_of(operation, KEYS, jobs, results, None)) == Status.OK
    return places


def writes_after_the_last_secret(level: int, spare: int) -> int:
    sizes, record_words = MLDSA.scheme(level).sizes, MLDSA.operation(KEYGEN, level).record_words
    secret_bytes = [*range(K.start, K.stop), *range(TR.stop, sizes["secret_key"])]
    secret = {
        key * record_words + (sizes["public_key"] + byte) // 8
        for key in range(KEYS)
        for byte in secret_bytes
    }
    places = places_in_order(level, spare)
    assert secret <= set(places)
    return next(count for count, place in enumerate(reversed(places)) if place in secret)


@pytest.mark.parametrize("level", MLDSA.schemes)
def test_a_buffer_of_public_words_follows_the_last_secret(level: int) -> None:
    assert writes_after_the_last_secret(level, BUS_BUFFER_WORDS) >= BUS_BUFFER_WORDS


def test_the_shortest_public_key_needs_the_spare_words() -> None:
    assert writes_after_the_last_secret(MLDSA.smallest, 0) < BUS_BUFFER_WORDS
