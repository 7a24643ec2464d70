"""The C driver's SHAKE."""

import ctypes
import hashlib
import itertools
import random
from ctypes import c_size_t

import pytest


@pytest.mark.parametrize("bits", [128, 256])
def test_shake_agrees_with_hashlib_in_any_pieces(c_library, bits):
    rng = random.Random(bits)
    state = (ctypes.c_uint64 * 28)()

    def output(function, count):
        buffer = ctypes.create_string_buffer(count)
        function(state, buffer, c_size_t(count))
        return buffer.raw

    for length in [*range(350), 100_000]:
        message = rng.randbytes(length)
        cuts = [0, *sorted(rng.choices(range(length + 1), k=length % 4)), length]
        getattr(c_library, f"pqfpga_shake{bits}_init")(state)
        for start, stop in itertools.pairwise(cuts):
            c_library.pqfpga_shake_update(state, message[start:stop], c_size_t(stop - start))
        digest = output(c_library.pqfpga_shake_read, length % 351)
        digest += output(c_library.pqfpga_shake_final, 200)
        assert digest == hashlib.new(f"shake_{bits}", message).digest(length % 351 + 200)
        assert not any(state)
