"""Where a text stops being hex or base64. A place is named, and never what stands there."""

import re

HEX_PREFIX = re.compile(r"(?<![0-9A-Fa-f])0[xX]|\\x")
# The longest start that is still hex, and still base64.
_HEX = re.compile(r"[0-9A-Fa-f \n,:-]*")
_BASE64 = re.compile(r"[A-Za-z0-9+/_ \n-]*(?:[= \n]*\Z)?")
# The first offset of xxd, hexdump and od, and a shorter group after it.
_DUMP = re.compile(r"0{6,8}:? +[0-9a-f]{2,6} ")
_NO_SHORT_NUMBER = re.compile(r"[^0-9 \n]|[0-9]{4}")
_NOT_TWO_DIGITS = re.compile(r"\b(?:[0-9]|[0-9]{3})\b")


def blanks(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def blank_out(match: re.Match[str]) -> str:
    return blanks(match[0])


def _reach(alphabet: re.Pattern[str], text: str) -> int:
    match = alphabet.match(text)
    return match.end() if match else 0


class Page:
    """A value, and the text that it was cut out of."""

    def __init__(self, source: str, value: str) -> None:
        self._source, self._value = source, value

    def refuse_dump(self) -> None:
        if _DUMP.match(self._value):
            raise ValueError(
                f"it is a dump whose offsets, the first at {self._place(0)}, are no part of the "
                "bytes; `xxd -p FILE` prints those alone"
            )

    def refuse_bare_decimal(self) -> None:
        """As Go prints bytes. Run together, the digits would pass for other bytes in hex."""
        are_numbers = " " in self._value and not _NO_SHORT_NUMBER.search(self._value)
        if are_numbers and (odd := _NOT_TWO_DIGITS.search(self._value)):
            raise ValueError(
                f"it is numbers with no commas, and the one at {self._place(odd.start())} is no "
                "byte in hex; if they are decimal, put commas between them"
            )

    def stray_in_hex(self) -> str:
        return f", the first at {self._place(self._hex_reach())}"

    def stray_in_text(self) -> str:
        """By whichever of the two gets further."""
        reach = max(self._hex_reach(), _reach(_BASE64, self._value))
        if reach == len(self._value):
            return ": as base64, it has a character too many or too few"
        return f": the first stray character is at {self._place(reach)}"

    def _hex_reach(self) -> int:
        return _reach(_HEX, HEX_PREFIX.sub("  ", self._value))

    def _place(self, index: int) -> str:
        at = self._source.index(self._value) + index
        line, start = self._source.count("\n", 0, at) + 1, self._source.rfind("\n", 0, at)
        return f"line {line:,}, column {at - start:,}"
