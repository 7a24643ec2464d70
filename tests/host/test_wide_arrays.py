"""An array of words does not say in which order their bytes are, so it is never read."""

import base64
import random
import struct
import textwrap
from pathlib import Path

import pytest

from pqfpga import Accelerator
from pqfpga.families import catalogue
from pqfpga.keyfiles import saved, text
from tests.host.cli_support import RECORD, refusal
from tests.mldsa.files import KEYS

CAUSE = "wider than a byte, and the order of the bytes in each is unknown"
ALICE = KEYS[44]

# The frame of the whole, an element with {} for its digits, and what separates two.
SPELLINGS = {
    "C": ("static const uint32_t k[] = {{\n{}\n}};", "0x{}", ", "),
    "C with a type of its own": ("word k[] = {{ /* key */ {} }};", "0X{}UL", ",\n"),
    "C without a declaration": ("{}", "0x{}", ","),
    "Rust": ("const K: [u32; 8] = [{}];", "0x{}u32", ", "),
    "Go": ("k := []uint32{{{}}}", "0x{}", ", "),
    "Go's %x": ("[{}]", "{}", " "),
    "Python": ("[{}]", "0x{}", ", "),
    "JSON strings": ("[{}]", '"0x{}"', ", "),
    "a debugger": ("{}", "0x{}", "\t"),
    "hyphens": ("{}", "0x{}", "-"),
    "commas": ("{}", "{}", ",\n"),
    "wide escapes": ('"{}"', "\\x{}", ""),
    "Verilog": ("localparam K = {{{}}};", "32'h{}", ", "),
    "VHDL": ("({})", 'x"{}"', ", "),
    "PEM armour": ("-----BEGIN KEY-----\n{}\n-----END KEY-----\n", "0x{}", ", "),
}


def words(data, size):
    data += bytes(-len(data) % size)
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def spelled(data, spelling="C", size=4):
    frame, element, separator = SPELLINGS[spelling]
    digits = (f"{word:0{2 * size}x}" for word in words(data, size))
    return frame.format(separator.join(map(element.format, digits))).encode()


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("size", [2, 4, 8])
def test_words_are_refused_in_any_spelling(spelling, size):
    for data in (ALICE.seed, ALICE.public, ALICE.expanded, RECORD.pk[1:], RECORD.sk[1:]):
        with pytest.raises(ValueError, match=CAUSE):
            saved.identify(catalogue(), spelled(data, spelling, size), scheme=ALICE.scheme)


@pytest.mark.parametrize(
    "array",
    [
        str(words(ALICE.seed, 4)),
        str(list(struct.unpack("<8i", ALICE.seed))),
        ", ".join(map(hex, words(b"\1\0" + ALICE.seed[2:], 2))),
        f"uint16_t k[32] = {{{', '.join(map(hex, ALICE.seed))}}};",
    ],
    ids=["decimal", "signed", "unpadded", "small values"],
)
def test_other_arrays_of_words(array):
    with pytest.raises(ValueError, match=CAUSE):
        saved.identify(catalogue(), array.encode("utf-16"), scheme=ALICE.scheme)


@pytest.mark.parametrize("size", [2, 4, 8])
@pytest.mark.parametrize("separator", [" ", "\n"], ids=["od", "readmemh"])
def test_bare_words_are_refused_where_nothing_would_show_their_order(size, separator):
    for data in (ALICE.seed, ALICE.public):
        dump = separator.join(f"{word:0{2 * size}x}" for word in words(data, size))
        with pytest.raises(ValueError, match=CAUSE):
            saved.identify(catalogue(), f" {dump}\n".encode(), scheme=ALICE.scheme)
    for data in (RECORD.pk, RECORD.sk, ALICE.expanded):
        assert saved.identify(catalogue(), data.hex(separator, -size).encode()).data == data


def test_the_commands_exit_with_2(run):
    Path("m.pub").write_bytes(ALICE.public)
    Path("seed.h").write_bytes(spelled(ALICE.seed))
    Path("pub.h").write_bytes(spelled(ALICE.public))
    Path("sig.h").write_bytes(spelled(ALICE.theirs.sign(RECORD.msg)))
    for line in (
        "sign --key seed.h --scheme ml-dsa-44 --out new file",
        "convert --out new pub.h",
        "convert --out new sig.h",
        "verify --key pub.h file",
        "verify --key m.pub --sig sig.h file",
    ):
        assert CAUSE in refusal(run, line)


def test_the_api_refuses_them():
    with Accelerator(ALICE.scheme, backend="csim") as acc:
        for call in (
            lambda: acc.sign(spelled(ALICE.seed, "PEM armour"), b""),
            lambda: acc.verify(spelled(ALICE.public, "PEM armour"), b"", b""),
            lambda: acc.export_key(spelled(ALICE.seed)),
            lambda: text.from_hex("0x0102, 0x0304"),
        ):
            with pytest.raises(ValueError, match=CAUSE):
                call()


@pytest.mark.parametrize(
    "spell",
    [
        lambda data: data.hex(" ", 4),
        lambda data: data.hex(","),
        lambda data: f"[{data.hex(' ')}]",
        lambda data: f"0x{textwrap.fill(data.hex(), 16)}",
        lambda data: f"\\x{data.hex()}",
        lambda data: f"alignas(uint32_t) uint8_t k[] = {{{', '.join(map(hex, data))}}};",
        lambda data: ",\n".join(textwrap.wrap(data.hex(), 48)),
        lambda data: f"uint32_t n = 1;\nuint8_t key_u32[] = {{{', '.join(map(hex, data))}}};",
    ],
)
def test_a_run_of_bytes_is_still_read(spell):
    for data in (ALICE.seed, RECORD.pk):
        assert text.decode(spell(data).encode()) == (data, "hex")


def test_base64_is_not_taken_for_words():
    data = random.Random(1).randbytes(999)
    letters = "0x12ab-0x34cd-AA" + base64.urlsafe_b64encode(data).decode()
    assert text.decode(letters.encode()) == (base64.urlsafe_b64decode(letters), "base64")


@pytest.mark.parametrize("spell", [repr, lambda data: str(list(data)).replace(",", "")])
def test_bytes_in_a_spelling_that_is_not_read_are_not_called_words(spell):
    with pytest.raises(ValueError) as refused:
        saved.identify(catalogue(), spell(ALICE.public).encode())
    assert CAUSE not in str(refused.value)
