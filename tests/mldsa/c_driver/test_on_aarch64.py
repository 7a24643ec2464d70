"""ML-DSA's kernels behind the C driver give dilithium-py's answers on the boards' processor."""

import random

import pytest
from dilithium_py import ml_dsa

from tests.mldsa.profile import MLDSA


@pytest.mark.slow
def test_mldsa_on_aarch64_equals_another_library(aarch64, tmp_path):
    rng, given, expected = random.Random(1), b"", []
    for level, context_bytes, message_bytes in [(44, 0, 33), (65, 255, 0), (87, 3, 255)]:
        seed, context, message = map(rng.randbytes, (32, context_bytes, message_bytes))
        given += bytes([level, context_bytes, message_bytes]) + seed + context + message
        peer = getattr(ml_dsa, f"ML_DSA_{level}")
        public_key, secret_key = peer.key_derive(seed)
        signature = peer.sign(secret_key, message, ctx=context, deterministic=True)
        expected.append((public_key, secret_key, signature, signature))
    assert aarch64.answers(MLDSA, aarch64.kernels(MLDSA), given, tmp_path) == expected
