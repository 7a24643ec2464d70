"""HAETAE's keys and signatures to and from the package `kpqc`, by API and by command."""

import random
from pathlib import Path

import pytest

from pqfpga.bench.workload import workload_of
from tests.haetae.samples import each_scheme, record_0
from tests.support.profile import flipped

kpqc = pytest.importorskip("kpqc", reason="`make setup` could not build kpqc")

pytestmark = each_scheme

MESSAGES = (b"", b"firmware\r\n\x00\xff", bytes(range(256)) * 100)  # the host hashes the last
CONTEXTS = (b"", "clé".encode(), bytes(range(255)))


@pytest.fixture
def theirs(scheme):
    return getattr(kpqc, scheme.replace("-", ""))


@pytest.fixture
def ours(accelerators, scheme):
    return accelerators(scheme, "csim")


@pytest.mark.parametrize("maker", ["ours", "theirs"])
def test_signatures_pass_both_ways_under_either_sides_keys(ours, theirs, maker):
    pair = theirs.generate_key_pair()
    public, secret = ours.keygen() if maker == "ours" else (pair.public_key, pair.secret_key)
    for message, context in zip(MESSAGES * 3, sorted(CONTEXTS * 3), strict=True):
        signature = ours.sign(secret, message, context=context)
        assert theirs.verify(message, signature, public, context=context)
        assert not theirs.verify(message, signature, public, context=b"other")
        signature = theirs.sign(message, secret, context=context)
        assert ours.verify(public, message, signature, context=context)
        assert not ours.verify(public, message, signature, context=b"other")


def test_signatures_pass_both_ways_through_the_command(run, theirs):
    pair, message = theirs.generate_key_pair(), MESSAGES[1]
    for name, data in (("k.pub", pair.public_key), ("k.key", pair.secret_key), ("app", message)):
        Path(name).write_bytes(data)
    assert run("sign --key k.key --context clé app")[0] == 0
    assert theirs.verify(
        message, Path("app.sig").read_bytes(), pair.public_key, context=CONTEXTS[1]
    )
    Path("app.sig").write_bytes(theirs.sign(message, pair.secret_key))
    assert run("verify --key k.pub app")[0] == 0


@pytest.mark.parametrize("count", [100, pytest.param(3000, marks=pytest.mark.full)])
def test_both_give_one_verdict_on_a_mutated_signature(ours, theirs, scheme, count):
    """Most flips are in the streams, whose decoders are where two verifiers could part."""
    sample, draw = record_0(scheme), random.Random(scheme)
    bits = 8 * len(sample.signature)
    places = (
        draw.randrange(draw.choice([0, bits * 5 // 8, bits - 64]), bits) for _ in range(count)
    )
    signatures = [sample.signature, *(flipped(sample.signature, bit) for bit in places)]
    options = {"context": sample.context}
    expected = [theirs.verify(sample.message, s, sample.public, **options) for s in signatures]
    messages = [sample.message] * len(signatures)
    assert ours.verify_many(sample.public, messages, signatures, **options) == expected
    assert expected == [True] + [False] * count


def test_it_is_the_benchmarks_peer(scheme):
    peer = workload_of(scheme).peer_from_package()
    assert (peer.implementation, list(peer.calls)) == ("kpqc", ["keygen", "sign", "verify"])
    assert peer.calls["verify"]() is True
