"""Following the #include lines of C and C++, whatever the conditions round them."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include\b[ \t]*(?:"(.+?)"|<(.+?)>|(.*))', re.MULTILINE)
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


def with_headers(mains: Iterable[Path], include_dirs: Sequence[Path]) -> dict[Path, bytes]:
    """The contents of these files and of all that they include by name. It needs no compiler."""
    contents: dict[Path, bytes] = {}
    pending = list(mains)
    while pending:
        file = pending.pop()
        if file not in contents:
            contents[file] = file.read_bytes()
            pending += _included(file, contents[file], include_dirs)
    return contents


def computed_includes(data: bytes) -> list[str]:
    """The macros that stand in #include lines, which only a compiler can follow."""
    found = _INCLUDE.findall(without_comments(data))
    return [computed.strip() for quoted, angled, computed in found if not (quoted or angled)]


def code_of(mains: Iterable[Path], include_dirs: Sequence[Path]) -> str:
    """That of these files and their headers, without comments."""
    return "\n".join(map(without_comments, with_headers(mains, include_dirs).values()))


def parameters_of(function: str, code: str) -> str | None:
    """What stands between the parentheses of its definition, if no macro hides that."""
    definition = re.search(rf"\b{function}\s*\(([^(){{}};]*)\)\s*\{{", code)
    return definition[1] if definition else None


def without_comments(data: bytes) -> str:
    text = data.decode("utf-8-sig", "surrogateescape")
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or " ", text)


def _included(file: Path, data: bytes, include_dirs: Sequence[Path]) -> list[Path]:
    found = []
    for quoted, angled, _ in _INCLUDE.findall(without_comments(data)):
        folders = [file.parent, *include_dirs] if quoted else include_dirs
        candidates = (Path(os.path.normpath(folder / (quoted or angled))) for folder in folders)
        # A header that is not here is the tool's own, or else the tool will say that it is missing.
        found += [path for path in candidates if path.is_file()][:1]
    return found
