"""The polynomials that the ML-DSA notebook shows, against another implementation's."""

import numpy as np
import pytest
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

from pqfpga.mldsa import parts
from pqfpga.mldsa.params import Q


def coefficients(vector):
    rows, columns = vector.dim()
    return np.array([vector[i, j].coeffs for i in range(rows) for j in range(columns)]) % Q


@pytest.mark.parametrize("other", [ML_DSA_44, ML_DSA_65, ML_DSA_87])
def test_keys_and_signatures_come_apart_as_in_dilithium_py(other):
    public_key, secret_key = other.key_derive(bytes(range(32)))
    signature = other.sign(secret_key, b"message", deterministic=True)
    rho, t1 = other._unpack_pk(public_key)
    *_, s1, s2, t0 = other._unpack_sk(secret_key)
    commitment, z, hints = other._unpack_sig(signature)
    matrix = other._expand_matrix_from_seed(rho).from_ntt()

    key, signed = parts.decode_key(secret_key), parts.decode_signature(signature)
    ours = (key.A.reshape(-1, 256), key.t1, key.s1, key.s2, key.t0, signed.z, signed.hints)
    for found, expected in zip(ours, (matrix, t1, s1, s2, t0, z, hints), strict=True):
        assert np.array_equal(found % Q, coefficients(expected))
    assert list(signed.c) == other.R.sample_in_ball(commitment, other.tau).coeffs
    assert "array" not in repr(key)


def test_other_bytes_are_refused():
    with pytest.raises(ValueError, match="no encoded ML-DSA secret key has 32 bytes"):
        parts.decode_key(bytes(32))
    with pytest.raises(ValueError, match="malformed ml-dsa-44 secret key"):
        parts.decode_key(bytes(2560))
    with pytest.raises(ValueError, match="no encoded ML-DSA signature has 2560 bytes"):
        parts.decode_signature(bytes(2560))
