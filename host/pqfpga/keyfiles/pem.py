"""PEM blocks (RFC 7468), in a file as people save it."""

import base64
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

# Anywhere in a line, since an environment variable or a JSON string loses the line breaks.
_BOUNDARY = re.compile(r"-----(BEGIN|END) ([A-Z0-9 -]{0,40}(?:KEY|CERTIFICATE)[A-Z ]{0,20})-----")
# As in a JSON string, where some encoders escape a slash too.
_ESCAPES = re.compile(r"\\[rn]|\\(?=/)")
_LINE_LENGTH = 64


class Block(NamedTuple):
    label: str
    # What is between the boundaries, or None if the END line is missing.
    body: str | None

    def __repr__(self) -> str:
        return f"Block({self.label!r})"


def blocks(text: str) -> Iterator[Block]:
    """The keys and certificates in a file. Any text may surround them."""
    boundaries = list(_BOUNDARY.finditer(text))
    for begin, end in zip(boundaries, [*boundaries[1:], None], strict=False):
        if begin[1] != "BEGIN":
            continue
        if end is None or end.groups() != ("END", begin[2]):
            yield Block(begin[2], None)
        else:
            yield Block(begin[2], _ESCAPES.sub("", text[begin.end() : end.start()]))


def encode(label: str, data: bytes) -> bytes:
    body = textwrap.fill(base64.b64encode(data).decode(), _LINE_LENGTH)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()
