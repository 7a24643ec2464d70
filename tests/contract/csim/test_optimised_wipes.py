"""The wipes survive an optimiser that, like Vitis's, sees the whole IP and none of our markers.

A compiler may delete a store that nothing reads, so everything but the top function is made
internal first. The optimised IR is then run as it is, and each of its variables is read.
"""

import ctypes
import re
from dataclasses import replace

import numpy as np
import pytest

from pqflow.build import native, tools
from pqfpga.runtime.records import Result, pack, pack_jobs
from tests.falcon.profile import FALCON
from tests.mldsa.profile import MLDSA
from tests.support.families import (
    TOPS_WITH_SECRETS,
    each_shipped_kernel,
    family_of,
    preprocessor_flags,
    record_words,
)
from tests.support.planted import Change, broken_kernel

VARIABLE = re.compile(r"^@(_Z[\w.]*) = internal (?:\w+_addr )?global ", re.M)
ARRAY = re.compile(VARIABLE.pattern + r"\[", re.M)
# What may stay: ML-DSA's matrix A, and a variable of the C++ library's own.
PUBLIC = re.compile(r"mldsa.*E6matrix\b|ioinit")
UNUSED_WITH_LOW_MEMORY = re.compile("E(6matrix|1y)$")

MISSING_WIPES = {
    FALCON.keygen: Change("falcon/keygen/keygen.hpp", "key_g[i] = 0;", ""),
    FALCON.expand: Change("falcon/expand/ldl_tree.hpp", "leaves[slot] = {0, 0};", ""),
    FALCON.sign: Change("falcon/sign/signing_key.hpp", "wipe_pair(key[address | 1]);", ""),
    MLDSA.keygen: Change("mldsa/keygen/keygen.hpp", "wipe_words<DIGEST_WORDS>(secret_seed);", ""),
    MLDSA.expand: Change("mldsa/expand/expand.hpp", "held[i % HELD_ROWS] = 0;", ""),
    MLDSA.sign: Change("mldsa/sign/sequence.hpp", "wipe_words<PASS_SEED_WORDS>(seeds);", ""),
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
    removed = arrays - {name.partition(".")[0] for name in kept}
    if kernel in MLDSA.other_signers.values():
        removed = {name for name in removed if not UNUSED_WITH_LOW_MEMORY.search(name)}
    assert arrays and not removed
    (folder / "ip.ll").write_text(VARIABLE.sub(r"@\1 = global ", ir))
    assembly = clang.run("-O0", "-fPIC", "-S", folder / "ip.ll", "-o", "-")
    clang.run("-O0", "-fPIC", "-c", "ip.ll", cwd=folder)
    tools.cxx().run("-shared", "ip.o", *native.link_flags(), "-o", "ip.so", cwd=folder)
    library = ctypes.CDLL(str(folder / "ip.so"))
    sizes = dict(re.findall(r"\.size\s+(_Z[\w.]+), (\d+)", assembly))
    memories = {name: (ctypes.c_char * int(sizes[name])).in_dll(library, name) for name in kept}
    return library[re.search(rf"_Z\d+{kernel.top}\w+", ir)[0]], memories


def calls(top):
    """Each way to end, at each parameter set. The long ones are for the smallest alone."""
    family = family_of(top)
    for parameter_set in reversed(family.schemes):
        for case in family.cases(top, parameter_set, 0).values():
            if not case.is_long or parameter_set == family.smallest:
                yield parameter_set, case.jobs, case.key, case.statuses


def residue(clang, kernel, folder):
    """The variables that are not zero after some call."""
    top, memories = load(clang, kernel, folder)
    left = set()
    for parameter_set, batch, key, statuses in calls(kernel.top):
        jobs = pack_jobs(batch)
        records = np.zeros((len(batch), record_words(kernel.top, parameter_set)), np.uint64)
        key_words = pack([key or b""])
        key_arguments = [key_words.ctypes, len(key)] if key else []
        sizes = (len(batch), len(jobs), records.size)
        top(jobs.ctypes, records.ctypes, parameter_set, *sizes, *key_arguments)
        assert [Result.of(record).status for record in records] == statuses
        left |= {name for name, memory in memories.items() if any(memory.raw)}
    size = sum(map(len, memories.values()))
    print(f"\n{kernel.top}: {len(memories)} variables of {size:,} bytes")
    return {name for name in left if not PUBLIC.search(name)}


@each_shipped_kernel(TOPS_WITH_SECRETS)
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
@pytest.mark.parametrize("top", TOPS_WITH_SECRETS)
def test_a_missing_wipe_is_seen(extra_tools, tmp_path, top):
    clang = tools.Tool(extra_tools("sanitizers") / "clang++")
    assert residue(clang, broken_kernel(top, MISSING_WIPES[top]), tmp_path)


@pytest.mark.full
def test_a_wipe_of_only_the_first_job_of_a_group_is_seen(extra_tools, tmp_path):
    clang = tools.Tool(extra_tools("sanitizers") / "clang++")
    change = Change("falcon/sign/sign.hpp", "group_size(batch_size(count)), seeds", "1, seeds")
    kernel = replace(broken_kernel(FALCON.sign, change), defines=("PQFPGA_SIGN_INTERLEAVE=4",))
    assert any("seeds" in name for name in residue(clang, kernel, tmp_path))
