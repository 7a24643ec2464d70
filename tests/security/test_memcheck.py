"""No secret decides a loop's exit or a costly branch, except through declassified().

Valgrind's memcheck follows the secrets through the C model, compiled as if_conversion.py explains.
"""

import random
from pathlib import Path
from xml.etree import ElementTree

import pytest
from broken_builds import Change, broken_kernel
from if_conversion import if_convert
from ip_calls import EXPAND, KEYGEN, SIGN, preprocessor_flags, shipped_kernels, sound_job, sound_key

from pqflow.tools import Tool
from pqfpga.falcon.interface import Format
from pqfpga.interface import Status
from pqfpga.records import pack_jobs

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

# The files that look a secret up in a ROM, which answers in one time for every address.
ROM_READERS = {EXPAND: "recompute_g", KEYGEN: "recompute_g", SIGN: "sampler"}

LEAKS = {
    EXPAND: Change(
        "falcon/ntru_equation.hpp", "step < 2 * fft_slots(logn);", "step < 512 && satisfied;"
    ),
    KEYGEN: Change(
        "falcon/solver/bezout.hpp",
        "batch < gcd_batches + 2;",
        "batch < gcd_batches + 2 + (y_inverse >> 1 & 1);",
    ),
    SIGN: Change("falcon/signature_encoder.hpp", "= declassified(s2[", "= (s2["),
}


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
        clang.run(*common, f"-DPQ_TOP={kernel.top}", main, "ip.o", "-o", "ip", cwd=tmp_path)

    def errors(top, logn, format):
        pack_jobs([sound_job(top, logn, random.Random(1), format)]).tofile(tmp_path / "job")
        (tmp_path / "key").write_bytes(sound_key(top, logn) or b"")
        header_bytes = 1 if top == EXPAND else 0
        options = ["--xml=yes", "--xml-file=errors.xml", "--error-limit=no", "--leak-check=no"]
        command = ["./ip", str(logn), "job", "key", str(header_bytes)]
        assert int(valgrind.run(*options, *command, cwd=tmp_path)) == Status.OK
        for error in ElementTree.parse(tmp_path / "errors.xml").iter("error"):
            frames = [f"{f.findtext('file')}:{f.findtext('line')}" for f in error.iter("frame")]
            yield error.findtext("kind"), " < ".join(frames[:4])

    def check(kernel, cases):
        build(kernel)
        found = {error for case in cases for error in errors(kernel.top, *case)}
        jumps = sorted(stack for kind, stack in found if kind == "UninitCondition")
        addresses = sorted(stack for kind, stack in found if kind == "UninitValue")
        print(f"\n{kernel.top}: {len(jumps)} jumps and {len(addresses)} addresses are secret")
        return jumps, addresses

    return check


@pytest.mark.parametrize("kernel", shipped_kernels(EXPAND, SIGN, KEYGEN))
def test_only_declassified_values_decide_jumps(memcheck, kernel):
    jumps, addresses = memcheck(kernel, [(9, Format.PADDED), (10, Format.COMPRESSED)])
    assert jumps == []
    assert addresses, "the secrets did not even reach the ROMs"
    assert [stack for stack in addresses if ROM_READERS[kernel.top] not in stack] == []


@pytest.mark.parametrize("top", [EXPAND, SIGN, KEYGEN])
def test_a_secret_jump_is_found(memcheck, top):
    jumps, _ = memcheck(broken_kernel(top, LEAKS[top]), [(9, Format.PADDED)])
    assert jumps
