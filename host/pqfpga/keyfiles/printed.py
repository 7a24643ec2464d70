"""A key as `openssl pkey -text` and `-text_pub` print it: a title, and named runs of hex."""

import re

from . import text
from .formats import Container, Origin

_TITLE = re.compile(r"^ *(?:([\w-]{1,24}) )?(Public|Private)-Key:.*$", re.MULTILINE | re.ASCII)
# The bound, which is above any key's length, is also one on the matcher's memory.
_HEX_LINE = re.compile(r"(?:[0-9A-Fa-f]{2}:){0,8192}[0-9A-Fa-f]{2}:?")
_HEADINGS = ("seed:", "priv:", "pub:")

_PRINTED = Origin("OpenSSL's text")


def read(source: str) -> Container | None:
    """Any text may come before the title, as a shell's prompt does."""
    source = text.without_frame(source)
    title = _TITLE.search(source)
    if title is None:
        return None
    if title[1] is None:
        raise ValueError("it is OpenSSL's text of a key of another algorithm")
    parts = _parts(source[title.end() :], first_line=source.count("\n", 0, title.end()) + 1)
    seed, secret_key, public_key = map(parts.get, _HEADINGS)
    algorithm = title[1].upper()
    if seed is None and secret_key is None and title[2] == "Public":
        return Container("public key", algorithm, public_key or b"", origin=_PRINTED)
    key = secret_key or seed or b""
    return Container(
        "secret key", algorithm, key, public_key=public_key, seed=seed, origin=_PRINTED
    )


def has_key_shape(source: str) -> bool:
    return bool(_TITLE.search(source))


def _parts(source: str, first_line: int) -> dict[str, bytes]:
    runs: dict[str, list[str]] = {}
    run = None
    for number, line in enumerate(map(str.strip, source.split("\n")), first_line):
        if line in _HEADINGS and line not in runs:
            run = runs[line] = []
        elif run is not None and _HEX_LINE.fullmatch(line):
            run.append(line.replace(":", ""))
        elif line:
            raise ValueError(
                f"it is OpenSSL's text of a key, but line {number} is neither bytes in hex nor "
                f"one of {' '.join(_HEADINGS)} for the first time"
            )
    return {heading: bytes.fromhex("".join(lines)) for heading, lines in runs.items()}
