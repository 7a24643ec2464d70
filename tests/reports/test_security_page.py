"""docs/internals/security-evidence.md has the recorded figures, and names tests that exist."""

import json
import re
import subprocess
import sys
from collections import defaultdict

import pytest

from make_security_page import PAGE, RECORD, filled
from pqflow import paths

REFERENCE = re.compile(r"`(tests/[\w/]+/(?:test|pynq)_\w+\.py)`(?:\s+\(([a-z, ]+)\))?")
# Runs every pynq_*.py, in another Python.
UNDER_PYNQ = "tests/board/test_under_pynq.py"

LIST_MARKERS = """
import sys, pytest
class Lister:
    def pytest_itemcollected(self, item):
        tier = next((name for name in ("full", "slow") if item.get_closest_marker(name)), "quick")
        print("marked", item.nodeid.partition("::")[0], tier)
sys.exit(pytest.main(["--co", "-qqs", *sys.argv[1:]], plugins=[Lister()]))
"""


def markers_in(files):
    command = [sys.executable, "-c", LIST_MARKERS, *sorted(files)]
    output = subprocess.check_output(command, cwd=paths.PROJECT, text=True)
    found = defaultdict(set)
    for file, tier in re.findall(r"^marked (\S+) (\w+)$", output, re.M):
        found[file].add(tier)
    return found


def test_the_page_has_the_recorded_figures():
    page = PAGE.read_text("utf-8")
    assert page == filled(page, json.loads(RECORD.read_text())), "run scripts/make_security_page.py"


def test_a_figure_is_replaced_and_must_be_in_both():
    assert filled("a <!--x.y-->1<!----> b", {"x.y": 2345}) == "a <!--x.y-->2,345<!----> b"
    for figures in ({}, {"x.y": 1, "z": 2}, {"x.y": None}):
        with pytest.raises(ValueError, match=r"x\.y|z"):
            filled("<!--x.y-->1<!---->", figures)


def test_every_test_that_the_page_names_has_the_markers_that_it_gives():
    page = PAGE.read_text("utf-8")
    named = re.findall(r"`(tests/[\w/.]+)`", page)
    assert [
        path for path in named if "NAME" not in path and not (paths.PROJECT / path).exists()
    ] == []
    references = [
        (UNDER_PYNQ if "/pynq_" in file else file, set(tiers.split(", ")))
        for file, tiers in REFERENCE.findall(page)
    ]
    found = markers_in({file for file, _ in references})
    assert len(references) > 40
    assert [(file, tiers) for file, tiers in references if not tiers <= found[file]] == []
