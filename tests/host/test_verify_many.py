"""A batch in which each item has its own key and context."""

import io
from itertools import cycle

import pytest

from pqfpga import Accelerator, families
from pqfpga.falcon.point import Q
from pqfpga.runtime import messages as limits
from pqfpga.runtime.messages import MAX_INLINE_BYTES
from tests.falcon.samples import with_field
from tests.host.callers import counts, signer_of
from tests.support.devices import Watch
from tests.support.families import PROFILES, SMALLEST, each_smallest_scheme, schemes

LONG = bytes(MAX_INLINE_BYTES + 1)
WITH_CONTEXTS = [p for p in PROFILES if any("context" in options for options in p.options)]


def refilled(values):
    buffer = bytearray()
    for value in values:
        buffer[:] = value
        yield buffer


each_form = pytest.mark.parametrize("form", [list, tuple, iter, refilled])
each_with_contexts = pytest.mark.parametrize("scheme", schemes(WITH_CONTEXTS, SMALLEST))


@pytest.fixture
def acc(accelerators, scheme):
    return accelerators(scheme, "csim")


@pytest.fixture
def signers(scheme):
    return [signer_of(scheme, name) for name in ("mine", "theirs", "third")]


def columns(rows):
    return [list(column) for column in zip(*rows, strict=True)]


@each_smallest_scheme
@each_form
@pytest.mark.parametrize("message", [b"", b"short", LONG], ids=len)
def test_each_item_is_checked_under_its_own_key(acc, signers, form, message):
    pairs = [(made, claimed) for made in signers for claimed in signers]
    rows = [(claimed.public, *made.item(message)[1:]) for made, claimed in pairs]
    verdicts = acc.verify_many(*map(form, columns(rows)))
    assert verdicts == [made is claimed for made, claimed in pairs]
    assert verdicts.key_errors == {}


@each_smallest_scheme
def test_files_and_bytes_of_any_length_mix(acc, signers):
    keys, messages, signatures = columns(s.item(m) for m in (b"short", LONG) for s in signers)
    messages[4] += b"\0"
    mixed = [form(each) for form, each in zip(cycle([io.BytesIO, bytes]), messages)]
    assert acc.verify_many(keys, mixed, signatures) == [True] * 4 + [False, True]


@each_with_contexts
@each_form
@pytest.mark.parametrize("has_one_key", [True, False])
@pytest.mark.parametrize("message", [b"short", LONG], ids=len)
def test_each_item_has_its_own_context(acc, signers, form, has_one_key, message):
    signer, contexts = signers[0], [b"", b"boot", bytes(255)]
    signed = {context: signer.sign(message, context=context) for context in contexts}
    pairs = [(made, claimed) for made in contexts for claimed in contexts]
    verdicts = acc.verify_many(
        signer.public if has_one_key else form([signer.public] * len(pairs)),
        [message] * len(pairs),
        [signed[made] for made, _ in pairs],
        context=form([claimed for _, claimed in pairs]),
    )
    assert verdicts == [made == claimed for made, claimed in pairs]


@each_with_contexts
def test_one_context_serves_a_list_of_keys(acc, signers):
    keys, messages, signatures = columns(
        (signer.public, b"", signer.sign(b"", context=b"boot")) for signer in signers
    )
    for context in (b"boot", bytearray(b"boot"), memoryview(b"boot")):
        assert acc.verify_many(keys, messages, signatures, context=context) == [True] * 3
    assert acc.verify_many(keys, messages, signatures) == [False] * 3


@each_with_contexts
@pytest.mark.parametrize("message", [b"short", LONG], ids=len)
def test_a_context_that_cannot_be_one_is_an_error(acc, signers, message):
    batch = columns(signer.item(message) for signer in signers)
    for error, cause, contexts in [
        (ValueError, "context of 256 bytes", [b"", b"", bytes(256)]),
        (TypeError, "a context must be bytes, not str", [b"", "boot", b""]),
        (ValueError, "3 public keys but 2 contexts", [b"", b""]),
        (ValueError, "3 public keys but 4 contexts", iter([b""] * 4)),
    ]:
        with pytest.raises(error, match=cause):
            acc.verify_many(*batch, context=contexts)


@pytest.mark.parametrize("scheme", ["ml-dsa-44"])
def test_contexts_go_with_a_prehash_and_never_with_mu(acc, signers):
    signer, contexts = signers[0], [b"a", b"b"]
    signatures = [signer.sign(b"x", context=b"a", prehash="sha2-512")] * 2
    batch = (signer.public, [b"x"] * 2, signatures)
    assert acc.verify_many(*batch, context=contexts, prehash="sha2-512") == [True, False]
    mu = bytes(64)
    signature = signer.sign(mu, external_mu=True)
    with pytest.raises(ValueError, match="context"):
        acc.verify_many(signer.public, [mu], [signature], context=[b"a"], external_mu=True)


@pytest.mark.parametrize(
    "scheme", schemes([p for p in PROFILES if p not in WITH_CONTEXTS], SMALLEST)
)
def test_a_family_without_contexts_refuses_a_list_of_them(acc, signers):
    with pytest.raises(TypeError, match="no option 'context'"):
        acc.verify_many(*columns([signers[0].item()]), context=[b""])


@pytest.mark.parametrize("scheme", ["ml-dsa-44"])
def test_keys_in_pem_der_and_raw_mix_and_share_a_start(acc, scheme, signers):
    key, message, signature = signers[0].item()
    pem, der = (acc.export_key(key, encoding=encoding) for encoding in ("pem", "der"))
    keys = [pem, key, der, pem[:-100], acc.export_key(signers[0].secret)]
    with Watch(scheme) as watch:
        verdicts = watch.acc.verify_many(keys, [message] * 5, [signature] * 5)
    assert verdicts == [True, True, True, False, False]
    assert sorted(verdicts.key_errors) == [3, 4]
    assert "secret key" in str(verdicts.key_errors[4])
    assert counts(watch, "verify") == [3]


@each_smallest_scheme
@each_form
@pytest.mark.parametrize("message", [b"short", LONG], ids=len)
def test_a_bad_key_fails_its_own_item_and_says_why(acc, signers, form, message):
    key, _, signature = signers[0].item(message)
    keys = [key[:-1], key, b"", signers[1].public, key, signers[0].secret]
    verdicts = acc.verify_many(form(keys), [message] * 6, [signature] * 6)
    assert verdicts == [False, True, False, False, True, False]
    assert sorted(verdicts.key_errors) == [0, 2, 5]
    for index, error in verdicts.key_errors.items():
        with pytest.raises(ValueError) as alone:
            acc.verify(keys[index], message, signature)
        assert (type(error), str(error)) == (ValueError, str(alone.value))
    assert sorted(verdicts[2:].key_errors) == [0, 3]
    assert sorted(verdicts[::-1].key_errors) == [0, 3, 5]


@pytest.mark.parametrize("scheme", ["falcon-512"])
@each_form
def test_a_key_that_only_the_ip_refuses_fails_its_own_item(monkeypatch, acc, signers, form):
    monkeypatch.setattr(limits, "_PIECE_ITEMS", 2)
    key, message, signature = signers[0].item()
    bad = with_field(key, 14, 14, Q)
    verdicts = acc.verify_many(form([bad, key, key, bad, key]), [message] * 5, [signature] * 5)
    assert verdicts == [False, True, True, False, True]
    assert sorted(verdicts.key_errors) == [0, 3]
    assert "public key: a coefficient" in str(verdicts.key_errors[3])


@pytest.mark.parametrize("scheme", ["falcon-512"])
def test_a_refused_key_brings_no_second_run_and_keeps_its_best_reason(scheme, signers):
    key, message, signature = signers[0].item()
    bad, wrong_header = with_field(key, 14, 14, Q), b"\xff" + key[1:]
    with Watch(scheme) as watch:
        verdicts = watch.acc.verify_many([key, bad, wrong_header], [message] * 3, [signature] * 3)
        with pytest.raises(ValueError, match="a coefficient"):
            watch.acc.verify(bad, message, signature)
    assert verdicts == [True, False, False]
    assert "a coefficient" in str(verdicts.key_errors[1])
    assert "starts with the byte 0x09" in str(verdicts.key_errors[2])
    assert counts(watch, "verify") == [3, 1]


@each_smallest_scheme
def test_one_bad_key_for_all_is_an_error_and_a_list_of_bad_keys_runs_nothing(scheme):
    with Watch(scheme) as watch:
        with pytest.raises(ValueError, match="bytes, not 3"):
            watch.acc.verify_many(b"bad", [b""], [b""])
        assert watch.acc.verify_many([b"bad"], [b""], [b""]) == [False]
        assert watch.acc.verify_many([], [], []) == []
    assert watch.runs == []


@each_smallest_scheme
@each_form
@pytest.mark.parametrize("short", range(3))
def test_columns_of_unequal_lengths_are_an_error(acc, signers, form, short):
    batch = columns(signer.item() for signer in signers)
    batch[short].pop()
    with pytest.raises(ValueError, match=f"2 {('public keys', 'messages', 'signatures')[short]}"):
        acc.verify_many(*map(form, batch))


@each_smallest_scheme
def test_lists_of_unequal_lengths_are_refused_before_a_file_is_read(acc, signers):
    key, message, signature = signers[0].item()
    file = io.BytesIO(message)
    with pytest.raises(ValueError, match="1 signatures but 2 public keys"):
        acc.verify_many([key, key], [file], [signature])
    assert file.tell() == 0


@each_smallest_scheme
def test_text_in_place_of_keys_is_an_error_and_no_verdict(acc, signers):
    key, message, signature = signers[0].item()
    for keys in (key.hex(), [key.hex()], [None], io.BytesIO(key)):
        with pytest.raises(TypeError, match="public key must be bytes"):
            acc.verify_many(keys, [message], [signature])


@each_smallest_scheme
def test_a_key_of_another_level_fails_its_item(acc, scheme, signers):
    with Accelerator(families.family_of(scheme).scheme_names[-1], backend="csim") as larger:
        other = larger.keygen()[0]
    key, message, signature = signers[0].item()
    verdicts = acc.verify_many([other, key], [message] * 2, [signature] * 2)
    assert verdicts == [False, True]
    assert larger.scheme in str(verdicts.key_errors[0])


def test_a_later_digest_of_a_wrong_length_is_refused_in_a_batch_of_one_key():
    with Accelerator("ml-dsa-44", backend="csim") as acc:
        public, secret = acc.keygen()
        digests = [bytes(64), bytes(64), bytes(63)]
        signature = acc.sign(secret, digests[0], external_mu=True)
        with pytest.raises(ValueError, match="63"):
            acc.verify_many(public, digests, [signature] * 3, external_mu=True)
        with pytest.raises(ValueError, match="63"):
            acc.sign_many(secret, digests, external_mu=True)
