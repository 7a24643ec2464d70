"""A user's file as text."""

import math
import string

from pqplatform.forking import no_fork

# Unicode, and the code pages that a comment is likely to be in. They keep it from being taken for
# UTF-16, and Latin-1 stands for all the others.
_ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"),
    *("cp1251", "cp1252", "cp932", "gb18030", "latin_1"),
]

# The library keeps each character that it has weighed, in a cache that cannot be cleared. Those of
# a wrong guess, as of UTF-16 for hex, would spell a secret key, so it sees one letter for them all.
_ALPHANUMERIC = (string.ascii_letters + string.digits).encode()
_MASK = bytes.maketrans(_ALPHANUMERIC, b"e" * len(_ALPHANUMERIC))


def decode(data: bytes) -> str:
    """Lines end in a line feed."""
    # Here, since a program with raw keys may never read text. The call imports codecs too.
    with no_fork:
        import charset_normalizer

        # Hex and ruled tables are a mess by the standards of prose, so there is no threshold.
        match = charset_normalizer.from_bytes(
            data.translate(_MASK),
            cp_isolation=_ENCODINGS,
            threshold=math.inf,
            preemptive_behaviour=False,
        ).best()
    if match is None:
        raise ValueError("it is not text in any known encoding; save it as UTF-8")
    # A code page can only be a comment's, in a file that may have UTF-8's marks and quotes too.
    encoding = match.encoding if match.encoding.startswith("utf") else "utf_8"
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
