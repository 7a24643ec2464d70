"""No secret decides a loop's exit or a costly branch, except through declassified().

Valgrind's memcheck follows the secrets through the C model, compiled as if_conversion.py explains.
"""

import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pqflow.build.tools import Tool
from pqfpga.falcon.interface import Format
from pqfpga.runtime.interface import Status
from pqfpga.runtime.records import pack_jobs
from tests.contract.csim.if_conversion import if_convert
from tests.falcon.profile import FALCON
from tests.mldsa.profile import MLDSA
from tests.support.families import (
    TOPS_WITH_SECRETS,
    call_top_flags,
    each_shipped_kernel,
    family_of,
    preprocessor_flags,
    record_words,
)
from tests.support.planted import Change, broken_kernel

pytestmark = pytest.mark.slow

# clang is to inline, but to leave each branch and what it guards as they were written.
TO_IR = [
    *("-std=c++14", "-O1", "-ffp-contract=off", "-fno-math-errno", "-fno-exceptions"),
    *("-gdwarf-4", "-gline-tables-only", "-fno-discard-value-names", "-fno-jump-tables"),
    *("-Xclang", "-disable-lifetime-markers", "-S", "-emit-llvm"),
    "-mllvm=-inline-threshold=2000",
    "-mllvm=-instcombine-code-sinking=false",
    "-mllvm=-phi-node-folding-threshold=0",
    "-mllvm=-two-entry-phi-node-folding-threshold=0",
    "-mllvm=-speculate-one-expensive-inst=false",
]
# Nor is it to turn a multiplexer back into a jump.
TO_OBJECT = [
    *("-O1", "-Xclang", "-disable-llvm-passes", "-c"),
    "-mllvm=-x86-cmov-converter=false",
    "-mllvm=-disable-cgp-select2branch",
    "-mllvm=-jump-is-expensive",
]

# The files that address a ROM or a RAM with a secret. Either takes one time for every address.
SECRET_ADDRESSES = {
    FALCON.expand: ["recompute_g"],
    FALCON.keygen: ["recompute_g"],
    FALCON.sign: ["sampler"],
    MLDSA.sign: ["challenge", "round"],
}

LEAKS = {
    FALCON.expand: Change(
        "falcon/expand/ntru_equation.hpp", "step < 2 * fft_slots(logn);", "step < 512 && satisfied;"
    ),
    FALCON.keygen: Change(
        "falcon/keygen/solver/bezout.hpp",
        "batch < gcd_batches + 2;",
        "batch < gcd_batches + 2 + (y_inverse >> 1 & 1);",
    ),
    FALCON.sign: Change("falcon/sign/signature_encoder.hpp", "= declassified(s2[", "= (s2["),
    MLDSA.expand: Change(
        "mldsa/packing.hpp", "in_range &= !is_short", "if (!in_range) break; in_range &= !is_short"
    ),
    MLDSA.keygen: Change("mldsa/rejection.hpp", "return declassified(", "return ("),
    MLDSA.sign: Change("mldsa/sign/sequence.hpp", "declassified(accepted)", "accepted"),
}


def calls(top, parameter_sets):
    family = family_of(top)
    for parameter_set in parameter_sets:
        job = family.sound_job(top, parameter_set, random.Random(1))
        if (top, parameter_set) == (FALCON.sign, 10):
            job = job._replace(format=Format.COMPRESSED)
        yield from ((parameter_set, job, key) for key in family.sound_keys(top, parameter_set))


@pytest.fixture
def memcheck(extra_tools, tmp_path):
    """Gives the secret-dependent jumps and addresses of a build, each as a stack of file:line."""
    clang = Tool(extra_tools("sanitizers") / "clang++")
    valgrind = Tool(extra_tools("valgrind") / "valgrind")

    def build(kernel):
        common = preprocessor_flags(kernel)
        common += ["-include", valgrind.path.parents[1] / "include/valgrind/memcheck.h"]
        mark = "-DPQFPGA_MAKE_PUBLIC=VALGRIND_MAKE_MEM_DEFINED"
        ir = clang.run(*TO_IR, *common, mark, kernel.source, "-o", "-")
        (tmp_path / "ip.ll").write_text(if_convert(ir))
        clang.run(*TO_OBJECT, "ip.ll", cwd=tmp_path)
        main = Path(__file__).with_name("memcheck_call.cpp")
        clang.run(*common, *call_top_flags(kernel), main, "ip.o", "-o", "ip", cwd=tmp_path)

    def errors(top, parameter_set, job, key):
        pack_jobs([job]).tofile(tmp_path / "job")
        (tmp_path / "key").write_bytes(key or b"")
        of_blob, of_key = family_of(top).public_bytes(top, key)
        options = ["--xml=yes", "--xml-file=errors.xml", "--error-limit=no", "--leak-check=no"]
        words = record_words(top, parameter_set)
        command = map(str, ["./ip", parameter_set, words, "job", of_blob, "key", of_key])
        assert int(valgrind.run(*options, *command, cwd=tmp_path)) == Status.OK
        for error in ElementTree.parse(tmp_path / "errors.xml").iter("error"):
            frames = [f"{f.findtext('file')}:{f.findtext('line')}" for f in error.iter("frame")]
            yield error.findtext("kind"), " < ".join(frames[:4])

    def check(kernel, parameter_sets):
        build(kernel)
        top = kernel.top
        found = {error for call in calls(top, parameter_sets) for error in errors(top, *call)}
        jumps = sorted(stack for kind, stack in found if kind == "UninitCondition")
        addresses = sorted(stack for kind, stack in found if kind == "UninitValue")
        print(f"\n{kernel.top}: {len(jumps)} jumps and {len(addresses)} addresses are secret")
        return jumps, addresses

    return check


@each_shipped_kernel(TOPS_WITH_SECRETS)
def test_only_declassified_values_decide_jumps(memcheck, kernel):
    jumps, addresses = memcheck(kernel, family_of(kernel.top).schemes)
    assert jumps == []
    files = SECRET_ADDRESSES.get(kernel.top, [])
    assert all(file in str(addresses) for file in files), "the secrets did not even get there"
    assert [stack for stack in addresses if not any(file in stack for file in files)] == []


@pytest.mark.parametrize(
    "top",
    [
        pytest.param(top, marks=pytest.mark.full if top in MLDSA.tops else ())
        for top in TOPS_WITH_SECRETS
    ],
)
def test_a_secret_jump_is_found(memcheck, top):
    jumps, _ = memcheck(broken_kernel(top, LEAKS[top]), [family_of(top).smallest])
    assert jumps
