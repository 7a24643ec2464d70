"""What the docs point to exists, and so do the pages that the code points to."""

import os
import re
from urllib.parse import unquote

import pytest

from pqflow.paths import PROJECT
from tests.docs.pages import PAGES, anchors, inline

CODE = ("flow", "hls", "host", "overlays", "scripts", "tcl", "vivado")
TEXT = (".py", ".pyx", ".c", ".h", ".cpp", ".hpp", ".v", ".tcl", ".sh", ".toml", ".ipynb")


def targets(page):
    """Pairs of a path from the project's root, and a heading's anchor or nothing."""
    for token in inline(page):
        address = token.attrs.get("href") or token.attrs.get("src")
        if address and "://" not in address:
            path, _, anchor = unquote(address).partition("#")
            yield os.path.normpath(f"{page}/../{path}") if path else page, anchor


def is_there(path, anchor):
    return (PROJECT / path).exists() and (not anchor or anchor in anchors(path))


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    assert [target for target in targets(page) if not is_there(*target)] == []


def test_every_page_is_reached_from_the_readme():
    reached, left = set(), ["README.md"]
    while left:
        reached.add(page := left.pop())
        left += [path for path, _ in targets(page) if path in PAGES and path not in reached]
    assert set(PAGES) - reached == set()


def test_pages_that_the_code_names_exist():
    files = [file for top in CODE for file in (PROJECT / top).rglob("*") if file.suffix in TEXT]
    named = {
        (str(file.relative_to(PROJECT)), *match)
        for file in files
        for match in re.findall(r"\b(docs/[\w/-]+\.md)(?:#([\w-]+))?", file.read_text("utf-8"))
    }
    assert named
    assert {each for each in named if not is_there(*each[1:])} == set()
