"""The wipes survive an optimiser that, like Vitis's, sees the whole IP and none of our markers.

A compiler may delete a store that nothing reads, so everything but the top function is made
internal first. The optimised IR is then run as it is, and each of its variables is read.
"""

import ctypes
import random
import re
from dataclasses import replace

import numpy as np
import pytest
from broken_builds import Change, broken_kernel
from ip_calls import (
    EXPAND,
    KEYGEN,
    SIGN,
    preprocessor_flags,
    record_words,
    shipped_kernels,
    sound_job,
    sound_key,
)

from pqflow import native, tools
from pqfpga.interface import Status
from pqfpga.records import Result, pack, pack_jobs

VARIABLE = re.compile(r"^@(_Z[\w.]*) = internal (?:\w+_addr )?global ", re.M)
ARRAY = re.compile(VARIABLE.pattern + r"\[", re.M)
# What may stay: the degree is an argument, and the C++ library has a variable of its own.
PUBLIC = re.compile("ioinit")
UNKNOWN_FLAG = 0x80

MISSING_WIPES = {
    KEYGEN: Change("falcon/keygen.hpp", "key_g[i] = 0;", ""),
    EXPAND: Change("falcon/ldl_tree.hpp", "leaves[slot] = {0, 0};", ""),
    SIGN: Change("falcon/signing_key.hpp", "wipe_pair(key[address | 1]);", ""),
}


def optimise(clang, kernel, folder):
    """The names of the static arrays in the source, and the IR after -O2."""
    emit = ["-O2", "-fPIC", "-ffp-contract=off", "-S", "-emit-llvm", "-o", "-"]
    unoptimised = ["-std=c++14", "-Xclang", "-disable-llvm-passes"]
    ir = clang.run(*emit, *unoptimised, *preprocessor_flags(kernel), kernel.source)
    ir = re.sub(r"\blinkonce_odr (dso_local |hidden )?", "internal ", ir)
    ir = re.sub(r",? comdat(\(\$\S+\))?(?=[ ,])|^\$.* = comdat any$", "", ir, flags=re.M)
    (folder / "whole.ll").write_text(ir)
    return set(ARRAY.findall(ir)), clang.run(*emit, folder / "whole.ll")


def load(clang, kernel, folder):
    """The optimised top function, and the memory of each variable by its symbol."""
    arrays, ir = optimise(clang, kernel, folder)
    kept = set(VARIABLE.findall(ir))
    # The optimiser may split an array into NAME.0, NAME.1, ... One that it removes might have
    # become local, where this test could not read it. A scalar that does so is a register.
    assert arrays and arrays <= {name.partition(".")[0] for name in kept}
    (folder / "ip.ll").write_text(VARIABLE.sub(r"@\1 = global ", ir))
    assembly = clang.run("-O0", "-fPIC", "-S", folder / "ip.ll", "-o", "-")
    clang.run("-O0", "-fPIC", "-c", "ip.ll", cwd=folder)
    tools.cxx().run("-shared", "ip.o", *native.link_flags(), "-o", "ip.so", cwd=folder)
    library = ctypes.CDLL(str(folder / "ip.so"))
    sizes = dict(re.findall(r"\.size\s+(_Z[\w.]+), (\d+)", assembly))
    memories = {name: (ctypes.c_char * int(sizes[name])).in_dll(library, name) for name in kept}
    return library[re.search(rf"_Z\d+{kernel.top}\w+", ir)[0]], memories


def calls(top):
    """Of each degree, a job that succeeds and one that fails late, with the key and statuses."""
    for logn in (10, 9):
        job, key = sound_job(top, logn, random.Random(logn)), sound_key(top, logn)
        yield logn, [job], key, [Status.OK]
        if top == EXPAND:
            forbidden = job._replace(blob=job.blob[:-1] + b"\x80")
            yield logn, [forbidden], key, [Status.KEY_COEFFICIENT]
        if top == SIGN:  # the first leaf is sampled last
            leaf = len(key) - (8 << logn)
            yield logn, [job], key[:leaf] + bytes(8) + key[leaf + 8 :], [Status.SIGN_EXHAUSTED]
    if top == SIGN:
        # Every attempt is retried, in a group where a refused job puts ways and jobs out of step.
        stretched = pack([key])
        stretched[1 : 1 + (1 << logn)].view(np.float64)[:] *= 3
        group = [job._replace(flags=UNKNOWN_FLAG), job, job, job]
        yield logn, group, stretched.tobytes(), [Status.JOB_HEADER, *[Status.SIGN_EXHAUSTED] * 3]


def residue(clang, kernel, folder):
    """The variables that are not zero after some call."""
    top, memories = load(clang, kernel, folder)
    left = set()
    for logn, batch, key, statuses in calls(kernel.top):
        jobs = pack_jobs(batch)
        records = np.zeros((len(batch), record_words(kernel.top, logn)), np.uint64)
        key_words = pack([key or b""])
        key_arguments = [key_words.ctypes, len(key)] if key else []
        top(jobs.ctypes, records.ctypes, logn, len(batch), len(jobs), records.size, *key_arguments)
        assert [Result.of(record).status for record in records] == statuses
        left |= {name for name, memory in memories.items() if any(memory.raw)}
    size = sum(map(len, memories.values()))
    print(f"\n{kernel.top}: {len(memories)} variables of {size:,} bytes")
    return {name for name in left if not PUBLIC.search(name)}


@pytest.mark.parametrize("kernel", shipped_kernels(KEYGEN, EXPAND, SIGN))
@pytest.mark.parametrize(
    "environment",
    [
        pytest.param("sanitizers", marks=pytest.mark.slow, id="clang-19"),
        pytest.param("clang-8", marks=pytest.mark.full),
    ],
)
def test_every_variable_ends_zeroed(extra_tools, tmp_path, environment, kernel):
    clang = tools.Tool(extra_tools(environment) / "clang++")
    assert residue(clang, kernel, tmp_path) == set()


@pytest.mark.full
@pytest.mark.parametrize("top", [KEYGEN, EXPAND, SIGN])
def test_a_missing_wipe_is_seen(extra_tools, tmp_path, top):
    clang = tools.Tool(extra_tools("sanitizers") / "clang++")
    assert residue(clang, broken_kernel(top, MISSING_WIPES[top]), tmp_path)


@pytest.mark.full
def test_a_wipe_of_only_the_first_job_of_a_group_is_seen(extra_tools, tmp_path):
    clang = tools.Tool(extra_tools("sanitizers") / "clang++")
    change = Change("falcon/sign.hpp", "group_size(batch_size(count)), seeds", "1, seeds")
    kernel = replace(broken_kernel(SIGN, change), defines=("PQFPGA_SIGN_INTERLEAVE=4",))
    assert any("seeds" in name for name in residue(clang, kernel, tmp_path))
