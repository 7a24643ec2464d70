"""A file's bytes as text, and what the library that decodes them may see and keep of a key."""

import base64
import random
import subprocess
import sys
import textwrap

import charset_normalizer
import pytest

from pqfpga import families
from pqfpga.keyfiles import saved, text
from pqplatform import decoding
from pqplatform.paths import PROJECT

OVERLAY = 'format = 1\nboard = "kv260"\nclock_mhz = 200\n[ips]\nfalcon_verify = 1\n'
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
UNICODE += [f"utf-{bits}-{order}" for bits in (16, 32) for order in ("le", "be")]
COMMENTS = {
    "latin-1": "Schlüssel für Jörg, 25 °C",
    "cp1252": "it’s 5 €",
    "cp850": "clé de vérification",
    "cp1251": "Проверка подписи на плате",
    "cp1253": "Δοκιμή κλειδιού",
    "cp932": "署名検証用のオーバーレイです",
    "gbk": "用于验证签名的配置",
}


def bodies():
    rng = random.Random(1)
    for size in (4, 16, 32, 32, 32, 897):
        data = rng.randbytes(size)
        yield from (data.hex(), data.hex(":"), base64.b64encode(data).decode(), str(list(data)))
    yield OVERLAY


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_as_it_was_written(encoding, newline):
    for body in bodies():
        for written in (body, f"{body}\n", f"# café\n{body}\n"):
            assert decoding.decode(written.replace("\n", newline).encode(encoding)) == written


@pytest.mark.parametrize("encoding", COMMENTS)
def test_a_comment_in_a_code_page_leaves_the_rest_alone(encoding):
    # Only an even number of bytes can pass for UTF-16.
    for body in (OVERLAY, f"{OVERLAY}\n"):
        data = f"# {COMMENTS[encoding]}\n{body}".encode(encoding)
        assert decoding.decode(data).partition("\n")[2] == body


@pytest.mark.parametrize(
    "spell",
    [
        lambda digits: b"\xef\xbb\xbf# cl\xe9\n" + digits.encode(),
        lambda digits: b"# cl\xe9\n" + f"\u201c{digits}\u201d".encode(),
        lambda digits: "\u200b".join(textwrap.wrap(digits, 8)).encode(),
        lambda digits: "".join(f"# é\n{part}\n" for part in textwrap.wrap(digits, 6)).encode(),
    ],
)
def test_a_key_among_marks_and_mixed_encodings_is_read_and_protected(spell):
    key = (PROJECT / "tests/released/falcon-512.key").read_bytes()
    assert saved.identify(families.catalogue(), spell(key.hex())).data == key
    assert saved.may_be_key(families.catalogue(), spell(key.hex()))


def test_a_declared_encoding_is_only_a_comment():
    written = f"# coding: utf-16-le\n{OVERLAY}"
    assert decoding.decode(written.encode()) == written


def test_no_match_is_an_error(monkeypatch):
    monkeypatch.setattr(decoding, "_ENCODINGS", ["ascii"])
    with pytest.raises(ValueError, match="save it as UTF-8"):
        decoding.decode(b"caf\xe9")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-16-le"])
def test_the_library_sees_the_same_whatever_the_key(monkeypatch, encoding):
    """So neither its caches nor its log can hold one."""
    seen = []
    real = charset_normalizer.from_bytes

    def from_bytes(data, **options):
        seen.append(data)
        return real(data, **options)

    monkeypatch.setattr(charset_normalizer, "from_bytes", from_bytes)
    for seed in (random.Random(number).randbytes(32) for number in (1, 2)):
        assert text.decode(f"# clé\n{seed.hex()}".encode(encoding)) == (seed, "hex")
    first, second = seen
    assert first == second


def test_raw_seeds_do_not_reach_the_library():
    program = """
import random, sys
from pqfpga import families
from pqfpga.keyfiles import saved
known, rng = families.catalogue(), random.Random(3)
for row in [row for row in known.rows if row.is_seed] * 50:
    assert saved.identify(known, rng.randbytes(row.length), scheme=row.scheme).kind == row.kind
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in loaded
    assert not {"charset_normalizer", "pyasn1"} & set(loaded)
