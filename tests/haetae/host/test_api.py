"""What the Python API has for HAETAE alone: its options, and what it says of a bad key."""

import io

import pytest

from pqflow.device import open_device
from pqfpga import Accelerator, families
from pqfpga.haetae.params import PARAMETER_SETS
from pqfpga.runtime.messages import MAX_INLINE_BYTES
from tests.haetae.profile import formatted
from tests.haetae.samples import each_scheme, record_0
from tests.support.calls import run_batch
from tests.support.devices import Watch
from tests.support.profile import flipped
from tests.support.records import Job


@pytest.fixture
def acc(accelerators):
    return accelerators("haetae-2", "csim")


@pytest.fixture
def sample():
    return record_0()


def test_a_name_may_have_any_letter_case():
    with Accelerator("HAETAE-3", backend="csim") as acc:
        assert acc.scheme == "haetae-3"


def test_a_signature_is_fresh_and_bound_to_its_context(acc, sample):
    first, second = acc.sign_many(sample.secret, [b"message"] * 2, context=b"boot")
    assert first != second
    # The last has the same bytes behind the context's length.
    tried = [(b"message", b"boot"), (b"message", b"Boot"), (b"message", b""), (b"essage", b"bootm")]
    messages, contexts = zip(*tried, strict=True)
    verdicts = acc.verify_many(sample.public, messages, [first] * 4, context=contexts)
    assert verdicts == [True, False, False, False]
    assert acc.verify(sample.public, b"", acc.sign(sample.secret, b"", context=None), context=b"")


@pytest.mark.parametrize("length", [256, 257])
def test_a_context_of_over_255_bytes_reaches_no_ip(sample, length):
    context, message, signature = bytes(length), sample.message, sample.signature
    with Watch("haetae-2") as watch:
        acc = watch.acc
        for call in (
            lambda: acc.sign(sample.secret, message, context=context),
            lambda: acc.sign(sample.secret, bytes(MAX_INLINE_BYTES + 1), context=context),
            lambda: acc.verify(sample.public, message, signature, context=context),
            lambda: acc.verify_many(sample.public, [message], [signature], context=[context]),
            lambda: acc.submit_sign(sample.secret, message, context=context).result(),
        ):
            with pytest.raises(ValueError, match=f"context .*{length}"):
                call()
        assert watch.roles() == []


@each_scheme
def test_a_message_that_the_host_hashes_gets_the_signature_of_the_ips_own_hash(scheme):
    sample, message = record_0(scheme), bytes(range(256)) * 65
    options = {"seed": sample.rnd, "context": sample.context}
    with Watch(scheme) as watch:
        sizes = []
        watch.before = lambda run: sizes.append(int(run.jobs[0]) & 0xFFFFFFFF)
        signature = watch.acc.sign_known_answer(sample.secret, io.BytesIO(message), **options)
        assert sizes == [64, 64]
    assert signature == signed_by_the_ip(scheme, sample, formatted(message, sample.context))


def signed_by_the_ip(scheme, sample, formatted_message):
    operation = families.find(scheme).signing
    with open_device(operation.ip.name, "csim", progress=False) as device:
        job = Job(sample.rnd, message=formatted_message)
        (result,) = run_batch(device, operation, [job], sample.secret)
    return result.body.tobytes()[: result.length]


@pytest.mark.parametrize("option", ["deterministic", "prehash", "external_mu", "format", "seed"])
def test_another_familys_option_is_refused(acc, sample, option):
    with pytest.raises(TypeError, match=f"has no option '{option}' here; it takes context"):
        acc.sign(sample.secret, b"", **{option: True})


def test_what_the_scheme_lacks_is_named(acc, sample):
    with pytest.raises(ValueError, match="haetae-2 has no expand_privkey"):
        acc.expand_privkey(sample.secret)
    with pytest.raises(TypeError, match="needs seed=, which is rnd"):
        acc.sign_known_answer(sample.secret, b"")
    with pytest.raises(ValueError, match="32 bytes, not 31"):
        acc.sign_known_answer(sample.secret, b"", seed=sample.rnd[1:])
    with pytest.raises(TypeError, match="context must be bytes, not str"):
        acc.sign(sample.secret, b"", context="boot")


def test_a_key_of_another_length_is_named(acc, sample):
    for key, cause in (
        (sample.public, "length of a haetae-2 public key"),
        (record_0("haetae-5").secret, "length of a haetae-5 secret key"),
        (sample.seed, "a haetae-2 secret key has 1408 bytes, not 32"),
    ):
        with pytest.raises(ValueError, match=cause):
            acc.sign(key, b"")
    with pytest.raises(ValueError, match="length of a haetae-2 secret key"):
        acc.verify(sample.secret, b"", sample.signature)


@each_scheme
def test_a_damaged_secret_key_is_refused_with_its_cause(accelerators, scheme):
    params, key = PARAMETER_SETS[scheme], record_0(scheme).secret

    def filled(start, count, byte):
        return key[:start] + bytes([byte]) * count + key[start + count :]

    for damaged, cause in (
        (filled(params.s1.start, 1, 0xFF), "a coefficient of s1 is out of range"),
        (filled(params.s2.stop - 1, 1, 0xFF), "a coefficient of s2 is out of range"),
        (flipped(key, 0), "do not satisfy A s = 0"),
        (flipped(key, 8 * params.public_key_bytes - 1), "do not satisfy A s = 0"),
        (filled(params.s1.start, 4, 0x55), "do not satisfy A s = 0"),
        (filled(params.kappa.start, 32, 0), "kappa is blank"),
        (filled(params.kappa.start, 32, 0xFF), "kappa is blank"),
    ):
        with pytest.raises(ValueError, match=f"malformed {scheme} secret key: .*{cause}"):
            accelerators(scheme, "csim").sign(damaged, b"", verify=False)
