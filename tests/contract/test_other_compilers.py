"""The kernels on the boards' processor, and under the oldest clang that can be installed."""

import random
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pqflow.build.kernel import project_bench
from pqflow.build.tools import Tool
from pqflow.device import open_device
from tests.support.aarch64 import FLAGS, FUSED, INCLUDES
from tests.support.calls import call_top_flags, run_batch, write_call
from tests.support.families import (
    PROFILES,
    case,
    each_kernel,
    each_profile,
    each_target,
    targets,
)
from tests.support.records import Result


@pytest.mark.slow
@each_target(targets())
def test_an_operation_gives_the_same_words_on_aarch64(aarch64, target, tmp_path):
    profile, source = target.profile, Path(__file__).with_name("print_result.cpp")
    program = aarch64.link(source, aarch64.kernels(profile), tmp_path, call_top_flags(target))
    with open_device(target.top, "csim", progress=False) as device:
        for parameter_set in profile.schemes:
            operation = target.operation(parameter_set)
            job = profile.sound_job(target.role, parameter_set, random.Random(1))
            for key in profile.sound_keys(target.role, parameter_set):
                words = aarch64.run(program, *write_call(tmp_path, operation, job, key))
                there = Result.of(np.frombuffer(words, np.uint64))
                (here,) = run_batch(device, operation, [job], key)
                assert there[:2] == here[:2] and np.array_equal(there.body, here.body)


@pytest.mark.slow
@each_profile
def test_no_kernel_has_a_fused_multiply_add(aarch64, profile):
    """One would seldom change a signature, so equal answers alone do not rule it out."""
    kernels = aarch64.kernels(profile)
    assert [top for top, file in kernels.items() if FUSED.search(file.read_text())] == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("profile", "top"), [case(p, p, top, id=top) for p in PROFILES for top in p.all_tops]
)
def test_an_ip_passes_its_bench_on_aarch64(aarch64, profile, top, tmp_path):
    program = aarch64.link(*project_bench(top).sources, aarch64.kernels(profile), tmp_path, FLAGS)
    assert b"all checks pass" in aarch64.run(program)


@pytest.fixture(scope="module")
def clang_8(extra_tools):
    """The compiler, the flags that show it its own environment's library, and the linker."""
    tools = extra_tools("clang-8")
    gxx, clang = Tool(tools / "g++"), Tool(tools / "clang++")
    assert "clang version 8." in clang.version
    (library,) = (file.parent for file in tools.parent.rglob("include/c++/**/iostream"))
    target = next(library.glob("*/bits/c++config.h")).parents[1]
    sysroot = gxx.run("-print-sysroot").strip()
    return (
        clang,
        [f"--sysroot={sysroot}", "-nostdinc++", f"-isystem{library}", f"-isystem{target}"],
        gxx,
    )


@pytest.mark.full
@each_kernel()
def test_a_kernel_passes_its_bench_under_clang_8(clang_8, kernel, tmp_path):
    """Vitis synthesises with clang 7, as gnu++14."""
    clang, system, linker = clang_8
    flags = [
        "-std=gnu++14",
        "-O1",
        "-ffp-contract=off",
        "-fPIC",
        "-pedantic-errors",
        *(f"-D{define}" for define in kernel.defines),
        *system,
        *INCLUDES,
    ]
    source, top = kernel.source, kernel.top
    clang.run(*flags, "-D__SYNTHESIS__", "-D__VITIS_HLS__", "-fsyntax-only", source)
    clang.run(*flags, "-c", source, *project_bench(top).sources, cwd=tmp_path)
    linker.run(*tmp_path.glob("*.o"), "-static-libstdc++", "-o", tmp_path / "bench")
    done = subprocess.run([tmp_path / "bench"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
