"""falcon_sign leaves its static arrays zeroed, also after an optimiser has seen it."""

import ctypes
import re
import shutil

import numpy as np
import pytest

from pqflow import paths
from pqflow.build import native, tools
from pqfpga.kat import rsp_store
from pqfpga.runtime.interface import JOB_BLOB_SHIFT, JOB_FORMAT_SHIFT
from tests.falcon.kernels.signer_support import WIDE, expanded_key

SECRETS = {"key", "t0", "t1", "z0", "y1", "fft", "seeds", "s2"}
SAMPLER_SECRETS = {"prng_seed_words", "prng_output", "trial_windows", "pair_progress"}
RECORD_WORDS = {9: 103, 10: 199}


def build(hls, folder, defines=()):
    """The top function, and the memory of each static variable by its name."""
    flags = ["-std=c++14", "-O2", "-ffp-contract=off", "-fPIC", f"-I{hls}", f"-I{paths.INCLUDE}"]
    flags += [f"-D{define}" for define in defines]
    tools.cxx().run(*flags, "-S", hls / "falcon/top/falcon_sign.cpp", "-o", "ip.s", cwd=folder)
    # Without its .local line, a variable of file scope can be looked up.
    assembly = re.sub(r"\.local\s+_Z\w+", "", (folder / "ip.s").read_text())
    # A unique symbol would be shared with every other build that this process has loaded.
    (folder / "ip.s").write_text(assembly.replace("@gnu_unique_object", "@object"))
    link = ["-shared", "-Wl,-Bsymbolic", *native.link_flags()]
    tools.cxx().run("ip.s", *link, "-o", "ip.so", cwd=folder)
    library = ctypes.CDLL(str(folder / "ip.so"))

    sizes = re.findall(r"\.size\s+(_ZZN6falcon\w+), (\d+)", assembly)
    sizes += re.findall(r"\.comm\s+(_Z\w+),(\d+)", assembly)
    statics = {
        re.search(r"\d+([a-z][a-z0-9_]*)E?$", symbol)[1]: (ctypes.c_char * int(size)).in_dll(
            library, symbol
        )
        for symbol, size in sizes
    }
    return library[re.search(r"_Z\d+falcon_sign\w+", assembly)[0]], statics


def left_after_signing(top, statics, logn, count=1):
    """The names of the variables that are not zero after one batch."""
    key = expanded_key(1 << logn, rsp_store.load_first_record(f"falcon-{1 << logn}").sk)
    header = 8 << JOB_BLOB_SHIFT | 1 << JOB_FORMAT_SHIFT
    jobs = np.array([header, 1, 2, 3, 4, 5, 6] * count, np.uint64)  # a seed word and a nonce each
    results = np.zeros((count, RECORD_WORDS[logn]), np.uint64)

    status = top(
        jobs.ctypes, results.ctypes, logn, count, jobs.size, results.size, key.ctypes, key.nbytes
    )

    assert {status, *(int(word) & 0xFFFFFFFF for word in results[:, -1])} == {1}
    return {name for name, memory in statics.items() if any(memory.raw)}


@pytest.mark.parametrize("defines", [(), WIDE.defines], ids=["compact", "wide"])
def test_every_static_ends_zeroed(tmp_path, defines):
    top, statics = build(paths.HLS, tmp_path, defines)
    assert set(statics) >= SECRETS | SAMPLER_SECRETS
    for logn, count in ((9, 1), (10, 19), (9, 3)):
        assert left_after_signing(top, statics, logn, count) == set()


@pytest.mark.slow
def test_a_missing_wipe_is_seen(tmp_path):
    hls = shutil.copytree(paths.HLS, tmp_path / "hls")
    source = hls / "falcon/sign/transforms.hpp"
    source.write_text(source.read_text().replace("wipe_pair(z1[way][j]);", ""))
    assert left_after_signing(*build(hls, tmp_path), 9) == {"y1"}
