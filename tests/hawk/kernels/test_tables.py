"""hls/hawk/tables.hpp is what its script makes, and that is what HAWK specifies."""

import hashlib
import json
import re
import runpy
import struct

import pytest

from pqflow import paths

# Of roots 2 to 1023 in the reference implementation's tables: each part as 8 big-endian bytes.
ROOT_DIGESTS = {
    31: "6eed3dbc23c0c02a8ee8a257335ba898099f0fcf690e328c3868bac6ea06a4b5",
    32: "1ef783b8dcb982dcda75f2dd87ddf3be839a426c1b6c06f52df188ea3ae4b8a5",
}


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(paths.PROJECT / "scripts" / "make_hawk_tables.py"))


def test_the_tables_are_the_scripts(script):
    assert script["HEADER"].read_text() == script["render"](), "run scripts/make_hawk_tables.py"


@pytest.mark.parametrize("bits", ROOT_DIGESTS)
def test_the_roots_are_the_references(script, bits):
    packed = b"".join(struct.pack(">qq", *script["root"](k, bits)) for k in range(2, 1024))
    assert hashlib.sha256(packed).hexdigest() == ROOT_DIGESTS[bits]


def test_the_gaussian_tables_are_the_references(script, shared):
    sets = json.loads((shared / "spec/hawk-constants.json").read_bytes())["params"]
    for sigma, given in zip(script["SIGMA_SIGN"], sets.values(), strict=True):
        for parity, name in enumerate(["gauss_even_hex", "gauss_odd_hex"]):
            made = [entry for entry in script["gauss_table"](sigma, parity) if entry]
            assert made == [int(entry, 16) for entry in given[name]]


@pytest.mark.parametrize("table", ["short_words", "long_words", "window_words"])
def test_the_solvers_word_counts_are_the_references(shared, table):
    sets = json.loads((shared / "spec/hawk-constants.json").read_bytes())["params"]
    source = (paths.PROJECT / "hls/hawk/keygen/solver/words.hpp").read_text()
    rows = re.findall(r"{([\d, ]+)}", re.search(rf"(?s) {table.upper()}\[.*?;", source)[0])
    typed = [[int(count) for count in row.split(",") if int(count)] for row in rows]
    assert typed == [each[table] for each in sets.values()]
