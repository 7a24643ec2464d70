"""Keys and signatures as people save them, and the wrong file in their place."""

import base64
import codecs
import hashlib
import json
import textwrap
from pathlib import Path

import py_fn_dsa
import pytest

from pqfpga.falcon import encoding
from pqfpga.families import catalogue
from pqfpga.kat import rsp_store
from pqfpga.keyfiles import saved, text
from tests.falcon.samples import signature_of
from tests.host.cli_support import RECORD, write_samples

LARGER = rsp_store.load_first_record("falcon-1024")


def b64(data):
    return base64.b64encode(data).decode()


def wrapped(text, width):
    return "\n".join(textwrap.wrap(text, width, break_on_hyphens=False)) + "\n"


SPELLINGS = {
    "hex": lambda data: data.hex(),
    "hex in upper case": lambda data: data.hex().upper() + "\n",
    "hex with spaces": lambda data: wrapped(data.hex(" "), 48),
    "hex with no-break spaces": lambda data: data.hex(" ").replace(" ", "\xa0"),
    "hex with colons": lambda data: textwrap.indent(wrapped(data.hex(":"), 45), "\t"),
    "hex with hyphens": lambda data: data.hex("-"),
    "hex wrapped inside a byte": lambda data: wrapped(data.hex(), 75),
    "hex after 0x": lambda data: f"  0x{data.hex()}\n\n",
    "hex after 0X": lambda data: f"0X{data.hex().upper()}",
    "hex as a number": lambda data: hex(int.from_bytes(data, "big")),
    "hex as a C array": lambda data: (
        "{\n" + wrapped(", ".join(f"0x{b:02X}" for b in data), 72) + "};"
    ),
    "hex from xxd -i": lambda data: (
        f"unsigned char k[] = {{{', '.join(map(hex, data))}}};\nint n = 1;"
    ),
    "hex in a code fence": lambda data: f"```text\n{data.hex()}\n```\n",
    "hex of single digits": lambda data: " ".join(map(hex, data)),
    "hex as escapes": lambda data: '"' + "".join(f"\\x{b:02x}" for b in data) + '"',
    "hex from an .rsp file": lambda data: f"# café\npk = {data.hex().upper()}\n",
    "hex in C with comments": lambda data: (
        f"/* clé {{1}} */\nuint8_t k[{len(data)}] = {{ // 1\n{', '.join(map(hex, data))} }};"
    ),
    "hex in curly quotes": lambda data: f"pk = \u201c{data.hex()}\u201d",
    "hex after a name": lambda data: f"pk={data.hex()}",
    "decimal list": lambda data: wrapped(str(list(data)), 72),
    "decimal signed": lambda data: str(memoryview(data).cast("b").tolist()),
    "base64": b64,
    "base64 as Python prints it": lambda data: str(base64.b64encode(data)),
    "base64 wrapped": lambda data: base64.encodebytes(data).decode(),
    "base64 for URLs": lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
    "base64 in armour": lambda data: (
        f"-----BEGIN X-----\n{wrapped(b64(data), 64)}-----END X-----\n"
    ),
}
EDITORS = {
    "plain": str.encode,
    "crlf": lambda text: (text + "\n").replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mark": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: ("\ufeff" + text).encode("utf-8-sig"),
    "powershell": lambda text: (text + "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-le bare": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
}
RAW_CHANGES = {
    "newline": lambda data: data + b"\n",
    "crlf": lambda data: data + b"\r\n",
    "mark": lambda data: codecs.BOM_UTF8 + data,
    "mark and newline": lambda data: codecs.BOM_UTF8 + data + b"\r\n",
    "text-mode transfer": lambda data: (data + b"\n").replace(b"\n", b"\r\n"),
}


def samples(record):
    signature = encoding.decode_signature(signature_of(record))
    formats = ("padded", "compressed", "ct")
    signatures = [
        encoding.encode_signature(signature.nonce, signature.s2, format=f) for f in formats
    ]
    return [record.pk, record.sk, *signatures]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_text_reads_as_the_bytes_it_spells(spelling):
    for data in (RECORD.pk, LARGER.sk, signature_of(RECORD)):
        for editor, save in EDITORS.items():
            item = saved.identify(catalogue(), save(SPELLINGS[spelling](data)))
            assert item.data == data, editor
            assert item.repairs == (f"decoded from {spelling.split()[0]}",), editor


@pytest.mark.parametrize("change", RAW_CHANGES)
def test_raw_bytes_read_the_same_after_an_editor(params, record, change):
    for data in samples(record):
        assert saved.identify(catalogue(), data, raw=True).repairs == ()
        item = saved.identify(catalogue(), RAW_CHANGES[change](data))
        assert (item.scheme, item.data, bool(item.repairs)) == (params.name, data, True)


def test_keys_without_their_header(params, record):
    for key in (record.pk, record.sk):
        for data in (key[1:], key[1:] + b"\n", key[1:].hex().encode()):
            item = saved.identify(catalogue(), data)
            assert (item.scheme, item.data) == (params.name, key)
            assert item.repairs[-1] == f"added the missing header byte 0x{key[0]:02x}"


def test_bytes_that_only_look_like_a_header_or_a_newline():
    h = encoding.decode_public_key(RECORD.pk)
    h[0], h[-2:] = 0x09 << 6, (0, 0x0D0A)
    key = encoding.encode_public_key(h)
    assert (key[1], key[-2:]) == (key[0], b"\r\n")
    for data in (key, key + b"\n", key + b"\r\n", key[1:], key[1:] + b"\n"):
        assert saved.identify(catalogue(), data).data == key


@pytest.mark.parametrize("ending", ["pk=", "sk==", "sm=\n"])
def test_a_last_line_of_base64_is_not_taken_for_a_name(ending):
    spelled = f"////{'Z' * 44}\n{ending}"
    assert text.decode(spelled.encode()) == (base64.b64decode(spelled + "=="), "base64")


def test_a_signature_with_the_length_of_a_key_is_not_taken_for_one():
    padded = samples(LARGER)[2]
    assert len(padded) == len(RECORD.sk[1:])
    assert saved.identify(catalogue(), padded + b"\n").kind == "signature"
    assert not saved.may_be_key(catalogue(), padded)
    assert saved.may_be_key(catalogue(), RECORD.sk[1:])


def test_the_commands_say_what_they_decoded(run, record):
    write_samples(record)
    assert "note" not in run("verify --key a.pub --raw file")[2]
    Path("a.key").write_text(b64(record.sk[1:]), "utf-16")
    Path("a.pub").write_text(record.pk.hex())
    status, _, err = run("sign --key a.key file")
    assert status == 0
    assert "note: a.key: decoded from base64, added the missing header byte 0x5" in err
    Path("file.sig").write_bytes(Path("file.sig").read_bytes() + b"\n")
    status, out, err = run("verify --key a.pub --json file")
    assert (status, json.loads(out)["valid"]) == (0, True)
    assert "note: a.pub: decoded from hex\nnote: file.sig: dropped a trailing newline\n" in err


@pytest.mark.parametrize(
    ("name", "change", "status"),
    [
        ("a.pub", lambda data: data.hex().encode(), 2),
        ("a.pub", lambda data: data[1:], 2),
        ("a.pub", RAW_CHANGES["newline"], 2),
        ("file.sig", base64.b64encode, 1),
        ("file.sig", RAW_CHANGES["newline"], 1),
    ],
)
def test_raw_accepts_only_exact_bytes(run, name, change, status):
    Path(name).write_bytes(change(Path(name).read_bytes()))
    assert run("verify --key a.pub file")[0] == 0
    found, out, err = run("verify --key a.pub --raw file")
    assert found == status
    assert f"{name}: --raw takes exact bytes" in out + err


@pytest.mark.parametrize("change", RAW_CHANGES)
def test_a_message_is_never_normalised(run, change):
    Path("file").write_bytes(RAW_CHANGES[change](RECORD.msg))
    assert run("verify --key a.pub file")[0] == 1


WRONG_KEYS = {
    "this is a falcon-512 secret key; keep it private": RECORD.sk.hex().encode(),
    "has 897 bytes, not 896": RECORD.pk[:-1],
    "has 897 bytes, not 894 (decoded from base64)": b64(RECORD.pk)[:-4].encode(),
    "has 897 bytes, not 899": RECORD.pk + b"\0\0",
    "starts with the byte 0x09": b"\x0a" + RECORD.pk[1:],
    "odd number of digits": RECORD.pk.hex()[:-1].encode(),
    "looks like hex, but has 1 other": RECORD.pk.hex().replace("0", "O", 1).encode(),
    "as by an editor": RECORD.pk.decode(errors="replace").encode(),
    "PowerShell's >": RECORD.pk.decode("cp437").encode("utf-16"),
    "neither hex nor base64": b"<html>Not found</html>",
    "entry 2 is no byte": b"[9, 12288, 7]",
    "another algorithm (OID 1.3.9999.3.12)": SPELLINGS["base64 in armour"](
        bytes.fromhex("3082038f300706052bce0f030c0382038200") + RECORD.pk
    ).encode(),
    "has 897 bytes, not 3588": RECORD.pk * 4,
    "4,480 bytes are no key": (RECORD.pk[1:] * 5).hex().encode(),
}


@pytest.mark.parametrize("cause", WRONG_KEYS)
def test_a_wrong_key_is_named(run, cause):
    Path("a.pub").write_bytes(WRONG_KEYS[cause])
    status, _, err = run("verify --key a.pub file")
    assert (status, err.startswith("Error: a.pub: "), cause in err) == (2, True, True), err


WRONG_SIGNATURES = {
    "expected a falcon-512 signature, but this is a compressed falcon-1024": signature_of(LARGER),
    "this is a falcon-512 public key": RECORD.pk,
    "signed message; `pqfpga convert`": RECORD.sm,
    "has no end": signature_of(RECORD)[:-9],
    "not its padding": signature_of(RECORD) + b"\1",
    "a ct falcon-512 signature has 809 bytes, not 808": samples(RECORD)[4][:-1],
    "not this key's signature": b"\x39" + bytes(40) + signature_of(RECORD)[41:],
    "it is empty": b"",
}


@pytest.mark.parametrize("cause", WRONG_SIGNATURES)
def test_a_wrong_signature_is_named(run, cause):
    Path("file.sig").write_bytes(WRONG_SIGNATURES[cause])
    status, out, _ = run("verify --key a.pub file")
    assert (status, out.startswith("INVALID: file (file.sig: "), cause in out) == (1, True, True)


def test_keys_of_an_fn_dsa_preview_are_named(run, csim, params):
    public, secret = (key.key_data for key in py_fn_dsa.keygen(params.logn))
    # What tells them apart: the public key has Falcon's size and header, the secret key a tail.
    assert (len(public), public[0]) == (params.public_key_bytes, params.logn)
    assert secret[params.secret_key_bytes :] == hashlib.shake_256(public).digest(64)
    Path("a.pub").write_text(public.hex())
    Path("a.key").write_bytes(secret)
    for line, kind in (("verify --key a.pub file", "public"), ("sign --key a.key file", "secret")):
        status, _, err = run(line)
        assert status == 2
        assert f"{kind} key of an FN-DSA-{params.n} preview" in err
    with pytest.raises(ValueError, match="FN-DSA"):
        csim.sign(secret, b"")
    assert saved.may_be_key(catalogue(), secret)
