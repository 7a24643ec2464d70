"""Seeded mutations of ML-DSA's files and signatures, against our decoders and `cryptography`."""

import base64
import collections
import json
import random
import re
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

import pytest
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa

from pqflow.device import open_kernel
from pqfpga import Accelerator
from pqfpga.families import catalogue
from pqfpga.kat import acvp, plans
from pqfpga.keyfiles import containers, exact, saved
from pqfpga.keyfiles.formats import Item
from pqfpga.mldsa import containers as mldsa_containers
from pqfpga.mldsa import keys as mldsa_keys
from pqfpga.mldsa.formats import FORMATS
from tests.mldsa.faults import ANY_HINT_PADDING
from tests.mldsa.profile import MLDSA, PARAMS, K, flipped, key_files
from tests.support.devices import accelerator_with
from tests.support.failures import CHECK_FAILED
from tests.support.mutations import mutated, mutations, outcome
from tests.support.planted import broken_kernel
from tests.support.profile import accelerator

DER_HEADER_BYTES = 32  # every tag and length in front of a key
HINT_BYTES = {44: 84, 65: 61, 87: 83}


def mutations_near_the_ends(
    originals: list[bytes], count: int, head: int, tail: int
) -> list[bytes]:
    """A third anywhere, a third in the first `head` bytes, and a third in the last `tail`."""
    rng, made = random.Random(1), mutations(originals, count // 3, seed=1)
    for data in rng.choices(originals, k=count // 3):
        made.append(mutated(rng, data[:head]) + data[head:])
        made.append(data[:-tail] + mutated(rng, data[-tail:]))
    return made


def their_reading(data: bytes) -> bytes | None:
    """The raw public key or the seed that `cryptography` finds in DER."""
    loaders: list[Callable[[], bytes]] = [
        lambda: serialization.load_der_public_key(data).public_bytes_raw(),
        lambda: serialization.load_der_private_key(data, None).private_bytes_raw(),
    ]
    for load in loaders:
        try:
            return load()
        except (ValueError, UnsupportedAlgorithm):
            continue
    return None


def check_secret_key(item: Item, sound: bytes) -> None:
    """Damage can give another seed, or another K, since nothing else depends on those."""
    if item.format == "both":
        assert item.data == sound
    elif item.format == "expanded":
        assert item.data[: K.start] + item.data[K.stop :] == sound[: K.start] + sound[K.stop :]


def check_files(level: int, count: int) -> None:
    params, keys = PARAMS[level], MLDSA.keys(level)
    der, pem = key_files(level, "der"), key_files(level, "pem")
    signature = accelerator(params.name).sign(keys.secret, b"", deterministic=True)
    files = [
        *der,
        *pem,
        keys.secret,
        signature,
        base64.b64encode(der[0]),
        keys.secret.hex().encode(),
    ]
    tally = collections.Counter()
    for data in [*files, *mutations_near_the_ends(files, count, DER_HEADER_BYTES, 40)]:
        outcome(partial(saved.may_be_key, catalogue()), data)
        for kind in ("public", "secret"):
            outcome(partial(exact.read_key, FORMATS, params.name, kind=kind), data)
        item = outcome(partial(saved.identify, catalogue()), data)
        tally["refused" if item is None else item.kind] += 1
        if item is not None and item.kind == "secret key":
            check_secret_key(item, keys.secret)
        if containers.is_der(data) and (theirs := their_reading(data)):
            assert item is not None and theirs == (item.seed or item.data), data.hex()
            tally["read by cryptography too"] += 1
    print(params.name, dict(tally))
    assert len(tally) == 5


@pytest.mark.parametrize(
    ("level", "count"),
    [(44, 150), *(pytest.param(level, 1500, marks=pytest.mark.full) for level in PARAMS)],
)
def test_a_mutated_file_is_refused_or_holds_a_whole_key(level: int, count: int) -> None:
    check_files(level, count)


def test_a_key_whose_parts_are_not_compared_is_caught(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(mldsa_keys, "hmac", SimpleNamespace(compare_digest=lambda *_: True))
    with pytest.raises(CHECK_FAILED):
        check_files(44, 150)


def test_a_seed_that_is_not_compared_with_its_key_is_caught(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setattr(mldsa_containers, "hmac", SimpleNamespace(compare_digest=lambda *_: True))
    with pytest.raises(CHECK_FAILED):
        check_files(44, 150)


def they_accept(level: int, public_key: bytes, message: bytes, signature: bytes) -> bool:
    try:
        key = getattr(mldsa, f"MLDSA{level}PublicKey").from_public_bytes(public_key)
        key.verify(signature, message)
    except InvalidSignature:
        return False
    return True


def check_against_cryptography(acc: Accelerator, level: int, count: int) -> None:
    keys, message = MLDSA.keys(level), b"message"
    signer = accelerator(acc.scheme)
    originals = [
        signer.sign_known_answer(keys.secret, message, seed=bytes([n]) * 32) for n in range(4)
    ]
    signatures = [*originals, *mutations_near_the_ends(originals, count, 64, HINT_BYTES[level])]
    ours = acc.verify_many(keys.public, [message] * len(signatures), signatures)
    for signature, valid in zip(signatures, ours, strict=True):
        assert valid == they_accept(level, keys.public, message, signature), signature.hex()
        assert valid == (signature in originals), "a second encoding of one signature"
    for bit in random.Random(1).sample(range(8 * len(keys.public)), count // 30):
        key = flipped(keys.public, bit)
        assert not acc.verify(key, message, originals[0])
        assert not they_accept(level, key, message, originals[0])


@pytest.mark.parametrize("count", [300, pytest.param(9000, marks=pytest.mark.full)])
@pytest.mark.parametrize("level", PARAMS)
def test_verification_agrees_with_cryptography_on_mutated_input(level: int, count: int) -> None:
    check_against_cryptography(accelerator(PARAMS[level].name), level, count)


@pytest.mark.full
def test_a_verifier_that_ignores_unused_hints_is_caught() -> None:
    kernel = broken_kernel("mldsa_verify", ANY_HINT_PADDING)
    with (
        open_kernel(kernel, "csim", progress=False) as verifier,
        accelerator_with("ml-dsa-44", "mldsa_verify", verifier) as acc,
        pytest.raises(CHECK_FAILED),
    ):
        check_against_cryptography(acc, 44, 300)


def check_vector_files(count: int) -> None:
    keys = MLDSA.keys(44)
    test = {"tcId": 1, "message": "00", "context": "", "signature": "00", "testPassed": False}
    group = {"tgId": 1, "parameterSet": "ML-DSA-44", "signatureInterface": "external"}
    group |= {"preHash": "pure", "tests": [{**test, "pk": "KEY"}]}
    text = json.dumps({"algorithm": "ML-DSA", "mode": "sigVer", "testGroups": [group]})
    rng, other_types = random.Random(1), ["null", "[]", "{}", "[1]", "-1", "1.5", "true", '""']
    values = list(re.finditer(r'(?<=: )("[^"]*"|\w+)', text))
    files = [text.encode(), *mutations([text.encode()], count, seed=2)]
    for value in rng.choices(values, k=count):
        files.append(
            (text[: value.start()] + rng.choice(other_types) + text[value.end() :]).encode()
        )

    def read(data: bytes) -> plans.Plan:
        whole = data.replace(b"KEY", keys.public.hex().encode())
        return plans.from_acvp(whole, "file", None, ["verify"])

    results = [outcome(read, data) for data in files]
    assert results[0] is not None and None in results


@pytest.mark.parametrize("count", [200, pytest.param(5000, marks=pytest.mark.full)])
def test_a_mutated_acvp_file_is_read_or_raises_value_error(count: int) -> None:
    check_vector_files(count)


def test_an_acvp_reader_that_takes_any_type_is_caught(monkeypatch: pytest.MonkeyPatch) -> None:
    real = acvp.Fields.get

    def get(fields, name, *rest, **options):
        value = fields._find(name)
        return real(fields, name, *rest, **options) if value is None else value

    monkeypatch.setattr(acvp.Fields, "get", get)
    with pytest.raises(CHECK_FAILED):
        check_vector_files(200)
