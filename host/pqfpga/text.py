"""Bytes written as text: hex and base64, in the ways that people save them."""

import base64
import binascii
import re
import string

from pqflow.plain_text import as_text

ENCODINGS = ("raw", "hex", "base64")

# What surrounds a value that was copied from a program, a web page, an .rsp file or a PEM file.
_FRAME = re.compile(
    r"^[ \t]*(?:(?:#|```).*|-----[A-Z0-9 -]+-----|(?:pk|sk|sm)[ \t]*=(?![=\n]|$))", re.MULTILINE
)
# An unclosed comment runs to the end, so that no text is scanned twice.
_C_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_DECIMAL_LIST = re.compile(r"[-0-9, \n]+")
_LIST_ENTRY = re.compile(r"[^, \n]+")
_DECIMAL_BYTE = re.compile(r"-?[0-9]{1,3}")
_BRACKETS = "\"'[]"
_WITHOUT_SEPARATORS = str.maketrans("", "", " \n,:-")
_HEX_PREFIX = re.compile(r"(?<![0-9A-Fa-f])0[xX]|\\x")
_ONE_DIGIT_BYTE = re.compile(r"(?<![0-9A-Fa-f])0[xX](?=[0-9A-Fa-f](?:[ \n,]|$))")
_WITHOUT_HEX = str.maketrans("", "", string.hexdigits)

# A raw seed that starts with # is a comment, and a few characters may follow its line feed.
_CHANCE_CHARACTERS = 16

_URL_SAFE = str.maketrans("-_", "+/", " \n")


def decode(data: bytes) -> tuple[bytes, str] | None:
    """The bytes that a text spells, and "hex", "decimal" or "base64"; None if it is no text.

    A ValueError for other text never quotes it, since it may be a secret key.
    """
    text = _FRAME.sub("", as_text(data))
    code = _C_COMMENT.sub(" ", text)
    if code.isascii() and code.count("{") == code.count("}") == 1:
        # A C array with its declaration, as `xxd -i` writes it.
        text = code.partition("{")[2].partition("}")[0]
    text = text.strip(" \n")
    if text.startswith(("b'", 'b"')):
        # What Python prints for the result of b64encode or hexlify.
        text = text[1:]
    text = text.strip(" \n" + _BRACKETS)
    if not text or not text.isascii() or not text.replace("\n", "").isprintable():
        return None
    if len(text) < min(len(data) // 2, _CHANCE_CHARACTERS):
        return None
    if "," in text and _DECIMAL_LIST.fullmatch(text):
        # No key or signature in hex goes without a letter.
        return _from_decimal(text), "decimal"
    digits = _hex_digits(text)
    # Hex is valid base64 too, but two thirds of real base64 are not hex digits.
    if 10 * _count_others(digits) < len(digits):
        return from_hex(text), "hex"
    letters = text.translate(_URL_SAFE).rstrip("=")
    try:
        return base64.b64decode(letters + "=" * (-len(letters) % 4), validate=True), "base64"
    except binascii.Error:
        pass
    raise ValueError("it is text, but neither hex nor base64")


def from_hex(text: str) -> bytes:
    """Hex in either case, with separators, and with 0x before the whole or before each byte."""
    digits = _hex_digits(text)
    if others := _count_others(digits):
        raise ValueError(f"it looks like hex, but has {others:,} other character(s)")
    if len(digits) % 2 and text[:2] == "0x" and len(text) == len(digits) + 2:
        # One number, printed without its leading zero.
        digits = "0" + digits
    if len(digits) % 2:
        raise ValueError(f"it is hex with an odd number of digits, {len(digits):,}")
    return bytes.fromhex(digits)


def encode(data: bytes, encoding: str) -> bytes:
    """The contents of a file in one of ENCODINGS. Text is one line."""
    if encoding == "raw":
        return data
    return (data.hex().encode() if encoding == "hex" else base64.b64encode(data)) + b"\n"


def _from_decimal(text: str) -> bytes:
    """A list of bytes as most languages print one. Java's are signed."""
    data = bytearray()
    for entry in _LIST_ENTRY.finditer(text):
        if not _DECIMAL_BYTE.fullmatch(entry[0]) or not -128 <= int(entry[0]) <= 255:
            raise ValueError(f"it is a list of numbers, but entry {len(data) + 1:,} is no byte")
        data.append(int(entry[0]) % 256)
    return bytes(data)


def _hex_digits(text: str) -> str:
    if "x" in text or "X" in text:
        text = _HEX_PREFIX.sub("", _ONE_DIGIT_BYTE.sub("0x0", text))
    return text.translate(_WITHOUT_SEPARATORS)


def _count_others(digits: str) -> int:
    return len(digits.translate(_WITHOUT_HEX))
