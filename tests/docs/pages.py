"""The pages of the docs, and the blocks of code in them."""

import functools
import re
from typing import NamedTuple

from markdown_it import MarkdownIt

from pqflow.paths import PROJECT

PAGES = ["README.md", "kat/README.md"] + [
    str(page.relative_to(PROJECT)) for page in sorted(PROJECT.glob("docs/**/*.md"))
]
# On the line before a block, either of these keeps it out of the page's own run.
_EXCUSE = re.compile(r"<!-- (?:not run: (?P<reason>.+)|run by: (?P<test>\S+)) -->\s*")


class Block(NamedTuple):
    line: int
    language: str  # empty for a block that is indented, or has none
    code: str
    reason: str | None  # why no test can run it
    test: str | None  # the file of the test that does


@functools.cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((PROJECT / page).read_text("utf-8"))


def blocks(page):
    found = []
    for before, token in zip([None, *tokens(page)], tokens(page), strict=False):
        if token.type in ("fence", "code_block"):
            excuse = _EXCUSE.fullmatch(before.content) if before else None
            reason, test = excuse.groups() if excuse else (None, None)
            found.append(Block(token.map[0] + 1, token.info, token.content, reason, test))
    return found


def program(page, language):
    """The page's blocks of that language, one after another, but for the excused ones."""
    return "".join(
        block.code
        for block in blocks(page)
        if block.language == language and not (block.reason or block.test)
    )


def inline(page):
    """The links, pictures, spans of code and words within the page's paragraphs and tables."""
    return [child for token in tokens(page) for child in token.children or ()]


def anchors(page):
    """Of its headings, by GitHub's rule."""
    titles = (
        "".join(child.content for child in text.children)
        for opening, text in zip(tokens(page), tokens(page)[1:], strict=False)
        if opening.type == "heading_open"
    )
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
