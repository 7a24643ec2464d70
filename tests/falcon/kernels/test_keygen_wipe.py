"""falcon_keygen leaves its static arrays zeroed, also after an optimiser has seen it."""

import ctypes
import re

import numpy as np
import pytest

from pqflow import paths
from pqflow.build import native, tools
from pqfpga.runtime.interface import Status
from pqfpga.runtime.records import Job, Result, pack_jobs

SECRETS = {"resting_sponge", "ring_values", "ring_sums", "spectra", "key_f", "key_g", "key_big_f"}
RECORD_WORDS = {9: 275, 10: 515}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """The top function, and the memory of each static variable by its symbol."""
    folder = tmp_path_factory.mktemp("keygen")
    source = paths.HLS / "falcon/top/falcon_keygen.cpp"
    flags = ["-std=c++14", "-O2", "-ffp-contract=off", "-fPIC", f"-I{paths.HLS}"]
    tools.cxx().run(*flags, f"-I{paths.INCLUDE}", "-S", source, "-o", "ip.s", cwd=folder)
    # Without its .local line, a variable of file scope can be looked up.
    assembly = re.sub(r"\.local\s+_Z\w+", "", (folder / "ip.s").read_text())
    (folder / "ip.s").write_text(assembly)
    link = ["-shared", "-Wl,-Bsymbolic", *native.link_flags()]
    tools.cxx().run("ip.s", *link, "-o", "ip.so", cwd=folder)
    library = ctypes.CDLL(str(folder / "ip.so"))

    sizes = re.findall(r"\.size\s+(_ZZ\w+), (\d+)", assembly)
    sizes = [(symbol, size) for symbol, size in sizes if f".bss.{symbol}," in assembly]  # no table
    sizes += re.findall(r"\.comm\s+(_Z\w+),(\d+)", assembly)
    statics = {name: (ctypes.c_char * int(size)).in_dll(library, name) for name, size in sizes}
    return library[re.search(r"_Z\d+falcon_keygen\w+", assembly)[0]], statics


@pytest.mark.parametrize("logn", [9, 10])
def test_every_static_ends_zeroed(build, logn):
    top, statics = build
    assert {name for name in SECRETS if any(name in symbol for symbol in statics)} == SECRETS
    assert any("solve_ntru" in symbol for symbol in statics)
    jobs, record = pack_jobs([Job(b"wipe")]), np.zeros(RECORD_WORDS[logn], np.uint64)

    status = top(jobs.ctypes, record.ctypes, logn, 1, len(jobs), len(record))

    assert (status, Result.of(record).status) == (Status.OK, Status.OK)
    assert [symbol for symbol, memory in statics.items() if any(memory.raw)] == []
