"""pqfpga.falcon.encoding, and the arithmetic under it."""

import io
import json

import numpy as np
import pytest

from pqfpga.falcon import encoding, ring
from pqfpga.falcon.params import Q
from tests.falcon.samples import bad_secret_keys, signature_of, signed_fields

# The most that the squares of s1 and s2 may add up to, by degree.
NORM_BOUNDS = {512: 34034726, 1024: 70265242}


def test_products_and_quotients_agree_with_the_schoolbook(params, record):
    a = np.random.default_rng(1).integers(-Q, Q, params.n)
    f = encoding.decode_secret_key(record.sk).f
    product = ring.multiply(a, f)
    np.testing.assert_array_equal(product, ring.exact_product(a, f) % Q)
    np.testing.assert_array_equal(ring.divide(product, f), a % Q)


def test_a_key_pair_decodes_to_an_ntru_basis_and_encodes_back(params, record):
    key, h = encoding.decode_secret_key(record.sk), encoding.decode_public_key(record.pk)
    assert [*key.f, *key.g] == signed_fields(record.sk, 2 * params.n, params.fg_bits)
    determinant = ring.exact_product(key.f, key.G) - ring.exact_product(key.g, key.F)
    assert determinant.tolist() == [Q] + [0] * (params.n - 1)
    assert encoding.encode_secret_key(key.f, key.g.tolist(), key.F.astype("int8")) == record.sk
    assert encoding.encode_public_key(h) == encoding.public_key_of(record.sk) == record.pk


def test_s1_is_short_for_the_signed_message_alone(params, record):
    signature = signature_of(record)
    s2 = encoding.decode_signature(signature).s2
    s1 = encoding.recover_s1(record.pk, io.BytesIO(record.msg), signature)
    other = encoding.recover_s1(record.pk, b"other", signature)
    assert s1 @ s1 + s2 @ s2 <= NORM_BOUNDS[params.n] < other @ other


def test_the_edge_cases_get_the_reference_verdict_from_the_arrays(shared, params):
    path = shared / f"data/falcon/edge/falcon{params.n}-verify.json"
    for case in json.loads(path.read_bytes()):
        key, message, signature = (bytes.fromhex(case[name]) for name in ("pk", "msg", "sig"))
        try:
            s1 = encoding.recover_s1(key, message, signature)
        except ValueError:
            valid = False
        else:
            s2 = encoding.decode_signature(signature).s2
            valid = s1 @ s1 + s2 @ s2 <= NORM_BOUNDS[params.n]
        assert valid == case["valid"], case["why"]


def test_the_secret_keys_that_the_ip_refuses_do_not_decode(params, record):
    for key, _ in bad_secret_keys(params, record.sk).values():
        with pytest.raises(ValueError, match=f"malformed {params.name} secret key"):
            encoding.decode_secret_key(key)


ZEROS = np.zeros(512, int)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: encoding.encode_public_key(ZEROS[:256]), "512 or 1024"),
        (lambda: encoding.encode_public_key(ZEROS + Q), "h must be from 0 to 12288"),
        (lambda: encoding.encode_public_key(ZEROS + 0.5), "h must be 512 integers"),
        (lambda: encoding.encode_secret_key(ZEROS, ZEROS - 32, ZEROS), "g must be from -31 to 31"),
        (lambda: encoding.encode_secret_key(ZEROS, ZEROS, [0] * 1024), "F must be 512 integers"),
        (lambda: encoding.encode_signature(bytes(39), ZEROS), "40 bytes, not 39"),
        (lambda: encoding.encode_signature(bytes(40), ZEROS - 2048, format="ct"), "-2047 to 2047"),
        (lambda: encoding.encode_signature(bytes(40), ZEROS + 128), "a padded one has 666"),
        (lambda: encoding.decode_public_key(b""), "897 bytes, not 0"),
    ],
)
def test_what_has_no_encoding_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
