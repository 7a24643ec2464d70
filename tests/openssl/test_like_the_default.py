"""A preferred provider gets no fallback, so it must answer each call as the default one does."""

import ctypes
import hashlib
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p

import pytest

from tests.openssl.evp import (
    KEYPAIR,
    PARAMETERS,
    PRIVATE_KEY,
    PUBLIC_KEY,
    ByPointer,
    params,
    types_of,
)
from tests.openssl.shell import work

NAME = "ML-DSA-44"
SEED, OTHER_SEED, ENTROPY = (hashlib.sha256(bytes([n])).digest() for n in range(3))
MESSAGE = bytes(range(200))
KEYMGMT, SIGNATURE, LOAD = 10, 12, 8

each_level = pytest.mark.parametrize("name", ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"])


class Function(ctypes.Structure):
    _fields_ = (("id", c_int), ("function", c_void_p))


class Algorithm(ctypes.Structure):
    _fields_ = (
        ("names", c_char_p),
        ("properties", c_char_p),
        ("functions", POINTER(Function)),
        ("description", c_char_p),
    )


def until_null(array, member):
    for entry in array:
        if not getattr(entry, member):
            return
        yield entry


def functions_of(library, operation):
    arguments = library.provider, operation, byref(c_int())
    table = library.call("OSSL_PROVIDER_query_operation", *arguments, returns=POINTER(Algorithm))
    return {
        (algorithm.names, function.id)
        for algorithm in until_null(table, "names")
        for function in until_null(algorithm.functions, "id")
        if algorithm.names.startswith(b"ML-DSA-")
    }


def test_it_has_every_name_and_function(ours, theirs):
    assert functions_of(ours, SIGNATURE) >= functions_of(theirs, SIGNATURE) != set()
    # That one takes a key from a decoder of the same provider.
    lacking = functions_of(theirs, KEYMGMT) - functions_of(ours, KEYMGMT)
    assert {function for _, function in lacking} == {LOAD}


def test_it_lists_every_parameter(ours, theirs):
    def lists(library):
        key = library.key(NAME, seed=SEED)
        signing, verifying = (library.begin(verb, key) for verb in ("sign", "verify"))
        importing = library.key_context(NAME)
        asked = [
            ("EVP_PKEY_gettable_params", key),
            ("EVP_PKEY_fromdata_settable", importing, KEYPAIR),
            ("EVP_PKEY_CTX_settable_params", library.generator(NAME)),
            ("EVP_PKEY_CTX_settable_params", signing),
            ("EVP_PKEY_CTX_settable_params", verifying),
            ("EVP_PKEY_CTX_gettable_params", signing),
        ]
        return [types_of(library.pointer(*call)) for call in asked]

    for our_list, their_list in zip(lists(ours), lists(theirs), strict=True):
        assert our_list >= their_list != set()


def test_it_announces_the_same_to_tls(ours, theirs):
    def announced(library):
        found = library.collected("OSSL_PROVIDER_get_capabilities", library.provider, b"TLS-SIGALG")
        return [each for each in found if each["tls-sigalg-iana-name"].startswith(b"mldsa")]

    assert announced(ours) == announced(theirs) and len(announced(ours)) == 3


@each_level
def test_a_key_has_the_same_facts(ours, theirs, name):
    def facts(library):
        key = library.generate(library.generator(name, seed=SEED, properties="?fips=no"))
        owner = library.pointer("EVP_PKEY_get0_provider", key)
        assert library.call("OSSL_PROVIDER_get0_name", owner, returns=c_char_p) == library.name
        numbers = [
            library.call(f"EVP_PKEY_get_{n}", key) for n in ("bits", "security_bits", "size")
        ]
        if not library.is_3_5:
            numbers.append(library.call("EVP_PKEY_get_security_category", key))
        digest, asked = ctypes.create_string_buffer(80), params(algorithm_id=bytes(40))
        numbers.append(library.call("EVP_PKEY_get_default_digest_name", key, digest, 80))
        assert library.call("EVP_PKEY_CTX_get_params", library.begin("sign", key), asked) == 1
        identifier = ctypes.string_at(asked[0].data, asked[0].returned)
        raw = [library.output(f"EVP_PKEY_get_raw_{n}_key", key) for n in ("public", "private")]
        short = library.output("EVP_PKEY_get_raw_public_key", key, room=100)
        parts = [library.parts(key, selection) for selection in (KEYPAIR, PUBLIC_KEY, PARAMETERS)]
        return numbers, digest.value, identifier, raw, short, parts

    assert facts(ours) == facts(theirs)
    assert ours.jobs() == work(keys=1)


def test_a_seed_is_fresh_unless_it_is_given(ours, theirs):
    def seeds(library, **values):
        generator = library.generator(NAME, **values)
        return {library.parts(library.generate(generator))["seed"] for _ in range(3)}

    for library in (ours, theirs):
        assert seeds(library, seed=SEED) == {SEED} and len(seeds(library)) == 3
        short = library.generator(NAME, seed=SEED[1:])
        assert short is None or library.generate(short) is None


def test_the_same_parts_make_a_key(ours, theirs):
    good, other = (theirs.parts(theirs.key(NAME, seed=seed)) for seed in (SEED, OTHER_SEED))
    damaged = good["priv"][:-1] + bytes([good["priv"][-1] ^ 1])
    accepted = [{"seed": SEED}, {"priv": good["priv"]}, {"pub": good["pub"]}, good]
    accepted += [{"priv": good["priv"], "pub": good["pub"]}]
    refused = [{"priv": damaged}, {"priv": good["priv"], "pub": other["pub"]}, {"seed": 5}]
    refused += [{name: value[1:]} for name, value in good.items()]
    refused += [good | {"pub": other["pub"]}, good | {"priv": other["priv"]}]
    for parts in accepted:
        assert ours.parts(ours.key(NAME, **parts)) == theirs.parts(theirs.key(NAME, **parts))
    for parts in refused:
        assert theirs.key(NAME, **parts) is None
        assert ours.key(NAME, **parts) is None and "bad " in ours.errors()
    assert ours.parts(ours.key(NAME, PUBLIC_KEY, **good)) == {"pub": good["pub"]}
    assert ours.jobs() == work()


def test_a_part_may_be_given_by_pointer(ours, theirs):
    for name, value in theirs.parts(theirs.key(NAME, seed=SEED)).items():
        our_key, their_key = (each.key(NAME, **{name: ByPointer(value)}) for each in (ours, theirs))
        assert our_key and ours.parts(our_key) == theirs.parts(their_key)


def test_an_empty_part_is_an_absent_one(ours, theirs):
    good = theirs.parts(theirs.key(NAME, seed=SEED))
    for empty, given in (("priv", "pub"), ("seed", "priv"), ("pub", "priv")):
        parts = {empty: b"", given: good[given]}
        assert theirs.is_3_5 or theirs.key(NAME, **parts)
        key = ours.key(NAME, **parts)
        assert key and ours.parts(key) == theirs.parts(theirs.key(NAME, **{given: good[given]}))
    assert ours.key(NAME, seed=b"", priv=b"", pub=b"") is None and "needs one of" in ours.errors()


def test_a_public_key_has_no_secret_to_export(ours, theirs):
    public_key = theirs.parts(theirs.key(NAME, seed=SEED))["pub"]
    for library in (ours, theirs):
        assert library.parts(library.key(NAME, pub=public_key), PRIVATE_KEY) is None


def test_copies_comparisons_and_checks(ours, theirs):
    def answers(library):
        pair, other = (library.key(NAME, seed=seed) for seed in (SEED, OTHER_SEED))
        public = library.key(NAME, pub=library.parts(pair)["pub"])
        keys = [pair, public, other, library.key("ML-DSA-65", seed=SEED)]
        copies = [library.own("EVP_PKEY_free", library.pointer("EVP_PKEY_dup", k)) for k in keys]
        checks = ("check", "public_check", "private_check", "pairwise_check", "param_check")
        return (
            [library.parts(copy) for copy in copies],
            [library.call("EVP_PKEY_eq", pair, key) for key in (*keys, *copies)],
            [library.call(f"EVP_PKEY_{c}", library.context_of(k)) for c in checks for k in keys],
        )

    assert answers(ours) == answers(theirs)


FRAMINGS = [
    ({}, MESSAGE),
    ({}, b""),
    ({}, MESSAGE * 200),
    ({"context_string": b""}, MESSAGE),
    ({"context_string": bytes(range(255))}, MESSAGE),
    ({"message_encoding": 0}, MESSAGE),
    ({"message_encoding": 0, "context_string": b"unused"}, b""),
    ({"message_encoding": 2, "unknown": 1}, MESSAGE),
    ({"message_encoding": 0.0}, MESSAGE),
    ({"mu": 1}, MESSAGE[:64]),
    ({"mu": 1.0}, MESSAGE[:64]),
    ({"mu": 1, "context_string": b"unused"}, MESSAGE[:64]),
]


@each_level
@pytest.mark.parametrize(
    "randomness",
    [
        {"deterministic": 1},
        {"test_entropy": ENTROPY},
        {"deterministic": 1, "test_entropy": ENTROPY},
    ],
    ids="+".join,
)
def test_the_same_signatures(ours, theirs, name, randomness):
    our_key, their_key = (library.key(name, seed=SEED) for library in (ours, theirs))
    for framing, message in FRAMINGS:
        signature = theirs.sign(their_key, message, **framing, **randomness)
        assert signature and ours.sign(our_key, message, **framing, **randomness) == signature
        assert ours.verify(our_key, message, signature, **framing, **randomness) == 1
    assert ours.jobs() == work(signatures=len(FRAMINGS), verifications=len(FRAMINGS))


def test_signatures_are_hedged_by_default(ours, theirs):
    key, their_key = (library.key(NAME, seed=SEED) for library in (ours, theirs))
    signatures = {ours.sign(key, MESSAGE) for _ in range(3)}
    assert [theirs.verify(their_key, MESSAGE, each) for each in signatures] == [1, 1, 1]


def test_a_forgery_gets_the_verdict_zero(ours, theirs):
    for library in (ours, theirs):
        key, other = (library.key(NAME, seed=seed) for seed in (SEED, OTHER_SEED))
        good = library.sign(key, MESSAGE)
        forged = [bytes([good[0] ^ 1]) + good[1:], good[:-1] + b"\xff", good[:-1], good + b"\0"]
        verdicts = [library.verify(key, MESSAGE, each) for each in (*forged, b"", good * 40)]
        verdicts += [library.verify(key, MESSAGE[1:], good), library.verify(other, MESSAGE, good)]
        verdicts += [library.verify(key, MESSAGE, good, context_string=b"x")]
        assert set(verdicts) == {0} and "device" not in library.errors()


def test_no_length_that_a_sender_chooses_gives_minus_one(ours, theirs):
    """A program that tests the result for truth would take that for a valid signature."""
    for library in (ours, theirs):
        key = library.key(NAME, seed=SEED)
        good, huge = library.sign(key, MESSAGE[:64], mu=1), bytes(20 << 20)
        verdicts = [library.verify(key, MESSAGE, huge), library.verify(key, huge, good)]
        verdicts += [library.verify(key, MESSAGE[:length], good, mu=1) for length in (0, 63, 65)]
        assert set(verdicts) == {0}
        assert library is theirs or "mu must have 64 bytes, not 65" in library.errors()
        library.errors()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"context_string": bytes(256)}, "at most 255 bytes, not 256"),
        ({"context_string": "text"}, "context-string must be an octet string"),
        ({"test_entropy": bytes(31)}, "test-entropy must have 32 bytes, not 31"),
        ({"deterministic": b"1"}, "deterministic must be an integer"),
        ({"mu": 1}, "200 bytes is not its length"),
    ],
)
def test_the_same_refusals(ours, theirs, values, cause):
    assert theirs.sign(theirs.key(NAME, seed=SEED), MESSAGE, **values) is None
    assert ours.sign(ours.key(NAME, seed=SEED), MESSAGE, **values) is None
    assert cause in ours.errors()


def test_wrong_keys_rooms_and_digests(ours, theirs):
    for library in (ours, theirs):
        key = library.key(NAME, seed=SEED)
        assert library.sign(library.key(NAME, pub=library.parts(key)["pub"]), MESSAGE) is None
        assert library.begin("sign", key, "ML-DSA-65") is None
        assert library.begin_digest("Sign", key, b"SHA512") is None
        context, length = library.begin("sign", key), c_size_t()
        assert library.call("EVP_PKEY_sign", context, None, byref(length), MESSAGE, 1) == 1
        assert length.value == 2420
        assert library.output("EVP_PKEY_sign", context, MESSAGE, 1, room=2419) is None
        assert library.output("EVP_PKEY_sign", context, MESSAGE, 1, room=2420)


def test_a_context_that_is_used_again_keeps_the_same_parameters(ours, theirs):
    def signatures(library):
        key, mu = library.key(NAME, seed=SEED), MESSAGE[:64]
        context = library.begin_digest("Sign", key, deterministic=1, mu=1, context_string=b"c")
        first = library.output("EVP_DigestSign", context, mu, 64)
        assert first and library.begin_digest("Sign", None, context=context)
        return first, library.output("EVP_DigestSign", context, mu, 64)

    assert signatures(ours) == signatures(theirs)


def test_a_signature_may_replace_its_message(ours, theirs):
    context, length = ours.begin("sign", ours.key(NAME, seed=SEED)), c_size_t(2420)
    buffer = ctypes.create_string_buffer(MESSAGE, 2420)
    assert ours.call("EVP_PKEY_sign", context, buffer, byref(length), buffer, len(MESSAGE)) == 1
    assert theirs.verify(theirs.key(NAME, seed=SEED), MESSAGE, buffer.raw) == 1
