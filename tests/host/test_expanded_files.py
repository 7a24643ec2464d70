"""Files of keys that were expanded for the signer: converted, used, and refused if damaged."""

import functools
import hashlib
import json
import random
import struct
from pathlib import Path

import pytest

from pqfpga import Accelerator
from pqfpga.families import catalogue
from pqfpga.keyfiles import saved
from tests.host.cli_support import key_pair, refusal
from tests.support.families import WITH_EXPANDERS, schemes

# Of ML-DSA's words, the seed that follows from nothing else.
K = range(40, 72)


@functools.cache
def forms(scheme):
    secret_key = key_pair(scheme, "mine")[1]
    with Accelerator(scheme, backend="csim") as acc, acc.expand_privkey(secret_key) as key:
        stored = key.to_bytes()
    bare = stored[40 + len(secret_key) : -32]
    return {"stored": stored, "bare": bare, "version 1": bare[:1] + b"\1" + bare[2:-8]}


def flipped(data, bit):
    damaged = bytearray(data)
    damaged[bit // 8] ^= 1 << bit % 8
    return bytes(damaged)


@pytest.mark.parametrize("name", schemes(WITH_EXPANDERS))
def test_every_form_gives_its_keys_and_todays_version(run, name):
    public_key, secret_key = key_pair(name, "mine")
    for form, data in forms(name).items():
        Path("old").write_bytes(data)
        today = forms(name)["stored" if form == "stored" else "bare"]
        for option, expected in (
            ("--to secret", secret_key),
            ("--to public", public_key),
            ("", today),
        ):
            assert run(f"convert {option} --out new old")[0] == 0
            assert Path("new").read_bytes() == expected, (form, option)
            assert expected == public_key or Path("new").stat().st_mode & 0o777 == 0o600
            Path("new").unlink()


def test_only_expanding_again_needs_an_ip(run, scheme):
    Path("old").write_text(forms(scheme)["version 1"].hex())
    assert "has no" in refusal(run, "convert --overlay kv260-keygen --out new old")
    assert run("convert --overlay kv260-keygen --to secret --out plain old")[0] == 0
    fields = json.loads(run("convert --backend csim --json --encoding hex --out new old")[1])
    assert (fields["format"], fields["backend"]) == ("bare", "csim")
    assert bytes.fromhex(Path("new").read_text()) == forms(scheme)["bare"]


def test_to_expanded_is_still_the_secret_key_of_fips_204(run):
    Path("old").write_bytes(forms("ml-dsa-44")["version 1"])
    assert run("convert --to expanded --out new old")[0] == 0
    assert Path("new").read_bytes() == key_pair("ml-dsa-44", "mine")[1]
    assert "--to secret" in refusal(run, "convert --encoding pem --out pem old")
    assert run("convert --to secret --encoding pem --out pem old")[0] == 0
    assert saved.identify(catalogue(), Path("pem").read_bytes()).data == Path("new").read_bytes()


def test_sign_uses_one_that_has_a_checksum(run, scheme):
    for form in ("stored", "bare"):
        Path("mine.key").write_bytes(forms(scheme)[form])
        assert run("sign --key mine.key app")[0] == run("verify --key mine.pub app")[0] == 0
        assert "keep it private" in refusal(run, "verify --key mine.key app")
    Path("mine.key").write_bytes(forms(scheme)["version 1"])
    err = refusal(run, "sign --key mine.key app")
    assert "expanded for the signer" in err and "`pqfpga convert FILE --to secret" in err


@pytest.mark.parametrize("form", ["stored", "bare"])
def test_a_checksum_shows_any_flipped_bit(scheme, form):
    data = forms(scheme)[form]
    for bit in [*range(0, 64, 3), *random.Random(1).sample(range(8 * len(data)), 30)]:
        with pytest.raises(ValueError):
            saved.identify(catalogue(), flipped(data, bit))


def test_damage_without_a_checksum_is_refused_or_leaves_the_key_as_it_was(scheme):
    data, secret_key = forms(scheme)["version 1"], key_pair(scheme, "mine")[1]
    bits = [bit for bit in range(8 * len(data)) if scheme == "falcon-512" or bit // 8 not in K]
    refused = 0
    for bit in random.Random(2).sample(bits, 200):
        try:
            assert saved.identify(catalogue(), flipped(data, bit)).data == secret_key
        except ValueError as error:
            assert "cannot be recovered" in str(error)
            refused += 1
    print(f"{scheme}: {refused} of 200 refused")
    assert 10 < refused < 190


def test_damaged_words_are_never_sealed(run, scheme):
    Path("bare").write_bytes(forms(scheme)["version 1"][:-800] + bytes(800))
    stored = forms(scheme)["stored"]
    words = struct.pack("<I", struct.unpack_from("<I", stored, 36)[0] - 1)
    head = stored[:8] + b"\1" + stored[9:36] + words + stored[40:]
    body = head[: -32 - len(forms(scheme)["bare"])] + Path("bare").read_bytes()
    Path("stored").write_bytes(body + hashlib.sha256(body).digest())
    for form in ("bare", "stored"):
        assert run(f"convert --out {form}.new {form}")[0] == 0
        assert Path(f"{form}.new").read_bytes() == forms(scheme)[form]


def with_bytes(data, at, new):
    return data[:at] + new + data[at + len(new) :]


FAULTS = [
    ("falcon-512", "a value out of range", lambda d: with_bytes(d, 8, b"\xff" * 8)),
    ("falcon-512", "not that of integer polynomials", lambda d: with_bytes(d, 8, bytes(8))),
    ("falcon-512", "fG - gF = q", lambda d: with_bytes(d, 8 + 2 * 4096, bytes(4096))),
    ("falcon-512", "has 57,352 bytes, not 57,344", lambda d: d[:-8]),
    ("falcon-512", "a later version", lambda d: with_bytes(d, 1, b"\3")),
    ("falcon-512", "names no parameter set", lambda d: with_bytes(d, 0, b"\x08")),
    ("ml-dsa-44", "out of range", lambda d: with_bytes(d, 136, bytes(8))),
    ("ml-dsa-44", "does not follow from", lambda d: with_bytes(d, 136, bytes(1024))),
    ("ml-dsa-44", "does not follow from", lambda d: flipped(d, 8 * 8)),
    ("ml-dsa-44", "K is blank", lambda d: with_bytes(d, K.start, bytes(32))),
]


@pytest.mark.parametrize(("name", "cause", "damage"), FAULTS)
def test_a_key_that_cannot_be_recovered_is_refused_with_the_cause(run, name, cause, damage):
    Path("old").write_bytes(damage(forms(name)["version 1"]))
    for option in ("", "--to secret", "--to public"):
        assert cause in refusal(run, f"convert {option} --out new old")
