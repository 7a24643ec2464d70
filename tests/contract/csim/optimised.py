"""Runs an IP as an optimiser leaves it that, like Vitis's, sees all of it and none of our markers.

A compiler may delete a store that nothing reads, so everything but the top function is made
internal first. The optimised IR is then run as it is, and each of its variables is read.
"""

import ctypes
import re

import numpy as np

from pqflow.build import native, tools
from tests.support.calls import arguments_of, preprocessor_flags
from tests.support.records import Result, pack_jobs

# Of the C++ library's own.
LIBRARY_VARIABLE = "ioinit"
VARIABLE = re.compile(r"^@(_Z[\w.]*) = internal (?:\w+_addr )?global ", re.M)
ARRAY = re.compile(VARIABLE.pattern + r"\[", re.M)


def optimise(clang, kernel, folder):
    """The names of the static arrays in the source, and the IR after -O2."""
    emit = ["-O2", "-fPIC", "-ffp-contract=off", "-S", "-emit-llvm", "-o", "-"]
    # An assertion could keep a store alive by reading it, and the hardware has none.
    unoptimised = ["-std=c++14", "-DNDEBUG", "-Xclang", "-disable-llvm-passes"]
    ir = clang.run(*emit, *unoptimised, *preprocessor_flags(kernel), kernel.source)
    ir = re.sub(r"\blinkonce_odr (dso_local |hidden )?", "internal ", ir)
    ir = re.sub(r",? comdat(\(\$\S+\))?(?=[ ,])|^\$.* = comdat any$", "", ir, flags=re.M)
    (folder / "whole.ll").write_text(ir)
    return set(ARRAY.findall(ir)), clang.run(*emit, folder / "whole.ll")


def load(clang, kernel, folder, unused=()):
    """The optimised top function, and the memory of each variable by its symbol."""
    arrays, ir = optimise(clang, kernel, folder)
    kept = set(VARIABLE.findall(ir))
    # The optimiser may split an array into NAME.0, NAME.1, ... One that it removes might have
    # become local, where this test could not read it. A scalar that does so is a register.
    removed = arrays - {name.partition(".")[0] for name in kept}
    assert arrays and all(matches(unused, name) for name in removed)
    (folder / "ip.ll").write_text(VARIABLE.sub(r"@\1 = global ", ir))
    assembly = clang.run("-O0", "-fPIC", "-S", folder / "ip.ll", "-o", "-")
    clang.run("-O0", "-fPIC", "-c", "ip.ll", cwd=folder)
    tools.cxx().run("-shared", "ip.o", *native.link_flags(), "-o", "ip.so", cwd=folder)
    library = ctypes.CDLL(str(folder / "ip.so"))
    sizes = dict(re.findall(r"\.size\s+(_Z[\w.]+), (\d+)", assembly))
    memories = {name: (ctypes.c_char * int(sizes[name])).in_dll(library, name) for name in kept}
    return library[re.search(rf"_Z\d+{kernel.top}\w+", ir)[0]], memories


def matches(patterns, name):
    return any(re.search(pattern, name) for pattern in patterns)


def calls(target):
    """Each way to end, at each parameter set. The long ones are for the smallest alone."""
    profile = target.profile
    for parameter_set in reversed(profile.schemes):
        for case in profile.cases(target.role, parameter_set, 0).values():
            if not case.is_long or parameter_set == profile.smallest:
                yield target.operation(parameter_set), case


def variables_left(clang, folder, target, *changes):
    """The variables, but for the public ones, that are not zero after some call."""
    leftovers = target.profile.leftovers
    unused = leftovers.unused_with_knobs if target.defines else ()
    top, memories = load(clang, target.kernel(*changes), folder, unused)
    left = set()
    for operation, case in calls(target):
        records = np.zeros((len(case.jobs), operation.record_words), np.uint64)
        arguments = arguments_of(operation, len(case.jobs), pack_jobs(case.jobs), records, case.key)
        top(*(getattr(argument, "ctypes", argument) for argument in arguments))
        assert [Result.of(record).status for record in records] == case.statuses
        left |= {name for name, memory in memories.items() if any(memory.raw)}
    size = sum(map(len, memories.values()))
    print(f"\n{target.name}: {len(memories)} variables of {size:,} bytes")
    return {name for name in left if not matches([LIBRARY_VARIABLE, *leftovers.variables], name)}
