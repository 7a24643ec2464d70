"""The cycle tables of the pages on key generation are those of today's RTL."""

import pytest

import make_keygen_tables


@pytest.mark.full
def test_the_pages_are_current():
    pages = make_keygen_tables.render()
    assert len(pages) == 2
    for path, text in pages.items():
        assert path.read_text("utf-8") == text, "run scripts/make_keygen_tables.py"
