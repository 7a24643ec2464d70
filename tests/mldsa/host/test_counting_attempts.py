"""count_attempts, which a notebook and the recorded figures use, against another signer."""

from unittest import mock

import dilithium_py.ml_dsa
import pytest

from pqfpga.mldsa.attempts import count_attempts


@pytest.mark.parametrize("level", [44, 65, 87])
def test_it_counts_the_challenges_that_the_signer_drew(level):
    signer = getattr(dilithium_py.ml_dsa, f"ML_DSA_{level}")
    _, secret_key = signer.key_derive(bytes(32))
    counts = []
    for message in (b"", b"a", b"bc", b"def"):
        with mock.patch.object(signer.R, "sample_in_ball", wraps=signer.R.sample_in_ball) as drawn:
            signature = signer.sign(secret_key, message, deterministic=True)
        assert count_attempts(secret_key, message, signature) == drawn.call_count
        counts.append(drawn.call_count)
    assert len(set(counts)) > 1


def test_it_refuses_what_does_not_belong_together():
    signer = dilithium_py.ml_dsa.ML_DSA_44
    _, secret_key = signer.key_derive(bytes(32))
    signature = signer.sign(secret_key, b"m", deterministic=True)
    with pytest.raises(ValueError, match="not made from this key, message and rnd"):
        count_attempts(secret_key, b"m", signature, rnd=b"1" * 32)
    with pytest.raises(ValueError, match="no encoded ML-DSA secret key has 32 bytes"):
        count_attempts(bytes(32), b"m", signature)
    with pytest.raises(ValueError, match="has 2420 bytes, not 2419"):
        count_attempts(secret_key, b"m", signature[:-1])
