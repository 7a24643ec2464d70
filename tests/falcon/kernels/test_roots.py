"""The table of the FFT's roots of unity."""

import hashlib
import json
import runpy
import struct

import pytest

from pqflow import paths


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(paths.PROJECT / "scripts" / "make_roots.py"))


def test_committed_table_is_current(script):
    assert script["TARGET"].read_text() == script["render"](), "run scripts/make_roots.py"


def test_roots_have_the_reference_digest(script, shared):
    constants = json.loads((shared / "spec" / "falcon-constants.json").read_text())
    packed = b"".join(struct.pack(">dd", *script["root"](k)) for k in range(2, 1024))
    assert hashlib.sha256(packed).hexdigest() == constants["roots_sha256"]


def test_table_holds_exactly_the_roots_that_transforms_use(script):
    used = [2 * b + i for b in (1 << layer for layer in range(9)) for i in range(b)]
    assert [script["root_number"](entry) for entry in range(1, script["ENTRIES"])] == used
