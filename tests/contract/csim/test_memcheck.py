"""No secret decides a loop's exit or a costly branch, except through declassified().

Valgrind's memcheck follows the secrets through the C model, compiled as if_conversion.py explains.
"""

import itertools
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pqflow.build.tools import Tool
from pqfpga.runtime.interface import Status
from pqfpga.runtime.scheme import EXPAND, SIGN
from tests.contract.csim.if_conversion import if_convert
from tests.support.calls import call_top_flags, preprocessor_flags, write_call
from tests.support.families import each_target, targets

pytestmark = pytest.mark.slow

# clang is to inline, but to leave each branch and what it guards as they were written.
TO_IR = [
    *("-std=c++14", "-O1", "-ffp-contract=off", "-fno-math-errno", "-fno-exceptions"),
    "-DNDEBUG",  # an assertion is a branch that the hardware does not have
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


def calls(target, parameter_sets):
    """With each form of key. A signer takes the options by turns, from one set to the next."""
    profile, role = target.profile, target.role
    choices = [{}, *profile.options] if role == SIGN else [{}]
    for parameter_set, options in zip(parameter_sets, itertools.cycle(choices)):
        job = profile.sound_job(role, parameter_set, random.Random(1), **options)
        yield from ((parameter_set, job, key) for key in profile.sound_keys(role, parameter_set))


@pytest.fixture
def memcheck(extra_tools, tmp_path):
    """Gives the secret-dependent jumps and addresses of a build, each as a stack of file:line."""
    clang = Tool(extra_tools("sanitizers") / "clang++")
    valgrind = Tool(extra_tools("valgrind") / "valgrind")

    def build(target, kernel):
        common = preprocessor_flags(kernel)
        common += ["-include", valgrind.path.parents[1] / "include/valgrind/memcheck.h"]
        mark = "-DPQFPGA_MAKE_PUBLIC=VALGRIND_MAKE_MEM_DEFINED"
        ir = clang.run(*TO_IR, *common, mark, kernel.source, "-o", "-")
        (tmp_path / "ip.ll").write_text(if_convert(ir))
        clang.run(*TO_OBJECT, "ip.ll", cwd=tmp_path)
        main = Path(__file__).with_name("memcheck_call.cpp")
        clang.run(*common, *call_top_flags(target), main, "ip.o", "-o", "ip", cwd=tmp_path)

    def errors(target, parameter_set, job, key):
        prefix = target.profile.public_prefix
        public = [prefix(job.blob) if target.role == EXPAND else 0, prefix(key) if key else 0]
        call = write_call(tmp_path, target.operation(parameter_set), job, key)
        options = ["--xml=yes", "--xml-file=errors.xml", "--error-limit=no", "--leak-check=no"]
        command = ["./ip", *call, *map(str, public)]
        assert int(valgrind.run(*options, *command, cwd=tmp_path)) == Status.OK
        for error in ElementTree.parse(tmp_path / "errors.xml").iter("error"):
            frames = [f"{f.findtext('file')}:{f.findtext('line')}" for f in error.iter("frame")]
            yield error.findtext("kind"), " < ".join(frames[:4])

    def check(target, parameter_sets, *changes):
        build(target, target.kernel(*changes))
        found = {error for call in calls(target, parameter_sets) for error in errors(target, *call)}
        jumps = sorted(stack for kind, stack in found if kind == "UninitCondition")
        addresses = sorted(stack for kind, stack in found if kind == "UninitValue")
        print(f"\n{target.name}: {len(jumps)} jumps and {len(addresses)} addresses are secret")
        return jumps, addresses

    return check


@each_target(targets(secret=True, tuned=True))
def test_only_declassified_values_decide_jumps(memcheck, target):
    jumps, addresses = memcheck(target, target.profile.schemes)
    assert jumps == []
    # A ROM or a RAM takes one time for every address.
    files = target.profile.secrecy[target.role].secret_addresses
    assert all(file in str(addresses) for file in files), "the secrets did not even get there"
    assert [stack for stack in addresses if not any(file in stack for file in files)] == []


@each_target(targets(secret=True))
def test_a_secret_jump_is_found(memcheck, target):
    profile = target.profile
    jumps, _ = memcheck(target, [profile.smallest], profile.secrecy[target.role].secret_jump)
    assert jumps
