"""The generated constants and tables follow the headers."""

import pytest
from host_support import load_script

from pqfpga.interface import STATUS_MEANINGS, Status

script = load_script("make_interface")
HEADER = script.INTERFACE.read_text("utf-8")
TOPS = script.TOPS.read_text("utf-8")


def test_module_and_document_are_current():
    parsed = script.parse(HEADER, TOPS)
    document = script.DOCUMENT.read_text("utf-8")
    advice = "run scripts/make_interface.py"
    assert script.MODULE.read_text("utf-8") == script.render_module(parsed), advice
    assert script.C_HEADER.read_text("utf-8") == script.render_c_header(parsed), advice
    assert document == script.render_document(document, parsed), advice


def test_a_changed_header_reaches_every_output():
    parsed = script.parse(HEADER.replace("STATUS_VALID = 2,", "STATUS_VALID = 7,"), TOPS)
    assert "    VALID = 7\n" in script.render_module(parsed)
    assert "#define PQFPGA_FALCON_VALID 7u " in script.render_c_header(parsed)
    assert "| 7 | `VALID` |" in script.render_document(script.DOCUMENT.read_text("utf-8"), parsed)


def test_a_declaration_that_cannot_be_read_is_not_skipped():
    with pytest.raises(ValueError, match="MAX_BATCH"):
        script.parse(HEADER.replace("MAX_BATCH = ", "MAX_BATCH = 2 * "), TOPS)
    with pytest.raises(ValueError, match="double logn"):
        script.parse(HEADER, TOPS.replace("uint32_t logn", "double logn"))


def test_every_status_is_nonzero_and_explained():
    assert all(status and STATUS_MEANINGS[status] for status in Status)
