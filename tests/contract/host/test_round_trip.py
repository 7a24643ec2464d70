"""Keys and signatures go round, through the API and through the commands."""

import io
from pathlib import Path

import pytest

from pqfpga import families
from pqfpga.cli import main
from pqfpga.runtime.messages import MAX_INLINE_BYTES
from pqfpga.runtime.scheme import EXPAND
from tests.support.families import each_scheme, profile_of
from tests.support.profile import flipped

MESSAGES = [b"", b"message", bytes(MAX_INLINE_BYTES + 1)]


def test_a_signature_is_valid_for_its_key_and_message_alone(csim, key_pair):
    public_key, secret_key = key_pair
    profile, parameter_set = profile_of(csim.scheme)
    signatures = csim.sign_many(secret_key, MESSAGES)
    sizes = dict(zip(("public_key", "secret_key"), map(len, key_pair), strict=True))
    assert sizes.items() <= profile.scheme(parameter_set).sizes.items()
    for message, signature in zip(MESSAGES, signatures, strict=True):
        assert csim.verify(public_key, io.BytesIO(message), signature)
        assert not csim.verify(public_key, message + b"!", signature)
        assert not csim.verify(profile.keys(parameter_set).public, message, signature)
        wrong = [b"", signature[: len(signature) // 2], flipped(signature, 4 * len(signature))]
        assert not any(csim.verify_many(public_key, [message] * len(wrong), wrong))


def test_keys_and_signatures_are_fresh_unless_a_seed_is_given(csim, key_pair):
    seed = b"s" * families.find(csim.scheme).seed_bytes
    assert csim.keygen(seed=seed) == csim.keygen(seed=seed) != csim.keygen() != key_pair
    assert csim.sign(key_pair[1], b"message") != csim.sign(key_pair[1], b"message")


def test_a_key_is_expanded_or_the_error_says_that_none_is(csim, key_pair):
    if EXPAND in families.find(csim.scheme).operations:
        with csim.expand_privkey(key_pair[1]) as key:
            assert csim.verify(key_pair[0], b"message", csim.sign(key, b"message"))
    else:
        with pytest.raises(ValueError, match="has no expand_privkey; it has keygen"):
            csim.expand_privkey(key_pair[1])


def test_bad_arguments_are_refused_with_their_cause(csim, key_pair):
    public_key, secret_key = key_pair
    with pytest.raises(TypeError, match="has no option 'colour'"):
        csim.sign(secret_key, b"", colour="red")
    with pytest.raises(TypeError, match="has no option 'colour'"):
        csim.verify(public_key, b"", b"", colour="red")
    with pytest.raises(TypeError, match="must be bytes"):
        csim.sign(secret_key, "text")
    with pytest.raises(ValueError, match="seed"):
        csim.keygen(seed=b"s")
    with pytest.raises(ValueError, match="key"):
        csim.verify(public_key[:-1], b"", b"")
    with pytest.raises(ValueError, match="key"):
        csim.sign(secret_key[:-1], b"")


@each_scheme
def test_the_commands_make_keys_sign_and_verify(tmp_path, monkeypatch, scheme):
    monkeypatch.chdir(tmp_path)
    Path("file").write_bytes(b"firmware")

    named = ["--scheme", scheme] if families.family_of(scheme).caution else []

    def run(line):
        return main([*line.split(), *named, "--backend", "csim"])

    assert run(f"keygen --scheme {scheme} --out a") == 0
    assert run("sign --key a.key file") == 0
    assert run("verify --key a.pub file") == 0
    assert main(["convert", "--to", "public", "--out", "b.pub", "a.key", *named]) == 0
    assert Path("b.pub").read_bytes() == Path("a.pub").read_bytes()
    Path("file").write_bytes(b"malware")
    assert run("verify --key a.pub file") == 1
