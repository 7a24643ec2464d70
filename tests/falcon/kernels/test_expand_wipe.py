"""falcon_expand_privkey leaves its static arrays zeroed, also after an optimiser has seen it."""

import ctypes
import random
import re

import pytest

from pqflow import paths
from pqflow.build import native, tools

ARRAYS = {"first_half", "values", "basis", "levels", "leaves"}
SECRET_KEY_BYTES = {9: 1281, 10: 2305}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """The top function, and the memory of each function's static array, by its symbol."""
    folder = tmp_path_factory.mktemp("expand")
    source = paths.HLS / "falcon/top/falcon_expand_privkey.cpp"
    flags = ["-std=c++14", "-O2", "-fPIC", f"-I{paths.HLS}", f"-I{paths.INCLUDE}"]
    tools.cxx().run(*flags, "-S", source, "-o", "ip.s", cwd=folder)
    tools.cxx().run("-shared", "ip.s", *native.link_flags(), "-o", "ip.so", cwd=folder)
    assembly = (folder / "ip.s").read_text()
    library = ctypes.CDLL(str(folder / "ip.so"))
    statics = {
        symbol: (ctypes.c_char * int(size)).in_dll(library, symbol)
        for symbol, size in re.findall(r"\.size\s+(_ZZ\w+), (\d+)", assembly)
        if f".bss.{symbol}," in assembly  # not a table
    }
    return library[re.search(r"_Z\d+falcon_expand_privkey\w+", assembly)[0]], statics


def test_every_array_is_found(build):
    _, statics = build
    assert {name for name in ARRAYS if any(s.endswith(name) for s in statics)} == ARRAYS


@pytest.mark.parametrize("logn", [9, 10])
def test_arrays_end_zeroed(build, logn):
    top, statics = build
    # A random key is refused, but only on its way out: it fills every array as any other does.
    size = SECRET_KEY_BYTES[logn]
    key = bytes([0x50 + logn]) + random.Random(logn).randbytes(size - 1)
    record = (size << 32).to_bytes(8, "little") + key + bytes(-size % 8)
    jobs = (ctypes.c_uint64 * (len(record) // 8)).from_buffer_copy(record)
    results = (ctypes.c_uint64 * (((logn + 5) << logn) + 3))()

    assert top(jobs, results, logn, 1, len(jobs), len(results)) == 1
    assert results[-1] == 34  # STATUS_KEY_COEFFICIENT, so the key was decoded
    assert [symbol for symbol, memory in statics.items() if any(memory.raw)] == []
