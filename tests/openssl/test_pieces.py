"""Messages in pieces, which give the signatures that the default provider gives for the whole."""

import pytest

from tests.openssl.shell import work
from tests.openssl.test_like_the_default import ENTROPY, MESSAGE, NAME, SEED

each_framing = pytest.mark.parametrize(
    "values", [{}, {"context_string": b"boot"}, {"message_encoding": 0}], ids=str
)


def feed(library, function, context, *pieces):
    assert all(library.call(function, context, piece, len(piece)) == 1 for piece in pieces)


@each_framing
def test_the_message_functions(ours, theirs, values):
    key, values = ours.key(NAME, seed=SEED), values | {"test_entropy": ENTROPY}
    for pieces in ([], [MESSAGE[:7], b"", MESSAGE[7:]]):
        due = theirs.sign(theirs.key(NAME, seed=SEED), b"".join(pieces), **values)
        context = ours.begin("sign", key, **values)
        feed(ours, "EVP_PKEY_sign_message_update", context, *pieces)
        assert ours.output("EVP_PKEY_sign_message_final", context, room=10) is None
        assert ours.output("EVP_PKEY_sign_message_final", context) == due
        assert ours.call("EVP_PKEY_sign_message_update", context, b"more", 4) <= 0
        assert "has ended" in ours.errors()
        for signature, verdict in ((due, 1), (due[::-1], 0), (due * 2, 0)):
            context = ours.begin("verify", key, **values)
            feed(ours, "EVP_PKEY_verify_message_update", context, *pieces)
            assert ours.call("EVP_PKEY_CTX_set_signature", context, signature, len(signature)) == 1
            copy = ours.own("EVP_PKEY_CTX_free", ours.pointer("EVP_PKEY_CTX_dup", context))
            for each in (context, copy):
                assert ours.call("EVP_PKEY_verify_message_final", each) == verdict
    assert ours.jobs() == work(signatures=2, verifications=12)


@each_framing
def test_the_digest_functions_and_a_copy_in_mid_message(ours, theirs, values):
    key, values = ours.key(NAME, seed=SEED), values | {"deterministic": 1}
    first = ours.begin_digest("Sign", key, **values)
    feed(ours, "EVP_DigestSignUpdate", first, MESSAGE)
    second = ours.own("EVP_MD_CTX_free", ours.pointer("EVP_MD_CTX_dup", first))
    for context, ending in ((first, b"one"), (second, b"two")):
        feed(ours, "EVP_DigestSignUpdate", context, ending)
        signature = ours.output("EVP_DigestSignFinal", context)
        assert signature == theirs.sign(theirs.key(NAME, seed=SEED), MESSAGE + ending, **values)
        verifier = ours.begin_digest("Verify", key, **values)
        feed(ours, "EVP_DigestVerifyUpdate", verifier, MESSAGE, b"one")
        verdict = ours.call("EVP_DigestVerifyFinal", verifier, signature, len(signature))
        assert verdict == (ending == b"one")
    assert ours.jobs() == work(signatures=2, verifications=2)


def test_calls_out_of_order_are_named(ours):
    key = ours.key(NAME, seed=SEED)
    context = ours.begin("sign", key)
    feed(ours, "EVP_PKEY_sign_message_update", context, MESSAGE)
    assert not ours.set(context, context_string=b"late") and "first piece" in ours.errors()
    assert ours.output("EVP_PKEY_sign", context, MESSAGE, 1) is None
    assert "a whole message" in ours.errors()
    assert ours.call("EVP_PKEY_sign_message_update", ours.begin("sign", key, mu=1), b"x", 1) <= 0
    assert "mu is given whole" in ours.errors()
    assert ours.call("EVP_PKEY_verify_message_final", ours.begin("verify", key)) < 0
    assert "no signature was set" in ours.errors()
    assert ours.jobs() == work()
