"""Bytes written as text: hex and base64, in the ways that people save them."""

import base64
import codecs
import re
import string
from contextlib import suppress

from pqplatform import decoding, pasted

from . import strays

ENCODINGS = ("raw", "hex", "base64")

# What surrounds a value that was copied from a program, a web page, an .rsp file or a PEM file.
_FRAME = re.compile(
    r"^[ \t]*(?:(?:#|```).*|-----[A-Z0-9 -]+-----|(?:pk|sk|sm)[ \t]*=(?![=\n]|$)"
    # As `openssl dgst -hex` names the algorithm and the file.
    r"|[\w-]{1,40}\(.{1,4096}\)= )",
    re.MULTILINE,
)
# An unclosed comment runs to the end, so that no text is scanned twice.
_C_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_DECIMAL_LIST = re.compile(r"[-0-9, \n]+")
_LIST_ENTRY = re.compile(r"[^, \n]+")
_DECIMAL_BYTE = re.compile(r"-?[0-9]{1,3}")
_BYTES_LITERALS = ("b'", 'b"')
_BRACKETS = "\"'[]"
_WITHOUT_SEPARATORS = str.maketrans("", "", " \n,:-")
_ONE_DIGIT_BYTE = re.compile(r"(?<![0-9A-Fa-f])0[xX](?=[0-9A-Fa-f](?:[ \n,]|$))")
_WITHOUT_HEX = str.maketrans("", "", string.hexdigits)

# A seed of 32 bytes in base64, which no other key or signature in text is shorter than.
_MIN_TEXT_BYTES = 43
# What byte-order marks, pasted quotes and blanks have beyond ASCII, in UTF-8 and UTF-16.
_MARK_BYTES = "\ufeff\xa0\u200b\u2018\u2019\u201c\u201d".encode() + codecs.BOM_UTF16

# A raw seed that starts with # is a comment, and a few characters may follow its line feed.
_CHANCE_CHARACTERS = 16

_URL_SAFE = str.maketrans("-_", "+/", " \n")

# A number of its own, as C, Rust, Python, Verilog and VHDL write one in hex.
_HEX_NUMBER = re.compile(
    r"""(?<![\w+/])(?:0x|\d+'h|x")([0-9a-f][0-9a-f_']*)(?:[ul]{1,3}|[ui]\d+|n)?(?![\w+/])""",
    re.IGNORECASE,
)
# Python's repr of bytes has other characters too, and a letter may follow an escape there.
_ONLY_ESCAPES = re.compile(r"[\\xu0-9A-Fa-f \n,:-]+")
_WIDE_ESCAPE = re.compile(r"\\[xu][0-9A-Fa-f]{3}")
_WIDE_TYPE = re.compile(r"\b(?:u?int(?:_least|_fast)?|[uis])(?:16|32|64|128)(?:_t)?\b", re.I)
# As in alignas(uint32_t), which says nothing of the elements.
_IN_PARENTHESES = re.compile(r"\([^()]*\)")
# Longer runs of bare digits in a list are the lines of wrapped hex, and no machine's words.
_MAX_WORD_DIGITS = 32
_WIDE_ELEMENTS = (
    "its elements are wider than a byte, and the order of the bytes in each is unknown; "
    "write it as an array of bytes"
)


class WideElementsError(ValueError):
    """Firmware keeps bytes in words in either order, and both may decode to a key."""

    def __init__(self, message: str = _WIDE_ELEMENTS) -> None:
        super().__init__(message)


def as_text(data: bytes) -> str:
    """Empty for a raw seed, which must stay out of the decoder's cache."""
    if len(data) < _MIN_TEXT_BYTES and not data.translate(None, _MARK_BYTES).isascii():
        return ""
    return pasted.tidy(decoding.decode(data))


def decode(data: bytes) -> tuple[bytes, str] | None:
    """The bytes that a text spells, and "hex", "decimal" or "base64"; None if it is no text.

    A ValueError for other text never quotes it, since it may be a secret key.
    """
    # What is passed over turns into blanks, so that the rest keeps its line and column.
    text = without_frame(as_text(data))
    code = _C_COMMENT.sub(strays.blank_out, text)
    declaration = None
    is_repr = text.lstrip().startswith(_BYTES_LITERALS)
    if not is_repr and code.isascii() and code.count("{") == code.count("}") == 1:
        # A C array with its declaration, as `xxd -i` writes it.
        head, _, tail = code.partition("{")
        declaration = head.rpartition(";")[2]
        text = f"{strays.blanks(head)} {tail.partition('}')[0]}"
    source, text = text, text.strip(" \n")
    is_array = declaration is not None or text.startswith("[")
    if text.startswith(_BYTES_LITERALS):
        # What Python prints for the result of b64encode or hexlify.
        text = text[1:]
    text = text.strip(" \n" + _BRACKETS)
    if not text or not text.isascii() or not text.replace("\n", "").isprintable():
        return None
    if len(text) < min(len(data) // 2, _CHANCE_CHARACTERS):
        return None
    page = strays.Page(source, text)
    page.refuse_dump()
    if _WIDE_TYPE.search(_IN_PARENTHESES.sub("", declaration or "")):
        raise WideElementsError
    if "," in text and _DECIMAL_LIST.fullmatch(text):
        # No key or signature in hex goes without a letter.
        return _from_decimal(text), "decimal"
    _require_bytes(text, is_array)
    digits = _hex_digits(text)
    # Hex is valid base64 too, but two thirds of real base64 are not hex digits.
    if 10 * _count_others(digits) < len(digits):
        page.refuse_bare_decimal()
        if others := _count_others(digits):
            raise ValueError(
                f"it looks like hex, but has {others:,} other character(s){page.stray_in_hex()}"
            )
        return _from_digits(text, digits), "hex"
    with suppress(ValueError):
        return from_base64(text), "base64"
    raise ValueError(f"it is text, but neither hex nor base64{page.stray_in_text()}")


def without_frame(text: str) -> str:
    return _FRAME.sub(strays.blank_out, text)


def from_base64(text: str) -> bytes:
    """In either alphabet, with line breaks, and with or without padding."""
    letters = text.translate(_URL_SAFE).rstrip("=")
    return base64.b64decode(letters + "=" * (-len(letters) % 4), validate=True)


def from_hex(text: str) -> bytes:
    """Hex in either case, with separators, and with 0x before the whole or before each byte."""
    _require_bytes(text, is_array=False)
    return _from_digits(text, _hex_digits(text))


def refuse_wide_elements(data: bytes) -> None:
    """Name that cause for bytes that are refused anyway."""
    try:
        decode(data)
    except WideElementsError:
        raise
    except ValueError:
        pass


def may_be_words(data: bytes) -> bool:
    """Whether it is bare hex in groups of a machine's word, as `od` and `$readmemh` have it."""
    groups = _C_COMMENT.sub(" ", _FRAME.sub("", as_text(data))).split()
    widths = {len(group) for group in groups[:-1]}
    return widths in ({4}, {8}, {16}) and not _count_others("".join(groups))


def _require_bytes(text: str, is_array: bool) -> None:
    """Refuse a list of numbers in hex of which any has more than two digits."""
    numbers = covered = widest = 0
    for number in _HEX_NUMBER.finditer(text):
        numbers, covered = numbers + 1, covered + len(number[0])
        widest = max(widest, len(number[1].rstrip("'")))
    # Base64 may have such a number or two by chance.
    if numbers > 1 and widest > 2 and 4 * covered > len(text) - text.count(" "):
        raise WideElementsError
    if text.count("\\") > 1 and _WIDE_ESCAPE.search(text) and _ONLY_ESCAPES.fullmatch(text):
        raise WideElementsError
    if (is_array or "," in text) and not numbers:
        entries = widest = 0
        for entry in _LIST_ENTRY.finditer(text):
            if _count_others(entry[0]):
                return
            entries, widest = entries + 1, max(widest, len(entry[0]))
        # Three digits may be a byte in decimal.
        if entries > 1 and 3 < widest <= _MAX_WORD_DIGITS:
            raise WideElementsError


def _from_digits(text: str, digits: str) -> bytes:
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
            cause = f"it is a list of numbers, but entry {len(data) + 1:,} is no byte"
            if entry[0].removeprefix("-").isdigit():
                raise WideElementsError(f"{cause}: {_WIDE_ELEMENTS}")
            raise ValueError(cause)
        data.append(int(entry[0]) % 256)
    return bytes(data)


def _hex_digits(text: str) -> str:
    if "x" in text or "X" in text:
        text = strays.HEX_PREFIX.sub("", _ONE_DIGIT_BYTE.sub("0x0", text))
    return text.translate(_WITHOUT_SEPARATORS)


def _count_others(digits: str) -> int:
    return len(digits.translate(_WITHOUT_HEX))
